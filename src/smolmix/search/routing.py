"""Labels for new texts, from their nearest labelled documents."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from smolmix.errors import InputError
from smolmix.runtime.reading import Floats
from smolmix.search.index import Index
from smolmix.search.metadata import pack, unpack
from smolmix.search.store import VECTOR, vectors_of
from smolmix.text.inputs import as_texts

SURE = 0.35

_NEIGHBOURS = 12
_TEMPERATURE = 0.04
_UNRELATED = 0.3
"""The cosine at which a neighbour's vote weighs as much as the standing vote for "none of these"."""
_BLOCK = 256


@dataclass(slots=True)
class Route:
    label: Any
    """None if the router is unsure."""
    confidence: float
    """The share of the neighbours' votes that `guess` has."""
    guess: Any
    neighbours: list[str]
    """The ids of the documents that voted for it, the nearest first."""


class Router:
    """Routes by one field of the documents that were in the index when the router was made."""

    def __init__(self, index: Index, field: str) -> None:
        table = index.store.scan(["id", "metadata", VECTOR])
        fields = [unpack(packed) for packed in table["metadata"].to_pylist()]
        labelled = [each.get(field) not in (None, "") and each[field] == each[field] for each in fields]
        if not any(labelled):
            known = sorted({name for each in fields for name in each})
            raise InputError(f"No document has the field {field!r}. The fields are: {', '.join(known) or 'none'}")
        table = table.filter(labelled)
        self._analyzer = index.analyzer
        self._labels = [each[field] for each, has_label in zip(fields, labelled, strict=True) if has_label]
        self._ids: list[str] = table["id"].to_pylist()
        self._vectors = vectors_of(table)

    def route(self, text: str | Iterable[str], *, sure: float = SURE) -> list[Route]:
        """A route for each text. One whose confidence is under `sure` has no label."""
        texts, routes = as_texts(text), []
        for first in range(0, len(texts), _BLOCK):
            analyses = self._analyzer.analyze(texts[first : first + _BLOCK])
            cosines = np.array([analysis.vector for analysis in analyses]) @ self._vectors.T
            routes += [self._vote(row, sure) for row in cosines]
        return routes

    def _vote(self, cosines: Floats, sure: float) -> Route:
        nearest = np.argpartition(-cosines, min(_NEIGHBOURS, len(cosines) - 1))[:_NEIGHBOURS]
        weights = dict(zip(nearest, np.exp((cosines[nearest] - _UNRELATED) / _TEMPERATURE).tolist(), strict=True))
        voters = defaultdict(list)
        for row in sorted(weights, key=weights.__getitem__, reverse=True):
            voters[pack({"": self._labels[row]})].append(row)
        winners = max(voters.values(), key=lambda rows: sum(map(weights.__getitem__, rows)))
        confidence = sum(map(weights.__getitem__, winners)) / (sum(weights.values()) + 1)
        guess, ids = self._labels[winners[0]], dict.fromkeys(self._ids[row] for row in winners)
        return Route(guess if confidence >= sure else None, round(confidence, 4), guess, list(ids))
