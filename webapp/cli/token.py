"""`callbox token`"""

from pathlib import Path

import click

from webapp.cli.options import data_option


@click.command()
@click.argument("name")
@data_option
def token(name: str, data: Path | None) -> None:
    """Print a new API token for the account NAME, creating the account if there is none."""
    from webapp.launcher.install import choose_folder, start_django

    start_django(choose_folder(data))

    from annotator.services.accounts import issue_token

    click.echo(issue_token(username=name))
