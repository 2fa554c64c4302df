from annotator.models import imports, results, review, teams, uploads  # noqa: F401
from annotator.models.accounts import SetupKey, Token, User
from annotator.models.annotations import Annotation, Edit, Provenance
from annotator.models.clips import Clip, Tag
from annotator.models.jobs import Job
from annotator.models.projects import Label, Membership, Project
from annotator.models.recordings import Recording
from annotator.models.versions import Comparison, ModelVersion

__all__ = [
    "Annotation",
    "Clip",
    "Comparison",
    "Edit",
    "Job",
    "Label",
    "Membership",
    "ModelVersion",
    "Project",
    "Provenance",
    "Recording",
    "SetupKey",
    "Tag",
    "Token",
    "User",
]
