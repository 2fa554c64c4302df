"""The examples in docs/rest.md, run as printed against a real server, on simulated calls."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.lab import CALL_STARTS_S, read_csv, sweeps

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "rest.md"


@pytest.mark.parametrize(
    ("language", "program"), [("sh", "sh"), ("python", sys.executable)], ids=["curl", "python"]
)
def test_the_example_uploads_waits_and_downloads(server, tmp_path, language, program):
    [example] = re.findall(rf"```{language}\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    (tmp_path / "rec_1.wav").write_bytes(sweeps())
    environment = {
        "PATH": os.environ["PATH"],
        "CALLBOX_URL": server.url,
        "CALLBOX_TOKEN": server.token("scripted"),
    }
    subprocess.run([program, "-c", example], cwd=tmp_path, env=environment, check=True, timeout=120)
    rows = read_csv((tmp_path / "calls.csv").read_bytes())
    assert [float(row["start_s"]) for row in rows] == pytest.approx(CALL_STARTS_S, abs=0.005)
