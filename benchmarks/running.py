"""Running Callbox, its peers and the scorers as their users do: each in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
CALLBOX = Path(sys.executable).with_name("callbox")

_PEERS = Path(__file__).parent / "peers"


@dataclass(frozen=True)
class Cost:
    cpu_s: float
    wall_s: float
    peak_mb: float


def measured(*command: str | Path) -> Cost:
    """Run a command to its end, and give what it cost, start-up included."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            raise RuntimeError(f"{command} failed:\n{output.read()}")
    peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, peak_mb)


def peer(name: str, *, python_version: str | None = None) -> tuple[Path, Path]:
    """The command for `peers/NAME_runner.py`, in an environment made from `peers/NAME.txt`.

    uv finds or fetches a Python of the given version. With none given, it is this one.
    """
    environment = ROOT / "build" / "peers" / name
    python = environment / "bin" / "python"
    uv = (sys.executable, "-m", "uv")
    if not python.exists():
        # pyenv hides the versions that it has until one is asked for.
        asked = ("env", f"PYENV_VERSION={python_version}") if python_version else ()
        measured(*asked, *uv, "venv", "--python", python_version or sys.executable, environment)
    measured(
        *uv,
        "pip",
        "install",
        "--compile-bytecode",
        "--python",
        python,
        "-r",
        _PEERS / f"{name}.txt",
    )
    return python, _PEERS / f"{name}_runner.py"


def scored(tool: str, *arguments: str | Path) -> dict[str, float]:
    """The figures that one of the scorers in `../shared/tools` prints."""
    printed = subprocess.check_output([sys.executable, SHARED / "tools" / tool, *arguments])
    figures: dict[str, float] = json.loads(printed)
    return figures
