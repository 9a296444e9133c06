"""The commands that make models."""

import logging
from pathlib import Path

import click

from smolmix.cli.options import existing_file


@click.command()
@click.argument("recipe", type=existing_file)
@click.option(
    "-o", "--output", type=click.Path(file_okay=False, path_type=Path), help="The run's folder.  [default: runs/RECIPE]"
)
def train(recipe: Path, output: Path | None) -> None:
    """Train the model that RECIPE describes, and print its folder.

    Run the same command again to resume from the last checkpoint.
    """
    from smolmix import training

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("smolmix").setLevel(logging.INFO)
    click.echo(training.train(recipe, output or Path("runs", recipe.stem)))
