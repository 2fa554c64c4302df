"""The record of what people did to each annotation."""

from typing import Any

from annotator.models import Annotation, User

Snapshot = dict[str, Any]


def snapshot(annotation: Annotation) -> Snapshot:
    return {
        **annotation.box._asdict(),
        "channel": annotation.channel,
        "label": annotation.label.name,
        "status": annotation.status,
    }


def save_edit(annotation: Annotation, *, before: Snapshot | None, user: User) -> None:
    """Save a new or changed annotation together with its entry in the history."""
    if before is not None:
        annotation.version += 1
    annotation.save()
    annotation.history.create(user=user, before=before, after=snapshot(annotation))
