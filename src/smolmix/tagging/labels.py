"""From words' tags to a text's shares, label and Code-Mixing Index."""

from collections import Counter
from collections.abc import Sequence

from smolmix.text.languages import ENGLISH, LANGUAGES
from smolmix.text.tags import MIXED, UNKNOWN

THRESHOLD = 0.9

_ENGLISH_GRAMMAR = frozenset(
    "the a an i you he she it we they my your our his her their this that is are was were am be have has had "
    "do does did will would can could i'm it's don't let's some of to for with in on at and but".split()
)


def shares_of(tags: Sequence[str]) -> dict[str, float]:
    """Each language's share of the words that have one. A `mixed` word is half English.

    >>> shares_of(["mixed", "ta", "name"])
    {'hi': 0.0, 'es': 0.0, 'ta': 0.75, 'bn': 0.0, 'en': 0.25}
    """
    counts: dict[str, float] = {language: tags.count(language) for language in (*LANGUAGES, ENGLISH)}
    if halves := tags.count(MIXED) / 2:
        counts[ENGLISH] += halves
        if counts[native := max(LANGUAGES, key=counts.__getitem__)]:
            counts[native] += halves
    total = sum(counts.values()) or 1
    return {language: count / total for language, count in counts.items()}


def label_of(words: Sequence[str], tags: Sequence[str], threshold: float = THRESHOLD) -> str:
    """The language whose share reaches `threshold`, or else `mixed`, or `unknown`.

    >>> label_of(["order", "cancel", "karo"], ["en", "en", "hi"])
    'mixed'
    >>> label_of(["I", "love", "biryani"], ["en", "en", "hi"])
    'en'
    """
    counts = Counter(tags)
    native = sum(counts[tag] for tag in (*LANGUAGES, MIXED))
    if native + counts[UNKNOWN] == 1 and any(
        tag == ENGLISH and word.lower() in _ENGLISH_GRAMMAR for word, tag in zip(words, tags, strict=True)
    ):
        return ENGLISH  # One borrowed word in an English sentence.
    foreign = counts[UNKNOWN] >= max(1, native, (1 - threshold) * (counts[ENGLISH] + counts[UNKNOWN]))
    if foreign or not native + counts[ENGLISH]:
        return UNKNOWN
    shares = shares_of(tags)
    if counts[MIXED] and shares[ENGLISH] == 1:
        return MIXED
    language = max(shares, key=shares.__getitem__)
    return language if shares[language] >= threshold else MIXED


def mixing_index(shares: dict[str, float]) -> float:
    """The Code-Mixing Index of Das and Gambäck (2014): 0 for one language, 50 for two in equal parts.

    >>> mixing_index({"hi": 0.75, "en": 0.25})
    25.0
    """
    return 100 * (1 - (max(shares.values()) or 1.0))
