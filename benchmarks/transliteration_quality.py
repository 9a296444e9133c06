"""Transliteration accuracy on the test word lists and sentences."""

from pathlib import Path

import click
import numpy as np
from sets import data_option, name, rows

import smolmix
from smolmix.text.spelling import native_form
from smolmix.text.tokens import WORD, tokenize


def words(text: str) -> list[str]:
    return [token.text for token in tokenize(native_form(text).lower()) if token.kind == WORD]


def word_accuracy(outputs: list[str], references: list[str]) -> float:
    """Over the sentences whose two sides have the same number of words."""
    pairs = ((words(output), words(reference)) for output, reference in zip(outputs, references, strict=True))
    return np.mean(
        [a == b for ours, theirs in pairs if len(ours) == len(theirs) for a, b in zip(ours, theirs, strict=True)]
    )


def show(path: Path, *scores: float) -> None:
    click.echo(f"| `{name(path)}` | {' | '.join(f'{100 * score:.1f}' for score in scores)} |")


@click.command()
@data_option
def main(data: Path) -> None:
    click.echo("| Word list | Top 1 | Top 3 | Top 1, unseen words | Share unseen |\n|---|--:|--:|--:|--:|")
    for path in sorted(data.glob("translit/*/*lexicon.test.tsv.gz")):
        latin, native = zip(*((latin, native_form(native)) for latin, native in rows(path)), strict=True)
        seen = {word for train in path.parent.glob("*.train.tsv.gz") for _, text in rows(train) for word in words(text)}
        ranked = smolmix.transliterate(latin, to=path.parent.name, keep_english=False, alternatives=3)
        first = np.array([spellings[0] == right for spellings, right in zip(ranked, native, strict=True)])
        among = [right in spellings for spellings, right in zip(ranked, native, strict=True)]
        unseen = np.array([right not in seen for right in native])
        show(path, first.mean(), np.mean(among), first[unseen].mean(), unseen.mean())

    click.echo("\n| Sentences | Words right, to native script | To Latin, as the one typist did |\n|---|--:|--:|")
    for path in sorted(set(data.glob("translit/*/*.test.tsv.gz")) - set(data.glob("translit/*/*lexicon*"))):
        latin, native = map(list, zip(*rows(path), strict=True))
        in_script = smolmix.transliterate(latin, to=path.parent.name, keep_english=False)
        show(path, word_accuracy(in_script, native), word_accuracy(smolmix.transliterate(native, to="latin"), latin))


if __name__ == "__main__":
    main()
