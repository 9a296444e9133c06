"""Seconds for each feature on a word, a ticket, one large document and many lines, and the commands' memory.

The texts are training sentences, none repeated within a feature. The features share the caches of words.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from sets import data_option, rows
from timing import seconds

import smolmix
from smolmix.files.records import format_of

FORMATS = (".txt", ".csv", ".jsonl", ".parquet", ".xlsx")


def command(*arguments: object) -> tuple[float, float]:
    """A whole process's seconds and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "smolmix", *map(str, arguments)])
    peak = 0
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
        peak = max(peak, int(status[0]) if status else 0)
        time.sleep(0.02)
    assert process.returncode == os.EX_OK
    return time.perf_counter() - started, peak / 1024


@click.command()
@data_option
@click.option("--lines", default=100_000, show_default=True)
@click.option("--megabytes", default=1.0, show_default=True, help="The size of the document.")
@click.option("--only", type=click.Choice(["functions", "files"]))
def main(data: Path, lines: int, megabytes: float, only: str | None) -> None:
    names = ("written", "phinc", "cmu-dog", "hinglish-top", "comments", "tatoeba", "massive")
    pairs = list(
        {row[0]: row for n in names for path in data.glob(f"parallel/*/{n}.train.*") for row in rows(path)}.values()
    )
    random.Random(0).shuffle(pairs)
    mixed, english = (list(side) for side in zip(*pairs, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        if only != "files":
            functions(mixed, english, lines, round(megabytes * 1e6), smolmix.Index(Path(folder, "index")))
        if only != "functions":
            files(mixed, lines, Path(folder))


def functions(mixed: list[str], english: list[str], lines: int, size: int, index: "smolmix.Index") -> None:
    def add(texts: list[str]) -> None:
        index.add({"id": hash(text), "text": text} for text in texts)

    features = {
        "translate": (smolmix.translate, mixed),
        "translate, beam 4": (lambda texts: smolmix.translate(texts, beam=4), mixed),
        "translate into Bengali": (lambda texts: smolmix.translate(texts, to="bn"), english),
        "tag": (smolmix.tag, mixed),
        "transliterate": (lambda texts: smolmix.transliterate(texts, to="hi"), mixed),
        "index": (add, mixed),
    }
    click.echo(f"| | A word, ms | A ticket, ms | {size:,} bytes, s | {lines:,} lines, s |\n|---|--:|--:|--:|--:|")
    for name, (run, texts) in features.items():
        run(texts[-20:])
        document = " ".join(texts[lines:]).encode()[:size].decode(errors="ignore")
        small = (1000 * seconds(run, [text]) for text in (texts[-21].split()[0], " ".join(texts[-24:-21])))
        large = (seconds(run, each) for each in ([document], texts[:lines]))
        click.echo(f"| {name} | {' | '.join(f'{each:.1f}' for each in (*small, *large))} |")
    index.search("order")
    small = (1000 * seconds(index.search, text) for text in ("refund", " ".join(mixed[-27:-24])))
    click.echo(f"| search that index | {' | '.join(f'{each:.1f}' for each in small)} | | |\n")


def files(texts: list[str], lines: int, folder: Path) -> None:
    click.echo(f"| `smolmix tag` on | {lines // 10:,} rows, s | MB | {lines:,} rows, s | MB |\n|---|--:|--:|--:|--:|")
    for suffix in FORMATS:
        figures = []
        for count in (lines // 10, lines):
            format_of(path := folder / f"in{suffix}").create(path, ["text"], ([text] for text in texts[:count]))
            figures += command("tag", "-i", path, "-o", folder / f"out{suffix}")
        click.echo(f"| `{suffix}` | {' | '.join(f'{each:.1f}' for each in figures)} |")


if __name__ == "__main__":
    main()
