"""The commands that translate, tag and transliterate."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from smolmix.cli.options import existing_file, model_option, threads_option, to_option
from smolmix.cli.streams import Streams, as_json_line, with_streams
from smolmix.tagging.labels import THRESHOLD
from smolmix.tagging.tagged import COLOURS, Tagged
from smolmix.tagging.tagger import Tagger
from smolmix.text.languages import NAMES
from smolmix.text.tags import UNKNOWN
from smolmix.translation.translator import Translator
from smolmix.transliteration.transliterator import TARGETS, Transliterator


@click.command()
@with_streams
@to_option
@click.option("--from", "language", type=click.Choice(list(NAMES)), help="Turn nothing away as unsupported.")
@click.option("--glossary", type=existing_file, help="A file of terms to keep, or of terms and their translations.")
@click.option("--beam", default=1, show_default=True, help="The width of the search.")
@click.option("--alternatives", default=0, help="How many other readings --json gives.")
@model_option
@threads_option
def translate(
    streams: Streams,
    model: str | None,
    threads: int | None,
    language: str | None,
    glossary: Path | None,
    **options: Any,
) -> None:
    """Translate TEXT, each line of the input, a file or a folder into English or Bengali."""
    translator, options["source"] = Translator(model, threads=threads), language
    if glossary:
        from smolmix.files.pairs import read_glossary

        options["glossary"] = read_glossary(glossary, options["to"] or translator.target)
    unsupported = 0

    def to_lines(texts: list[str]) -> list[str]:
        nonlocal unsupported
        translations = translator.translate(texts, details=True, **options)
        unsupported += sum(each.label == UNKNOWN and not each.confidence for each in translations)
        return [as_json_line(each) if streams.as_json else each.text for each in translations]

    def to_file(source: Path, target: Path) -> None:
        from smolmix.files.translating import translate_file

        translate_file(source, target, streams.column, translator=translator, cluster=streams.cluster, **options)

    streams.run(to_lines, to_file)
    if unsupported:
        click.echo(f"Left unchanged, as the language is unsupported: {unsupported} line(s).", err=True)


@click.command()
@with_streams
@click.option("--threshold", default=THRESHOLD, show_default=True, help="The share that makes a language the label.")
@model_option
@threads_option
def tag(streams: Streams, model: str | None, threads: int | None, threshold: float) -> None:
    """Give the label of TEXT, of each line of the input or of each row of a file, and each word's language."""
    tagger = Tagger(model, threads=threads)
    show = (
        as_json_line if streams.as_json else _coloured if sys.stdout.isatty() and not os.getenv("NO_COLOR") else _plain
    )
    streams.run(
        lambda texts: [show(tagged) for tagged in tagger.tag(texts, threshold=threshold)],
        streams.adding(
            {"label": str, "words": str},
            lambda texts: [(tagged.label, _words(tagged)) for tagged in tagger.tag(texts, threshold=threshold)],
        ),
    )


@click.command()
@with_streams
@click.option("--to", type=click.Choice(TARGETS), required=True, help="The script to write in.")
@click.option("--keep-english/--no-keep-english", default=True, show_default=True, help="Leave English words be.")
@click.option("--alternatives", default=1, help="How many spellings to give, separated by tabs.")
@model_option
@threads_option
def transliterate(streams: Streams, model: str | None, threads: int | None, **options: Any) -> None:
    """Write TEXT, each line of the input, or a file in another script."""
    transliterator = Transliterator(model, threads=threads)

    def show(ranked: list[str]) -> str:
        return as_json_line({"text": ranked[0], "alternatives": ranked[1:]}) if streams.as_json else "\t".join(ranked)

    streams.run(
        lambda texts: [show(ranked) for ranked in transliterator.transliterate(texts, **options)],
        streams.adding(
            {"transliterated": str}, lambda texts: [r[:1] for r in transliterator.transliterate(texts, **options)]
        ),
    )


def _words(tagged: Tagged) -> str:
    return " ".join(f"{word.text}/{word.language}" for word in tagged.words)


def _plain(tagged: Tagged) -> str:
    return f"{tagged.label}\t{_words(tagged)}"


def _coloured(tagged: Tagged) -> str:
    legend = (click.style(f"{code} {share:.0%}", COLOURS[code]) for code, share in tagged.shares.items() if share)
    words = tagged.render(lambda word: click.style(word.text, COLOURS.get(word.language)))
    return f"{words}  [{' '.join((click.style(tagged.label, bold=True), *legend))}]"
