"""Choosing among each word's candidates by its neighbours."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from operator import itemgetter

EDGE = ""
"""Stands for whatever is not a native word: the text's ends, punctuation, English."""

_WIDTH = 4
_AFFINITY = 0.07
"""The weight of a stored affinity, which is in tenths."""


def best_readings(
    candidates: Sequence[Mapping[str, float]], affinities: Mapping[str, int], count: int
) -> list[list[str]]:
    """The `count` best choices of one candidate for each word, by Viterbi search over adjoining pairs."""
    # A path is its score and its words as a linked list, so that extending one takes constant time.
    paths: dict[str, list[tuple[float, tuple[object, ...]]]] = {EDGE: [(0.0, ())]}
    for choices in (*candidates, {EDGE: 0.0}):
        paths = {
            word: nlargest(
                count,
                (
                    (total + score + _AFFINITY * affinities.get(f"{before} {word}", 0), (word, path))
                    for before, ways in paths.items()
                    for total, path in ways
                ),
                key=itemgetter(0),
            )
            for word, score in list(choices.items())[: max(_WIDTH, count)]
        }
    return [_unlinked(path)[:-1] for _, path in paths[EDGE]]


def _unlinked(path: tuple) -> list[str]:  # type: ignore[type-arg]
    words = []
    while path:
        word, path = path
        words.append(word)
    return words[::-1]
