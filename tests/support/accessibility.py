"""axe-core's verdict on a page."""

from pathlib import Path

import pytest

AXE = Path(__file__).resolve().parents[2] / "node_modules" / "axe-core" / "axe.min.js"


def serious_faults(page):
    """The serious and critical violations on the page as it stands, with where they are."""
    if not AXE.exists():
        pytest.skip("needs axe-core: install Node.js, and run scripts/test again")
    page.evaluate(AXE.read_text())
    return [
        (violation["id"], [node["target"] for node in violation["nodes"]])
        for violation in page.evaluate("axe.run()")["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
