"""`callbox analyze`"""

import signal
import sys
from pathlib import Path
from typing import Any

import click

from classifier.profiles import PROFILE_MODULES

_INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _as_settings(_context: object, _option: object, pairs: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not of the form NAME=VALUE.")
        settings[name.strip()] = value.strip()
    return settings


@click.command()
@click.argument(
    "paths",
    metavar="PATH...",
    nargs=-1,
    required=True,
    type=click.Path(readable=False, path_type=Path),
)
@click.option(
    "--profile",
    "profile_name",
    required=True,
    type=click.Choice(list(PROFILE_MODULES), case_sensitive=False),
    help="The kind of animal.",
)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    metavar="FILE.csv",
    help="Where to write the calls, one row each.",
)
@click.option(
    "--model", "model_file", type=_INPUT_FILE, help="A model to use in place of the starter model."
)
@click.option(
    "--segments",
    "segments_file",
    type=_INPUT_FILE,
    metavar="FILE.csv",
    help="Classify the stretches in this table (file,start_s,end_s), and detect nothing.",
)
@click.option(
    "--time-expansion",
    type=click.FloatRange(min=0, min_open=True),
    metavar="N",
    help="How many times the files are slowed down. [default: what each file says, or else 1]",
)
@click.option(
    "--set",
    "chosen_settings",
    multiple=True,
    callback=_as_settings,
    metavar="NAME=VALUE",
    help="Change one of the profile's settings. May be repeated.",
)
def analyze(paths: tuple[Path, ...], **options: Any) -> None:
    """Find and label the calls in recordings, with no server.

    Each PATH is a recording or a folder, which is searched with its subfolders. If a recording
    can't be read, the others are still written and the exit status is 1.
    """
    from webapp.batch.analyze import analyze_to_csv

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up, as after Ctrl-C.
    if not analyze_to_csv(paths, **options):
        sys.exit(1)
