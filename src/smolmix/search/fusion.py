"""One ranking from the lists that the vectors and the words give."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from smolmix.search.analysis import Keyword
from smolmix.search.store import Row

ENGLISH, ORIGINAL, WORDS = "english", "original", "words"


@dataclass(frozen=True)
class Fusion:
    """Weighted reciprocal-rank fusion. `benchmarks/search_tuning.py` chose the defaults."""

    paths: tuple[str, ...] = (ENGLISH, ORIGINAL, WORDS)
    damping: float = 10
    words: float = 1.1
    """The weight of the word list, beside 1 for the vectors', for a chunk that has every word of the query."""
    steepness: float = 2
    """That weight is multiplied by the share of the query's words that a chunk has, to this power: a weak
    match then can't drag down what the vectors found, while an exact one still comes first."""
    feedback: float = 0.6
    """How much a chunk's likeness to the best three adds to its cosine with the query. They say at length what a
    query says in a few words, so the rest of their topic rises."""
    exact: bool = False
    """Compare every vector, even in a large index."""


@dataclass
class Found:
    """A document's best chunk."""

    row: Row
    score: float = 0.0
    paths: dict[str, float] = field(default_factory=dict)
    """What each path that found it adds to its score."""


def fuse(lists: Mapping[str, Sequence[Row]], keywords: Sequence[Keyword], settings: Fusion) -> list[Found]:
    """The documents, best first. The two vector lists are one, in which a document has its best cosine."""
    by_meaning = _best_chunks((path, row) for path in (ENGLISH, ORIGINAL) for row in lists.get(path, ()))
    by_meaning[1:] = _with_feedback(by_meaning, settings.feedback)
    by_words = _best_chunks((WORDS, row) for row in lists.get(WORDS, ()))
    found: dict[str, Found] = {}
    for ranking in (by_meaning, by_words):
        for rank, (path, row) in enumerate(ranking):
            weight = settings.words * coverage(keywords, row["terms"]) ** settings.steepness if path == WORDS else 1
            gain = weight * settings.damping / (settings.damping + rank)
            document = found.setdefault(row["key"], Found(row))
            if gain > document.score:
                document.row = row
            document.score += gain
            document.paths[path] = gain
    return sorted(found.values(), key=lambda document: (-document.score, document.row["key"]))


def coverage(keywords: Sequence[Keyword], terms: str) -> float:
    """The share of the query's words that a chunk has: of its own, or of its translation's if that is more."""
    present = set(terms.split())
    sides = ([not present.isdisjoint(k.terms) for k in keywords if k.translated == side] for side in (False, True))
    return max((sum(side) / len(side) for side in sides if side), default=0.0)


def _with_feedback(ranking: Sequence[tuple[str, Row]], weight: float) -> list[tuple[str, Row]]:
    """All but the first, in a new order."""
    topic = sum(row["vector"] for _, row in ranking[:3]) / 3
    return sorted(ranking[1:], key=lambda item: -item[1]["score"] - weight * float(item[1]["vector"] @ topic))


def _best_chunks(rows: Iterable[tuple[str, Row]]) -> list[tuple[str, Row]]:
    best: dict[str, tuple[str, Row]] = {}
    for path, row in sorted(rows, key=lambda item: (-item[1]["score"], item[1]["key"])):
        best.setdefault(row["key"], (path, row))
    return list(best.values())
