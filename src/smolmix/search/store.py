"""The index on disk: one LanceDB table with a row for each chunk."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from math import isqrt
from pathlib import Path
from typing import Any

import lancedb
import msgspec
import numpy as np
import pyarrow as pa
from filelock import FileLock
from lancedb.index import FTS, BTree, IvfSq
from lancedb.query import MatchQuery

from smolmix.errors import StoreError
from smolmix.runtime.reading import Floats

FORMAT = 1
VECTORS = ("english_vector", "original_vector")
VECTOR = VECTORS[1]
"""The one that stands for a chunk, like `Analysis.vector`."""

Row = dict[str, Any]

_S3 = "s3://"
_TABLE = "chunks"
_APPROXIMATE_FROM = 20_000
"""Below this many chunks, every vector is compared."""
_PROBES = 24
_TIDY_ROWS, _TIDY_FRAGMENTS = 500, 16
_KEEP_VERSIONS = timedelta(minutes=10)
"""How long the files of an old version are kept for readers that are still in it."""
_AS_GIVEN = FTS(
    base_tokenizer="whitespace",
    lower_case=False,
    stem=False,
    remove_stop_words=False,
    ascii_folding=False,
    max_token_length=None,
)


class _Versioned(msgspec.Struct, frozen=True):
    format: int


class Description(_Versioned, frozen=True):
    embedder: str | None
    """Its name or folder, or None if it was a function."""
    probe: list[float]
    """Its vector of a fixed sentence."""


class Store:
    """Every write is one commit, and every read sees the last one, from whichever process."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = (
            folder if isinstance(folder, str) and folder.startswith(_S3) else Path(folder).expanduser().absolute()
        )
        self._opened: lancedb.table.Table | None = None
        own = {f"{_TABLE}.lance", "write.lock"}
        if (
            isinstance(path := self.folder, Path)
            and path.exists()
            and not (path.is_dir() and own & ({entry.name for entry in path.iterdir()} or own))
        ):
            raise StoreError(f"{self.folder} exists and is not a smolmix index")

    @property
    def exists(self) -> bool:
        if self._opened is not None:
            return True
        if isinstance(self.folder, Path):
            return any(self.folder.glob(f"{_TABLE}.lance/_versions/*.manifest"))
        with self._reporting("read"):
            return _TABLE in self._connect().list_tables().tables

    @property
    def description(self) -> Description:
        with self._reporting("read"):
            text = self._table.schema.metadata[b"smolmix"]
        if (version := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
            raise StoreError(f"{self.folder} is an index of format {version}: upgrade smolmix, which reads {FORMAT}")
        return msgspec.json.decode(text, type=Description)

    def create(self, description: Description) -> None:
        """Make the table and its indexes, or whichever of them an interrupted start left unmade."""
        with self._writing():
            if not self.exists:
                schema = _schema(description)
                if isinstance(self.folder, str):
                    schema = pa.schema([_as_primary_key(field) for field in schema], schema.metadata)
                self._connect().create_table(_TABLE, schema=schema, exist_ok=True)
            indexed = {index.columns[0] for index in self._table.list_indices()}
            for column, config in (("terms", _AS_GIVEN), ("key", BTree())):
                if column not in indexed:
                    self._table.create_index(column, config=config)

    def put(self, rows: Sequence[Row]) -> None:
        """Store whole documents, in place of any with the same keys."""
        with self._writing():
            data = pa.Table.from_pylist(
                rows, self._table.schema if isinstance(self.folder, str) else _schema(self.description)
            )
            same_keys = with_keys(row["key"] for row in rows)
            if isinstance(self.folder, str) or self._table.count_rows(same_keys):
                merge = (
                    self._table.merge_insert(["key", "chunk"]).when_matched_update_all().when_not_matched_insert_all()
                )
                merge.when_not_matched_by_source_delete(same_keys).execute(data)
            else:
                self._table.add(data)

    def delete(self, condition: str) -> int:
        """Delete the matching documents, and count them."""
        with self._writing():
            count = self.count(condition)
            self._table.delete(condition)
        return count

    def tidy(self) -> None:
        """Bring the search indexes up to date once enough is outside them. Results are right either way."""
        with self._writing():
            table = self._table
            indexes = {index.columns[0]: index for index in table.list_indices()}
            rows, waiting = table.count_rows(), indexes["terms"].num_unindexed_rows or 0
            if (
                waiting < _TIDY_ROWS
                and table.stats()["fragment_stats"]["num_fragments"] < _TIDY_FRAGMENTS + rows // 100_000
            ):
                return
            # The partitions are learned again whenever the table has doubled, which the index's name records.
            for column in VECTORS if rows >= _APPROXIMATE_FROM else ():
                old = indexes.get(column)
                if old is None or rows > 2 * int(old.name.rpartition("_")[2]):
                    config = IvfSq(distance_type="l2", num_partitions=isqrt(rows), sample_rate=64, max_iterations=15)
                    table.create_index(column, config=config, name=f"{column}_{rows}")
                    if old:
                        table.drop_index(old.name)
            table.optimize(cleanup_older_than=_KEEP_VERSIONS)

    def count(self, condition: str = "") -> int:
        with self._reporting("read"):
            return self._table.count_rows(both("chunk = 0", condition))

    def scan(self, columns: Sequence[str], condition: str = "") -> pa.Table:
        with self._reporting("read"):
            return self._table.search().where(condition or "true").select(list(columns)).limit(None).to_arrow()

    def nearest(
        self, column: str, vector: Floats, columns: Sequence[str], condition: str, limit: int, exact: bool = False
    ) -> list[Row]:
        """The rows nearest to a unit vector, each with its cosine as `score`, and its own `vector`."""
        with self._reporting("read"):
            query = (
                self._table.search(vector, vector_column_name=column)
                .select([*columns, VECTOR, "_distance"])
                .limit(limit)
            )
            # A filter may leave little in the nearest partitions, so then more are searched as needed.
            query = query.bypass_vector_index() if exact else query.maximum_nprobes(0).minimum_nprobes(_PROBES)
            table = (query.where(condition) if condition else query).to_arrow()
        rows = zip(table.drop_columns(VECTOR).to_pylist(), vectors_of(table), strict=True)
        return [row | {"score": 1 - row["_distance"] / 2, "vector": its} for row, its in rows]

    def matching(self, terms: Sequence[str], columns: Sequence[str], condition: str, limit: int) -> list[Row]:
        """The best rows by BM25, which is their `score`."""
        if not terms:
            return []
        with self._reporting("read"):
            query = self._table.search(MatchQuery(" ".join(terms), "terms")).select([*columns, "_score"]).limit(limit)
            rows = (query.where(condition) if condition else query).to_list()
        return [row | {"score": row["_score"]} for row in rows]

    @property
    def _table(self) -> lancedb.table.Table:
        if self._opened is None:
            if not self.exists:
                raise StoreError(f"There is no index at {self.folder}: add documents first")
            self._opened = self._connect().open_table(_TABLE)
        return self._opened

    def _connect(self) -> lancedb.DBConnection:
        return lancedb.connect(self.folder, read_consistency_interval=timedelta(0))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        # Writers take turns, or two could each add the same new id. The system frees a killed one's lock.
        # S3 has no locks, so there the primary key makes such commits conflict, and the later one is redone.
        lock = FileLock(self.folder / "write.lock") if isinstance(self.folder, Path) else nullcontext()
        with self._reporting("write"), lock:
            yield

    @contextmanager
    def _reporting(self, action: str) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError) as error:
            raise StoreError(f"Can't {action} the index {self.folder}: {error}") from error


