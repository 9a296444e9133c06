"""Tagged tokens as the words that a reader sees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from smolmix.runtime.reading import Floats
from smolmix.text.languages import ENGLISH, LANGUAGES
from smolmix.text.tags import MIXED, OTHER, TAGS
from smolmix.text.tokens import WORD, Token


@dataclass(slots=True)
class Word:
    """A word, a mark, a number or the like: `text` is the original's `[start:end]`."""

    text: str
    start: int
    end: int
    language: str
    probability: float


def words_of(tokens: Sequence[Token], probabilities: Floats) -> list[Word]:
    """A word for each token, but one for the parts of `order-ku` or `orderக்கு`."""
    words: list[Word] = []
    for token, column, probability, joined in zip(
        tokens, probabilities.argmax(1).tolist(), probabilities.max(1).tolist(), _joined(tokens), strict=True
    ):
        word = Word(token.text, token.start, token.start + len(token.text), TAGS[column], round(probability, 4))
        words.append(_merged(words.pop(), word) if joined else word)
    return words


def _joined(tokens: Sequence[Token]) -> Iterator[bool]:
    """Whether each token goes on with the word before it."""
    in_word = False
    for index, token in enumerate(tokens):
        after = tokens[index + 1] if token.text == "-" and index + 1 < len(tokens) else token
        joined: bool = in_word and token.glued and after.kind == WORD and after.glued
        in_word = joined or token.kind == WORD
        yield joined


def _merged(first: Word, second: Word) -> Word:
    languages = {first.language, second.language} - {OTHER}
    if MIXED in languages or (ENGLISH in languages and not languages.isdisjoint(LANGUAGES)):
        language = MIXED
    else:
        language = second.language if first.language == OTHER else first.language
    return Word(first.text + second.text, first.start, second.end, language, min(first.probability, second.probability))
