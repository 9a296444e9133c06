"""Results as tables of text, which the terminal and the report both show."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import NamedTuple

from smolmix.evaluation.comparison import Evaluation, SetResults
from smolmix.evaluation.ratings import ERRORS, SCALES, Ratings
from smolmix.evaluation.sets import ALL


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    footnotes: list[str]

    def as_markdown(self) -> str:
        rows = [[cell.replace("|", r"\|") for cell in row] for row in (self.header, *self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        lines = (f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
        return "\n".join((f"## {self.title}", "", *lines, "", *self.footnotes)).rstrip() + "\n"


def score_tables(evaluation: Evaluation) -> Iterator[Table]:
    models = [f"{name}: model {digest}" for name, digest in evaluation.digests.items()]
    for results in evaluation.sets:
        metrics = list(next(iter(results.systems.values())).bands[ALL])
        signatures = [f"{name}: {signature}" for name, signature in results.signatures.items()]
        legend = (
            f"± is a 95% interval, and p is for the difference from {next(iter(results.systems))}, by paired bootstrap."
        )
        title = f"{results.name}, {results.sentences[ALL]} sentences"
        yield Table(title, ["System", *metrics], list(_overall(results)), [legend, *models, *signatures])
        if len(results.sentences) > 2:
            rows = [
                [band, str(count), system, *map(_number, result.bands[band].values())]
                for band, count in results.sentences.items()
                for system, result in results.systems.items()
                if band != ALL
            ]
            yield Table(f"{results.name}, by switches", ["Switches", "Sentences", "System", *metrics], rows, [])
    if evaluation.detection:
        rows = [
            [system, band, *map(_number, astuple(detection))]
            for system, bands in evaluation.detection.items()
            for band, detection in bands.items()
        ]
        yield Table("Switch points", ["System", "Switches", "Code-Switch Accuracy", "Precision", "F1"], rows, [])


def rating_table(ratings: Ratings) -> Table:
    rows = [
        [
            system,
            str(rated.sentences),
            *(f"{_number(mean, 2)} ± {_number(interval, 2)}" for mean, interval in rated.scales.values()),
            *map(_number, rated.errors.values()),
        ]
        for system, rated in ratings.systems.items()
    ]
    agreement = ", ".join(f"{scale} {_number(alpha, 2)}" for scale, alpha in ratings.agreement.items())
    footnotes = [
        "± is a 95% interval over the sentences. Errors are the percentage of ratings that mark them.",
        f"Agreement among {ratings.raters} rater(s), as Krippendorff's alpha: {agreement}",
    ]
    return Table("Ratings", ["System", "Sentences", *SCALES, *ERRORS], rows, footnotes)


def _overall(results: SetResults) -> Iterator[list[str]]:
    for system, result in results.systems.items():
        cells = {metric: _number(score) for metric, score in result.bands[ALL].items()}
        for metric, its in result.significance.items():
            cells[metric] += f" ± {its.interval:.1f}" + ("" if its.p is None else f", p = {its.p:.3f}")
        yield [system, *cells.values()]


def _number(value: float | None, digits: int = 1) -> str:
    return "-" if value is None else f"{value:.{digits}f}"
