"""The commands that work on a search index."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from smolmix.cli.options import (
    Command,
    column_option,
    json_option,
    model_option,
    ray_option,
    threads_option,
    together,
)
from smolmix.cli.streams import Streams, as_json_line, show, with_streams
from smolmix.files.folders import files_in
from smolmix.runtime.cluster import Cluster

if TYPE_CHECKING:
    from smolmix.search.audit import Audit, Scores
    from smolmix.search.index import Index

_FILTER = re.compile(r"(.+?)(!=|<=|>=|=|<|>)(.*)", re.DOTALL)
_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def _with_index(function: Command) -> Command:
    @together(
        click.argument("folder", metavar="INDEX"),
        click.option("--embedder", help="A Hugging Face model with an ONNX build, or its folder."),
        model_option,
        threads_option,
    )
    @wraps(function)
    def command(folder: str, embedder: str | None, model: str | None, threads: int | None, **rest: Any) -> None:
        from smolmix.search.index import Index

        function(index=Index(folder, embedder=embedder, model=model, threads=threads), **rest)

    return command


@click.command("index")
@_with_index
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@column_option
@click.option("--id-column", help="The column of ids.  [default: id or _id, or else FILE:NUMBER]")
@click.option("--delete", multiple=True, metavar="ID", help="Delete this document. May be repeated.")
@ray_option
def add(
    index: "Index",
    files: Sequence[Path],
    column: str | None,
    id_column: str | None,
    delete: Sequence[str],
    cluster: Cluster | None,
) -> None:
    """Add the records of FILES, or of folders, to INDEX, making it if need be. Run it again to finish a cut-off run."""
    from tqdm import tqdm

    from smolmix.files.records import read_documents

    if not files and not delete:
        raise click.UsageError("Give FILES to add, or --delete.")
    files = [file for path in files for file in files_in(path)]
    deleted = index.delete(delete) if delete else 0
    totals = [sum(1 for _ in read_documents(file, column, id_column)) for file in files]  # Finds faults first.
    documents = (document for file in files for document in read_documents(file, column, id_column))
    counted = tqdm(documents, total=sum(totals), unit=" documents", disable=None, delay=1)
    added = index.add(counted, cluster=cluster) if files else 0
    click.echo(f"{added} added or changed, {deleted} deleted, {len(index)} in the index", err=True)


@click.command()
@_with_index
@click.argument("query")
@click.option("-k", default=10, show_default=True, help="How many hits.")
@click.option("--offset", default=0, help="How many to skip.")
@click.option(
    "--where", multiple=True, metavar="FILTER", help="Such as city=Pune or 'opened>=2025-01-31'. May be repeated."
)
@click.option("--language", help="Only documents in this language, or `mixed`.")
@json_option
def search(index: "Index", query: str, where: Sequence[str], as_json: bool, **options: Any) -> None:
    """Find the documents of INDEX that match QUERY, in any language or script."""
    for hit in index.search(query, where=_filters(where), **options):
        if as_json:
            show(as_json_line(hit))
            continue
        matched = f": {', '.join(hit.matched)}" if hit.matched else ""
        show(_line(f"{hit.id} ({hit.score:.2f}, {hit.language}; found by {' and '.join(hit.found_by)}{matched})"))
        for text in dict.fromkeys((hit.text, hit.english)):
            show(f"    {_line(text)}")


@click.command()
@_with_index
@click.option(
    "--queries",
    type=click.Path(exists=True, path_type=Path),
    help="A table of query and id, or BEIR's folder or queries file.",
)
@click.option("--by", help="The queries' field to group them by.  [default: their language]")
@click.option("--baseline", help="The embedder of the plain search.  [default: the index's]")
@click.option("--tokenizer", help="The model whose tokens to count.  [default: the embedder]")
@json_option
def audit(
    index: "Index", queries: Path | None, by: str | None, baseline: str | None, tokenizer: str | None, as_json: bool
) -> None:
    """Show how well INDEX can be searched, language by language, beside plain dense search."""
    from smolmix.search.audit import audit
    from smolmix.search.embedder import OnnxEmbedder
    from smolmix.search.judgements import read_judgements

    judged = read_judgements(queries, by) if queries else None
    report = audit(index, judged, baseline=OnnxEmbedder(baseline) if baseline else None, tokenizer=tokenizer)
    show(as_json_line(report) if as_json else "\n".join(_audit_lines(report)))


@click.command()
@_with_index
@click.option("-k", "count", type=click.IntRange(1), help="How many groups.  [default: as many as fit best]")
@json_option
def cluster(index: "Index", count: int | None, as_json: bool) -> None:
    """Group the documents of INDEX by topic."""
    from smolmix.search.clusters import cluster

    for group in cluster(index, count):
        mix = " ".join(f"{language} {share:.0%}" for language, share in group.languages.items())
        show(as_json_line(group) if as_json else f"{len(group.ids):6}  {group.name:44}  {mix}")


@click.command()
@_with_index
@with_streams
@click.option("--field", required=True, help="The documents' field that holds their label.")
@click.option("--sure", type=click.FloatRange(0, 1), help="The least confidence that gets a label.  [default: 0.35]")
def route(index: "Index", streams: Streams, field: str, sure: float | None) -> None:
    """Give TEXT, each line of the input or each row of a file the label of its nearest documents in INDEX."""
    from smolmix.search.routing import SURE, Route, Router

    router = Router(index, field)

    def routes(texts: list[str]) -> list[Route]:
        return router.route(texts, sure=SURE if sure is None else sure)

    def cells(route: Route) -> tuple[str, float]:
        return "unsure" if route.label is None else str(route.label), route.confidence

    streams.run(
        lambda texts: [as_json_line(r) if streams.as_json else "{}\t{:.2f}".format(*cells(r)) for r in routes(texts)],
        streams.adding({field: str, "confidence": float}, lambda texts: [cells(each) for each in routes(texts)]),
    )


def _filters(written: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Several values for one field are alternatives."""
    filters: dict[str, dict[str, Any]] = defaultdict(dict)
    for text in written:
        if not (match := _FILTER.fullmatch(text)):
            raise click.BadParameter(f"{text!r} is not FIELD, one of = != < <= > >=, and a value", param_hint="--where")
        name, operator, value = (part.strip() for part in match.groups())
        filters[name][operator] = [*filters[name].get(operator, ()), value] if operator in ("=", "!=") else value
    return filters


