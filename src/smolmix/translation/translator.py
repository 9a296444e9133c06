"""The translator: which passages need translating, by which engine, and how they go back into the text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, overload

from msgspec import Struct
from msgspec.structs import replace

from smolmix.errors import InputError
from smolmix.runtime.folder import SHIPPED_BY_TARGET, Model, locate
from smolmix.runtime.network import Network
from smolmix.runtime.reading import Floats, Reading, map_readings
from smolmix.tagging.labels import THRESHOLD
from smolmix.tagging.probabilities import COLUMN, NATIVE, tag_readings
from smolmix.tagging.tagged import Tagged
from smolmix.tagging.words import Word, words_of
from smolmix.text.inputs import check_range, map_texts
from smolmix.text.languages import ENGLISH, LANGUAGES, language_of_script
from smolmix.text.tags import MIXED, UNKNOWN
from smolmix.text.tokens import WORD, Token, replace_spans
from smolmix.translation.engine import SmolEngine
from smolmix.translation.glossary import Glossary, Terms
from smolmix.translation.tasks import Candidate, Engine, Task

WIDEST_BEAM = 32


@dataclass(slots=True)
class Translation:
    text: str
    label: str
    """The source's language, `mixed`, or `unknown` if it is not supported and so came back unchanged."""
    confidence: float
    """From 0 to 1: the chrF that such a translation is expected to have against a reference."""
    alternatives: list[str]


class Options(TypedDict, total=False):
    to: str | None
    source: str | None
    beam: int
    alternatives: int
    glossary: Terms | None


class _Edit(Struct, frozen=True):
    start: int
    end: int
    candidates: list[Candidate]


class Translator:
    """Translates with the shipped models, or with another in place of the one that writes the same language.

    `model` is a model folder, or `hf:` and a Hugging Face model. Words are tagged by the model if it can,
    or else by the shipped one, unless `tagger` names another. Threads may share a translator.

    >>> Translator(threads=1).translate(["payment nahi hua", "All good."], beam=4)
    ["The payment didn't go through.", 'All good.']
    """

    def __init__(self, model: Model | None = None, *, threads: int | None = None, tagger: Model | None = None) -> None:
        self.network = Network.for_tagging(tagger or model, threads)
        self._path, self._manifest = locate(model)
        self.digest, self.target = self._manifest.digest, self._manifest.target
        model, tagger = (Path(each).absolute() if each and Path(each).is_dir() else each for each in (model, tagger))
        self._again = partial(Translator, model, threads=threads, tagger=tagger)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._again, ()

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
        """Translate a text, or each of several, into the language `to`. By default that is the model's own.

        `details` gives a `Translation` in place of a string, with up to `alternatives` other readings.
        `beam` is the width of the search. `source` names the language that is mixed with English, which
        makes sure that nothing is turned away as unsupported. `glossary` maps terms to their translations,
        or to None to keep them.
        """

        def convert(texts: list[str]) -> list[str] | list[Translation]:
            if details:
                return [translation for translation, _ in self.translate_and_tag(texts, **options)]
            edits = self._edit(texts, None, **options)
            return [replace_spans(text, _replacements(its, 0)) for text, its in zip(texts, edits, strict=True)]

        return map_texts(convert, text)

    def translate_and_tag(self, texts: Sequence[str], **options: Unpack[Options]) -> list[tuple[Translation, Tagged]]:
        """Each text's translation, with the tags that come from the same pass."""
        words: list[list[Word]] = [[] for _ in texts]
        edits = self._edit(texts, words, **options)
        source, alternatives = options.get("source"), options.get("alternatives", 0)
        return [_assemble(*parts, source, alternatives) for parts in zip(texts, edits, words, strict=True)]

    @cached_property
    def own_engine(self) -> Engine:
        if not self._manifest.pretrained:
            return self._open(self._path)
        from smolmix.translation.pretrained import PretrainedEngine

        return PretrainedEngine(self._path, self._manifest, self.network.threads)

    @cached_property
    def engines(self) -> dict[str, Engine]:
        """The engine for each language that can be written."""
        shipped = {to: self._open(folder) for to, folder in SHIPPED_BY_TARGET.items()}
        return shipped | dict.fromkeys(self.own_engine.targets, self.own_engine)

    def _open(self, folder: Model) -> Engine:
        is_tagger = folder == self.network.folder
        return SmolEngine(self.network if is_tagger else Network(folder, self.network.threads), is_tagger)

    def _edit(
        self,
        texts: Sequence[str],
        words: list[list[Word]] | None,
        to: str | None = None,
        source: str | None = None,
        beam: int = 1,
        alternatives: int = 0,
        glossary: Terms | None = None,
    ) -> list[list[_Edit]]:
        """What to change in each text. Its tagged words are added to `words`."""
        to = self.target if to is None else to
        if to not in self.engines:
            raise InputError(f"Can't translate to {to!r}: choose from {', '.join(self.engines)}")
        if source not in (None, ENGLISH, *LANGUAGES):
            raise InputError(f"Can't translate from {source!r}: choose from {', '.join((*LANGUAGES, ENGLISH))}")
        check_range("alternatives", alternatives, 0, WIDEST_BEAM)
        beam = max(check_range("beam", beam, 1, WIDEST_BEAM), alternatives + 1)
        terms = None if glossary is None else Glossary.of(glossary, self.network.vocabulary.lexicon)
        edits: list[list[_Edit]] = [[] for _ in texts]

        def work(readings: list[Reading]) -> Iterator[tuple[Reading, Floats, list[Candidate]]]:
            tags = tag_readings(self.network, readings)
            return zip(readings, tags, self._translate(readings, tags, to, source, beam, terms), strict=True)

        for block in map_readings(self.network, texts, work):
            for reading, probabilities, candidates in block:
                text, tokens = reading.passage.text, reading.passage.tokens
                if candidates:
                    edits[text].append(_Edit(tokens[0].start, tokens[-1].end, candidates))
                if words is not None:
                    words[text] += words_of(tokens, probabilities)
        return edits

    def _translate(
        self,
        readings: list[Reading],
        tags: list[Floats],
        to: str,
        source: str | None,
        beam: int,
        terms: Glossary | None,
    ) -> list[list[Candidate]]:
        """Each passage's candidates, or none if it is to stay as it is. Every way leads through English."""
        results: list[list[Candidate]] = [[] for _ in readings]
        mixed: dict[int, Task] = {}
        english: dict[int, Candidate] = {}
        for index, (reading, probabilities) in enumerate(zip(readings, tags, strict=True)):
            language = _language(reading.passage.tokens, probabilities, source, to)
            if language is None or (language == to and not terms):
                continue
            task = Task.of(reading, probabilities)
            task = terms.apply(task) if terms else task
            if language == MIXED and _has_words(task.passage.tokens):
                mixed[index] = task
            else:
                english[index] = Candidate(task.passage.tokens, 1.0)
                results[index] = [english[index]] * (task.reading is None)
        translated = self.engines[ENGLISH].translate(list(mixed.values()), ENGLISH, beam) if mixed else []
        for index, candidates in zip(mixed, translated, strict=True):
            results[index], english[index] = candidates, candidates[0]
        if to != ENGLISH and (english := {index: each for index, each in english.items() if _has_words(each.tokens)}):
            translated = self.engines[to].translate([Task.untagged(each.tokens) for each in english.values()], to, beam)
            for (index, first), candidates in zip(english.items(), translated, strict=True):
                results[index] = [replace(each, confidence=each.confidence * first.confidence) for each in candidates]
        return results


