"""The result of tagging a text, and how it shows itself."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Self

from smolmix.tagging.labels import label_of, mixing_index, shares_of
from smolmix.tagging.words import Word
from smolmix.text.languages import ENGLISH, LANGUAGES
from smolmix.text.tags import MIXED, NAME, OTHER, UNKNOWN, switch_points
from smolmix.text.tokens import replace_spans

# Mid-tones, which can be read on a light ground and on a dark one.
_PALETTE = [(0x2F, 0x81, 0xD8), (0xB0, 0x5C, 0xD6), (0x8A, 0x8A, 0x8A), (0xD9, 0x6C, 0x0B), (0xDB, 0x44, 0x5B),
            (0x1E, 0x9C, 0x5A), (0x0E, 0x9A, 0xA7), (0xA8, 0x8B, 0x00)]  # fmt: skip
COLOURS = dict(zip((ENGLISH, MIXED, NAME, *LANGUAGES), _PALETTE, strict=False))


@dataclass(slots=True)
class Tagged:
    text: str
    label: str
    """A language, `mixed` or `unknown`."""
    shares: dict[str, float]
    cmi: float
    """The Code-Mixing Index."""
    switches: list[int]
    """The index of each word whose language differs from that of the last word that had one."""
    words: list[Word]

    @classmethod
    def of(cls, text: str, words: list[Word], threshold: float) -> Self:
        """Sum up a text's words. Those of unsupported languages count towards the label, then become `other`."""
        label = label_of([word.text for word in words], [word.language for word in words], threshold)
        for word in words:
            if word.language == UNKNOWN:
                word.language = OTHER
        tags = [word.language for word in words]
        shares = shares_of(tags)
        return cls(text, label, shares, mixing_index(shares), switch_points(tags), words)

    @property
    def language(self) -> str:
        """The label, but for a mixed text the language that English is mixed with."""
        native = max(LANGUAGES, key=self.shares.__getitem__)
        return native if self.label == MIXED and self.shares[native] else self.label

    def render(self, show: Callable[[Word], str]) -> str:
        """The text with each word replaced by what `show` makes of it."""
        return replace_spans(self.text, ((word.start, word.end, show(word)) for word in self.words))

    def _repr_html_(self) -> str:
        def span(word: Word) -> str:
            colour = f"rgb{COLOURS[word.language]}" if word.language in COLOURS else "inherit"
            title = f"{word.language} {word.probability:.0%}"
            return f'<span style="color:{colour}" title="{title}">{escape(word.text)}</span>'

        return f'<p style="white-space:pre-wrap"><b>{self.label}</b> {self.render(span)}</p>'
