"""The one reader: a file's name picks its format."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from smolmix.errors import InputError
from smolmix.files.delimited import Delimited
from smolmix.files.json_lines import JsonLines
from smolmix.files.plain import Plain
from smolmix.files.table import TEXT_COLUMNS, Record, Table, as_text, distinct_names, is_blank

_UNSUPPORTED = (".xls", ".ods", ".json", ".doc", ".docx", ".pdf", ".zip", ".gz")


def format_of(path: Path) -> type[Table]:
    match path.suffix.lower():
        case ".csv" | ".tsv":
            return Delimited
        case ".jsonl" | ".ndjson":
            return JsonLines
        case ".parquet":  # These two take long to import.
            from smolmix.files.parquet import Parquet

            return Parquet
        case ".xlsx":
            from smolmix.files.workbook import Workbook

            return Workbook
        case suffix if suffix in _UNSUPPORTED:
            raise InputError(f"{path.name}: {suffix} is not supported. Use .txt, .csv, .tsv, .jsonl, .parquet or .xlsx")
    return Plain


def open_table(path: Path, wanted: Sequence[str]) -> Table:
    if not path.is_file():
        raise InputError(f"{path} is not a file")
    return format_of(path)(path, wanted)


def read_records(path: Path, required: Sequence[str]) -> Iterator[Record]:
    """A file's records, with the required columns under exactly these names."""
    table = open_table(path, required)
    names = {table.column(name): name for name in required}
    return (dict.fromkeys(required) | {names.get(k, k): v for k, v in record.items()} for record in table.records())


def read_documents(
    file: str | os.PathLike[str], column: str | None = None, id_column: str | None = None
) -> Iterator[Record]:
    """A file's records as `Index.add` takes them, without those that have no text.

    The id is the column `id` or `_id` unless another is named. Without one, it is the file's path, a colon
    and the record's number.
    """
    table = open_table(path := Path(file), [column] if column else TEXT_COLUMNS)
    text, id = table.column(column), table.column(id_column) if id_column else table.find("id", "_id")
    others = [name for name in table.columns if name not in (text, id)]
    fields = dict(zip(others, distinct_names(["id", "text", *others])[2:], strict=True))
    seen: set[int] = set()
    for number, record in enumerate(table.records(), 1):
        if is_blank(record.get(text)):
            continue
        key = as_text(record.get(id)).strip() if id else f"{path.as_posix()}:{number}"
        if not key or hash(key) in seen:  # A later record would silently replace the earlier.
            raise InputError(f"{path.name}, record {number}: its {id} is {f'{key!r} again' if key else 'empty'}")
        seen.add(hash(key))
        yield {"id": key, "text": as_text(record[text])} | {fields[k]: v for k, v in record.items() if k in fields}
