"""What the translator hands to an engine, and what it gets back."""

from collections.abc import Collection, Sequence
from typing import Protocol, Self

from msgspec import Struct

from smolmix.runtime.reading import Floats, Passage, Reading
from smolmix.tagging.probabilities import COLUMN
from smolmix.text.languages import ENGLISH, LANGUAGES
from smolmix.text.tags import NAME, TAGS
from smolmix.text.tokens import Token, join
from smolmix.translation.faults import Faults

_SURE = 0.7
_MAYBE_A_NAME = 0.1
"""It is low because translating a name does more harm than keeping a word."""


class Task(Struct, frozen=True):
    passage: Passage
    tags: Sequence[str | None]
    """Each token's tag, where the tagger is sure of it."""
    reading: Reading | None = None
    """The tagger's reading of exactly these tokens, which saves its own decoder reading them again."""

    @classmethod
    def of(cls, reading: Reading, probabilities: Floats) -> Self:
        tags: list[str | None] = []
        for token, row in zip(reading.passage.tokens, probabilities.tolist(), strict=True):
            if row[COLUMN[NAME]] > _MAYBE_A_NAME and tags and token.text.istitle():
                tags.append(NAME)
            else:
                tags.append(TAGS[row.index(best)] if (best := max(row)) > _SURE else None)
        return cls(reading.passage, tags, reading)

    @classmethod
    def untagged(cls, tokens: Sequence[Token]) -> Self:
        return cls(Passage(0, tokens), [None] * len(tokens))

    @property
    def language(self) -> str:
        """The language that English is mixed with, if there is one."""
        return max((ENGLISH, *LANGUAGES), key=lambda code: code != ENGLISH and self.tags.count(code))

    def with_tokens(self, tagged: Sequence[tuple[Token, str | None]]) -> "Task":
        tokens, tags = zip(*tagged, strict=True)
        return Task(Passage(self.passage.text, tokens, self.passage.context), tags)


class Candidate(Struct, frozen=True):
    tokens: Sequence[Token]
    confidence: float
    faults: Faults = Faults()
    signs: Sequence[float] = ()
    """What the confidence is computed from."""

    @property
    def text(self) -> str:
        return join(self.tokens)


class Engine(Protocol):
    @property
    def targets(self) -> Collection[str]:
        """The languages that it can write."""

    def translate(self, tasks: Sequence[Task], target: str, beam: int) -> list[list[Candidate]]:
        """Each passage's candidate translations, the best first."""
