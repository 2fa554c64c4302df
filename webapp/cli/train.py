"""`callbox train`"""

import sys
from pathlib import Path
from typing import Any

import click

from webapp.cli.options import OUTPUT_FILE, learning_options


@click.command()
@learning_options
@click.option(
    "--method",
    metavar="NAME",
    help="How to train; an unknown name lists the choices. [default: the profile's first]",
)
@click.option(
    "--out", required=True, type=OUTPUT_FILE, metavar="MODEL", help="Where to write the model."
)
def train(method: str | None, out: Path, **inputs: Any) -> None:
    """Train a model on your own labels, with no server.

    Each PATH is a recording or a folder. Only what the table of labels names is learned from. If a
    recording can't be read, the model is trained on the others and the exit status is 1.
    """
    from webapp.batch.learn import Inputs, train_to_file
    from webapp.batch.report import Report

    with Report() as report:
        train_to_file(Inputs(**inputs), method=method, out=out, report=report)
    sys.exit(int(report.had_problems))
