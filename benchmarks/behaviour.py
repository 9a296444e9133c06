"""What a translation must keep, and what must not sway it: negation, names, spans, script, noise and context."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import behaviour_cases as cases
import click
import numpy as np
from sacrebleu import CHRF
from sets import data_option, rows, split_option

from smolmix import Translator
from smolmix.cli.options import model_option, threads_option
from smolmix.text.spelling import strip_accents

NEGATION = re.compile(r"n't\b|\b(not|no|never|nobody|none|nothing|neither|nor|without|cannot|unable)\b", re.I)
SAYS = {"she": r"\b(she|her)\b", "he": r"\b(he|him|his)\b", "yesterday": "yesterday|last night", "tomorrow": "tomorrow"}

Row = tuple[str, str]


def chrf(outputs: list[str], references: list[str]) -> float:
    return CHRF(lowercase=True).corpus_score(outputs, [references]).score


def share(name: str, passed: list[bool]) -> Row:
    return f"{name}, of {len(passed):,}", f"{100 * np.mean(passed):.1f}%"


def kept(translator: Translator, data: Path, split: str, failures: bool) -> Iterator[Row]:
    english = [text for text, _ in rows(data / f"labelled/en/banking77.{split.replace('dev', 'train')}.tsv.gz")][:3079]
    checks: dict[str, tuple[list, Callable[..., bool]]] = {
        "Negation kept": ([(text, None) for text in cases.negations(split)], lambda out, _: bool(NEGATION.search(out))),
        "Name kept": (cases.names(split), lambda out, name: name in out),
        "Numbers and links kept": (cases.spans(split), lambda out, spans: all(span in out for span in spans)),
        "`banking77` unchanged": ([(text, text) for text in english], str.__eq__),
    }
    for name, (examples, check) in checks.items():
        sources, wanted = zip(*examples, strict=True)
        outputs = translator.translate(sources)
        yield share(name, passed := list(map(check, outputs, wanted)))
        for index in [index for index, right in enumerate(passed) if not right][: 12 * failures]:
            click.echo(f"{sources[index]} -> {outputs[index]}", err=True)


def context(translator: Translator, data: Path, split: str) -> Iterator[Row]:
    def second(firsts: list[str], seconds: list[str]) -> list[str]:
        return [both.split("\n")[1] for both in translator.translate(map("{}\n{}".format, firsts, seconds))]

    for name, examples in (("Pronoun", cases.pronouns(split)), ("`kal`", cases.days(split))):
        firsts, seconds, wanted = map(list, zip(*examples, strict=True))
        for how, outputs in (("with", second(firsts, seconds)), ("without", translator.translate(seconds))):
            right = [bool(re.search(SAYS[word], out, re.I)) for word, out in zip(wanted, outputs, strict=True)]
            yield share(f"{name} right {how} context", right)
    if split == "test":
        sources, references = map(list, zip(*rows(data / "parallel/hi/cmu-dog.test.tsv.gz"), strict=True))
        scores = (chrf(each, references) for each in (second(["", *sources], sources), translator.translate(sources)))
        yield "`cmu-dog` chrF, with the turn before and without", " and ".join(f"{score:.1f}" for score in scores)


def steadiness(translator: Translator, data: Path) -> Iterator[Row]:
    """On the dev sets, which are the only ones that have both scripts."""
    latin, script = (
        {b: a for a, b in rows(data / f"parallel/bn/{n}.dev.tsv.gz")} for n in ("written", "written-script")
    )
    both = [english for english in latin if english in script]
    scores = (chrf(translator.translate([side[each] for each in both]), both) for side in (latin, script))
    yield (
        f"Bengali chrF in Latin letters and in script, on {len(both)} sentences",
        " and ".join(f"{s:.1f}" for s in scores),
    )

    random, pairs = Random(0), [row for path in sorted(data.glob("parallel/*/written.dev.*")) for row in rows(path)]
    noises: dict[str, Callable[[str], str]] = {
        "inner vowels dropped from a fifth of the words": lambda text: re.sub(
            r"\b[a-z]{4,}\b",
            lambda word: re.sub(r"\B[aeiou]\B", "", word[0]) if random.random() < 0.2 else word[0],
            text,
        ),
        "capitals": str.upper,
        "no punctuation": lambda text: re.sub(r"[.,!?¿¡।](?!\d)", "", text),
        "no accents": strip_accents,
    }
    sources, references = map(list, zip(*pairs, strict=True))
    clean, noisy = chrf(translator.translate(sources), references), sources
    for name, noise in noises.items():
        noisy = list(map(noise, noisy))
        yield f"chrF lost to {name}", f"{clean - chrf(translator.translate(map(noise, sources)), references):.1f}"
    yield "chrF lost to all four", f"{clean - chrf(translator.translate(noisy), references):.1f}"


def confidence(translator: Translator, data: Path, split: str) -> Iterator[Row]:
    mixed = ("tickets", "written", "comments", "phinc", "hinglish-top", "cmu-dog", "miami-mixed")
    pairs = [row for name in mixed for path in sorted(data.glob(f"parallel/*/{name}.{split}.*")) for row in rows(path)]
    results = translator.translate([source for source, _ in pairs], details=True)
    ranked = sorted((each.confidence, each.text, pair[1]) for each, pair in zip(results, pairs, strict=True))
    least, rest = ranked[: len(ranked) // 5], ranked[len(ranked) // 5 :]
    scores = (chrf([text for _, text, _ in part], [english for *_, english in part]) for part in (least, rest))
    yield (
        f"chrF of the least confident fifth and of the rest, of {len(pairs):,}",
        " and ".join(f"{s:.1f}" for s in scores),
    )
    gaps = np.array([100 * sure - CHRF(lowercase=True).sentence_score(text, [its]).score for sure, text, its in ranked])
    error = np.mean([abs(tenth.mean()) for tenth in np.array_split(gaps, 10)])
    yield "Gap between confidence and sentence chrF, mean of ten bins", f"{error:.1f}"


@click.command()
@data_option
@split_option
@model_option
@threads_option
@click.option("--failures", is_flag=True, help="Show some of the cases that fail.")
def main(data: Path, split: str, model: str | None, threads: int | None, failures: bool) -> None:
    translator = Translator(model, threads=threads)
    click.echo("| | |\n|---|--:|")
    for part in (
        kept(translator, data, split, failures),
        context(translator, data, split),
        steadiness(translator, data),
        confidence(translator, data, split),
    ):
        for name, figure in part:
            click.echo(f"| {name} | {figure} |")


if __name__ == "__main__":
    main()
