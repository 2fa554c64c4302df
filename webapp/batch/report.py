"""Telling the user how a batch is going: results on stdout, everything else on stderr."""

import sys
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Self

import click

_SKIPPED_SHOWN = 10


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Report:
    """Lines of text, above a progress bar if there is a terminal to show one."""

    def __init__(self, recordings: int) -> None:
        self.had_problems = False
        self._lock = threading.Lock()
        self._bar: Any = None
        if sys.stderr.isatty():
            from tqdm import tqdm

            layout = "{percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
            self._bar = tqdm(total=recordings, bar_format=layout, leave=False, smoothing=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance(self, recordings: float) -> None:
        if self._bar is not None:
            with self._lock:
                self._bar.update(min(recordings, self._bar.total - self._bar.n))

    def result(self, text: str) -> None:
        self._say(text, err=False)

    def note(self, text: str) -> None:
        self._say(f"Note: {text}", err=True)

    def problem(self, text: str) -> None:
        """Something that the user asked for and doesn't get."""
        self.had_problems = True
        self._say(f"Error: {text}", err=True)

    def skipped(self, paths: Sequence[Path]) -> None:
        if paths:
            names = ", ".join(path.name for path in paths[:_SKIPPED_SHOWN])
            more = len(paths) - _SKIPPED_SHOWN
            self.note(
                f"Skipped as hidden or not audio: {names}{f' and {more:,} more' * (more > 0)}"
            )

    def _say(self, text: str, *, err: bool) -> None:
        # A file's name may hold letters that the terminal, or a log on Windows, has no code for.
        encoding = (sys.stderr if err else sys.stdout).encoding
        with nullcontext() if self._bar is None else self._bar.external_write_mode():
            click.echo(text.encode(encoding, "backslashreplace").decode(encoding), err=err)
