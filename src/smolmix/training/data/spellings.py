"""How people type native words in Latin letters, as transliteration corpora show it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from random import Random

from smolmix.text.languages import language_of_script
from smolmix.text.romanize import romanize
from smolmix.text.spelling import native_form, skeleton, sound_key
from smolmix.text.tokens import WORD, tokenize


class Spellings:
    """One language's attested spellings, from pairs of a Latin text and the same text in native script."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._typed: dict[str, Counter[str]] = defaultdict(Counter)
        self._native: dict[str, Counter[str]] = defaultdict(Counter)
        for pair in pairs:
            for latin, native in word_pairs(*pair):
                self._typed[native][latin] += 1
                self._native[latin][native] += 1

    def typed(self, native: str, random: Random) -> str:
        """A spelling of a native word, drawn by how often it is used."""
        seen = self._typed.get(native)
        if not seen or random.random() < 1 / (2 + seen.total()):
            return by_rule(native)
        return random.choices(list(seen), list(seen.values()))[0]

    def native(self, latin: str) -> str | None:
        seen = self._native.get(latin)
        return max(seen, key=seen.__getitem__) if seen else None

    def usual(self, native: str) -> str | None:
        """The commonest spelling of a word that has been typed often enough to tell."""
        seen = self._typed.get(native)
        return max(seen, key=seen.__getitem__) if seen and seen.total() > 2 else None

    def exceptions(self) -> dict[str, str]:
        """The words whose usual spelling is clearly not the one that the rules give."""
        return {
            native: latin
            for native, seen in self._typed.items()
            if (latin := self.usual(native)) and seen[latin] >= 3 + 2 * seen[by_rule(native)]
        }


by_rule = cache(romanize)


def word_pairs(latin_text: str, native_text: str) -> list[tuple[str, str]]:
    """The words of one text in two scripts, side by side, if they line up."""
    latin_words, native_words = _words(latin_text.lower()), _words(native_form(native_text))
    return [
        (latin, native)
        for latin, native in zip(latin_words, native_words, strict=False)
        if len(latin_words) == len(native_words)
        and latin.isascii()
        and language_of_script(native[0])
        and _alike(latin, by_rule(native))
    ]


def _words(text: str) -> list[str]:
    return [token.text for token in tokenize(text) if token.kind == WORD]


@cache
def _alike(one: str, other: str) -> bool:
    """Whether two spellings could be of one word: sentences that differ put strangers side by side."""
    first, second = (set(skeleton(sound_key(word))) for word in (one, other))
    return len(first ^ second) <= (len(first | second) + 1) // 3
