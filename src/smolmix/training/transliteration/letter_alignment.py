"""Which native letters each Latin letter of a word writes, learned by expectation-maximisation."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smolmix.runtime.vocabulary import Array

_MOST = 3
"""The most native letters that one Latin letter writes, as `x` does `क्स`."""
_ROUNDS = 6
_RAREST = 2e-5
"""A unit with less of the corpus than this is taken for noise, and so is a pair that needs it."""


class _Group(NamedTuple):
    """Pairs of the same lengths."""

    members: list[int]
    units: Array
    """By Latin letter, count of native letters written, native letters done before, and pair."""


def align_letters(pairs: Sequence[tuple[str, str]]) -> list[list[str] | None]:
    """Each pair as units, a Latin letter followed by what it writes, or None if it can't be aligned."""
    groups, count = _groups(pairs)
    probabilities = np.ones(count)
    for _ in range(_ROUNDS):
        counts = sum((_expected_counts(group.units, probabilities) for group in groups), np.zeros(count))
        probabilities = counts / counts.sum()
    probabilities[probabilities < _RAREST] = 0

    aligned: list[list[str] | None] = [None] * len(pairs)
    for group in groups:
        for member, ends in zip(group.members, _best_ends(group.units, probabilities), strict=True):
            latin, native = pairs[member]
            if ends[-1] == len(native):
                aligned[member] = [letter + native[ends[i] : ends[i + 1]] for i, letter in enumerate(latin)]
    return aligned


def _groups(pairs: Sequence[tuple[str, str]]) -> tuple[list[_Group], int]:
    by_lengths = defaultdict(list)
    for index, (latin, native) in enumerate(pairs):
        if len(native) <= _MOST * len(latin):
            by_lengths[len(latin), len(native)].append(index)
    chunks: dict[str, int] = {}
    groups = []
    for (_, length), members in by_lengths.items():
        letters = np.array([list(pairs[member][0].encode()) for member in members]).T - ord("a")
        written = np.array(
            [
                [
                    [chunks.setdefault(pairs[m][1][done : done + k], len(chunks)) for m in members]
                    for done in range(length + 1)
                ]
                for k in range(_MOST + 1)
            ]
        )
        groups.append(_Group(members, written * 26 + letters[:, None, None]))
    return groups, 26 * len(chunks)


def _weights(units: Array, probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    # Long units would otherwise win, by memorising.
    return probabilities[units] * np.array([1, 1, 0.3, 0.01])[:, None, None]


def _expected_counts(units: Array, probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    weights = _weights(units, probabilities)
    letters, _, places, members = units.shape
    forward, backward = np.zeros((2, letters + 1, places + _MOST, members))
    forward[0, 0] = backward[letters, places - 1] = 1
    for i, j in zip(range(letters), reversed(range(letters)), strict=True):
        for k in range(_MOST + 1):
            forward[i + 1, k : k + places] += forward[i, :places] * weights[i, k]
            backward[j, :places] += backward[j + 1, k : k + places] * weights[j, k]
    after = np.stack([backward[1:, k : k + places] for k in range(_MOST + 1)], 1)
    posteriors = forward[:-1, None, :places] * weights * after / (backward[0, 0] + 1e-300)
    return np.bincount(units.ravel(), posteriors.ravel(), len(probabilities)).astype(float)


def _best_ends(units: Array, probabilities: NDArray[np.float64]) -> list[list[int]]:
    """For each pair, how many native letters are written after each Latin one. All 0 if there is no way."""
    weights = _weights(units, probabilities)
    letters, _, places, members = units.shape
    best = np.zeros((places + _MOST, members))
    best[places - 1] = 1
    steps = np.zeros((letters, places, members), int)
    for i in reversed(range(letters)):
        ways = np.stack([best[k : k + places] * weights[i, k] for k in range(_MOST + 1)])
        steps[i], best[:places] = ways.argmax(0), ways.max(0)
    ends = np.zeros((letters + 1, members), int)
    for i in range(letters):
        ends[i + 1] = ends[i] + steps[i, ends[i], np.arange(members)]
    return ends.T.tolist()
