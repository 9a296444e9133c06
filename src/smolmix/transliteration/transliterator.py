"""The transliterator: which words of a text change script, and to what."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import overload

from smolmix.errors import InputError
from smolmix.runtime.batching import in_blocks
from smolmix.runtime.network import Network
from smolmix.runtime.reading import Floats
from smolmix.tagging.probabilities import COLUMN, read_and_tag
from smolmix.text.inputs import check_range, map_texts
from smolmix.text.languages import ENGLISH, SCRIPTED, language_of_script, split_ending
from smolmix.text.romanize import romanize
from smolmix.text.spelling import sound_key, strip_accents
from smolmix.text.tags import MIXED, NAME
from smolmix.text.tokens import MARK, WORD, Token, replace_spans, tokenize
from smolmix.transliteration.context import EDGE, best_readings
from smolmix.transliteration.model import LONGEST_WORD, SHIPPED, ScriptModel, load_script

LATIN = "latin"
TARGETS = (*SCRIPTED, LATIN)

_COMMON_NAME = 40
_DANDAS = str.maketrans("।॥", "..")


class Transliterator:
    """Threads may share one. `model` tells English words from native ones, and `scripts` spells the latter.

    >>> Transliterator().transliterate("mera order cancel kar do", to="hi")
    'मेरा order cancel कर दो'
    >>> Transliterator().transliterate("समझना", to="latin")
    'samajhna'
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        scripts: str | os.PathLike[str] = SHIPPED,
        threads: int | None = None,
    ) -> None:
        self._network = Network.for_tagging(model, threads)
        self._scripts = Path(scripts).absolute()

    @overload
    def transliterate(self, text: str, to: str, *, keep_english: bool = ..., alternatives: None = ...) -> str: ...
    @overload
    def transliterate(self, text: str, to: str, *, keep_english: bool = ..., alternatives: int) -> list[str]: ...
    @overload
    def transliterate(
        self, text: Iterable[str], to: str, *, keep_english: bool = ..., alternatives: None = ...
    ) -> list[str]: ...
    @overload
    def transliterate(
        self, text: Iterable[str], to: str, *, keep_english: bool = ..., alternatives: int
    ) -> list[list[str]]: ...
    def transliterate(
        self, text: str | Iterable[str], to: str, *, keep_english: bool = True, alternatives: int | None = None
    ) -> str | list[str] | list[list[str]]:
        """Write a text, or each of several, in the script of `to`, or in Latin letters.

        Without `keep_english`, English words and all names are spelled in the script too. With
        `alternatives=N`, each text gives a list of its N likeliest spellings, the best first.
        """
        if to not in TARGETS:
            raise InputError(f"Can't transliterate to {to!r}: choose from {', '.join(TARGETS)}")
        count = 1 if alternatives is None else check_range("alternatives", alternatives, 1, 32)

        def convert(texts: list[str]) -> list[str] | list[list[str]]:
            if to == LATIN:
                ranked = [[self._in_latin(each)] for each in texts]
            else:
                ranked = [
                    each for block in in_blocks(texts, len) for each in self._in_script(block, to, keep_english, count)
                ]
            return [spellings[0] for spellings in ranked] if alternatives is None else ranked

        return map_texts(convert, text)

    def _in_latin(self, text: str) -> str:
        def spelled(token: Token) -> str:
            if token.kind == WORD and language_of_script(token.text[0]):
                return self._network.vocabulary.lexicon.romanize(token.text)
            return token.text.translate(_DANDAS) if token.kind == MARK else token.verbatim

        return replace_spans(text, ((token.start, token.end, spelled(token)) for token in tokenize(text)))

    def _in_script(self, texts: Sequence[str], language: str, keep_english: bool, count: int) -> Iterator[list[str]]:
        model = load_script(self._scripts, language)
        if keep_english:
            tokenized = self._split_off_english(texts)
        else:
            tokenized = [[(token, None) for token in tokenize(text)] for text in texts]
        letters = [[self._letters(token) if tag != ENGLISH else "" for token, tag in tokens] for tokens in tokenized]
        candidates = model.candidates({word for words in letters for word in words if word})
        for text, tokens, words in zip(texts, tokenized, letters, strict=True):
            choices = []
            for (token, tag), word in zip(tokens, words, strict=True):
                if candidates.get(word) and (tag != NAME or _is_native_name(word, candidates[word], model)):
                    choices.append(candidates[word])
                else:
                    choices.append({token.text if language_of_script(token.text[0]) else EDGE: 0.0})
            yield [
                replace_spans(
                    text, ((t.start, t.end, word or t.text) for (t, _), word in zip(tokens, reading, strict=True))
                )
                for reading in best_readings(choices, model.tables.affinities, count)
            ]

    def _split_off_english(self, texts: Sequence[str]) -> list[list[tuple[Token, str | None]]]:
        """Each text's tokens, marked as English, as a name or as neither. A mixed word becomes two tokens."""
        tokenized: list[list[tuple[Token, str | None]]] = [[] for _ in texts]
        for reading, rows in chain.from_iterable(read_and_tag(self._network, texts)):
            tokens = reading.passage.tokens
            for token, row in zip(tokens, rows, strict=True):
                tokenized[reading.passage.text] += _marked(
                    token, row, alone=len(tokens) == 1 and not reading.passage.context
                )
        return tokenized

    def _letters(self, token: Token) -> str:
        """A Latin word as the model reads it, or nothing if it is not one."""
        if token.kind != WORD or language_of_script(token.text[0]) or len(token.text) > LONGEST_WORD:
            return ""
        word = strip_accents(self._network.vocabulary.lexicon.fold(token.text)).replace("'", "")
        return word if word.isascii() else ""


def _marked(token: Token, probabilities: Floats, alone: bool) -> list[tuple[Token, str | None]]:
    english, name, mixed = (probabilities[COLUMN[tag]] for tag in (ENGLISH, NAME, MIXED))
    # A word by itself gives few signs, and whoever asks wants it spelled.
    if english + mixed < 0.9 if alone else english + name + mixed <= 0.5:
        return [(token, None)]
    if mixed > max(english, name):
        stem, ending = split_ending(token.text)
        parts = [(Token(stem, start=token.start), ENGLISH), (Token(ending, start=token.start + len(stem)), None)]
        return parts if ending else [(token, None)]
    return [(token, ENGLISH if english > name else NAME)]


def _is_native_name(word: str, candidates: dict[str, float], model: ScriptModel) -> bool:
    """Names of people and places are common in the script and typed as they sound. Those of products are not."""
    best = next(iter(candidates))
    return model.tables.frequencies.get(best, 0) >= _COMMON_NAME and sound_key(romanize(best)) == sound_key(word)
