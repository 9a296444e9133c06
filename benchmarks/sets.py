"""Where the benchmarks find their data."""

from itertools import groupby
from pathlib import Path

import click

from smolmix.files.encoding import read_lines

data_option = click.option("--data", type=click.Path(exists=True, path_type=Path), default="data", show_default=True)
split_option = click.option("--split", type=click.Choice(["dev", "test"]), default="test", show_default=True)


def rows(path: Path) -> list[list[str]]:
    return [line.rstrip("\r\n").split("\t") for line in read_lines(path)]


def tagged_sentences(path: Path) -> list[list[list[str]]]:
    return [list(sentence) for filled, sentence in groupby(rows(path), lambda row: len(row) > 1) if filled]


def name(path: Path) -> str:
    return f"{path.parent.name}/{path.name.partition('.')[0]}"


def support_dev(name: str) -> list[list[str]]:
    return rows(Path(__file__).with_name("support-dev") / name)
