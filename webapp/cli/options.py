"""Options that several subcommands share."""

from pathlib import Path

import click

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder that holds the database and recordings. "
    "[default: $CALLBOX_DATA, or else a folder of your user account]",
)
