"""What fine-tuning on 1,000 pairs of a new domain gains there, and costs on the dev sets of every other."""

import tempfile
import time
from pathlib import Path

import click
from sacrebleu import CHRF
from sets import data_option, name, rows

from smolmix import Translator
from smolmix.training import fine_tune

FARMING = Path(__file__).with_name("farming.tsv")
OTHERS = ("hi/written", "es/written", "ta/written", "bn/written", "hi/phinc", "ta/comments")


@click.command()
@data_option
def main(data: Path) -> None:
    pairs = rows(FARMING)
    tests = {"farming, unseen": pairs[::5]}
    tests |= {name(path): rows(path) for path in (data / f"parallel/{each}.dev.tsv.gz" for each in OTHERS)}
    with tempfile.TemporaryDirectory() as folder:
        own = [pair for number, pair in enumerate(pairs) if number % 5][:1000]
        (path := Path(folder, "farming.tsv")).write_text("".join(f"{a}\t{b}\n" for a, b in own), "utf-8")
        started = time.perf_counter()
        tuned = fine_tune(path, Path(folder, "run"))
        click.echo(f"{len(own)} pairs, {time.perf_counter() - started:.0f} seconds in all\n")
        click.echo("| chrF | Before | After |\n|---|--:|--:|")
        translators = Translator(), Translator(tuned.model)
        for title, its in tests.items():
            sources, references = zip(*its, strict=True)
            scores = (CHRF(lowercase=True).corpus_score(each.translate(sources), [references]) for each in translators)
            click.echo(f"| `{title}` | {' | '.join(f'{each.score:.1f}' for each in scores)} |")


if __name__ == "__main__":
    main()
