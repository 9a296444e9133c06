"""A dictionary of the words that a model saw too seldom to learn.

The model reads mixed text, so it needs no more than a rare word's gloss, put in the word's place.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Self

from marisa_trie import BytesTrie

from smolmix.text.languages import ENGLISH, language_of_script
from smolmix.text.spelling import native_form, sound_key, stems, strip_accents, without_inner_vowels

KNOWN = "="
"""Before a gloss, or alone: the model knows this word, so its gloss is only for longer forms of it."""

_SHORTEST_STEM, _LONGEST_ENDING = 5, 4
_SYLLABLE = re.compile("[aeiou]+")


class Glosses:
    def __init__(self, trie: BytesTrie) -> None:
        self._trie = trie
        self.look_up = lru_cache(maxsize=1 << 16)(self._look_up)

    @classmethod
    def of(cls, entries: Mapping[str, str]) -> Self:
        """From the keys that this module's functions give, each with its gloss."""
        return cls(BytesTrie((key, gloss.encode()) for key, gloss in entries.items()))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(BytesTrie().frombytes(path.read_bytes()))

    def save(self, path: Path) -> None:
        path.write_bytes(self._trie.tobytes())

    def __len__(self) -> int:
        return len(self._trie)

    def entries(self) -> dict[str, str]:
        return {key: gloss.decode() for key, gloss in self._trie.items()}

    def _look_up(self, word: str, language: str) -> str | None:
        """The gloss of a rare word, nothing for a word that the model knows, and None for one that nobody does.

        >>> glosses = Glosses.of({exact_key("ग्राहक", "hi"): "customer", loose_key("grahak", "hi"): "customer"})
        >>> [glosses.look_up(word, "hi") for word in ("graahak", "ग्राहकों", "dukaan")]
        ['customer', 'customer', None]
        """
        found = self._trie.get(exact_key(word, language))
        if not found and language != ENGLISH and strip_accents(word).isascii():
            found = self._trie.get(loose_key(word, language))
        if found:
            return "" if (gloss := found[0].decode()).startswith(KNOWN) else gloss
        if language_of_script(word[0]) != language:
            return None
        native = native_form(word)
        for cut in range(1, min(_LONGEST_ENDING, len(word) - _SHORTEST_STEM) + 1):
            for stem in stems(native, max(0, len(native) - cut)):
                if found := self._trie.get(exact_key(stem, language)):
                    return found[0].decode().removeprefix(KNOWN) or None
        return None

    def meaning(self, word: str, language: str) -> str:
        """A word's gloss, whether the model knows the word or not."""
        found = self._trie.get(exact_key(word, language))
        return found[0].decode().removeprefix(KNOWN) if found else ""

    def in_full(self, word: str, language: str) -> str | None:
        """The commonest word, in texts of this language, that this one may be short for, if the model knows it.

        >>> glosses = Glosses.of({bare_key("delivery", "hi"): "delivery", exact_key("delivery", "hi"): KNOWN})
        >>> glosses.in_full("delvry", "hi")
        'delivery'
        """
        if len(word) < 3 or exact_key(word, ENGLISH) in self._trie:
            return None
        for found in self._trie.get(bare_key(word, language), ()):
            typed, letters = strip_accents(word), iter(plain := strip_accents(full := found.decode()))
            if len(_SYLLABLE.findall(typed)) < len(_SYLLABLE.findall(plain)) and all(each in letters for each in typed):
                return full if self.look_up(full, language) == "" or exact_key(full, ENGLISH) in self._trie else None
        return None


def bare_key(latin: str, language: str) -> str:
    """The key that a word shares with the ways of typing it with fewer vowels."""
    return f"{language}^{without_inner_vowels(strip_accents(latin))}"


def exact_key(word: str, language: str) -> str:
    return f"{language} {native_form(word).lower()}"


def loose_key(latin: str, language: str) -> str:
    """The key that a word's Latin spellings share."""
    return f"{language}~{sound_key(latin.lower())}"
