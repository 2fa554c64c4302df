"""`--labels` and `--segments` with other programs' tables."""

import csv
from pathlib import Path

import pytest
from click.testing import CliRunner

from classifier.calls import Segment
from classifier.errors import CallboxError
from classifier.profiles import get_profile
from tests.support.lab import sweeps
from webapp.batch.find import find_recordings
from webapp.batch.labelled import labelled_recordings
from webapp.batch.report import Report
from webapp.cli.analyze import analyze

pytestmark = pytest.mark.formats


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def examples(profile, **options):
    files = find_recordings([Path("lab")]).recordings
    recordings = labelled_recordings(
        Path("lab"),
        files,
        profile=get_profile(profile),
        time_expansion=None,
        report=Report(),
        **options,
    )
    return {each.name: [(one.segment, one.labels) for one in each.examples] for each in recordings}


def test_a_folder_of_mixed_tables_beside_their_recordings_gives_labels():
    write(
        {
            **dict.fromkeys(["lab/day1/pup.wav", "lab/day2/pup.wav"], sweeps()),
            "lab/day1/pup.txt": "0.2\t0.24\t2 Syllable\n0.6\t0.7\tNoise",
            "lab/day2/pup.csv": "#;label;duration;start time\n1;two-syllable;0,04;0,5",
            "lab/notes.txt": "Litter 3",
        }
    )
    assert examples("mouse") == {
        "day1/pup.wav": [(Segment(0.2, 0.24), ("two_syllable",)), (Segment(0.6, 0.7), ())],
        "day2/pup.wav": [(Segment(0.5, 0.54), ("two_syllable",))],
    }
    write({"lab/day2/pup_labels.txt": "0.1\t0.2\tflat\n0.3\tlater\tflat"})
    with pytest.raises(CallboxError, match=r"day2/pup_labels\.txt: Line 2: end is 'later'"):
        examples("mouse")


def test_boxes_teach_clips_only_if_every_call_is_boxed():
    write(
        {
            "lab/night.wav": sweeps((), header_rate_hz=10_000),
            "lab/night.txt": "1\t2\tCAD\n9\t10.1\tLFX\n21\t22\tCAD",
        }
    )
    with pytest.raises(CallboxError, match="leaves no label"):
        examples("frog")
    assert examples("frog", every_call=True)["night.wav"] == [
        (Segment(0, 10), ("CAD", "LFX")),
        (Segment(10, 20), ()),
        (Segment(20, 25), ("CAD",)),
    ]


def test_usvsegs_segments_are_classified():
    table = "#,start,end,duration,maxfreq\n1,0.5,0.54,40,70\n"
    write({"pup1.wav": sweeps(), "pup10.wav": sweeps(), "tables/pup1_dat.csv": table})

    arguments = [".", "--profile", "mouse", "--segments", "tables", "--out", "calls.csv"]
    assert CliRunner().invoke(analyze, arguments, catch_exceptions=False).exit_code == 0

    (row,) = csv.DictReader(Path("calls.csv").read_text().splitlines())
    assert (row["file"], row["start_s"], row["label"]) == ("pup1.wav", "0.5", "upward")
