"""Lower-cased chrF and BLEU on every parallel file of a split, beside copying the input and published outputs."""

from pathlib import Path

import click
from sets import data_option, name, rows, split_option

from smolmix import Translator
from smolmix.cli.options import model_option, threads_option, to_option
from smolmix.evaluation.metrics import surface_metrics
from smolmix.runtime.folder import SHIPPED_BY_TARGET
from smolmix.text.languages import ENGLISH

IN_SCRIPT = ("flores", "supara", "tatoeba", "written-script")


@click.command()
@data_option
@split_option
@to_option
@model_option
@threads_option
@click.option("--beam", default=1)
@click.option("--outputs", type=click.File("w", encoding="utf-8"), help="Write source, output and reference here.")
def main(data: Path, split: str, to: str | None, model: str | None, threads: int | None, beam: int, outputs) -> None:
    translator = Translator(model or SHIPPED_BY_TARGET[to or ENGLISH], threads=threads)
    to = translator.target
    metrics = [surface_metrics(to)[each] for each in ("chrF", "BLEU")]

    def scores(texts: list[str], references: list[str]) -> str:
        return " | ".join(f"{metric.corpus_score(texts, [references]).score:.1f}" for metric in metrics)

    click.echo("| Set | Pairs | chrF, copying | chrF | BLEU |\n|---|--:|--:|--:|--:|")
    for path in sorted(data.glob(f"parallel/*/*.{split}.tsv.gz")):
        language, corpus = name(path).split("/")
        if to != ENGLISH and not (language == to and corpus in IN_SCRIPT):
            continue
        sources, references = list(map(list, zip(*rows(path), strict=True)))[:: 1 if to == ENGLISH else -1]
        translations = translator.translate(sources, beam=beam)
        copying = metrics[0].corpus_score(sources, [references]).score
        click.echo(f"| `{name(path)}` | {len(sources)} | {copying:.1f} | {scores(translations, references)} |")
        direction = f"{language}-en" if to == ENGLISH else f"en-{to}"
        for peer in sorted(data.glob(f"peers/{corpus}/{direction}.*")) if split == "test" else ():
            published = scores(["\t".join(row) for row in rows(peer)], references)
            click.echo(f"| `{name(path)}`, {peer.name.split('.')[1]} | | | {published} |")
        for row in zip(sources, translations, references, strict=True) if outputs else ():
            print(name(path), *row, sep="\t", file=outputs)
    click.echo(f"\nModel {translator.digest}, beam {beam}; " + "; ".join(str(each.get_signature()) for each in metrics))


if __name__ == "__main__":
    main()
