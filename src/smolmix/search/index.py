"""The search index."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import Any

from smolmix.errors import InputError, StoreError
from smolmix.runtime.batching import in_blocks
from smolmix.runtime.cluster import Cluster
from smolmix.search.analysis import Analysis, Analyzer
from smolmix.search.documents import Document, as_id, rows_of
from smolmix.search.embedder import DEFAULT_EMBEDDER, Embed, OnnxEmbedder
from smolmix.search.fusion import ENGLISH, ORIGINAL, WORDS, Found, Fusion, fuse
from smolmix.search.metadata import Where, digest, to_sql, unpack
from smolmix.search.store import FORMAT, Description, Store, both, with_keys
from smolmix.text.inputs import check_range
from smolmix.text.languages import ENGLISH as EN
from smolmix.text.languages import LANGUAGES
from smolmix.text.tags import MIXED, UNKNOWN

LONGEST_QUERY = 10_000
DEEPEST = 10_000

_FIRST_DEPTH = 40
_SHOWN = ("key", "id", "text", "english", "metadata", "language", "terms", "words")


@dataclass(slots=True)
class Hit:
    id: str
    text: str
    """The chunk that matched best, which for a short document is all of it."""
    english: str
    score: float
    metadata: dict[str, Any]
    language: str
    matched: list[str]
    """The words of the text, or of its English, that the query has too."""
    found_by: list[str]
    """`english` or `original`, for the vector that was nearer, and `words`; the one that counted most first."""


class Index:
    """Documents in a folder or at an `s3://` address, found by a query in any language. Threads may share one.

    `embedder` is a Hugging Face model with an ONNX build, a folder that holds one, or a function from a
    list of texts to their vectors. An index remembers a name or a folder; a function must be given each time.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        embedder: str | os.PathLike[str] | Embed | None = None,
        model: str | os.PathLike[str] | None = None,
        threads: int | None = None,
    ) -> None:
        self.store = Store(folder)
        self.fusion = Fusion()
        self._embedder = embedder
        self._new_analyzer = partial(Analyzer, model=model, threads=threads)
        self._lookups = ThreadPoolExecutor(threads)
        if self.store.exists:
            _ = self.store.description  # A newer format fails here, and not at first use.

    def add(self, documents: Iterable[Mapping[str, Any]], *, cluster: Cluster | None = None) -> int:
        """Add documents, each with an `id`, a `text` and any other fields, and count those that were new or changed.

        A document replaces one with its id. They are committed a batch at a time, and those that are
        already stored as they are get skipped, so running an interrupted call again completes it. A `cluster`
        does the translating and embedding.
        """
        if isinstance(documents, str | Mapping):
            raise InputError(f"Expected a list of documents, not one {type(documents).__name__}")
        self._create()
        model, count = self.analyzer.translator.digest, 0
        analyze = partial(rows_of, analyzer=self.analyzer)
        checked = (Document.of(fields, number) for number, fields in enumerate(documents, 1))
        for block in in_blocks(checked, lambda document: len(document.text), cluster.parts if cluster else 1):
            batch = {document.id: document for document in block}.values()  # Of two with one id, the later stands.
            stored = self.store.scan(["key", "version"], with_keys(document.key for document in batch))
            versions = dict(zip(*stored.to_pydict().values(), strict=True))
            if changed := [document for document in batch if versions.get(document.key) != document.version(model)]:
                self.store.put(cluster.map(analyze, changed) if cluster else analyze(changed))
                count += len(changed)
        self.store.tidy()
        return count

    def delete(self, ids: str | int | Iterable[str | int]) -> int:
        """Delete the documents with these ids, and count those that there were."""
        listed = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
        return self.store.delete(with_keys(digest(as_id(each)) for each in listed))

    def get(self, id: str | int) -> dict[str, Any] | None:
        """A whole document as it was added."""
        chunks = self.store.scan(["chunk", "id", "text", "metadata"], with_keys([digest(as_id(id))]))
        rows = chunks.sort_by("chunk").to_pylist()
        text = "".join(row["text"] for row in rows)
        return {"id": rows[0]["id"], "text": text, **unpack(rows[0]["metadata"])} if rows else None

    def __len__(self) -> int:
        return self.store.count() if self.store.exists else 0

    def search(
        self, query: str, k: int = 10, *, where: Where | None = None, language: str | None = None, offset: int = 0
    ) -> list[Hit]:
        """The best `k` documents after the first `offset`.

        `where` maps fields to a value, a list of values, or operators and their operands:
        `{"city": ["Pune", "Goa"], "amount": {">=": 500}, "opened": {"<": date(2025, 1, 1)}}`.
        `language` keeps the documents in one language, mixed with English or not, or those that are `mixed`.
        """
        if not isinstance(query, str) or len(query) > LONGEST_QUERY:
            raise InputError(f"A query is a string of at most {LONGEST_QUERY:,} characters")
        end = check_range("k", k, 1, DEEPEST) + check_range("offset", offset, 0, DEEPEST)
        condition = both(to_sql({} if where is None else where), _language_condition(language))
        query = query.encode(errors="replace").decode()  # Half of an emoji, from a text that was cut short.
        if not query.strip():
            return []
        [analysis] = self.analyzer.analyze(query, query=True)
        return [_hit(found, analysis) for found in islice(self.ranking(analysis, condition), offset, end)]

    def ranking(self, query: Analysis, condition: str = "") -> Iterator[Found]:
        """Every document, best first.

        Each round looks four times as deep as the last and adds only what that one left out, so the order
        doesn't depend on how much of it is asked for, and pages neither overlap nor skip.
        """
        seen = set()
        depth = _FIRST_DEPTH
        while True:
            lists = self.lists(query, condition, depth)
            exhausted = all(len(rows) < depth for rows in lists.values())
            for found in fuse(lists, query.keywords, self.fusion)[: None if exhausted else depth // 2]:
                if found.row["key"] not in seen:
                    seen.add(found.row["key"])
                    yield found
            if exhausted:
                return
            depth *= 4

    def lists(self, query: Analysis, condition: str, depth: int) -> dict[str, list[dict[str, Any]]]:
        """The best chunks by each path."""

        def look_up(path: str) -> list[dict[str, Any]]:
            if path == WORDS:
                return self.store.matching(list(dict.fromkeys(query.terms)), _SHOWN, condition, depth)
            column = {ENGLISH: "english_vector", ORIGINAL: "original_vector"}[path]
            return self.store.nearest(column, query.vector, _SHOWN, condition, depth, self.fusion.exact)

        return dict(zip(self.fusion.paths, self._lookups.map(look_up, self.fusion.paths), strict=True))

    @cached_property
    def analyzer(self) -> Analyzer:
        """The analyzer that this index's documents and queries go through."""
        description = self.store.description
        embedder = self._embedder if self._embedder is not None else description.embedder
        if embedder is None:
            raise StoreError(f"{self.store.folder} was built with a function as its embedder: pass it as `embedder`")
        analyzer = self._new_analyzer(embedder)
        if not analyzer.embeds_like(description.probe):
            raise StoreError(
                f"{self.store.folder} was built with another embedder: {description.embedder or 'a function'}"
            )
        return analyzer

    def _create(self) -> None:
        if self.store.exists:
            self.store.create(self.store.description)
            return
        analyzer = self._new_analyzer(DEFAULT_EMBEDDER if self._embedder is None else self._embedder)
        name = analyzer.embedder.name if isinstance(analyzer.embedder, OnnxEmbedder) else None
        self.store.create(Description(FORMAT, name, analyzer.probe))


def _language_condition(language: str | None) -> str:
    if language not in (None, *LANGUAGES, EN, MIXED, UNKNOWN):
        raise InputError(f"language must be one of {', '.join((*LANGUAGES, EN, MIXED, UNKNOWN))}, not {language!r}")
    return f"{'label' if language == MIXED else 'language'} = '{language}'" if language else ""


def _hit(found: Found, query: Analysis) -> Hit:
    row, asked = found.row, set(query.terms)
    matched = {
        word.lower(): word for word, terms in reversed(json.loads(row["words"]).items()) if asked.intersection(terms)
    }
    paths = sorted(found.paths, key=found.paths.__getitem__, reverse=True)
    metadata = unpack(row["metadata"])
    return Hit(
        row["id"], row["text"], row["english"], found.score, metadata, row["language"], [*matched.values()][::-1], paths
    )
