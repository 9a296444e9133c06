"""CSV and TSV, as programs and spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from smolmix.errors import InputError
from smolmix.files.encoding import open_copy, read_lines, split_line_end
from smolmix.files.table import (
    HEADER_WITHIN,
    Columns,
    Record,
    Table,
    as_text,
    distinct_names,
    has_any,
    header_index,
    is_blank,
)

_FORMULA = re.compile(r"(?![+-]?[\d.,]+$)[\s]*[=+@-]")

csv.field_size_limit(max(csv.field_size_limit(), 1 << 26))


class Delimited(Table):
    def __init__(self, path: Path, wanted: Sequence[str]) -> None:
        super().__init__(path, wanted)
        self._quoting: Literal[0, 3] = csv.QUOTE_MINIMAL
        headers = {delimiter: self._header(delimiter, wanted) for delimiter in _usual_delimiter(path) + ",;\t|"}
        self._use(max(headers, key=lambda each: (has_any(headers[each][1], wanted), len(headers[each][1]))))
        self._header_index, header = headers[self._delimiter]
        self.columns = distinct_names(header)

    @classmethod
    def all_rows(cls, path: Path) -> list[list[str]]:
        """With no header to go by, the delimiter is the one that most rows have."""
        table = cls.__new__(cls)
        table.path, table._quoting = path, csv.QUOTE_MINIMAL

        def split_rows(delimiter: str) -> int:
            return sum(len(cells) > 1 for _, cells, _ in islice(table._rows(delimiter, strict=False), HEADER_WITHIN))

        table._use("\t" if _usual_delimiter(path) == "\t" else max("\t;,", key=split_rows))
        return [cells for _, cells, _ in table._rows(table._delimiter, strict=True)]

    def records(self) -> Iterator[Record]:
        for number, cells, _ in islice(self._rows(self._delimiter, strict=True), self._header_index + 1, None):
            if not all(map(is_blank, cells[len(self.columns) :])):
                raise InputError(
                    f"{self.path.name}, line {number}, has {len(cells)} cells under a header of {len(self.columns)}. "
                    f"Put a text that has {self._delimiter!r} in it between quotation marks."
                )
            if not all(map(is_blank, cells)):
                yield dict(zip(self.columns, cells + [""] * len(self.columns), strict=False))

    def extend(self, target: Path, names: Columns, additions: Iterator[Sequence[Any]]) -> None:
        """Each row is copied byte for byte, with the new cells after it."""
        with open_copy(self.path, target) as file:
            for index, (_, cells, raw) in enumerate(self._rows(self._delimiter, strict=True)):
                if index < self._header_index or all(map(is_blank, cells)):
                    file.write(raw)
                    continue
                body, end = split_line_end(raw)
                for _ in cells[len(self.columns) :]:
                    body = body.rpartition(self._delimiter)[0]
                added = list(names) if index == self._header_index else next(additions)
                file.write(
                    body + self._delimiter * (1 + max(0, len(self.columns) - len(cells))) + self._joined(added) + end
                )

    @staticmethod
    def create(target: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        # Without the byte-order mark, Excel garbles everything that is not ASCII.
        with target.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, delimiter=_usual_delimiter(target))
            writer.writerow(map(_cell, columns))
            writer.writerows(map(_cell, row) for row in rows)

    def _use(self, delimiter: str) -> None:
        self._delimiter = delimiter
        if delimiter == "\t":
            try:
                all(self._rows("\t", strict=True))
            except InputError:  # Programs write TSV with no quoting, so a quotation mark is just text.
                self._quoting = csv.QUOTE_NONE

    def _joined(self, values: Sequence[Any]) -> str:
        # A spreadsheet that saves with semicolons has a decimal comma.
        cells = [
            str(v).replace(".", ",") if isinstance(v, float) and self._delimiter == ";" else _cell(v) for v in values
        ]
        if self._quoting == csv.QUOTE_NONE:
            return "\t".join(cells)
        csv.writer(line := StringIO(), delimiter=self._delimiter).writerow(cells)
        return line.getvalue().removesuffix("\r\n")

    def _header(self, delimiter: str, wanted: Sequence[str]) -> tuple[int, list[str]]:
        rows = [cells for _, cells, _ in islice(self._rows(delimiter, strict=False), HEADER_WITHIN)]
        index = header_index(rows, wanted)
        return index, rows[index] if rows else []

    def _rows(self, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str], str]]:
        """Each row's first line number, its cells and its text."""
        raw: list[str] = []

        def lines() -> Iterator[str]:
            for line in read_lines(self.path):
                raw.append(line)
                yield line

        reader = csv.reader(
            lines(), delimiter=delimiter, quoting=self._quoting, strict=strict, skipinitialspace=delimiter != "\t"
        )
        try:
            for cells in reader:
                yield reader.line_num - len(raw) + 1, cells, "".join(raw)
                raw.clear()
        except csv.Error as error:
            line = reader.line_num - len(raw) + 1
            raise InputError(
                f"{self.path.name}, line {line}, has a stray or unclosed quotation mark: {error}"
            ) from error


def _usual_delimiter(path: Path) -> str:
    return "\t" if path.suffix.lower() == ".tsv" else ","


def _cell(value: Any) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return as_text(value)
