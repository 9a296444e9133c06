"""Estimating an n-gram model, with interpolated Kneser-Ney smoothing."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from smolmix.transliteration.ngrams import BOUNDARY, NGrams

_DISCOUNTS = np.array([0, 0.75, 1.2, 1.5])
"""For counts of 0, 1, 2 and more."""


def estimate(sequences: Sequence[Sequence[int]], symbols: int, order: int, prune_from: int) -> NGrams:
    """N-grams of `prune_from` symbols or more are kept only if seen twice."""
    text = np.fromiter(chain.from_iterable((BOUNDARY, *sequence, BOUNDARY) for sequence in sequences), np.int64)
    lengths = np.array([len(sequence) + 2 for sequence in sequences])
    depth = np.arange(len(text)) - np.repeat(lengths.cumsum() - lengths, lengths)

    # Number the n-grams, the shortest first. `states` has the one that ends at each place in the text.
    arcs, shorter, seen = ([np.arange(symbols)], [np.zeros(symbols, int)], [np.bincount(text, minlength=symbols)])
    opening = [np.zeros(symbols, bool)]
    states = text + 1
    for n in range(2, order + 1):
        places = np.flatnonzero(depth >= n - 1)
        keys = states[places - 1] * symbols + text[places]
        keys, first, inverse, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        shorter.append(states[places[first]])
        opening.append((depth[places[first]] == n - 1) | (n == order))
        states[places] = inverse + 1 + sum(map(len, arcs))
        arcs.append(keys)
        seen.append(counts)
    orders = np.repeat(np.arange(1, order + 1), [*map(len, arcs)])
    keys, suffixes, times = np.concatenate(arcs), np.concatenate(shorter), np.concatenate(seen)
    histories, size = keys // symbols, len(keys) + 1

    # An n-gram counts by the variety of symbols before it, unless none can come before it.
    counts = np.where(np.concatenate(opening), times, np.bincount(suffixes, minlength=size)[1:])
    kept = (orders < prune_from) | (times > 1)
    totals = np.bincount(histories, counts, size).clip(1)
    own = (counts - _DISCOUNTS[counts.clip(max=3)]) * kept / totals[histories]
    spare = 1 - np.bincount(histories, own, size)
    probabilities = np.full(size, 1 / symbols)
    for n in range(1, order + 1):
        arc = np.flatnonzero(orders == n)
        probabilities[arc + 1] = own[arc] + spare[histories[arc]] * probabilities[suffixes[arc]]

    live = np.concatenate([[True], kept])
    renumbered = live.cumsum() - 1
    return NGrams(
        renumbered[histories[kept]] * symbols + keys[kept] % symbols,
        _coarse(np.log(probabilities[1:][kept])),
        renumbered[np.concatenate([[0], suffixes[kept]])].astype(np.int32),
        _coarse(np.log(spare[live])),
        np.array(symbols),
    )


def _coarse(scores: np.typing.NDArray[np.float64]) -> np.typing.NDArray[np.float32]:
    """Rounded to sixteenths, which changes no ranking that matters and halves the file."""
    return (np.round(scores * 16) / 16).astype(np.float32)
