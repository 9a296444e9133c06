"""The `smolmix` command. Each subcommand parses, calls the Python API and prints."""

from typing import Any

import click

from smolmix.cli.evaluation import evaluate, rate
from smolmix.cli.models import train
from smolmix.cli.search import add, audit, cluster, route, search
from smolmix.cli.serve import serve
from smolmix.cli.text import tag, translate, transliterate
from smolmix.errors import SmolmixError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SmolmixError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    commands=[translate, tag, transliterate, add, search, audit, cluster, route, serve, train, evaluate, rate],
)
@click.version_option(package_name="smolmix", prog_name="smolmix")
@click.help_option("-h", "--help")
def main() -> None:
    """Translate, tag and search Hindi, Spanish, Tamil or Bengali mixed with English."""
