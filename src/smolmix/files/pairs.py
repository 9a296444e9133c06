"""Files of two columns, with a header or without: texts and their translations, or a glossary."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from smolmix.errors import InputError
from smolmix.files.encoding import read_lines
from smolmix.files.plain import Plain
from smolmix.files.records import format_of, read_records
from smolmix.files.table import HEADER_WITHIN, as_text, is_blank
from smolmix.text.languages import ENGLISH, NAMES

_SOURCES = {"source", "src", "text", "message", "input", "original", "term"}
_LANGUAGES = {*NAMES, *map(str.lower, NAMES.values()), "hinglish", "spanglish", "tanglish", "banglish", "mixed"}
_TARGETS = {"target", "tgt", "translation", "reference", "output"}


def read_pairs(
    file: str | os.PathLike[str], to: str = ENGLISH, columns: Sequence[str] | None = None
) -> list[tuple[str, str]]:
    """Sources and their translations into `to`: the columns named, those whose names say so, or the only two."""
    pairs = _two_columns(path := Path(file), to, columns)
    if lone := next((source or target for source, target in pairs if not (source and target)), None):
        raise InputError(f"{path.name}: the row with {lone[:60]!r} needs both a text and its translation")
    if not pairs:
        raise InputError(f"{path.name} has no pairs")
    return pairs


def read_glossary(file: str | os.PathLike[str], to: str = ENGLISH) -> dict[str, str | None]:
    """A JSON object, or rows of a term and, unless it is to be kept, its translation."""
    if (path := Path(file)).suffix.lower() == ".json":
        try:
            return msgspec.json.decode("".join(read_lines(path)), type=dict[str, str | None])
        except msgspec.DecodeError as error:
            raise InputError(f"{path.name} is not a JSON object of terms and translations: {error}") from error
    return {term: translation or None for term, translation in _two_columns(path, to, None)}


def _two_columns(path: Path, to: str, columns: Sequence[str] | None) -> list[tuple[str, str]]:
    if columns:
        records = read_records(path, columns)
        return [(as_text(row[columns[0]]).strip(), as_text(row[columns[1]]).strip()) for row in records]
    rows = _rows(path)
    targets = _TARGETS | {to, NAMES.get(to, to).lower()}
    known = _SOURCES | targets | _LANGUAGES
    # A title may stand above the header, but has one cell.
    first = next((index for index, row in enumerate(rows[:HEADER_WITHIN]) if len(row) > 1), 0)
    header = [cell.lower() for cell in rows[first]] if rows and len(rows[first]) > 1 else []
    source, target, width = 0, 1, 2
    if header and (known.issuperset(header) or (len(header) > 2 and not known.isdisjoint(header))):
        rows, width = rows[first + 1 :], len(header)
        target = next((index for index, name in enumerate(header) if name in targets), 1)
        source = next((index for index, name in enumerate(header) if name in _SOURCES), int(target == 0))
        if len(header) > 2 and not (header[target] in targets and header[source] in _SOURCES):
            raise InputError(f"{path.name} needs its source and target columns named. It has: {', '.join(header)}")
    if wide := next((row for row in rows if len(row) > width), None):
        raise InputError(f"{path.name}: expected 2 columns, or a header that names them, but a row has {wide}")
    return [((row := cells + [""] * width)[source], row[target]) for cells in rows]


def _rows(path: Path) -> list[list[str]]:
    """Every row that is not empty, the header too, without the empty cells at its end."""
    if not path.is_file():
        raise InputError(f"{path} is not a file")
    if path.suffix.lower() == ".gz" or format_of(path) is Plain:
        rows = [line.split("\t") for line in read_lines(path)]
    else:
        rows = format_of(path).all_rows(path)
    for row in rows:
        while row and is_blank(row[-1]):
            row.pop()
    return [[cell.strip() for cell in row] for row in rows if row]
