"""Spelling any word in a native script, with an n-gram model over pairs of a Latin letter and what it writes."""

from collections.abc import Sequence

import numpy as np

from smolmix.runtime.vocabulary import Array, pad
from smolmix.transliteration.ngrams import BOUNDARY, NGrams, Scores

_BEAM = 40
_MARGIN = 11.0
"""A hypothesis this far behind the best, in log probability, is dropped."""


class Speller:
    """`units[i]` is the model's symbol `i`: a Latin letter, then the native letters, if any, that it writes."""

    def __init__(self, units: Sequence[str], model: NGrams) -> None:
        self._written = np.array([unit[1:] for unit in units], object)
        self._model = model
        # Units are sorted, so those of one letter are a range. The letter 0 has only the boundary.
        letters = np.array([ord(unit[0]) if unit else 0 for unit in units])
        self._first_unit = letters.searchsorted(np.arange(129))

    def spell(self, words: Sequence[str]) -> list[dict[str, float]]:
        """For each lower-case ASCII word, native spellings with their joint log probabilities."""
        spellings: list[dict[str, float]] = [{} for _ in words]
        letters = pad([np.array([*word.encode(), 0]) for word in words])
        # These have an item for each hypothesis.
        owners, states = np.arange(len(words)), self._model.start(len(words))
        scores, texts = np.zeros(len(words), np.float32), np.full(len(words), "", object)
        for column in letters.T:
            parents, units = self._choices(column[owners])
            states, gains = self._model.step(states[parents], units)
            scores = scores[parents] + gains
            best = _best_of_each(owners[parents], scores, len(words))
            parents, units, states, scores = parents[best], units[best], states[best], scores[best]
            owners, texts = owners[parents], texts[parents] + self._written[units]
            ended = units == BOUNDARY
            for owner, text, score in zip(owners[ended], texts[ended], scores[ended].tolist(), strict=True):
                if text:
                    spellings[owner].setdefault(text, score)
            owners, states, scores, texts = owners[~ended], states[~ended], scores[~ended], texts[~ended]
        return spellings

    def _choices(self, letters: Array) -> tuple[Array, Array]:
        """Every unit of each hypothesis's letter, and the hypothesis that it extends."""
        first = self._first_unit[letters]
        counts = self._first_unit[letters + 1] - first
        parents = np.repeat(np.arange(len(letters)), counts)
        return parents, np.arange(len(parents)) + (first - counts.cumsum() + counts)[parents]


def _best_of_each(owners: Array, scores: Scores, count: int) -> Array:
    """The indices of each owner's best scores, in order."""
    leaders = np.full(count, -np.inf, np.float32)
    np.maximum.at(leaders, owners, scores)
    close = np.flatnonzero(scores > leaders[owners] - _MARGIN)
    order = close[np.lexsort((-scores[close], owners[close]))]
    return order[np.arange(len(order)) - owners[order].searchsorted(owners[order]) < _BEAM]
