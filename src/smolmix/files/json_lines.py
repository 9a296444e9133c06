"""JSON Lines: an object a line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from smolmix.errors import InputError
from smolmix.files.encoding import open_copy, read_lines
from smolmix.files.table import Columns, Record, Table


class JsonLines(Table):
    def __init__(self, path: Path, wanted: Sequence[str]) -> None:
        super().__init__(path, wanted)
        self.columns = list({name: None for record in self.records() for name in record})

    def records(self) -> Iterator[Record]:
        for number, line in enumerate(read_lines(self.path), 1):
            try:
                if line.strip():
                    yield dict(json.loads(line).items())
            except (ValueError, AttributeError, RecursionError) as error:
                raise InputError(f"{self.path.name}, line {number}, is not a JSON object") from error

    def extend(self, target: Path, names: Columns, additions: Iterator[Sequence[Any]]) -> None:
        """The new fields are spliced in, so that the old ones keep their exact digits and escapes."""
        with open_copy(self.path, target) as file:
            for line in read_lines(self.path):
                if line.strip():
                    body, _, end = line.rpartition("}")
                    line = body + ", " * (body.strip() != "{") + _object(list(names), next(additions))[1:] + end
                file.write(line)

    @staticmethod
    def create(target: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        with target.open("w", encoding="utf-8") as file:
            file.writelines(_object(columns, row) + "\n" for row in rows)


def _object(names: Sequence[str], values: Sequence[Any]) -> str:
    fields = {name: None if value != value else value for name, value in zip(names, values, strict=True)}
    # Half of an emoji, which exports that cut texts short leave behind, can be written only as an escape.
    return json.dumps(fields, ensure_ascii=False, default=str).encode(errors="backslashreplace").decode()
