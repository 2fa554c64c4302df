"""Models on their way into a project and out of it."""

import tempfile
from pathlib import Path
from typing import IO

import numpy as np
from django.db import transaction

from annotator.errors import InputError
from annotator.models import ModelVersion, Project, User
from annotator.services import comparison, labels, versions
from classifier.audio.reader import MemoryAudio
from classifier.calls import Segment
from classifier.errors import CallboxError, ModelError
from classifier.learning.model_file import Model, load_model, save_model

_TRIAL_RATE_HZ = 250_000


def upload_model(*, project: Project, user: User, source: Path) -> ModelVersion:
    """Add the model in a file, if it works, and queue its comparison with the active one."""
    try:
        model = load_model(source, profile=project.profile)
        try_out(model, project)
        version = versions.draft(project, model, origin=ModelVersion.Origin.UPLOADED, user=user)
        with versions.storing(version, model), transaction.atomic():
            comparison.request_comparison(version=versions.save(version), user=user)
    except CallboxError as error:
        raise InputError("file", str(error)) from error
    return version


def open_model_file(version: ModelVersion) -> IO[bytes]:
    if version.origin != ModelVersion.Origin.STARTER:
        return version.path.open("rb")
    file = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
    with tempfile.TemporaryDirectory() as folder:
        save_model(version.load(), Path(folder, "starter.zip"))
        file.write(Path(folder, "starter.zip").read_bytes())
    file.seek(0)
    return file


def try_out(model: Model, project: Project) -> None:
    """A sound zip may still hold parts that don't fit, which would fail every analysis."""
    if len(model.manifest.labels) > labels.MAX_LABELS:
        raise ModelError(f"A model can have at most {labels.MAX_LABELS:,} labels.")
    noise = np.random.default_rng(0).standard_normal(_TRIAL_RATE_HZ, np.float32) / 100
    audio = MemoryAudio(noise, _TRIAL_RATE_HZ)
    profile = project.analyzer
    try:
        profile.analyze(audio, model=model, settings=profile.settings())
        profile.describe(audio, [Segment(0.4, 0.5)], model=model, settings=profile.settings())
    except CallboxError:
        raise
    except Exception as error:  # Each method and runtime has errors of its own.
        raise ModelError("This model is damaged: its parts don't fit together.") from error
