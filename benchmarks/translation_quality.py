"""Lower-cased chrF and BLEU on every parallel file of a split, beside copying the input."""

from pathlib import Path

import click
from sacrebleu.metrics import BLEU, CHRF
from sets import data_option, name, rows, split_option

from smolmix import Translator
from smolmix.cli.options import model_option, threads_option
from smolmix.runtime.network import Network


@click.command()
@data_option
@split_option
@model_option
@threads_option
@click.option("--beam", default=1)
@click.option("--outputs", type=click.File("w", encoding="utf-8"), help="Write source, output and reference here.")
def main(data: Path, split: str, model: Path | None, threads: int | None, beam: int, outputs) -> None:
    translator = Translator(model, threads=threads)
    chrf, bleu = CHRF(lowercase=True), BLEU(lowercase=True, force=True)
    click.echo("| Set | Pairs | chrF, copying | chrF | BLEU |\n|---|--:|--:|--:|--:|")
    for path in sorted(data.glob(f"parallel/*/*.{split}.tsv.gz")):
        sources, references = map(list, zip(*rows(path), strict=True))
        translations = translator.translate(sources, beam=beam)
        scores = [
            metric.corpus_score(texts, [references]).score
            for metric, texts in ((chrf, sources), (chrf, translations), (bleu, translations))
        ]
        click.echo(f"| `{name(path)}` | {len(sources)} | {' | '.join(f'{score:.1f}' for score in scores)} |")
        for peer in (
            sorted(data.glob(f"peers/{path.name.partition('.')[0]}/{path.parent.name}-en.*")) if split == "test" else ()
        ):
            published = chrf.corpus_score(["\t".join(row) for row in rows(peer)], [references]).score
            click.echo(f"| `{name(path)}`, {peer.name.split('.')[1]} | | | {published:.1f} | |")
        for row in zip(sources, translations, references, strict=True) if outputs else ():
            print(name(path), *row, sep="\t", file=outputs)
    click.echo(f"\nModel {Network(model).manifest.digest}, beam {beam}; {chrf.get_signature()}; {bleu.get_signature()}")


if __name__ == "__main__":
    main()
