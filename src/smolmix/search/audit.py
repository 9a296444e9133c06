"""Whether an index's documents can be reached: our search beside plain dense search, language by language."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import log2
from statistics import fmean

import numpy as np
import pyarrow as pa

from smolmix.errors import InputError
from smolmix.search.embedder import Embed, OnnxEmbedder, embed, load_tokenizer
from smolmix.search.index import Index
from smolmix.search.judgements import Judged, make_judgements
from smolmix.tagging.tagger import Tagger
from smolmix.text.languages import ENGLISH, LANGUAGES, language_of_script

K = 10

_MISSES = 5
_BLOCK = 4096
_TOKEN_SAMPLE = 2000


@dataclass(slots=True)
class Scores:
    """Means over queries, at rank `K`. The `plain` ones are those of embedding the texts as they are."""

    queries: int
    recall: float
    ndcg: float
    plain_recall: float
    plain_ndcg: float


@dataclass(slots=True)
class Miss:
    query: str
    english: str
    wanted: str
    found: str


@dataclass(slots=True)
class Audit:
    overall: Scores
    by_query: dict[str, Scores]
    by_document: dict[str, Scores]
    """For each language, as if the relevant documents of the others were not in the index."""
    misses: list[Miss]
    tokens_per_word: dict[str, float]
    made_up: bool
    """Whether the queries came from our own models, which flatters us."""


def audit(
    index: Index, judged: Sequence[Judged] | None = None, *, baseline: Embed | None = None, tokenizer: str | None = None
) -> Audit:
    """Score an index on judged queries, or on ones made from its documents.

    `baseline` is the embedder of the plain search, and `tokenizer` names the model whose tokens are
    counted. Both are the index's own embedder unless given.
    """
    chunks = index.store.scan(["id", "chunk", "text", "language"])
    firsts = {row["id"]: row for row in chunks.filter(np.asarray(chunks["chunk"]) == 0).to_pylist()}
    queries = make_judgements(index) if judged is None else judged
    if not any(id in firsts for query in queries for id in query.relevant):
        raise InputError("None of the judged documents is in the index: do the ids match?")
    analyses = index.analyzer.analyze([query.query for query in queries], query=True)
    depths = [K + len(query.relevant) for query in queries]
    ours = [
        [found.row["id"] for found in islice(index.ranking(a), depth)]
        for a, depth in zip(analyses, depths, strict=True)
    ]
    plain = _plain_rankings(
        chunks, [query.query for query in queries], baseline or index.analyzer.embedder, max(depths)
    )

    overall, by_query, by_document = [], defaultdict(list), defaultdict(list)
    for query, analysis, *rankings in zip(queries, analyses, ours, plain, strict=True):
        overall.append([score for ranking in rankings for score in scores_at_k(ranking, query.relevant)])
        by_query[query.group or _variety(analysis.language, query.query)].append(overall[-1])
        wanted: dict[str, dict[str, float]] = defaultdict(dict)
        for id in query.relevant.keys() & firsts.keys():
            wanted[_variety(firsts[id]["language"], firsts[id]["text"])][id] = query.relevant[id]
        for variety, own in wanted.items():
            alone = ([id for id in ranking if id in own or id not in query.relevant] for ranking in rankings)
            by_document[variety].append([score for ranking in alone for score in scores_at_k(ranking, own)])

    def text(ids: Iterable[str]) -> str:
        return next((firsts[id]["text"] for id in ids if id in firsts), "")

    worst = sorted((n for n in range(len(queries)) if overall[n][1] < 1), key=lambda n: overall[n][1])[:_MISSES]
    embedder = index.analyzer.embedder
    tokenizer = tokenizer or (embedder.name if isinstance(embedder, OnnxEmbedder) else None)
    return Audit(
        _means(overall),
        {name: _means(rows) for name, rows in sorted(by_query.items())},
        {name: _means(rows) for name, rows in sorted(by_document.items())},
        [Miss(queries[n].query, analyses[n].english, text(queries[n].relevant), text(ours[n])) for n in worst],
        _tokens_per_word(chunks["text"][:: 1 + len(chunks) // _TOKEN_SAMPLE].to_pylist(), tokenizer)
        if tokenizer
        else {},
        judged is None,
    )


def scores_at_k(ranking: Sequence[str], relevant: Mapping[str, float]) -> tuple[float, float]:
    """Recall and nDCG, as trec_eval computes them.

    >>> scores_at_k(["x", "a"], {"a": 1, "b": 1})
    (0.5, 0.38685280723454163)
    """
    gains = [relevant.get(id, 0) for id in ranking[:K]]
    ideal = sorted(relevant.values(), reverse=True)[:K]
    dcg, best = (sum(gain / log2(rank + 2) for rank, gain in enumerate(each)) for each in (gains, ideal))
    return sum(gain > 0 for gain in gains) / len(relevant), dcg / best


def _plain_rankings(chunks: pa.Table, queries: list[str], embedder: Embed, depth: int) -> list[list[str]]:
    ids, texts = chunks["id"].to_pylist(), chunks["text"].to_pylist()
    vectors = np.concatenate([embed(embedder, texts[first : first + _BLOCK]) for first in range(0, len(texts), _BLOCK)])
    rankings = []
    for query in embed(embedder, queries):
        ranking: dict[str, None] = {}
        for row in np.argsort(-(vectors @ query)):
            ranking[ids[row]] = None
            if len(ranking) == depth:
                break
        rankings.append(list(ranking))
    return rankings


def _tokens_per_word(texts: list[str], name: str) -> dict[str, float]:
    tokenizer = load_tokenizer(name)
    tokens: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for word in (word for tagged in Tagger().tag(texts) for word in tagged.words):
        if word.language in (*LANGUAGES, ENGLISH):
            variety = _variety(word.language, word.text)
            tokens[variety] += len(tokenizer.encode(word.text, add_special_tokens=False).ids)
            words[variety] += 1
    return {variety: tokens[variety] / words[variety] for variety in sorted(words)}


def _variety(language: str, text: str) -> str:
    return f"{language}-script" if any(map(language_of_script, text)) else language


def _means(rows: Sequence[Sequence[float]]) -> Scores:
    return Scores(len(rows), *map(fmean, zip(*rows, strict=True)))
