"""An index's documents, grouped by topic."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import silhouette_score

from smolmix.errors import InputError
from smolmix.runtime.reading import Floats
from smolmix.search.embedder import unit
from smolmix.search.index import Index
from smolmix.search.store import VECTOR, vectors_of
from smolmix.search.terms import english_words, is_stop_word, terms_of
from smolmix.text.inputs import check_range
from smolmix.text.languages import ENGLISH

_NAME_WORDS = 4
_NEIGHBOURS = 8
_MOST_POINTS = 3000
"""The groups are found among this many documents, and the others join the nearest."""


@dataclass(slots=True)
class Cluster:
    name: str
    """The English words that most set it apart."""
    languages: dict[str, float]
    """The share of its documents in each language."""
    ids: list[str]
    """Its documents, the most typical first."""


def cluster(index: Index, count: int | None = None) -> list[Cluster]:
    """`count` groups, or as many as fit best, the largest first. A long document counts by its first chunk."""
    table = index.store.scan(["id", "english", "language", VECTOR], "chunk = 0").sort_by("id")
    if len(table) < 3:
        raise InputError(f"Clustering needs at least 3 documents, and the index has {len(table)}")
    vectors = vectors_of(table)
    labels = group(vectors, count and check_range("count", count, 1, min(len(table), _MOST_POINTS)))
    ids, english, languages = (table[column].to_pylist() for column in ("id", "english", "language"))
    groups = sorted((np.flatnonzero(labels == label) for label in np.unique(labels)), key=len, reverse=True)
    names = _names([[english[member] for member in members] for members in groups])
    return [
        Cluster(
            name,
            {code: n / len(members) for code, n in Counter(languages[member] for member in members).most_common()},
            [ids[member] for member in members[np.argsort(-vectors[members] @ vectors[members].mean(0))]],
        )
        for name, members in zip(names, groups, strict=True)
    ]


def group(vectors: Floats, count: int | None) -> NDArray[np.int64]:
    """A label for each vector, by Ward's method."""
    vectors = unit(vectors - vectors.mean(0))  # What all the documents share tells none apart.
    sample = np.random.default_rng(0).permutation(len(vectors))[:_MOST_POINTS]
    points = vectors[sample]
    # Averaging each point with its nearest neighbours washes out the details that one ticket alone has.
    neighbours = np.argsort(-points @ points.T)[:, : max(1, min(_NEIGHBOURS, len(points) // 30))]
    smoothed = unit(points[neighbours].mean(1) + points / 4)
    tree = linkage(smoothed, "ward")
    counts = [count] if count else np.unique(np.geomspace(2, max(2, min(100, len(points) // 3)), 20).astype(int))
    cuts = [np.unique(fcluster(tree, each, "maxclust"), return_inverse=True)[1] for each in counts]
    labels = max(cuts, key=lambda cut: silhouette_score(points, cut) if 0 < cut.max() < len(cut) - 1 else -1)
    centres = unit(np.array([points[labels == label].mean(0) for label in range(labels.max() + 1)]))
    assigned = (vectors @ centres.T).argmax(1)
    assigned[sample] = labels
    return assigned


def _names(groups: Sequence[Sequence[str]]) -> list[str]:
    """For each group of English texts, the words that many of them have and few others do."""
    spelled: dict[str, str] = {}
    counts: list[Counter[str]] = []
    for texts in groups:
        counts.append(Counter())
        for text in texts:
            words = {terms_of(w.text, ENGLISH)[0]: w.text.lower() for w in english_words(text) if not is_stop_word(w)}
            counts[-1].update(words.keys())
            for stem, word in words.items():
                spelled[stem] = min(spelled.get(stem, word), word, key=len)
    overall, total = sum(counts, Counter[str]()), sum(map(len, groups))
    telling = (sorted(count, key=lambda s, count=count: -count[s] * log(1 + total / overall[s])) for count in counts)  # type: ignore[misc]
    return [", ".join(spelled[stem] for stem in stems[:_NAME_WORDS]) for stems in telling]
