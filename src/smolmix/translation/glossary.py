"""A user's own terms, found in any of their spellings and held to one translation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from smolmix.errors import InputError
from smolmix.runtime.lexicon import Lexicon
from smolmix.text.languages import ENGLISH, ENGLISH_STOP_WORDS, LANGUAGES
from smolmix.text.spelling import skeleton, sound_key
from smolmix.text.tokens import CODE, WORD, Token, tokenize
from smolmix.translation.tasks import Task

Terms = Mapping[str, str | None] | Iterable[str]
"""Terms with their translations. One that has none is kept as it is written here."""

_ENDINGS = sorted({end for each in LANGUAGES.values() for pair in each.endings.items() for end in pair}, key=len)
_GRAMMAR = ENGLISH_STOP_WORDS.union(*(language.stop_words.split() for language in LANGUAGES.values()))
_NEAR_VOWELS = {"a": "aeo", "e": "aeiy", "i": "eiy", "o": "aou", "u": "aou", "y": "eiy"}
_VOICELESS = str.maketrans("gdbj", "ktps")


class _Term(NamedTuple):
    words: list[str]
    translation: str


class Glossary:
    """
    >>> from smolmix.text.tokens import join
    >>> glossary = Glossary.of({"bachat khata": "Saver account"})
    >>> [join(glossary.apply(Task.untagged(tokenize(text))).passage.tokens) for text in ("bchat khaata", "बचत खाता")]
    ['Saver account', 'Saver account']
    """

    def __init__(self, terms: Iterable[tuple[str, str | None]], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._by_skeleton: dict[str, list[_Term]] = defaultdict(list)
        self._longest = 0
        for term, translation in terms:
            words = [self._folded(token) for token in tokenize(term) if token.text != "-"]
            self._by_skeleton[_skeleton(words)].append(_Term(words, (translation or "").strip() or term.strip()))
            self._longest = max(self._longest, 2 * len(words) + 1)

    @classmethod
    def of(cls, terms: Terms, lexicon: Lexicon = Lexicon()) -> Self:  # noqa: B008
        if isinstance(terms, str | bytes) or not isinstance(terms, Iterable):
            raise InputError(f"A glossary is a dict of terms and translations, or a list, not {type(terms).__name__}")
        pairs = list(terms.items() if isinstance(terms, Mapping) else ((term, None) for term in terms))
        for term, translation in pairs:
            if not (isinstance(term, str) and term.strip("- \t\r\n") and isinstance(translation, str | None)):
                raise InputError(f"The glossary's entry {term!r}: {translation!r} is not a term and its translation")
        return cls(pairs, lexicon)

    def apply(self, task: Task) -> Task:
        """The task with each term as a protected span that holds its translation. If it has none, the same task."""
        tokens, folded = task.passage.tokens, [self._folded(token) for token in task.passage.tokens]
        tagged: list[tuple[Token, str | None]] = []
        start, changed = 0, False
        while start < len(tokens):
            first = tokens[start]
            if match := next(self._matches(folded, task.tags, start), None):
                translation, ending, start = match
                tagged.append((Token(translation, CODE, first.glued, first.start), None))
                tagged += [(Token(ending), None)] * bool(ending)
                changed = True
            else:
                tagged.append((first, task.tags[start]))
                start += 1
        return task.with_tokens(tagged) if changed else task

    def _matches(self, folded: list[str], tags: Sequence[str | None], start: int) -> Iterator[tuple[str, str, int]]:
        """The terms that begin here, the longest first: the translation, a native ending and where the term ends."""
        for end in range(min(start + self._longest, len(folded)), start, -1):
            if "-" in (folded[start], folded[end - 1]):
                continue
            *words, last = (word for word in folded[start:end] if word != "-")
            # A common word is itself, and not a slip for some other.
            common = all(
                word in _GRAMMAR or (tag == ENGLISH and word in self._lexicon.english)
                for word, tag in zip(folded[start:end], tags[start:end], strict=True)
            )
            endings = ["", *(each for each in _ENDINGS if not common and last[3:].endswith(each))]
            for alike in (_same, _near)[: 1 if common else 2]:
                for ending in endings:
                    typed = [*words, last.removesuffix(ending)]
                    for term in self._by_skeleton.get(_skeleton(typed), ()):
                        if alike(typed, term.words):
                            yield term.translation, ending, end

    def _folded(self, token: Token) -> str:
        return self._lexicon.fold(token.text) if token.kind == WORD else token.verbatim.lower()


def _skeleton(words: Sequence[str]) -> str:
    return skeleton(sound_key("".join(words))).removeprefix("a")


def _same(typed: Sequence[str], term: Sequence[str]) -> bool:
    return "".join(typed) == "".join(term)


def _near(typed: Sequence[str], term: Sequence[str]) -> bool:
    if not all(map(str.isalpha, (*typed, *term))):
        return False
    if len(typed) != len(term):
        return sound_key("".join(typed)) == sound_key("".join(term))
    consonants = len(_skeleton(term))
    keys = ((sound_key(one), sound_key(other)) for one, other in zip(typed, term, strict=True))
    if consonants < 3:
        return all(one == other for one, other in keys)
    sounds = _VOICELESS if consonants > 3 else {}  # Tamil script doesn't tell these apart.
    return all(_spellings(other.translate(sounds)).fullmatch(one.translate(sounds)) for one, other in keys)


@lru_cache(maxsize=1 << 14)
def _spellings(key: str) -> re.Pattern[str]:
    """Each vowel may be a near one or, inside the word, be left out. A short one may part two consonants."""
    parts = []
    for run in re.finditer("[aeiouy]+|.", key):
        if run[0][0] in _NEAR_VOWELS:
            inner = run.start() > 0 and (run.end() < len(key) or run[0] == "e")
            parts.append(f"[{''.join(_NEAR_VOWELS[vowel] for vowel in run[0])}]{{{0 if inner else 1},2}}")
        else:
            parts.append("[aoi]?" * (run.start() > 0 and key[run.start() - 1] not in _NEAR_VOWELS) + run[0])
    return re.compile("".join(parts) + "u?")
