"""The corpus files that a recipe names, and how each kind is read."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from smolmix.errors import InputError, RecipeError
from smolmix.files import encoding
from smolmix.text.languages import ENGLISH, LANGUAGES
from smolmix.text.sentences import split_sentences
from smolmix.text.tags import OTHER, TAGS
from smolmix.text.tokens import WORD, Token, tokenize
from smolmix.training.data.cleaning import sentence_pairs
from smolmix.training.data.examples import Example, Word


class Corpus(Struct, frozen=True, forbid_unknown_fields=True):
    path: Path
    language: str
    weight: Annotated[float, Meta(gt=0)] = 1.0
    """How often each of its sentences is drawn, beside those of other corpora."""
    sources: Path | None = None
    """For pairs or tags, a text file, if the first column holds numbers of its lines and not the texts themselves."""

    def __post_init__(self) -> None:
        if self.language not in (*LANGUAGES, ENGLISH):
            raise ValueError(f"`language` must be one of {', '.join((*LANGUAGES, ENGLISH))}")


class ParallelCorpus(Corpus, frozen=True):
    """Lines of a source, a tab and its English."""

    mixed: bool = False
    """Whether its sources already mix English in. Those that don't are mixed synthetically."""
    rough: bool = False
    """Whether its English lacks capitals or final punctuation."""
    dialogue: bool = False
    """Whether each line follows on from the line before."""
    keep: Annotated[float, Meta(gt=0, le=1)] = 1.0
    """The share of its pairs to keep: those whose sides agree best."""


def read_lines(path: Path) -> Iterator[str]:
    """A corpus that can't be read is its recipe's fault."""
    try:
        yield from encoding.read_lines(path)
    except InputError as error:
        raise RecipeError(str(error)) from error


def read_columns(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(read_lines(path), start=1):
        if line.strip():
            yield _columns(line, path, number)


def read_pairs(corpus: ParallelCorpus) -> list[Example]:
    """The pairs that are fit to learn from, a sentence at a time where the sides allow it."""
    examples = []
    previous = None
    for source, english in _with_sources(corpus):
        previous = previous if corpus.dialogue else None
        for tokens, target, cased in sentence_pairs(source, english, corpus.rough):
            previous = Example(corpus.language, [Word(token) for token in tokens], target, cased, previous)
            examples.append(previous)
    return examples


def read_text(corpus: Corpus) -> list[Example]:
    """The sentences of a file's first column. Only the words of English ones are tagged."""
    english = corpus.language == ENGLISH
    return [
        Example(corpus.language, [_word(token, ENGLISH if english else None) for token in sentence])
        for text in (line.partition("\t")[0] for line in read_lines(corpus.path))
        for sentence in split_sentences(text, tokenize(text))
    ]


def read_tagged(corpus: Corpus) -> list[Example]:
    """Lines of a token, a tab and its tag, with a blank line after each sentence.

    With `sources`, lines of a number, a tab and the tags of that text's words, with `-` for one that has none.
    """
    if corpus.sources:
        return [_tagged(text, tags.split(), corpus) for text, tags in _with_sources(corpus)]
    examples = []
    lines = enumerate(read_lines(corpus.path), start=1)
    for filled, sentence in groupby(lines, key=lambda line: bool(line[1].strip())):
        if not filled:
            continue
        text, tags = "", []
        for number, line in sentence:
            token, tag = _columns(line, corpus.path, number)
            if tag not in TAGS:
                raise RecipeError(f"{corpus.path}, line {number}: {tag!r} is not one of {', '.join(TAGS)}")
            # Corpora set off the clitics and marks that people type against the word before.
            token = token if token.startswith(("'", "’", "n't", *".,!?")) else f" {token}"
            text += token
            tags += [tag] * len(token)
        examples.append(Example(corpus.language, [_word(token, tags[token.start]) for token in tokenize(text)]))
    return [example for example in examples if example.source]


def _with_sources(corpus: Corpus) -> Iterator[tuple[str, str]]:
    if not corpus.sources:
        yield from read_columns(corpus.path)
        return
    numbered = {str(n): line.partition("\t")[0].strip() for n, line in enumerate(read_lines(corpus.sources), 1)}
    for number, label in read_columns(corpus.path):
        if number not in numbered:
            raise RecipeError(f"{corpus.path} names line {number!r}, which {corpus.sources} lacks")
        yield numbered[number], label


def _tagged(text: str, tags: list[str], corpus: Corpus) -> Example:
    tokens, each = tokenize(text), (tag if tag in TAGS else None for tag in tags)
    if len(tags) != sum(token.kind == WORD for token in tokens):
        raise RecipeError(f"{corpus.path} doesn't have a tag for each word of {text!r}")
    return Example(corpus.language, [_word(token, next(each) if token.kind == WORD else None) for token in tokens])


def _word(token: Token, tag: str | None) -> Word:
    return Word(token, tag if token.kind == WORD else OTHER)


def _columns(line: str, path: Path, number: int) -> tuple[str, str]:
    columns = line.rstrip("\t\r\n").split("\t")
    if len(columns) != 2:
        raise RecipeError(f"{path}, line {number}: expected 2 tab-separated columns, found {len(columns)}")
    return columns[0].strip(), columns[1].strip()
