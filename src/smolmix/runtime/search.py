"""Beam search over the decoder graph. With a beam of one, it is greedy search."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from smolmix.runtime.batching import by_length, in_batches
from smolmix.runtime.network import Network
from smolmix.runtime.reading import Floats, Reading, lower_outputs
from smolmix.runtime.vocabulary import END, FIRST_SLOT, PAD, PIECE, RESERVED, START, Array, pad

_BATCH, _ENCODER_BATCH = 1024, 512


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
        lambda reading: reading.source.length,
        _BATCH // beam,
        network.threads,
        padding=_BATCH,  # It costs the decoder little, and each further batch costs it every step again.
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
    allowed = (memory[0][..., None] == np.arange(RESERVED)).any(1)  # Its own placeholders, and END.
    allowed[:, PAD] = False
    cache = [values[:, :, :0] for values in memory[2:]]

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
            owners, pieces, forms, allowed = (owners[parents], pieces[parents], forms[parents], allowed[parents])
            cache = [values[parents] for values in cache]
        pieces[:, step] = chosen
        placed = np.flatnonzero((chosen >= FIRST_SLOT) & (chosen < RESERVED))
        allowed[placed, chosen[placed]] = False
    return [sorted(hypotheses, key=lambda hypothesis: -hypothesis.score) for hypotheses in finished]


def _encode(network: Network, readings: Sequence[Reading]) -> list[NDArray[np.generic]]:
    """The source pieces and their pointer keys, then each decoder layer's keys and values."""
    pieces = pad([reading.source.rows[: reading.source.length, PIECE] for reading in readings])
    memory: list[Floats] = []
    for rows in by_length([len(reading.source.rows) for reading in readings], _ENCODER_BATCH):
        part = [readings[row] for row in rows]
        length = max(reading.source.length for reading in part)
        outputs = network.encoder(pad([each.source.rows for each in part]), pieces[rows, :length], *lower_outputs(part))
        # Every output has its pieces along its last axis but one.
        memory = memory or [
            np.zeros((len(pieces), *x.shape[1:-2], pieces.shape[1], x.shape[-1]), x.dtype) for x in outputs
        ]
        for whole, output in zip(memory, outputs, strict=True):
            whole[rows, ..., :length, :] = output
    return [pieces, *memory]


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
