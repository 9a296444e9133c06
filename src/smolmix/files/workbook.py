"""Excel workbooks. The records are those of the first sheet that has a wanted column."""

import re
import shutil
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from openpyxl import Workbook as NewWorkbook
from openpyxl import load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter

from smolmix.errors import InputError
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

_LONGEST_CELL, _MOST_ROWS = 32_767, 1_048_576
_ROW_START = re.compile(rb'<(?P<prefix>\w+:|)row\b(?:[^>]*?\br=["\'](?P<number>\d+))?')
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
# The stated extent of a sheet or a row is an optional hint, and would now be wrong.
_EXTENT = re.compile(rb'<(?:\w+:)?dimension\b[^>]*/>|(?<=")\sspans="[\d: ]*"(?=[^<>]*>)')
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Workbook(Table):
    def __init__(self, path: Path, wanted: Sequence[str]) -> None:
        super().__init__(path, wanted)
        with closing(self._open()) as book:
            tops = {sheet: list(islice(_values(sheet), HEADER_WITHIN)) for sheet in book.worksheets}
            sheet = max(tops, key=lambda each: (any(has_any(row, wanted) for row in tops[each]), bool(tops[each])))
            self._title, self._part = sheet.title, sheet._worksheet_path
            self._header_number = header_index(tops[sheet], wanted) + 1
            header = tops[sheet][self._header_number - 1] if tops[sheet] else ()
            # Cells that are formatted but empty count too, since new ones must come after them.
            self._width = filled = 0
            for row in _values(sheet):
                self._width = max(self._width, len(row))
                filled = max([filled, *(n for n, cell in enumerate(row, 1) if cell is not None)])
        self.columns = distinct_names([*header, *[None] * filled][:filled])

    @classmethod
    def all_rows(cls, path: Path) -> list[list[str]]:
        table = cls(path, [])
        table._header_number = 0
        return [list(map(as_text, row)) for _, row in table._rows()]

    def records(self) -> Iterator[Record]:
        return (dict(zip(self.columns, (*row, *[None] * self._width), strict=False)) for _, row in self._rows())

    def extend(self, target: Path, names: Columns, additions: Iterator[Sequence[Any]]) -> None:
        """The new cells are spliced into the sheet's XML, so styles, formulas, charts and other sheets all stay."""
        numbered = zip((number for number, _ in self._rows()), additions, strict=True)
        with ZipFile(self.path) as source, ZipFile(target, "w", ZIP_DEFLATED) as copy:
            for part in source.infolist():
                with (
                    source.open(part) as old,
                    copy.open(part.filename, "w", force_zip64=part.file_size > 1 << 29) as new,
                ):
                    if part.filename == self._part:
                        self._splice(old, new, chain([(self._header_number, list(names))], numbered))
                    else:
                        shutil.copyfileobj(old, new)

    @staticmethod
    def create(target: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        book = NewWorkbook(write_only=True)
        sheet = book.create_sheet()

        def cell(value: Any) -> Any:
            exact = isinstance(value, int | float) and abs(value) < 1e15
            if value is None or exact or (isinstance(value, datetime) and not value.tzinfo):
                return value
            text = WriteOnlyCell(sheet, _storable(as_text(value)))
            text.data_type = "s"  # Even if it begins with "=".
            return text

        for number, row in enumerate(chain([columns], rows), 1):
            if number > _MOST_ROWS:
                raise InputError(f"A sheet holds at most {_MOST_ROWS:,} rows. Write CSV or Parquet instead.")
            sheet.append([cell(value) for value in row])
        book.save(target)

    def _splice(self, old: IO[bytes], new: IO[bytes], additions: Iterator[tuple[int, Sequence[Any]]]) -> None:
        wanted, values = next(additions)
        number, rest = 0, b""
        while block := old.read(1 << 16):
            *rows, rest = _ROW_END.split(rest + block)
            for row in rows:
                for start in _ROW_START.finditer(row):  # Empty rows close themselves, so there may be several.
                    number, prefix = int(start["number"] or number + 1), start["prefix"].decode()
                cells = ""
                if number == wanted:
                    cells = "".join(_cell_xml(prefix, n, number, v) for n, v in enumerate(values, self._width + 1))
                    wanted, values = next(additions, (0, ()))
                new.write(_EXTENT.sub(b"", row) + f"{cells}</{prefix}row>".encode())
        new.write(rest)

    def _rows(self) -> Iterator[tuple[int, Sequence[Any]]]:
        with closing(self._open()) as book:
            for number, row in enumerate(_values(book[self._title]), 1):
                if number > self._header_number and not all(map(is_blank, row)):
                    yield number, row

    def _open(self) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"):  # About features that reading alone doesn't harm.
                return load_workbook(self.path, read_only=True, data_only=True)
        except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
            raise InputError(f"{self.path.name} is not an xlsx workbook, or has a password: {error}") from error


def _values(sheet: Any) -> Iterator[Sequence[Any]]:
    sheet.reset_dimensions()  # Some programs state a wrong extent, which would hide rows.
    return sheet.iter_rows(values_only=True)


def _cell_xml(prefix: str, column: int, row: int, value: Any) -> str:
    place = f'{prefix}c r="{get_column_letter(column)}{row}"'
    if isinstance(value, str):
        text = f'<{prefix}t xml:space="preserve">{escape(_storable(value))}</{prefix}t>'
        return f'<{place} t="inlineStr"><{prefix}is>{text}</{prefix}is></{prefix}c>'
    return "" if value is None else f"<{place}><{prefix}v>{value}</{prefix}v></{prefix}c>"


def _storable(text: str) -> str:
    if len(text) > _LONGEST_CELL:
        raise InputError(
            f"A cell holds at most {_LONGEST_CELL:,} characters, and one needs {len(text):,}. Write CSV instead."
        )
    return _NOT_XML.sub(lambda character: f"_x{ord(character[0]):04X}_", text)
