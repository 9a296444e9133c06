"""Texts as passages that the encoder's lower layers have read: the first step of tagging and translating."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import ceil
from typing import TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from smolmix.runtime.batching import cores, in_batches, on_threads
from smolmix.runtime.network import Network
from smolmix.runtime.vocabulary import SLOTS, Source, pad
from smolmix.text.sentences import peel, split_sentences
from smolmix.text.tokens import MARK, Token, tokenize

Floats = NDArray[np.float32]
Result = TypeVar("Result")

LONGEST = 40
"""The most tokens in a passage. The model learned from few sentences that are longer."""
_RUN_ON, _SHORTEST = 16, 4
_LIKELY_PAUSE = -2.0
"""A logit. It is low because a needless cut costs far less than a missed one."""
_SMALLEST_BLOCK, _BLOCK = 64, 1024
_BATCH = 512


class Passage(Struct, frozen=True):
    """A sentence, one part of a sentence that is too long, or the bullets or emoji at a sentence's end."""

    text: int
    """The index of the text that it is from."""
    tokens: Sequence[Token]
    context: Sequence[Token] = ()


class Reading(Struct, frozen=True):
    """A passage with the lower layers' outputs, a row for each row of `source`."""

    passage: Passage
    source: Source
    states: Floats
    tags: Floats
    switches: Floats
    pauses: Floats


def map_readings(network: Network, texts: Iterable[str], work: Callable[[list[Reading]], Result]) -> Iterator[Result]:
    """`work` on the passages of the texts, in order, in blocks small enough to keep memory flat.

    Each block has a thread from start to end, so that one's Python runs beside another's graphs.
    """
    passages = (passage for index, text in enumerate(texts) for passage in _passages(network, index, text))
    threads = network.threads or cores()
    while window := list(islice(passages, _BLOCK * threads)):
        size = max(_SMALLEST_BLOCK, ceil(len(window) / threads))
        blocks = [window[first : first + size] for first in range(0, len(window), size)]
        yield from on_threads(lambda block: work(_without_run_ons(network, read(network, block))), blocks, threads)


def read_texts(network: Network, texts: Iterable[str]) -> Iterator[list[Reading]]:
    return map_readings(network, texts, list)


def read(network: Network, passages: Sequence[Passage]) -> list[Reading]:
    def run(batch: list[tuple[Passage, Source]]) -> list[Reading]:
        outputs = network.tagger(pad([source.rows for _, source in batch]))
        return [
            Reading(passage, source, *(output[row, : len(source.rows)] for output in outputs))
            for row, (passage, source) in enumerate(batch)
        ]

    encode = network.vocabulary.encode_source
    encoded = [(passage, encode(passage.tokens, passage.context)) for passage in passages]
    return in_batches(run, encoded, lambda item: len(item[1].rows), _BATCH, network.threads)


def lower_outputs(readings: Sequence[Reading]) -> list[Floats]:
    """What the upper layers take from the lower ones, as a batch."""
    return [pad(each) for each in zip(*((r.states, r.tags, r.switches) for r in readings), strict=True)]


def halves(reading: Reading) -> tuple[Passage, Passage]:
    """A passage cut at its likeliest pause that leaves neither part very short."""
    passage, cut = reading.passage, _likeliest_pause(reading)
    first, second = passage.tokens[:cut], passage.tokens[cut:]
    return Passage(passage.text, first, passage.context), Passage(passage.text, second, first)


def _likeliest_pause(reading: Reading) -> int:
    tokens = reading.passage.tokens
    margin = min(_SHORTEST, len(tokens) // 2)
    pauses = reading.pauses[reading.source.starts[:-1]] - 100 * np.array([token.glued for token in tokens])
    return margin + int(pauses[margin : len(tokens) - margin + 1].argmax())


def _without_run_ons(network: Network, readings: list[Reading]) -> list[Reading]:
    """Long passages cut where a sentence seems to end unmarked, since the model does best on one at a time."""
    cut = {index: halves(reading) for index, reading in enumerate(readings) if _runs_on(reading)}
    if not cut:
        return readings
    parts = iter(_without_run_ons(network, read(network, [half for pair in cut.values() for half in pair])))
    shorter = []
    for index, reading in enumerate(readings):
        if index not in cut:
            shorter.append(reading)
            continue
        left = len(reading.passage.tokens)
        while left:
            shorter.append(part := next(parts))
            left -= len(part.passage.tokens)
    return shorter


def _runs_on(reading: Reading) -> bool:
    tokens = reading.passage.tokens
    if len(tokens) <= _RUN_ON:
        return False
    cut = _likeliest_pause(reading)
    return tokens[cut - 1].kind != MARK and reading.pauses[reading.source.starts[cut]] > _LIKELY_PAUSE


def _passages(network: Network, index: int, text: str) -> Iterator[Passage]:
    context: Sequence[Token] = ()
    for sentence in split_sentences(text, tokenize(text)):
        before, body, after = peel(sentence)
        yield from (Passage(index, tokens) for tokens in _parts(network, before))
        for tokens in _parts(network, body):
            yield Passage(index, tokens, context)
            context = tokens
        yield from (Passage(index, tokens) for tokens in _parts(network, after))


def _parts(network: Network, sentence: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = 0
    while (room := _room(sentence[start : start + LONGEST])) < len(sentence) - start:
        [reading] = read(network, [Passage(0, sentence[start : start + room])])
        yield (part := halves(reading)[0].tokens)
        start += len(part)
    if sentence:
        yield sentence[start:]


def _room(tokens: Sequence[Token]) -> int:
    """How many of the tokens fit in one input, given that each protected one needs a placeholder."""
    if len(tokens) <= SLOTS:
        return len(tokens)
    protected = [index for index, token in enumerate(tokens) if token.protected]
    return protected[SLOTS] if len(protected) > SLOTS else len(tokens)
