"""Running the `callbox` command as a user does."""

import subprocess
import sys

CALLBOX = (sys.executable, "-m", "webapp.cli")


def callbox(*arguments, program=CALLBOX, cwd=None):
    return subprocess.run(
        [*program, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, timeout=300
    )
