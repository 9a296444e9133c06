"""Test sets, with each source's words tagged so that scores can be told by the number of switches."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from smolmix.files.pairs import read_pairs
from smolmix.tagging.tagger import Tagger
from smolmix.tagging.words import Word
from smolmix.text.languages import ENGLISH
from smolmix.text.tags import OTHER, switch_points
from smolmix.text.tokens import join, tokenize
from smolmix.training.data.corpora import Corpus, read_tagged

ALL, LOW, MEDIUM, HIGH = "all", "low (0-1)", "medium (2-3)", "high (4+)"

Gold = dict[str, list[Word]]
"""Sentences, each with its words as people have tagged them."""


@dataclass(frozen=True)
class TestSet:
    __test__ = False  # Not one of pytest's.

    name: str
    target: str
    sources: list[str]
    references: list[str]
    words: list[list[Word]]
    gold: int = 0
    """How many of the sources have gold tags. The rest have the shipped tagger's."""

    @classmethod
    def read(
        cls,
        file: str | os.PathLike[str],
        to: str = ENGLISH,
        *,
        columns: Sequence[str] | None = None,
        reverse: bool = False,
        gold: Gold | None = None,
    ) -> Self:
        """A file of sources and references or, with `reverse`, of references and their English sources."""
        pairs = read_pairs(path := Path(file), ENGLISH if reverse else to, columns)
        sources, references = map(list, zip(*(pair[::-1] if reverse else pair for pair in pairs), strict=True))
        by_letters = {_letters(text): words for text, words in (gold or {}).items()}
        known = [by_letters.get(_letters(source)) for source in sources]
        words = [its or tagged.words for its, tagged in zip(known, Tagger().tag(sources), strict=True)]
        name = f"{path.absolute().parent.name}/{path.name.partition('.')[0]}"
        return cls(name, to, sources, references, words, sum(map(bool, known)))


def read_gold(file: str | os.PathLike[str]) -> Gold:
    """Lines of a token, a tab and its tag, with a blank line after each sentence."""
    gold = {}
    for example in read_tagged(Corpus(Path(file), ENGLISH)):
        tagged = zip(tokenize(text := join(example.tokens)), example.source, strict=False)
        gold[text] = [Word(token.text, token.start, token.end, word.tag or OTHER, 1.0) for token, word in tagged]
    return gold


def switches_in(words: Sequence[Word]) -> list[int]:
    return switch_points(word.language for word in words)


def by_switch_count(sentences: Iterable[Sequence[Word]]) -> dict[str, list[int]]:
    """The indices of all the sentences, then of those in each band that has any."""
    bands: dict[str, list[int]] = {ALL: [], LOW: [], MEDIUM: [], HIGH: []}
    for index, words in enumerate(sentences):
        count = len(switches_in(words))
        for band in (ALL, LOW if count < 2 else MEDIUM if count < 4 else HIGH):
            bands[band].append(index)
    return {band: indices for band, indices in bands.items() if indices}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
