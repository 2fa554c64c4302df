"""Every route, as found in the URLconf, and a project with one of everything to aim them at."""

import re

from django.urls import URLResolver, get_resolver

from annotator.models import Clip, Provenance, Token
from tests.support.lab import Scientist, sweeps


def routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern)
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


def colleague(owner, name, role):
    """Someone who has accepted an invitation to the owner's project, and has none of their own."""
    joiner = Scientist(name)
    joiner.ask("delete", f"projects/{joiner.project}/")
    joiner.member = admit(owner, joiner, role)
    joiner.project = owner.project
    return joiner


def invitation_key(owner, role="annotator", name="Bo"):
    invited = owner.ask("post", f"projects/{owner.project}/invitations/", name=name, role=role)
    return key_of(invited)


def admit(owner, joiner, role):
    """Gives the membership's id."""
    return joiner.ask("post", "invitations/accept/", key=invitation_key(owner, role)).json()["id"]


def key_of(response):
    return response.json()["link"].split("/")[-2]


def furnish(owner):
    """For each collection, the id of something in the owner's project."""
    recording = owner.analysed(sweeps())
    project = owner.get(f"projects/{owner.project}/")

    def made(collection, **fields):
        response = owner.ask("post", f"projects/{owner.project}/{collection}/", **fields)
        assert response.status_code < 300, response.content
        return response.json()["id"]

    clip = Clip.objects.create(
        recording_id=recording, start_s=0, end_s=1, provenance=Provenance.objects.first()
    )
    return {
        "annotations": owner.calls(recording)[0]["id"],
        "clips": clip.pk,
        "invitations": made("invitations", name="Cy", role="viewer"),
        "jobs": made("training"),
        "labels": project["labels"][0]["id"],
        "members": colleague(owner, "mo", "annotator").member,
        "models": project["model"]["id"],
        "projects": owner.project,
        "recordings": recording,
        "samples": made("samples", name="Check", size=2),
        "tokens": Token.objects.get(user=owner.user).pk,
        "uploads": made("uploads", name="long.wav", size=100),
    }


def path_to(route, ids):
    """A KeyError here asks for a new collection to be added to `furnish`."""
    owned = re.sub(
        r"([\w-]+)/<int:(pk|\w+_id)>", lambda found: f"{found[1]}/{ids[found[1]]}", route
    )
    return "/" + re.sub(r"<[^>]+>", "0", owned)
