"""What training learns from: a source with its labels and, if it has one, its translation."""

from msgspec import Struct

from smolmix.text.tokens import Token


class Word(Struct, frozen=True, gc=False):
    """A source token and what is known of it."""

    token: Token
    tag: str | None = None
    link: int | None = None
    """The index of the target token that translates it."""
    pause: bool = False
    """Whether it begins a sentence or a clause, even if noise has removed the punctuation."""


class Example(Struct, gc=False):
    language: str
    source: list[Word]
    target: list[Token] | None = None
    cased: bool = True
    """Whether the target's capitals and spacing are fit to learn from."""
    previous: "Example | None" = None
    """The sentence before it, in the same text or dialogue."""

    @property
    def tokens(self) -> list[Token]:
        return [word.token for word in self.source]
