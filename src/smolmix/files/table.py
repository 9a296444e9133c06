"""What every file format provides, and the naming of columns that they share."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from smolmix.errors import InputError

Record = dict[str, Any]
Columns = dict[str, type[str] | type[float]]

TEXT_COLUMNS = ("text", "message")
"""What the column to work on is taken to be, if none is named."""
HEADER_WITHIN = 50
"""How many rows a title and its blank lines may take up."""


class Table(ABC):
    """A file of records, which can be read any number of times in flat memory.

    `wanted` are names that its header is expected to have, which tells the header from a title above it.
    """

    columns: list[str]

    def __init__(self, path: Path, wanted: Sequence[str]) -> None:
        self.path = path

    @classmethod
    def all_rows(cls, path: Path) -> list[list[str]]:
        """The whole of a small file that may have no header, with the header too if it has one."""
        table = cls(path, [])
        return [table.columns, *([as_text(record.get(name)) for name in table.columns] for record in table.records())]

    @abstractmethod
    def records(self) -> Iterator[Record]:
        """Its records, without empty rows."""

    @abstractmethod
    def extend(self, target: Path, names: Columns, additions: Iterator[Sequence[Any]]) -> None:
        """Write a copy in which each record has more columns, and nothing else is changed."""

    @staticmethod
    @abstractmethod
    def create(target: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Write a new file of this format."""

    def find(self, *names: str) -> str | None:
        """The first of these columns that there is, whatever its case and the spaces around it."""
        by_key = {_key(column): column for column in reversed(self.columns)}
        return next(
            (name if name in self.columns else by_key[_key(name)] for name in names if _key(name) in by_key), None
        )

    def column(self, name: str | None) -> str:
        """The column of this name or, given none, the one that clearly holds the text."""
        if (
            found := self.find(name)
            if name
            else self.columns[0]
            if len(self.columns) == 1
            else self.find(*TEXT_COLUMNS)
        ):
            return found
        problem = f"has no column {name!r}" if name else "needs a column named to work on"
        raise InputError(f"{self.path.name} {problem}. Its columns are: {', '.join(self.columns) or 'none'}")


def header_index(rows: Sequence[Sequence[Any]], wanted: Sequence[str]) -> int:
    """Which row is the header: the first that has a wanted name, or else the first that is wider than a title."""
    filled = [[_key(cell) for cell in row if not is_blank(cell)] for row in rows]
    widest = max(map(len, filled), default=0)
    wide = next((index for index, cells in enumerate(filled) if 2 * len(cells) > widest), 0)
    return (
        wide
        if has_any(rows[wide] if rows else (), wanted)
        else next((i for i, row in enumerate(rows) if has_any(row, wanted)), wide)
    )


def has_any(row: Sequence[Any], wanted: Sequence[str]) -> bool:
    return not {_key(name) for name in wanted}.isdisjoint(map(_key, row))


def distinct_names(cells: Iterable[Any]) -> list[str]:
    """A header's cells as names of which none is empty or repeated.

    >>> distinct_names(["id", "", "id"])
    ['id', 'column_2', 'id_2']
    """
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        name = stem = f"column_{position}" if is_blank(cell) else str(cell).strip()
        number = 1
        while name in names:
            name = f"{stem}_{(number := number + 1)}"
        names[name] = None
    return list(names)


def as_text(cell: Any) -> str:
    """A cell of any type as text: JSON if it is nested, and nothing if it is missing."""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return "" if cell is None else str(cell)


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _key(cell: Any) -> str:
    return str(cell).strip().casefold()
