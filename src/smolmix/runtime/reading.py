"""Texts as passages that the encoder's lower layers have read: the first step of tagging and translating."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from smolmix.runtime.batching import in_batches
from smolmix.runtime.network import Network
from smolmix.runtime.vocabulary import SLOTS, Source, pad
from smolmix.text.sentences import peel, split_sentences
from smolmix.text.tokens import Token, tokenize

Floats = NDArray[np.float32]

LONGEST = 40
"""The most tokens in a passage. The model learned from few sentences that are longer."""
_SHORTEST = 4
_BLOCK = 1024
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


def read_texts(network: Network, texts: Iterable[str]) -> Iterator[list[Reading]]:
    """The passages of the texts, in order, in blocks small enough to keep memory flat."""
    passages = (passage for index, text in enumerate(texts) for passage in _passages(network, index, text))
    while block := list(islice(passages, _BLOCK)):
        yield read(network, block)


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


def best_cut(tokens: Sequence[Token], pauses: Floats) -> int:
    """Where to cut a run of tokens in two: at the likeliest pause that leaves neither part very short."""
    margin = min(_SHORTEST, len(tokens) // 2)
    glued = np.array([token.glued for token in tokens])
    return margin + int((pauses - 100 * glued)[margin : len(tokens) - margin + 1].argmax())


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
        window = sentence[start : start + room]
        [reading] = read(network, [Passage(0, window)])
        cut = best_cut(window, reading.pauses[reading.source.starts[:-1]])
        yield window[:cut]
        start += cut
    if sentence:
        yield sentence[start:]


def _room(tokens: Sequence[Token]) -> int:
    """How many of the tokens fit in one input, given that each protected one needs a placeholder."""
    if len(tokens) <= SLOTS:
        return len(tokens)
    protected = [index for index, token in enumerate(tokens) if token.protected]
    return protected[SLOTS] if len(protected) > SLOTS else len(tokens)
