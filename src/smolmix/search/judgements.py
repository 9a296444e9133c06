"""Queries with the documents that they should find: read from a user's files, or made from the index."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

from smolmix.errors import InputError
from smolmix.files.records import read_records
from smolmix.search.index import Index
from smolmix.search.terms import english_words, is_stop_word
from smolmix.text.languages import ENGLISH, SCRIPTED
from smolmix.transliteration.transliterator import Transliterator

_QUERY_WORDS = 6


@dataclass(frozen=True)
class Judged:
    query: str
    relevant: dict[str, float]
    """Ids, each with its grade."""
    group: str | None = None
    """What to report it under, if not its language."""


def read_judgements(path: Path, by: str | None = None) -> list[Judged]:
    """A table with the columns `query`, `id` and perhaps `score`, or BEIR's queries with `qrels` beside them.

    `by` names the field of a query that gives its group.
    """
    path = path / "queries.jsonl" if path.is_dir() else path
    beir = [qrels for qrels in (path.with_name("qrels.tsv"), path.parent / "qrels/test.tsv") if qrels.exists()]
    grouping = [by] if by else []
    grades: dict[str, dict[str, float]] = defaultdict(dict)
    if beir and path.name.startswith("queries"):
        queries = {
            str(record["_id"]): (record["text"], record) for record in read_records(path, ["_id", "text", *grouping])
        }
        rows = [(r["query-id"], r["corpus-id"], r) for r in read_records(beir[0], ["query-id", "corpus-id"])]
    else:
        rows = [(record["query"], record["id"], record) for record in read_records(path, ["query", "id", *grouping])]
        queries = {query: (query, record) for query, _, record in rows}
    for query, id, record in rows:
        try:
            grade = float(1 if record.get("score") in (None, "") else record["score"])
        except ValueError:
            raise InputError(f"The score of {id!r} for {query!r} is not a number: {record['score']!r}") from None
        if grade > 0:
            grades[query][str(id)] = grade
    return [
        Judged(str(text), grades[key], str(record[by]) if by else None)
        for key, (text, record) in queries.items()
        if grades[key]
    ]


def make_judgements(index: Index, count: int = 200) -> list[Judged]:
    """For each of a sample of documents: some of its words, the same in native script, and its English."""
    table = index.store.scan(["id", "text", "english", "language"], "chunk = 0").sort_by("id")
    random, transliterate = Random(0), Transliterator().transliterate
    judged = []
    for row in table.take(random.sample(range(len(table)), min(count, len(table)))).to_pylist() if table else ():
        words = row["text"].split()
        first = random.randrange(max(1, len(words) - _QUERY_WORDS + 1))
        excerpt = " ".join(words[first : first + _QUERY_WORDS])
        english = [word.text for word in english_words(row["english"]) if not is_stop_word(word)]
        queries = {ENGLISH: " ".join(english[:_QUERY_WORDS])}
        if row["language"] != ENGLISH:
            queries["mixed"] = transliterate(excerpt, "latin")
        if row["language"] in SCRIPTED:
            queries["native script"] = transliterate(excerpt, row["language"], keep_english=False)
        judged += [Judged(query, {row["id"]: 1.0}, group) for group, query in queries.items() if query]
    return judged
