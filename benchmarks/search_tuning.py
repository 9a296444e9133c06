"""The fusion's settings, tried on two dev sets.

In `support-dev` a query has many relevant tickets, on its topic. In the other, a query is a few rare words of one
ticket's English, and only that ticket is relevant. Settings must do well on both.
"""

from collections import Counter
from itertools import product
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import click
from sets import support_dev

from smolmix import Index
from smolmix.cli.options import model_option
from smolmix.search.audit import scores_at_k
from smolmix.search.fusion import Fusion, fuse
from smolmix.search.terms import english_words


def dev_sets(tickets: list[list[str]]) -> list[list[tuple[str, dict[str, int]]]]:
    topical = [
        (query, {str(n): 1 for n, ticket in enumerate(tickets) if ticket[0] == problem})
        for problem, _, query in support_dev("queries.tsv")
    ]
    words = [list(dict.fromkeys(word.text.lower() for word in english_words(english))) for *_, english in tickets]
    counts = Counter(word for each in words for word in each)
    known = [(" ".join(sorted(each, key=counts.get)[: 1 + n % 3]), {str(n): 1}) for n, each in enumerate(words)]
    return [topical, known[::4]]


@click.command()
@model_option
def main(model: Path | None) -> None:
    tickets = support_dev("tickets.tsv")
    with TemporaryDirectory() as folder:
        index = Index(folder, model=model)
        index.add({"id": number, "text": text} for number, (_, _, text, _) in enumerate(tickets))
        sets = []
        for queries in dev_sets(tickets):
            analyses = index.analyzer.analyze([query for query, _ in queries], query=True)
            sets.append([(index.lists(a, "", 40), a.keywords, q[1]) for a, q in zip(analyses, queries, strict=True)])

    def ndcg(queries: list, settings: Fusion) -> float:
        rankings = (([f.row["id"] for f in fuse(lists, words, settings)], wanted) for lists, words, wanted in queries)
        return fmean(scores_at_k(*ranking)[1] for ranking in rankings)

    values = product((5, 10, 30), (0, 0.6, 1.1), (0, 1, 2), (0, 0.3, 0.6, 1))
    grid = [Fusion(damping=d, words=w, steepness=s, feedback=f) for d, w, s, f in values]
    scores = {settings: [ndcg(queries, settings) for queries in sets] for settings in grid}
    click.echo("| Damping | Words | Steepness | Feedback | Topical | One ticket |\n|--:|--:|--:|--:|--:|--:|")
    for each in sorted(grid, key=lambda settings: -3 * scores[settings][0] - scores[settings][1]):
        cells = each.damping, each.words, each.steepness, each.feedback, *(f"{score:.3f}" for score in scores[each])
        click.echo(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
