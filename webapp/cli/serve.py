"""`callbox serve`"""

from pathlib import Path

import click

from webapp.cli.options import data_option


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    metavar="N",
    help="The port to listen on; 0 takes any free one.",
)
@data_option
def serve(port: int, data: Path | None) -> None:
    """Start the web app and its workers, for this computer only."""
    from webapp.launcher.server import run

    run(port=port, data=data)
