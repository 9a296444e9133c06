"""Which source word translates which English one: IBM model 1 in both directions, trained to agree."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from smolmix.runtime.lexicon import Lexicon
from smolmix.text.spelling import sound_key
from smolmix.training.data.examples import Example, Word

_ROUNDS = 4
_UNALIGNED = 2e-3
"""The probability of a word that nothing on the other side accounts for."""
_SURE = 0.35


def align(examples: Sequence[Example]) -> NDArray[np.float64]:
    """Set the `link` of each source word that has a sure one, and say how well each pair's sides agree."""
    stems: dict[str, int] = defaultdict(count().__next__)
    stem = cache(lambda text: stems[sound_key(Lexicon().fold(text))[:6]])
    source = np.array([stem(word.token.text) for example in examples for word in example.source])
    target = np.array([stem(token.text) for example in examples for token in example.target or ()])
    source_lengths = np.array([len(example.source) for example in examples])
    target_lengths = np.array([len(example.target or ()) for example in examples])

    # One cell for each source word and each English word of the same pair.
    pair_of_word = np.repeat(np.arange(len(examples)), source_lengths)
    widths = target_lengths[pair_of_word]
    row = np.repeat(np.arange(len(source)), widths)
    within = np.arange(len(row)) - _starts(widths)[row]
    column = _starts(target_lengths)[pair_of_word][row] + within
    source_stem, target_stem = source[row], target[column]
    # Hashing the pairs of stems is many times faster than numbering them, and collisions are few.
    entry = (source_stem * 1_000_003 + target_stem) % (len(row) + 7919)

    same = source_stem == target_stem
    links = np.where(same, 1.0, 0.05)
    for _ in range(_ROUNDS):
        # A pair gets no credit for its own counts, or rare words would explain whatever is beside them.
        counts = np.bincount(entry, links)[entry] - links + same
        forward = _posterior(counts / (np.bincount(source_stem, links) + 1)[source_stem], column)
        backward = _posterior(counts / (np.bincount(target_stem, links) + 1)[target_stem], row)
        links = np.sqrt(forward * backward)

    sure = np.flatnonzero(links > _SURE)
    sure = sure[np.argsort(links[sure])]  # The surest is written last.
    linked = np.full(len(source), -1)
    linked[row[sure]] = within[sure]
    each_link = iter(linked.tolist())
    for example in examples:
        example.source = [
            Word(word.token, word.tag, link if link >= 0 else None)
            for word, link in zip(example.source, each_link, strict=False)
        ]
    return np.bincount(pair_of_word[row], links) / (np.maximum(source_lengths, target_lengths) + 1)


def _starts(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.cumsum(lengths) - lengths


def _posterior(probabilities: NDArray[np.float64], word: NDArray[np.int64]) -> NDArray[np.float64]:
    probabilities = probabilities.clip(0)
    return probabilities / (np.bincount(word, probabilities) + _UNALIGNED)[word]
