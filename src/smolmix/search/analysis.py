"""What search needs to know of a text, for our index or for any other engine."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smolmix.runtime.embedding import embed_sources
from smolmix.runtime.network import Network
from smolmix.runtime.reading import Floats
from smolmix.search.embedder import DEFAULT_EMBEDDER, PROBE, Embed, OnnxEmbedder, embed, unit
from smolmix.search.terms import english_words, is_stop_word, terms_of
from smolmix.tagging.tagged import Tagged
from smolmix.text.inputs import as_texts
from smolmix.text.languages import ENGLISH
from smolmix.translation.translator import Translator


class Keyword(NamedTuple):
    """A word of a text or of its translation, and the terms by which it matches."""

    text: str
    terms: tuple[str, ...]
    translated: bool


@dataclass(slots=True)
class Analysis:
    english: str
    label: str
    language: str
    """The language that is mixed with English if there is one, or else the label."""
    keywords: list[Keyword]
    vectors: Floats
    """Two unit vectors: the English's, and the mean of that and the original text's."""

    @property
    def terms(self) -> list[str]:
        """For a full-text field that splits at spaces and does nothing else."""
        own = [term for keyword in self.keywords if not keyword.translated for term in keyword.terms]
        kept = set(own)
        return own + [term for k in self.keywords if k.translated for term in k.terms if term not in kept]

    @property
    def vector(self) -> Floats:
        """What a query is compared by, and the better one to store where there is room for only one."""
        return self.vectors[1]


class Analyzer:
    """Gives the fields that an index stores for a text, and the expansion of a query.

    >>> [query] = Analyzer().analyze("डिलीवरी", query=True)
    >>> query.english, "deliveri" in query.terms, query.vector.shape
    ('Delivery', True, (384,))
    """

    def __init__(
        self,
        embedder: str | os.PathLike[str] | Embed = DEFAULT_EMBEDDER,
        *,
        model: str | os.PathLike[str] | None = None,
        threads: int | None = None,
    ) -> None:
        self.embedder: Embed = embedder if callable(embedder) else OnnxEmbedder(embedder, threads)
        self.translator = Translator(model, threads=threads)
        own = self.translator.network
        self._with_head = own if own.manifest.teacher else Network(None, threads)  # Fine-tuning outdates a head.

    def analyze(self, text: str | Iterable[str], *, query: bool = False) -> list[Analysis]:
        """An analysis of each text. Those of queries have terms for other scripts too, and no stop words."""
        if not (texts := as_texts(text)):
            return []
        results = self.translator.translate_and_tag(texts, to=ENGLISH)
        translations = [translation.text for translation, _ in results]
        english = embed(self.embedder, translations)
        vectors = np.stack([english, english], 1)
        if changed := [index for index, text in enumerate(texts) if text != translations[index]]:
            # Alone, the original's vector is vague, and wins for the wrong reason. With the English's, it corrects it.
            vectors[changed, 1] = unit(english[changed] + self._embed_originals([texts[index] for index in changed]))
        return [
            Analysis(translation, tagged.label, tagged.language, _keywords(tagged, translation, query), pair)
            for translation, (_, tagged), pair in zip(translations, results, vectors, strict=True)
        ]

    @cached_property
    def probe(self) -> list[float]:
        """The vector of a fixed sentence, by which an embedder is recognised under any name."""
        return embed(self.embedder, [PROBE])[0].tolist()

    def embeds_like(self, probe: Sequence[float]) -> bool:
        return len(probe) == len(self.probe) and float(np.dot(probe, self.probe)) > 0.98

    def _embed_originals(self, texts: list[str]) -> Floats:
        """By our own head if it was distilled from this embedder, which would itself misread them."""
        if self.embeds_like(self._with_head.manifest.teacher):
            return unit(embed_sources(self._with_head, texts))
        return embed(self.embedder, texts)


def _keywords(tagged: Tagged, translation: str, query: bool) -> list[Keyword]:
    words = [(word, False) for word in tagged.words]
    words += [(word, True) for word in english_words(translation if translation != tagged.text else "")]
    keywords = [(word, Keyword(word.text, terms_of(word.text, word.language, query), its)) for word, its in words]
    telling = [keyword for word, keyword in keywords if keyword.terms and query and not is_stop_word(word)]
    return telling or [keyword for _, keyword in keywords if keyword.terms]
