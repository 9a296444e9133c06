"""Parquet. Needs the `parquet` extra."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from smolmix.errors import InputError
from smolmix.extras import require
from smolmix.files.table import Columns, Record, Table, as_text

require("parquet", "pyarrow")

import pyarrow as pa  # noqa: E402
from pyarrow.parquet import ParquetFile, ParquetWriter  # noqa: E402

_ROWS = 16_384


class Parquet(Table):
    def __init__(self, path: Path, wanted: Sequence[str]) -> None:
        super().__init__(path, wanted)
        try:
            with ParquetFile(path) as file:
                self._schema = file.schema_arrow
        except pa.ArrowInvalid as error:
            raise InputError(f"{path.name} is not a Parquet file: {error}") from error
        self.columns = self._schema.names

    def records(self) -> Iterator[Record]:
        return (record for batch in self._batches() for record in batch.to_pylist())

    def extend(self, target: Path, names: Columns, additions: Iterator[Sequence[Any]]) -> None:
        types = [pa.float64() if kind is float else pa.string() for kind in names.values()]
        schema = pa.schema([*self._schema, *map(pa.field, names, types)], self._schema.metadata)
        with ParquetWriter(target, schema) as writer:
            for batch in self._batches():
                added = zip(*islice(additions, len(batch)), strict=True)
                writer.write_batch(pa.record_batch([*batch.columns, *map(pa.array, added, types)], schema=schema))

    @staticmethod
    def create(target: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Other formats promise no one type for a column, so every column is text."""
        rows = iter(rows)
        with ParquetWriter(target, schema := pa.schema(dict.fromkeys(columns, pa.string()))) as writer:
            while block := list(islice(rows, _ROWS)):
                texts = [
                    [None if cell is None else as_text(cell) for cell in cells] for cells in zip(*block, strict=True)
                ]
                writer.write_batch(pa.record_batch(texts, schema=schema))

    def _batches(self) -> Iterator[pa.RecordBatch]:
        with ParquetFile(self.path) as file:
            yield from file.iter_batches(_ROWS)
