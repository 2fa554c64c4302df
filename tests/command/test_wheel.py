import re
import subprocess
import sys
from pathlib import Path

import requests

from tests.support.command import callbox
from tests.support.sweeps import write_sweeps
from tests.support.uploads import analysed_calls, upload

ROOT = Path(__file__).resolve().parents[2]


def install_wheel(folder):
    """Into a new environment, with what it declares except TensorFlow, which only trains."""

    def run(*command, cwd=folder):
        subprocess.run([sys.executable, "-m", *command], cwd=cwd, check=True)

    run("hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    run("venv", "--without-pip", "venv")
    (folder / "excludes.txt").write_text("tensorflow\ntensorflow-cpu\n")
    (folder / "constraints.txt").write_bytes((ROOT / "constraints.txt").read_bytes())
    options = ["--python", "venv", "--constraints", "constraints.txt", "--excludes", "excludes.txt"]
    run("uv", "pip", "install", "--quiet", *options, *folder.glob("*.whl"))
    return [folder / "venv/bin/callbox"]


def test_the_installed_wheel_serves_pages_and_analyses_recordings(tmp_path, start_server):
    program = install_wheel(tmp_path)
    server = start_server(program=program)

    page = requests.get(server.setup_link, timeout=30)
    assets = re.findall(r'"(/static/[^"]+)"', page.text)
    assert page.status_code == 200
    assert assets
    assert all(requests.get(server.url + asset, timeout=30).ok for asset in assets)

    api, recording = server.api("ada"), write_sweeps(tmp_path / "pup.wav")
    assert len(analysed_calls(api, upload(api, recording))) == 2

    arguments = ["analyze", recording, "--profile", "mouse", "--out", "calls.csv"]
    assert "pup.wav: 2 calls" in callbox(*arguments, program=program, cwd=tmp_path).stdout
