"""Indexing speed, memory, query time and the recall of approximate search, on messages from the train corpora."""

import random
import resource
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

import click
from sets import data_option, rows, support_dev

from smolmix import Index


@click.command()
@data_option
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--messages", default=100_000, show_default=True)
def main(data: Path, folder: Path, messages: int) -> None:
    """Build the index in FOLDER, unless it is there already, and query it."""
    names = ("written", "comments", "phinc", "cmu-dog", "hinglish-top", "dhar")
    files = [path for name in names for path in data.glob(f"parallel/*/{name}.train.tsv.gz")]
    texts = sorted({row[0] for path in (*files, *data.glob("text/*/*.train.txt.gz")) for row in rows(path)})
    random.Random(0).shuffle(texts)
    index = Index(folder)
    for first, last in ((0, messages // 10), (messages // 10, messages)) if not len(index) else ():
        started = time.perf_counter()
        index.add({"id": number, "text": texts[number]} for number in range(first, last))
        click.echo(f"Messages {first:,} to {last:,}: {(last - first) / (time.perf_counter() - started):.0f} a second")
    click.echo(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")

    queries = [row[2] for row in support_dev("queries.tsv")]
    found, seconds = [], []
    for query in queries:
        started = time.perf_counter()
        found.append({hit.id for hit in index.search(query)})
        seconds.append(time.perf_counter() - started)
    click.echo(f"Median query: {1000 * median(seconds):.1f} ms")
    index.fusion = replace(index.fusion, exact=True)
    kept = (
        len(ids & {hit.id for hit in index.search(query)}) / 10
        for query, ids in zip(queries[::3], found[::3], strict=True)
    )
    click.echo(f"Exact search's top 10 that approximate search keeps: {fmean(kept):.1%}")


if __name__ == "__main__":
    main()
