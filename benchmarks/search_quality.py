"""Search, clustering and routing on the test sets, beside a multilingual embedder. Search goes through `audit`."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import click
import numpy as np
import torch
from sets import data_option
from sklearn.metrics import normalized_mutual_info_score
from transformers import AutoModel, AutoTokenizer

from smolmix import Index
from smolmix.files.records import read_records
from smolmix.search.audit import audit
from smolmix.search.clusters import cluster, group
from smolmix.search.embedder import embed
from smolmix.search.fusion import ENGLISH, ORIGINAL, WORDS
from smolmix.search.judgements import read_judgements
from smolmix.search.routing import Router

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Multilingual:
    def __init__(self) -> None:
        self._tokenizer, self._model = (
            AutoTokenizer.from_pretrained(MULTILINGUAL),
            AutoModel.from_pretrained(MULTILINGUAL),
        )
        self._known: dict[str, np.ndarray] = {}

    @torch.no_grad()
    def __call__(self, texts: list[str]) -> list[np.ndarray]:
        new = sorted(set(texts) - self._known.keys(), key=len)
        for first in range(0, len(new), 32):
            batch = new[first : first + 32]
            inputs = self._tokenizer(batch, padding=True, truncation=True, max_length=128, return_tensors="pt")
            states = self._model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
            self._known.update(zip(batch, states.sum(1).numpy(), strict=True))
        return [self._known[text] for text in texts]


def indexed(folder: Path, records: list[dict], text: str = "text", *fields: str) -> Index:
    index = Index(folder)
    index.add({"id": each["_id"], "text": each[text], **{field: each[field] for field in fields}} for each in records)
    return index


def row(name: str, *scores: float) -> None:
    click.echo(f"| {name} | {' | '.join(f'{score:.3f}' for score in scores)} |")


def tickets(folder: Path, scratch: Path, multilingual: Multilingual) -> None:
    records = list(read_records(folder / "corpus.jsonl", ["_id"]))
    index, judged = indexed(scratch / "tickets", records), read_judgements(folder, by="variety")
    report = audit(index, judged, baseline=multilingual)
    row("`tickets`", report.overall.ndcg, report.overall.plain_ndcg)
    for variety, scores in report.by_query.items():
        row(f"`tickets`, {variety} queries", scores.ndcg, scores.plain_ndcg)

    click.echo("\n| Paths | nDCG@10 on `tickets` |\n|---|--:|")
    default = index.fusion
    for paths in ((WORDS,), (ENGLISH,), (ORIGINAL,), (ENGLISH, ORIGINAL), default.paths):
        index.fusion = replace(default, paths=paths)
        row(" + ".join(paths), audit(index, judged, baseline=multilingual).overall.ndcg)

    click.echo("\n| 30 clusters | NMI with `problem` | NMI with `variety` |\n|---|--:|--:|")
    ours = {id: number for number, each in enumerate(cluster(index, 30)) for id in each.ids}
    theirs = group(embed(multilingual, [each["text"] for each in records]), 30)
    for name, labels in (("smolmix", [ours[each["_id"]] for each in records]), ("Multilingual MiniLM", theirs)):
        row(
            name,
            *(normalized_mutual_info_score([r[field] for r in records], labels) for field in ("problem", "variety")),
        )

    records.sort(key=lambda each: (each["problem"], each["_id"]))
    new = [each for each in records[1::2] if each["text"] != each["english"]]
    router = Router(indexed(scratch / "labelled", records[::2], "english", "problem"), "problem")
    routes = router.route([each["text"] for each in new])
    right = fmean(route.label == each["problem"] for route, each in zip(routes, new, strict=True))
    click.echo(f"\nRouting {len(new)} texts: {right:.1%} right, {fmean(r.label is None for r in routes):.1%} unsure")


@click.command()
@data_option
def main(data: Path) -> None:
    multilingual = Multilingual()
    click.echo("| nDCG@10 | smolmix | Multilingual MiniLM |\n|---|--:|--:|")
    with TemporaryDirectory() as scratch:
        for name, corpus, queries in (
            ("cmqa-hi", "corpus", ["queries"]),
            ("xquad", "corpus.en", ["queries.hi", "queries.es"]),
        ):
            folder = data / "search" / name
            index = indexed(Path(scratch, name), list(read_records(folder / f"{corpus}.jsonl", ["_id"])))
            for each in queries:
                scores = audit(index, read_judgements(folder / f"{each}.jsonl"), baseline=multilingual).overall
                row(f"`{name}`, {each}", scores.ndcg, scores.plain_ndcg)
        tickets(data / "search/tickets", Path(scratch), multilingual)


if __name__ == "__main__":
    main()