def _audit_lines(report: "Audit") -> list[str]:
    def row(name: str, s: "Scores") -> str:
        return f"  {name:16}{s.queries:8}{s.recall:11.2f}{s.plain_recall:7.2f}{s.ndcg:10.2f}{s.plain_ndcg:7.2f}"

    lines = ["These queries were made from the documents by our own models, so they flatter us.\n"] * report.made_up
    lines += [f"{'':18} queries  recall@10  plain   nDCG@10  plain", row("all", report.overall)]
    for title, groups in (("By query", report.by_query), ("By document", report.by_document)):
        lines += [title, *(row(name, scores) for name, scores in groups.items())]
    lines += ["\nWorst misses"] * bool(report.misses)
    for miss in report.misses:
        lines += [
            f"  {_line(miss.query)}",
            *(
                f"    {name:8}{_line(text)[:110]}"
                for name, text in (("read as", miss.english), ("wanted", miss.wanted), ("found", miss.found))
            ),
        ]
    lines += ["\nTokens for a word"] * bool(report.tokens_per_word)
    return lines + [f"  {name:16}{tokens:8.2f}" for name, tokens in report.tokens_per_word.items()]


def _line(text: str) -> str:
    """A document's text on one line, without the control characters that a terminal would obey."""
    return _CONTROLS.sub(" ", text).strip()
