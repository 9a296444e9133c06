"""Word tags for parallel text, inferred from which words the translation keeps."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace
from wordfreq import zipf_frequency

from smolmix.text.languages import ENGLISH, LANGUAGES, SCRIPTED, language_of_script
from smolmix.text.romanize import romanize
from smolmix.text.spelling import skeleton, sound_key
from smolmix.text.tags import MIXED, NAME, OTHER
from smolmix.text.tokens import WORD
from smolmix.training.data.english import EnglishWords
from smolmix.training.data.examples import Example, Word


class SilverTagger:
    """Tags one language's examples, leaving None where the evidence is unclear."""

    def __init__(self, language: str, mixed: Sequence[Example], english: EnglishWords) -> None:
        self._language = language
        self._names = english.names
        self._endings = set(LANGUAGES[language].endings.values())
        self._seen: Counter[str] = Counter()
        self._kept: Counter[str] = Counter()
        for example in mixed:
            words = [word.token.text.lower() for word in example.source]
            translation = _english_words(example)
            self._seen.update(words)
            self._kept.update(word for word in words if word in translation)
        self._total = self._seen.total()

    def tag(self, example: Example, mixed: bool) -> None:
        translation = _english_words(example)
        tags = [self._tag(word, example, translation, mixed) for word in example.source]
        # A word that could be either takes the language that both its neighbours have.
        spoken = [index for index, tag in enumerate(tags) if tag not in (NAME, OTHER)]
        for place, index in enumerate(spoken):
            around = {tags[other] for other in spoken[max(place - 1, 0) : place + 2]} - {None}
            if tags[index] is None and around == {self._language}:
                tags[index] = None if example.source[index].token.text.lower() in translation else self._language
            elif tags[index] is None and around == {ENGLISH}:
                tags[index] = ENGLISH if example.source[index].token.text.lower() in translation else None
        example.source = [replace(word, tag=tag) for word, tag in zip(example.source, tags, strict=True)]

    def _tag(self, word: Word, example: Example, translation: set[str], mixed: bool) -> str | None:
        if word.token.kind != WORD:
            return OTHER
        text = word.token.text.lower()
        if language_of_script(text[0]):
            loan = borrowed(word, example)
            if not loan:
                return self._language
            return NAME if loan.lower() in self._names else ENGLISH if loan.islower() else None
        kept = text in translation
        if kept and text in self._names:
            return NAME
        if not mixed:
            return None if self._language in SCRIPTED else self._language
        keeping = self._kept[text] / self._seen[text]
        commonness = _commonness(text)
        if kept:
            return ENGLISH if keeping > 0.6 and commonness > 3 else None
        if any(
            text.endswith(end) and len(stem := text[: -len(end)]) > 3 and stem in translation for end in self._endings
        ):
            return MIXED if commonness < 2.5 else None
        # A word that these texts use no more often than English does is likely to be English.
        native = self._seen[text] / self._total * 1e9 > 8 * 10**commonness
        if commonness < 2.5 or (native and keeping < 0.25):
            return self._language
        return ENGLISH if keeping > 0.5 and len(text) > 3 else None


def borrowed(word: Word, example: Example) -> str | None:
    """The English word or name that a word in native script merely spells, if it does."""
    if word.link is None or not example.target or not language_of_script(word.token.text[0]):
        return None
    english = example.target[word.link].text
    return english if english.isascii() and same_consonants(word.token.text, english) else None


def same_consonants(one: str, other: str, least: int = 3) -> bool:
    """Whether two words, in whatever scripts, have the same consonants, and enough to rule out chance."""
    return len(sounds := _consonants(one)) >= least and sounds == _consonants(other)


def _english_words(example: Example) -> set[str]:
    return {token.text.lower() for token in example.target or ()}


@cache
def _consonants(text: str) -> str:
    return skeleton(sound_key(romanize(text).lower().replace("tion", "shan").replace("ge", "je")))


@cache
def _commonness(word: str) -> float:
    return zipf_frequency(word, ENGLISH)
