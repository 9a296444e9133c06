"""Where the benchmarks find their data."""

import gzip
from itertools import groupby
from pathlib import Path

import click

data_option = click.option("--data", type=click.Path(exists=True, path_type=Path), default="data", show_default=True)
split_option = click.option("--split", type=click.Choice(["dev", "test"]), default="test", show_default=True)


def rows(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def tagged_sentences(path: Path) -> list[list[list[str]]]:
    return [list(sentence) for filled, sentence in groupby(rows(path), lambda row: len(row) > 1) if filled]


def name(path: Path) -> str:
    return f"{path.parent.name}/{path.name.partition('.')[0]}"
