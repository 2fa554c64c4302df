"""A project of simulated recordings, analysed like any other."""

import tempfile
from pathlib import Path

import soundfile
from django.conf import settings

from annotator.models import Project, User
from annotator.services.projects import create_project
from annotator.services.recordings import add_recording


def create_demo(*, user: User, profile: str) -> Project:
    name = f"Demo: simulated {profile} calls"
    project = create_project(user=user, name=name, profile=profile, simulated=True)
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        source = Path(folder) / "demo.wav"
        for demo in project.analyzer.demo_recordings():
            soundfile.write(source, demo.samples, demo.sample_rate_hz, "PCM_16")
            add_recording(
                project=project,
                user=user,
                source=source,
                name=demo.name,
                metadata=demo.metadata,
                simulated=True,
            )
    return project
