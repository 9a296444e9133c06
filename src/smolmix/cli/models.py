"""The command that makes models."""

import logging
from pathlib import Path
from typing import Any

import click

from smolmix.cli.options import columns_option, existing_file, model_option, to_option


@click.command()
@click.argument("file", metavar="RECIPE.toml|PAIRS", type=existing_file)
@click.option(
    "-o", "--output", type=click.Path(file_okay=False, path_type=Path), help="The run's folder.  [default: runs/NAME]"
)
@to_option
@model_option
@columns_option
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="The longest to fine-tune.  [default: 3]")
def train(file: Path, output: Path | None, **options: Any) -> None:
    """Train the model that a recipe describes, or fine-tune one on a file of texts and their translations.

    It prints the new model's folder. Run the same command again to resume from the last checkpoint.
    """
    from smolmix import training

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("smolmix").setLevel(logging.INFO)
    folder, given = output or Path("runs", file.stem), {name: value for name, value in options.items() if value}
    if file.suffix.lower() != ".toml":
        tuned = training.fine_tune(file, folder, **given)
        click.echo(
            f"chrF on {tuned.held_out} held-out pairs: {tuned.before:.1f} before, {tuned.after:.1f} after", err=True
        )
        click.echo(tuned.model)
    elif given:
        raise click.UsageError(f"--{next(iter(given))} is for fine-tuning. A recipe has its own settings.")
    else:
        click.echo(training.train(file, folder))
