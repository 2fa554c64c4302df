"""A benchmark's figures, and how they are printed."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Figure:
    """With no target, a figure is there for comparison and `met` is None."""

    name: str
    value: float
    target: float | None = None
    met: bool | None = None


def at_least(name: str, value: float, target: float) -> Figure:
    return Figure(name, value, target, bool(value >= target))


def at_most(name: str, value: float, target: float) -> Figure:
    return Figure(name, value, target, bool(value <= target))


def report(figures: Iterable[Figure], arguments: Sequence[str] = sys.argv) -> None:
    """Print a line for each figure as it comes, or with --json one list at the end."""
    if "--json" in arguments:
        print(json.dumps([asdict(figure) for figure in figures], indent=1))
        return
    for figure in figures:
        verdict = "" if figure.target is None else "met" if figure.met else "MISSED"
        target = "" if figure.target is None else f"target {figure.target:g}"
        print(f"{figure.name:<70}{figure.value:>10.4g}  {target:<14}{verdict}", flush=True)
