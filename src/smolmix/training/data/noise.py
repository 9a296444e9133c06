"""Sources as people really type them: in either script, in any spelling, in a hurry."""

import re
from collections.abc import Mapping
from random import Random

from msgspec.structs import replace

from smolmix.text.languages import ENGLISH, LANGUAGES, language_of_script
from smolmix.text.spelling import strip_accents, without_inner_vowels
from smolmix.text.tags import MIXED, NAME
from smolmix.text.tokens import MARK, WORD
from smolmix.training.data.examples import Example, Word
from smolmix.training.data.silver import borrowed
from smolmix.training.data.spellings import Spellings

INNER_VOWEL = re.compile(r"(?<=[^aeiou])[aeiou](?=[^aeiou])")


class Typist:
    def __init__(self, spellings: Mapping[str, Spellings], random: Random) -> None:
        self._spellings = spellings
        self._random = random

    def in_latin(self, example: Example) -> Example:
        """Native script as someone might type it, with English loans in their English spelling."""
        spellings = self._spellings[example.language]
        source = [
            _spelled(word, borrowed(word, example) or spellings.typed(word.token.text, self._random))
            if word.token.kind == WORD and language_of_script(word.token.text[0])
            else word
            for word in example.source
        ]
        return replace(example, source=source)

    def in_native_script(self, example: Example) -> Example:
        """Latin letters in native script, where the word is known: English words too, half of the time."""
        spellings = self._spellings[example.language]
        tags = (example.language, ENGLISH) if self._random.random() < 0.5 else (example.language,)
        source = [
            _spelled(word, spellings.native(word.token.text.lower()) or word.token.text) if word.tag in tags else word
            for word in example.source
        ]
        return replace(example, source=source)

    def hurried(self, example: Example) -> Example:
        """Other spellings, dropped vowels and slips, and perhaps no capitals, accents or punctuation."""
        chance = self._random.random
        rate, lower, plain, bare = (self._random.uniform(0, 0.4), chance() < 0.5, chance() < 0.6, chance() < 0.5)
        clipping = self._random.uniform(0.1, 0.6) * (chance() < 0.25)  # Some people leave out vowels by habit.
        endings = LANGUAGES[example.language].endings.values() if example.language in LANGUAGES else ()
        source: list[Word] = []
        for word in example.source:
            text = word.token.text
            if word.token.kind == MARK and bare and text[0] in ".,?!¿¡।":
                continue
            if word.token.kind == WORD and not language_of_script(text[0]):
                if text in endings and source and source[-1].tag == ENGLISH and chance() < 0.3:
                    stem = source.pop()
                    source.append(replace(_spelled(stem, stem.token.text + text), tag=MIXED))
                    continue
                if word.tag == example.language and word.tag in LANGUAGES and chance() < rate:
                    text = self._respell(text, example.language)
                elif word.tag == ENGLISH and chance() < rate / 4:
                    text = self._slip(text)
                elif word.tag not in (None, NAME) and len(text) > 3 and chance() < clipping:
                    text = without_inner_vowels(text)
                text = text.lower() if lower else text
                word = _spelled(word, strip_accents(text).replace("'", "") if plain and word.tag != NAME else text)
            if bare and word.token.glued and word.pause:
                word = replace(word, token=replace(word.token, glued=False))
            source.append(word)
        return replace(example, source=source or example.source)

    def _respell(self, word: str, language: str) -> str:
        roll = self._random.random()
        if roll < 0.3 and (native := self._spellings[language].native(word.lower())):
            return self._spellings[language].typed(native, self._random)
        groups = [group.split() for group in LANGUAGES[language].variants]
        choices = [(old, group) for group in groups for old in group if old in word]
        if roll > 0.75 or not choices:
            return self._slip(word)
        old, group = self._random.choice(choices)
        at = self._random.choice([match.start() for match in re.finditer(old, word)])
        return word[:at] + self._random.choice([new for new in group if new != old]) + word[at + len(old) :]

    def _slip(self, word: str) -> str:
        roll = self._random.random()
        if roll < 0.7:
            return INNER_VOWEL.sub(lambda vowel: vowel[0] * (self._random.random() < 0.3), word)
        if roll < 0.8 or len(word) < 5:
            return word + word[-1]
        at = self._random.randrange(1, len(word) - 1)
        return word[:at] + (word[at + 1] + word[at] if roll < 0.9 else word[at + 1]) + word[at + 2 :]


def _spelled(word: Word, text: str) -> Word:
    return word if text in ("", word.token.text) else replace(word, token=replace(word.token, text=text))
