"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from smolmix.runtime.cluster import Cluster
from smolmix.runtime.folder import SHIPPED_BY_TARGET

Command = Callable[..., None]

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
model_option = click.option(
    "--model", help="A model folder, or hf:NAME from Hugging Face, in place of the shipped one."
)
to_option = click.option(
    "--to", type=click.Choice(list(SHIPPED_BY_TARGET)), help="The target language.  [default: en, or the model's own]"
)
columns_option = click.option("--columns", nargs=2, metavar="SOURCE TARGET", help="The columns of a file of pairs.")
ray_option = click.option(
    "--ray",
    "cluster",
    metavar="ADDRESS",
    callback=lambda _, __, address: address and Cluster(address),
    help="Do the work for files on this Ray cluster.",
)
threads_option = click.option("--threads", type=click.IntRange(1), help="How many cores to use.  [default: all]")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
column_option = click.option("--column", help="A table's column of text.  [default: text, message or the only one]")


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(function: Command) -> Command:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate
