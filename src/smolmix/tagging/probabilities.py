"""From the tag head's logits to each token's probability of each tag."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from smolmix.runtime.network import Network
from smolmix.runtime.reading import Floats, Reading, map_readings
from smolmix.text.languages import ENGLISH, LANGUAGES, language_of_script
from smolmix.text.tags import NAME, OTHER, TAGS, UNKNOWN
from smolmix.text.tokens import FOREIGN, WORD, Token

COLUMN = {tag: column for column, tag in enumerate(TAGS)}
NATIVE = slice(len(TAGS) - len(LANGUAGES), None)
"""The columns of the languages that are mixed with English."""

_SHORT, _ENGLISH_PRIOR = 6, 8.0
"""A few words that are all common in English nearly always are English, though each alone may be likelier in
another language ("main menu"). Such a passage gets this much added to its logits for English."""

# What a token's kind or script rules out, as a bias on its logits.
_POSSIBLE = {None: TAGS, OTHER: (OTHER,), UNKNOWN: (UNKNOWN,)} | {code: (code, NAME) for code in LANGUAGES}
_ROW = {evidence: row for row, evidence in enumerate(_POSSIBLE)}
_BIASES = np.array([[0 if tag in tags else -1e4 for tag in TAGS] for tags in _POSSIBLE.values()], np.float32)


def read_and_tag(network: Network, texts: Iterable[str]) -> Iterator[list[tuple[Reading, Floats]]]:
    """The texts' passages in blocks, each with a row for each of its tokens and a column for each of `TAGS`."""
    return map_readings(network, texts, lambda block: list(zip(block, tag_readings(network, block), strict=True)))


def tag_readings(network: Network, readings: Sequence[Reading]) -> list[Floats]:
    lengths = [len(reading.passage.tokens) for reading in readings]
    starts = np.cumsum([0, *lengths])
    logits = np.full((starts[-1], len(TAGS)), -1e3, np.float32)
    own_columns = [COLUMN[tag] for tag in network.manifest.tags]
    logits[:, own_columns] = np.concatenate([r.tags[r.source.starts[:-1]] for r in readings])
    logits += _BIASES[[_ROW[_evidence(token)] for reading in readings for token in reading.passage.tokens]]
    short_english = [_is_short_english(each.passage.tokens, network.vocabulary.lexicon.english) for each in readings]
    logits[np.repeat(short_english, lengths), COLUMN[ENGLISH]] += _ENGLISH_PRIOR
    probabilities = np.exp(logits - logits.max(1, keepdims=True))
    probabilities /= probabilities.sum(1, keepdims=True)

    # A sentence seldom has two languages beside English, so its words vote on which one a doubtful word is in.
    native = probabilities[:, NATIVE]
    voted = native * np.repeat(np.add.reduceat(native, starts[:-1]), lengths, axis=0) ** 2 + 1e-30
    probabilities[:, NATIVE] = voted * (native.sum(1, keepdims=True) / voted.sum(1, keepdims=True))
    return np.split(probabilities, starts[1:-1])


def _is_short_english(tokens: Sequence[Token], english: frozenset[str]) -> bool:
    return len(tokens) <= _SHORT and all(token.text.lower() in english for token in tokens if token.kind == WORD)


def _evidence(token: Token) -> str | None:
    if token.kind == WORD:
        return language_of_script(token.text[0])
    return UNKNOWN if token.kind == FOREIGN else OTHER
