"""`callbox evaluate`"""

import sys
from typing import Any

import click

from webapp.cli.options import learning_options


@click.command()
@learning_options
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    help="A method to evaluate, or `all`. May be repeated. [default: the profile's usual ones]",
)
@click.option(
    "--folds",
    type=click.IntRange(min=2),
    metavar="N",
    help="How many parts the recordings are split into. [default: the profile's]",
)
@click.option(
    "--group-by",
    multiple=True,
    metavar="COLUMN",
    help="Also give the results for each value of this column of the table. May be repeated.",
)
@click.option("--json", is_flag=True, help="Print the tables as JSON.")
def evaluate(
    methods: tuple[str, ...],
    folds: int | None,
    group_by: tuple[str, ...],
    json: bool,
    **inputs: Any,
) -> None:
    """Cross-validate ways of training on your own labels.

    Each PATH is a recording or a folder. No recording is on both sides of a split, nor any animal
    if the table of labels has an `animal` column.
    """
    from webapp.batch.evaluation import as_json, as_text
    from webapp.batch.learn import Inputs, evaluated
    from webapp.batch.report import Report

    with Report() as report:
        tables = evaluated(
            Inputs(**inputs), methods=methods, folds=folds, group_by=group_by, report=report
        )
        report.result(as_json(tables) if json else as_text(tables))
    sys.exit(int(report.had_problems))
