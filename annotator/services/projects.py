"""Creating, changing and deleting projects, and finding their labels."""

import re
from collections.abc import Mapping
from itertools import cycle
from typing import Any

import msgspec
from django.db import transaction

from annotator.errors import InputError
from annotator.models import Label, Membership, Project, User
from annotator.services import storage
from classifier.errors import SettingsError
from classifier.profiles import PROFILE_MODULES

# Light enough to show on a dark spectrogram.
LABEL_COLORS = (
    *("#4dabf7", "#ffa94d", "#69db7c", "#ff6b6b", "#b197fc"),
    *("#ffe066", "#f783ac", "#3bc9db", "#c0eb75", "#dee2e6"),
)


@transaction.atomic
def create_project(
    *,
    user: User,
    name: str,
    profile: str,
    settings: Mapping[str, Any] | None = None,
    simulated: bool = False,
) -> Project:
    """A project that `user` owns, with its profile's labels."""
    if profile not in PROFILE_MODULES:
        raise InputError("profile", f"The profile must be one of: {', '.join(PROFILE_MODULES)}.")
    project = Project(name=name, profile=profile, simulated=simulated)
    _choose_settings(project, settings or {})
    project.save()
    project.memberships.create(user=user, role=Membership.Role.OWNER)
    Label.objects.bulk_create(
        Label(project=project, name=spec.name, description=spec.description, color=hue, position=at)
        for at, (spec, hue) in enumerate(zip(project.analyzer.labels, cycle(LABEL_COLORS)))
    )
    return project


@transaction.atomic
def update_project(
    *, project: Project, name: str | None = None, settings: Mapping[str, Any] | None = None
) -> Project:
    """Settings that aren't named keep their values. New ones hold from the next analysis."""
    project = Project.objects.select_for_update().get(pk=project.pk)
    project.name = name or project.name
    _choose_settings(project, settings or {})
    project.save()
    return project


@transaction.atomic
def delete_project(*, project: Project) -> None:
    storage.remove_on_commit(list(project.recordings.all()))
    project.delete()


def find_label(*, project: Project, name: str) -> Label:
    """The label of that name, whatever its letter case, spaces, hyphens and underscores."""
    labels = {_spelling(label.name): label for label in project.labels.all()}
    if _spelling(name) not in labels:
        known = ", ".join(label.name for label in labels.values())
        raise InputError("label", f"This project has no label “{name}”. Its labels are: {known}.")
    return labels[_spelling(name)]


def _spelling(name: str) -> str:
    return re.sub(r"[\s_\-\u2010-\u2015]", "", name.casefold())


def _choose_settings(project: Project, changes: Mapping[str, Any]) -> None:
    chosen = {**project.settings, **changes}
    try:
        checked = msgspec.to_builtins(project.analyzer.settings(chosen))
    except SettingsError as error:
        raise InputError("settings", str(error)) from error
    project.settings = {name: value for name, value in checked.items() if name in chosen}
