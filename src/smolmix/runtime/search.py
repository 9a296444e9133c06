"""Beam search over the decoder graph. With a beam of one, it is greedy search."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from smolmix.runtime.batching import in_batches
from smolmix.runtime.network import Network
from smolmix.runtime.reading import Floats, Reading, lower_outputs
from smolmix.runtime.vocabulary import END, FIRST_SLOT, PIECE, RESERVED, START, Array, pad

_BATCH = 1280


class Hypothesis(Struct, frozen=True):
    pieces: list[int]
    forms: list[int]
    score: float
    """The mean log probability of its pieces."""
    ended: bool
    """False if it was still going at the length limit."""


def search(network: Network, readings: Sequence[Reading], beam: int) -> list[list[Hypothesis]]:
    """Each reading's `beam` translations, the best first."""
    return in_batches(
        lambda batch: _search_batch(network, batch, beam),
        readings,
        lambda reading: len(reading.source.rows),
        _BATCH // beam,
        network.threads,
    )


def _search_batch(network: Network, readings: Sequence[Reading], beam: int) -> list[list[Hypothesis]]:
    memory = _encode(network, readings)
    limits = np.array([2 * reading.source.length + 8 for reading in readings])
    finished: list[list[Hypothesis]] = [[] for _ in readings]
    places = np.full(len(readings), beam)  # A sentence's beam narrows as its hypotheses finish.

    # These have a row for each hypothesis that is still going.
    owners = np.arange(len(readings))
    scores = np.zeros(len(readings), np.float32)
    pieces = np.full((len(readings), limits.max() + 1), START)
    forms = np.zeros_like(pieces)
    allowed = np.array([[p == END or p in reading.source.spans for p in range(RESERVED)] for reading in readings])
    cache = [values[:, :, :0] for values in memory[3:]]

    for step in range(1, limits.max() + 1):
        probabilities, forms[:, step - 1], *cache = network.decoder(pieces[:, step - 1 : step], *memory, *cache)
        probabilities[:, :RESERVED] *= allowed
        parents, chosen, scores = _extend(probabilities, scores, owners, places, beam)
        ending = (chosen == END) | (limits[owners[parents]] == step)
        for row in np.flatnonzero(ending):
            parent = parents[row]
            history = pieces[parent, 1:step].tolist(), forms[parent, 1:step].tolist()
            finished[owners[parent]].append(Hypothesis(*history, float(scores[row]) / step, bool(chosen[row] == END)))
            places[owners[parent]] -= 1
        if ending.all():
            break
        if beam > 1 or ending.any():
            parents, chosen, scores = parents[~ending], chosen[~ending], scores[~ending]
            if not np.array_equal(owners[parents], owners):
                memory = [values[parents] for values in memory]
            owners, pieces, forms, allowed = (
                owners[parents],
                pieces[parents],
                forms[parents],
                allowed[parents],
            )
            cache = [values[parents] for values in cache]
        pieces[:, step] = chosen
        placed = np.flatnonzero((chosen >= FIRST_SLOT) & (chosen < RESERVED))
        allowed[placed, chosen[placed]] = False
    return [sorted(hypotheses, key=lambda hypothesis: -hypothesis.score) for hypotheses in finished]


def _encode(network: Network, readings: Sequence[Reading]) -> list[NDArray[np.generic]]:
    """The source pieces, their bias and pointer keys, then each decoder layer's keys and values."""
    source = pad([reading.source.rows for reading in readings])
    pieces = source[:, : max(reading.source.length for reading in readings), PIECE].copy()
    return [pieces, *network.encoder(source, pieces, *lower_outputs(readings))]


def _extend(
    probabilities: Floats, scores: Floats, owners: Array, places: Array, beam: int
) -> tuple[Array, Array, Floats]:
    """The best continuations of each sentence: the row that each extends, its next piece and its score."""
    rows = np.arange(len(owners))
    pieces, gains = np.empty((beam, len(rows)), np.int64), np.empty((beam, len(rows)), np.float32)
    for rank in range(beam):  # For narrow beams, repeated argmax is much faster than partitioning.
        pieces[rank] = probabilities.argmax(1)
        gains[rank] = probabilities[rows, pieces[rank]]
        probabilities[rows, pieces[rank]] = -1
    totals = (scores + np.log(gains + 1e-30)).ravel()
    if beam == 1:
        return rows, pieces[0], totals
    parents = np.tile(rows, beam)
    order = np.lexsort((-totals, owners[parents]))
    sentences = owners[parents[order]]
    best = order[np.arange(len(order)) - np.searchsorted(sentences, sentences) < places[sentences]]
    return parents[best], pieces.ravel()[best], totals[best]
