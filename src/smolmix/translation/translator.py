"""The translator: which passages need translating, and how their translations go back into the text."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack, overload

from msgspec import Struct

from smolmix.errors import InputError
from smolmix.runtime.network import Network
from smolmix.runtime.reading import Floats
from smolmix.tagging.labels import THRESHOLD
from smolmix.tagging.probabilities import COLUMN, NATIVE, read_and_tag
from smolmix.tagging.tagged import Tagged
from smolmix.tagging.words import Word, words_of
from smolmix.text.inputs import check_range, map_texts
from smolmix.text.languages import ENGLISH, LANGUAGES, language_of_script
from smolmix.text.tags import MIXED, UNKNOWN
from smolmix.text.tokens import WORD, Token, replace_spans
from smolmix.translation.faults import words_to_keep
from smolmix.translation.passages import Candidate, Task, translate_passages

WIDEST_BEAM = 32


@dataclass(slots=True)
class Translation:
    text: str
    label: str
    """The source's language, `mixed`, or `unknown` if it is not supported and so came back unchanged."""
    confidence: float
    """From 0 to 1: the model's mean probability for a piece of its least sure sentence."""
    alternatives: list[str]


class Options(TypedDict, total=False):
    to: str
    source: str | None
    beam: int
    alternatives: int


class _Edit(Struct, frozen=True):
    start: int
    end: int
    candidates: list[Candidate]


class Translator:
    """Translates with the shipped model, or with the one in a folder. Threads may share one.

    >>> Translator(threads=1).translate(["payment nahi hua", "All good."], beam=4)
    ["The payment wasn't done.", 'All good.']
    """

    def __init__(self, model: str | os.PathLike[str] | None = None, *, threads: int | None = None) -> None:
        self.network = Network(model, threads)

    @overload
    def translate(self, text: str, *, details: Literal[False] = ..., **options: Unpack[Options]) -> str: ...
    @overload
    def translate(self, text: str, *, details: Literal[True], **options: Unpack[Options]) -> Translation: ...
    @overload
    def translate(
        self, text: Iterable[str], *, details: Literal[False] = ..., **options: Unpack[Options]
    ) -> list[str]: ...
    @overload
    def translate(
        self, text: Iterable[str], *, details: Literal[True], **options: Unpack[Options]
    ) -> list[Translation]: ...
    def translate(
        self, text: str | Iterable[str], *, details: bool = False, **options: Unpack[Options]
    ) -> str | Translation | list[str] | list[Translation]:
        """Translate a text, or each of several, into English.

        `details` gives a `Translation` in place of a string, with up to `alternatives` other readings.
        `beam` is the width of the search. `source` names the language that is mixed with English, which
        makes sure that nothing is turned away as unsupported.
        """

        def convert(texts: list[str]) -> list[str] | list[Translation]:
            translations = [translation for translation, _ in self.translate_and_tag(texts, **options)]
            return translations if details else [translation.text for translation in translations]

        return map_texts(convert, text)

    def translate_and_tag(
        self, texts: Sequence[str], to: str = ENGLISH, source: str | None = None, beam: int = 1, alternatives: int = 0
    ) -> list[tuple[Translation, Tagged]]:
        """Each text's translation, with the tags that come from the same pass."""
        _check(to, source, beam, alternatives)
        edits: list[list[_Edit]] = [[] for _ in texts]
        words: list[list[Word]] = [[] for _ in texts]
        for block in read_and_tag(self.network, texts):
            tasks = []
            for reading, probabilities in block:
                words[reading.passage.text] += (its_words := words_of(reading.passage.tokens, probabilities))
                if _needs_translating(reading.passage.tokens, probabilities, source):
                    tasks.append(Task(reading, words_to_keep(its_words)))
            translated = translate_passages(self.network, tasks, max(beam, alternatives + 1))
            for passage, candidates in zip((task.reading.passage for task in tasks), translated, strict=True):
                edits[passage.text].append(_Edit(passage.tokens[0].start, passage.tokens[-1].end, candidates))
        return [_assemble(*parts, source, alternatives) for parts in zip(texts, edits, words, strict=True)]


def _check(to: str, source: str | None, beam: int, alternatives: int) -> None:
    if to != ENGLISH:
        raise InputError(f"Can't translate to {to!r}: the only target is {ENGLISH!r}")
    if source not in (None, *LANGUAGES):
        raise InputError(f"Can't translate from {source!r}: choose from {', '.join(LANGUAGES)}")
    check_range("beam", beam, 1, WIDEST_BEAM)
    check_range("alternatives", alternatives, 0, WIDEST_BEAM)


def _needs_translating(tokens: Sequence[Token], probabilities: Floats, source: str | None) -> bool:
    """Whether a passage has a word of a supported language, and is not mostly in an unsupported one."""
    rows = [row for token, row in zip(tokens, probabilities.tolist(), strict=True) if token.kind == WORD]
    native = [sum(row[NATIVE]) + row[COLUMN[MIXED]] for row in rows]
    unknown = [row[COLUMN[UNKNOWN]] for row in rows]
    if source:
        native, unknown = [ours + theirs for ours, theirs in zip(native, unknown, strict=True)], []
    if max(native, default=0) > 0.5 and sum(native) > sum(unknown):
        return True
    return any(language_of_script(token.text[0]) for token in tokens if token.kind == WORD)


def _assemble(
    text: str, edits: list[_Edit], words: list[Word], source: str | None, alternatives: int
) -> tuple[Translation, Tagged]:
    best, *others = dict.fromkeys(replace_spans(text, _replacements(edits, rank)) for rank in range(alternatives + 1))
    unsupported = [word for word in words if word.language == UNKNOWN]
    for word in unsupported if source else ():
        word.language = source or word.language
    tagged = Tagged.of(text, words, THRESHOLD)
    untouched = 0.0 if unsupported and tagged.label == UNKNOWN else 1.0
    confidence = min((edit.candidates[0].confidence for edit in edits), default=untouched)
    return Translation(best, tagged.label, round(confidence, 4), others), tagged


def _replacements(edits: list[_Edit], rank: int) -> Iterator[tuple[int, int, str]]:
    """Each passage's candidate of this rank, set apart from the one before if a cut left no space."""
    end = None
    for edit in edits:
        candidate = edit.candidates[rank if rank < len(edit.candidates) else 0]
        yield edit.start, edit.end, " " * (edit.start == end) + candidate.text
        end = edit.end
