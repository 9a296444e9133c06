"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
model_option = click.option(
    "--model", type=click.Path(path_type=Path), help="A model folder, in place of the shipped one."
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
