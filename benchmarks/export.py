"""Whether a million rows stream in constant memory, and how fast.

    python -m benchmarks.export [--rows 1000000] [--json] [FORMAT...]

Each format is fetched through the API in a process of its own, from made-up projects of that many
calls and of a twentieth of them. The time is set beside that of only reading the same rows.
"""

import argparse
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import django
from django.core.management import call_command

from benchmarks.report import Figure, at_most, report
from benchmarks.running import Cost, measured

FILES = {
    "csv": "export.csv",
    "xlsx": "export.xlsx",
    "raven": "export.raven.zip",
    "audacity": "export.audacity.zip",
    "aoef": "export.aoef.zip",
    "archive": "archive.zip",
}
CALLS_PER_RECORDING = 5000
SMALLER = 20
MAX_MEMORY_RATIO = 1.25

_BUILDING, _READING = "building", "reading"


def figures(rows: int, formats: list[str]) -> Iterator[Figure]:
    small, large = 1, 2  # The ids of the projects, in the order that they are built.
    for count in (rows // SMALLER, rows):
        _cost(count, _BUILDING)
    reading = _cost(large, _READING)
    for name in formats:
        few, many = _cost(small, name), _cost(large, name)
        yield Figure(f"{name}: peak MB for {rows:,} rows", many.peak_mb)
        ratio = many.peak_mb / few.peak_mb
        yield at_most(f"{name}: times the peak for {rows // SMALLER:,}", ratio, MAX_MEMORY_RATIO)
        yield Figure(f"{name}: rows per CPU second, with start-up", rows / many.cpu_s)
        yield Figure(f"{name}: times the CPU of reading them by Django", many.cpu_s / reading.cpu_s)


def _cost(number: int, name: str) -> Cost:
    """Building too has its own process, since a child's peak is never below its parent's."""
    return measured(sys.executable, "-m", "benchmarks.export", "--step", str(number), name)


def _add_project(rows: int) -> None:
    import numpy as np
    import soundfile
    from django.db import transaction

    from annotator.models import Annotation, User
    from annotator.services import bulk, projects, recordings
    from annotator.services.analyst import Analyst

    user = User.objects.get_or_create(username="benchmark")[0]
    project = projects.create_project(user=user, name="Made up", profile="mouse", simulated=True)
    provenance = Analyst(project, project.model).provenance()
    labels = [label.pk for label in project.labels.all()]
    chance = random.Random(0)
    calls = []
    for at in range(CALLS_PER_RECORDING):
        label, start_s = chance.choice(labels), at / CALLS_PER_RECORDING / 2
        values = {name: chance.uniform(0, 1e5) for name in project.analyzer.measurement_names}
        calls.append(
            {"start_s": start_s, "end_s": start_s + 0.03, "low_hz": 5e4, "high_hz": 8e4}
            | {"channel": 1, "version": 1, "status": "proposed", "source": "model"}
            | {"label_id": label, "proposed_label_id": label, "provenance_id": provenance.pk}
            | {"proposed_confidence": chance.random(), "scores": bulk.as_json({label: 0.5})}
            | {"measurements": bulk.as_json(values)}
        )
    for first in range(0, rows, CALLS_PER_RECORDING):
        source = Path(os.environ["CALLBOX_DATA"], "pup.wav")
        soundfile.write(source, np.random.default_rng(first).normal(0, 0.01, 150_000), 250_000)
        recording, _ = recordings.add_recording(
            project=project, user=user, source=source, name=f"{first}.wav", metadata={"sex": "F"}
        )
        own = [call | {"recording_id": recording.pk} for call in calls[: rows - first]]
        with transaction.atomic():
            bulk.insert(Annotation, own)


def _fetch(project: int, name: str) -> None:
    from rest_framework.test import APIClient

    from annotator.models import Annotation, User

    if name == _READING:
        for _ in Annotation.objects.filter(recording__project=project).values().iterator():
            pass
        return
    client = APIClient(SERVER_NAME="localhost")
    client.force_authenticate(User.objects.get())
    response = client.get(f"/api/v1/projects/{project}/{FILES[name]}")
    if response.status_code != 200:
        raise RuntimeError(response.content)
    with Path(os.devnull).open("wb") as nowhere:
        nowhere.writelines(response)


def _step(name: str, number: int) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()
    import_module("webapp.celery")
    if name == _BUILDING:
        call_command("migrate", verbosity=0)
        _add_project(number)
    else:
        _fetch(number, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=list(FILES))
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--step", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step:
        _step(options.formats[0], options.step)
        return
    with tempfile.TemporaryDirectory() as data:
        os.environ["CALLBOX_DATA"] = data
        report(figures(options.rows, options.formats))


if __name__ == "__main__":
    main()
