"""Every route is walked, as found in the URLconf, so that a new one can't be left open."""

import re

import pytest
from django.apps import apps
from django.test import Client
from django.urls import URLResolver, get_resolver

from annotator.models import Clip, Provenance
from tests.support.lab import Scientist

PUBLIC = {"login/", "logout/", "setup/<str:key>/"}
METHODS = ("get", "post", "put", "patch", "delete")
CHANGE = {"name": "Taken", "label": "flat", "start_s": 0.1, "end_s": 0.2}


def routes(resolver, prefix=""):
    for entry in resolver.url_patterns:
        route = prefix + str(entry.pattern)
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


def stored():
    return [list(model.objects.values()) for model in apps.get_app_config("annotator").get_models()]


@pytest.fixture
def paths(ada, recording):
    """For each route that needs a login, a path to something of Ada's."""
    project = ada.get(f"projects/{ada.project}/")
    clip = Clip.objects.create(
        recording_id=recording, start_s=0, end_s=1, provenance=Provenance.objects.get()
    )
    ids = {
        "labels": project["labels"][0]["id"],
        "models": project["model"]["id"],
        "jobs": ada.ask("post", f"projects/{ada.project}/training/").json()["id"],
        "clips": clip.pk,
        "projects": ada.project,
        "recordings": recording,
        "annotations": ada.calls(recording)[0]["id"],
    }

    def path(route):
        owned = re.sub(r"(\w+)/<int:pk>", lambda found: f"{found[1]}/{ids[found[1]]}", route)
        return "/" + re.sub(r"<[^>]+>", "0", owned)

    return {route: path(route) for route in routes(get_resolver()) if route not in PUBLIC}


def ask_everything(client, paths):
    before = stored()
    answers = {
        (method, path): getattr(client, method)(path, CHANGE, content_type="application/json")
        for path in paths
        for method in METHODS
    }
    assert stored() == before
    return answers


def test_no_route_answers_without_a_login(client, paths):
    for (method, path), response in ask_everything(client, paths.values()).items():
        if path.startswith("/api/"):
            assert response.status_code == 401, (method, path)
        else:
            assert response.headers.get("Location", "").startswith("/login/"), (method, path)


def test_no_route_shows_an_outsider_that_something_exists(ada, client, paths):
    owned = [path for route, path in paths.items() if "<" in route]
    client.force_login(Scientist("eve").user)
    for asked, response in ask_everything(client, owned).items():
        assert response.status_code in (404, 405), asked
    client.force_login(ada.user)
    assert [path for path in owned if client.get(path).status_code == 404] == []


def test_an_outsider_lists_only_their_own_projects(ada, client):
    ada.ask("patch", f"projects/{ada.project}/", name="Unpublished")
    client.force_login(Scientist("eve").user)
    for path in ("/", "/api/v1/projects/"):
        assert b"Pups" in client.get(path).content
        assert b"Unpublished" not in client.get(path).content


def test_a_session_can_write_only_with_the_csrf_token(ada):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ada.user)
    assert browser.delete(f"/api/v1/projects/{ada.project}/").status_code == 403


def test_only_local_host_names_are_answered(client, db):
    assert client.get("/login/", headers={"Host": "localhost:8000"}).status_code == 200
    assert client.get("/login/", headers={"Host": "callbox.invalid"}).status_code == 400


def test_pages_may_load_only_their_own_scripts(client, db):
    assert "default-src 'self';" in client.get("/login/").headers["Content-Security-Policy"]


def test_ids_in_a_body_reach_no_other_project(ada, recording):
    eve = Scientist("eve")
    mine, theirs = (who.labels()["flat"]["id"] for who in (eve, ada))
    before = stored()
    for method, path, fields in [
        ("post", f"labels/{mine}/merge/", {"into": theirs}),
        ("post", f"projects/{eve.project}/analyze/", {"recordings": [recording]}),
        ("patch", f"projects/{eve.project}/recordings/", {"recordings": [recording], "start": ""}),
    ]:
        assert eve.ask(method, path, **fields).status_code == 400
    assert stored() == before


@pytest.mark.parametrize("value", [None, "", "nan", "a\0", -1, 10**30, 1e308, [[1]], {"": {}}])
def test_no_odd_value_gives_a_server_error(ada, recording, paths, value):
    changes = {
        ("patch", "labels/<int:pk>/"): "name color description dominant_hz",
        ("post", "labels/<int:pk>/merge/"): "into",
        ("patch", "recordings/<int:pk>/"): "metadata start shift_s latitude reviewed",
        ("patch", "clips/<int:pk>/"): "labels reviewed version",
        ("patch", "projects/<int:pk>/recordings/"): "recordings",
        ("post", "projects/<int:pk>/analyze/"): "recordings",
        ("post", "projects/<int:pk>/training/"): "method epochs embeddings",
        ("post", "projects/<int:pk>/models/"): "file",
    }
    for (method, route), names in changes.items():
        path = paths[f"api/v1/{route}"].removeprefix("/api/v1/")
        for name in names.split():
            assert ada.ask(method, path, **{name: value}).status_code < 500
    for route in ("recordings/<int:pk>/clips/", "models/<int:pk>/outcomes/"):
        query = dict.fromkeys(("start_s", "end_s", "truth", "baseline"), str(value))
        assert ada.client.get(paths[f"api/v1/{route}"], query).status_code < 500
