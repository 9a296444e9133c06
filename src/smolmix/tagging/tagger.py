"""The tagger."""

import os
from collections.abc import Iterable
from itertools import chain
from typing import overload

from smolmix.errors import InputError
from smolmix.runtime.network import Network
from smolmix.tagging.labels import THRESHOLD
from smolmix.tagging.probabilities import read_and_tag
from smolmix.tagging.tagged import Tagged
from smolmix.tagging.words import Word, words_of
from smolmix.text.inputs import map_texts


class Tagger:
    """Tags words with their languages, using a translation model's encoder. Threads may share one.

    >>> Tagger().tag("Vamos al mall later").switches
    [2]
    """

    def __init__(self, model: str | os.PathLike[str] | None = None, *, threads: int | None = None) -> None:
        self._network = Network.for_tagging(model, threads)

    @overload
    def tag(self, text: str, *, threshold: float = ...) -> Tagged: ...
    @overload
    def tag(self, text: Iterable[str], *, threshold: float = ...) -> list[Tagged]: ...
    def tag(self, text: str | Iterable[str], *, threshold: float = THRESHOLD) -> Tagged | list[Tagged]:
        """Tag a text, or each of several. Its label is the language whose share reaches `threshold`."""
        if not 0 < threshold <= 1:
            raise InputError(f"threshold must be above 0 and at most 1, not {threshold}")
        return map_texts(lambda texts: self._tag(texts, threshold), text)

    def _tag(self, texts: list[str], threshold: float) -> list[Tagged]:
        words: list[list[Word]] = [[] for _ in texts]
        for reading, probabilities in chain.from_iterable(read_and_tag(self._network, texts)):
            words[reading.passage.text] += words_of(reading.passage.tokens, probabilities)
        return [Tagged.of(*tagged, threshold) for tagged in zip(texts, words, strict=True)]
