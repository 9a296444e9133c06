"""What the translator hands to an engine, and what it gets back."""

from collections.abc import Collection, Sequence
from typing import Protocol, Self

from msgspec import Struct

from smolmix.runtime.reading import Floats, Passage, Reading
from smolmix.text.languages import ENGLISH, LANGUAGES
from smolmix.text.tags import TAGS
from smolmix.text.tokens import Token, join
from smolmix.translation.faults import Faults

_SURE = 0.7


class Task(Struct, frozen=True):
    passage: Passage
    tags: Sequence[str | None]
    """Each token's tag, where the tagger is sure of it."""
    reading: Reading | None = None
    """The tagger's reading of exactly these tokens, which saves its own decoder reading them again."""

    @classmethod
    def of(cls, reading: Reading, probabilities: Floats) -> Self:
        likeliest = zip(probabilities.argmax(1).tolist(), probabilities.max(1).tolist(), strict=True)
        return cls(reading.passage, [TAGS[column] if p > _SURE else None for column, p in likeliest], reading)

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
