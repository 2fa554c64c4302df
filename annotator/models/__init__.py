from annotator.models.accounts import SetupKey, Token, User
from annotator.models.annotations import Annotation, Edit, Provenance
from annotator.models.jobs import Job
from annotator.models.projects import Label, Membership, Project
from annotator.models.recordings import Recording

__all__ = [
    "Annotation",
    "Edit",
    "Job",
    "Label",
    "Membership",
    "Project",
    "Provenance",
    "Recording",
    "SetupKey",
    "Token",
    "User",
]