def _language(tokens: Sequence[Token], probabilities: Floats, source: str | None, to: str) -> str | None:
    """`mixed` for a passage with a word of a supported language, or English, or None if it can't or needn't change."""
    words = [(token, row) for token, row in zip(tokens, probabilities.tolist(), strict=True) if token.kind == WORD]
    scripts = {language_of_script(token.text[0]) for token, _ in words}
    if scripts <= {to}:
        return None
    if scripts != {None}:
        return MIXED
    if source == ENGLISH:
        return ENGLISH
    native = [sum(row[NATIVE]) + row[COLUMN[MIXED]] for _, row in words]
    unknown = [row[COLUMN[UNKNOWN]] for _, row in words]
    if source:
        native, unknown = [ours + theirs for ours, theirs in zip(native, unknown, strict=True)], []
    if max(native) > 0.5 and sum(native) > sum(unknown):
        return MIXED
    return ENGLISH if sum(unknown) < 0.4 * len(words) else None


def _has_words(tokens: Sequence[Token]) -> bool:
    return any(token.kind == WORD for token in tokens)


def _assemble(
    text: str, edits: list[_Edit], words: list[Word], source: str | None, alternatives: int
) -> tuple[Translation, Tagged]:
    best, *others = dict.fromkeys(replace_spans(text, _replacements(edits, rank)) for rank in range(alternatives + 1))
    unsupported = [word for word in words if word.language == UNKNOWN]
    for word in unsupported if source else ():
        word.language = source or word.language
    tagged = Tagged.of(text, words, THRESHOLD)
    confidence = 0.0 if unsupported and tagged.label == UNKNOWN else 1.0
    if edits:
        lengths = [edit.end - edit.start for edit in edits]
        confidence = sum(e.candidates[0].confidence * n for e, n in zip(edits, lengths, strict=True)) / sum(lengths)
    return Translation(best, tagged.label, round(confidence, 4), others), tagged


def _replacements(edits: list[_Edit], rank: int) -> Iterator[tuple[int, int, str]]:
    """Each passage's candidate of this rank, set apart from the one before if a cut left no space."""
    end = None
    for edit in edits:
        candidate = edit.candidates[rank if rank < len(edit.candidates) else 0]
        yield edit.start, edit.end, " " * (edit.start == end) + candidate.text
        end = edit.end