def _schema(description: Description) -> pa.Schema:
    vector = pa.list_(pa.float32(), len(description.probe))
    text = dict.fromkeys(("id", "text", "english", "metadata", "label", "language", "terms", "words"), pa.string())
    columns = {
        "key": pa.string(),  # A digest of the id.
        "chunk": pa.int32(),
        "version": pa.string(),  # A digest of the document and of the model that analysed it.
        "model": pa.string(),
        **text,
        "facets": pa.list_(pa.string()),
        "ordinals": pa.json_(),
        **dict.fromkeys(VECTORS, vector),
    }
    return pa.schema(columns, metadata={"smolmix": msgspec.json.encode(description)})


def _as_primary_key(field: pa.Field) -> pa.Field:
    if field.name not in ("key", "chunk"):
        return field
    return field.with_nullable(False).with_metadata({"lance-schema:unenforced-primary-key": "true"})


def with_keys(keys: Iterable[str]) -> str:
    return f"key IN ({', '.join(f'{key!r}' for key in {'', *keys})})"


def both(*conditions: str) -> str:
    return " AND ".join(filter(None, conditions))


def vectors_of(table: pa.Table) -> Floats:
    """The rows' `VECTOR` column."""
    return np.asarray(table[VECTOR].combine_chunks().flatten()).reshape(-1, table[VECTOR].type.list_size)
