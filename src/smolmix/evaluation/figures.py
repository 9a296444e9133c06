"""The report's charts."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from io import BytesIO
from statistics import fmean

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from smolmix.evaluation.comparison import Evaluation
from smolmix.evaluation.ratings import SCALES, Ratings
from smolmix.evaluation.sets import ALL
from smolmix.training.history import History, loss_figure

Series = Mapping[str, Mapping[str, float | None]]
"""For each system, its value in each group."""


def charts(evaluation: Evaluation, histories: Mapping[str, History], ratings: Ratings | None) -> dict[str, str]:
    """Each chart that there is data for, by its title, as the address of an image."""
    with matplotlib.rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        return {title: _as_address(figure) for title, figure in _figures(evaluation, histories, ratings)}


def _figures(
    evaluation: Evaluation, histories: Mapping[str, History], ratings: Ratings | None
) -> Iterator[tuple[str, Figure]]:
    def mean(system: str, metric: str) -> float:
        return fmean(results.systems[system].bands[ALL][metric] or 0 for results in evaluation.sets)

    for results in evaluation.sets:
        bands = {
            name: {band: its["BLEU"] for band, its in result.bands.items()} for name, result in results.systems.items()
        }
        yield f"{results.name}: BLEU by switches", _bars(bands, "BLEU")
    kinds = ("Untranslated", "Wrong language")
    counted = {system: {kind: mean(system, kind) for kind in kinds} for system in list(evaluation.sets[0].systems)[:-1]}
    yield "Error types, counted", _bars(counted, "% of the words written")
    if ratings:
        yield (
            "Error types, as rated",
            _bars({name: its.errors for name, its in ratings.systems.items()}, "% of ratings"),
        )
        means, intervals = (
            {name: {scale: rated.scales[scale][part] for scale in SCALES} for name, rated in ratings.systems.items()}
            for part in (0, 1)
        )
        yield "Fluency and adequacy", _bars(means, "Mean rating, 1 to 5", intervals)
    if histories:
        axes = (figure := Figure((6.4, 3.6), layout="constrained")).subplots()
        for system, history in histories.items():
            axes.scatter(history.parameters / 1e6, mean(system, "BLEU"), s=60, label=system)
        axes.set(xlabel="Million parameters", ylabel="BLEU, mean of the sets")
        axes.set(xlim=(0, 1.1 * axes.get_xlim()[1]), ylim=(0, 1.1 * axes.get_ylim()[1] + 1))
        axes.legend(frameon=False)
        yield "Parameters against BLEU", figure
        yield "Loss curves (comparable only where vocabularies and dev sets are the same)", loss_figure(histories)


def _bars(series: Series, label: str, intervals: Series | None = None) -> Figure:
    axes = (figure := Figure((6.4, 3.6), layout="constrained")).subplots()
    groups, width = list(next(iter(series.values()))), 0.8 / len(series)
    for place, (system, values) in enumerate(series.items()):
        errors = [each or 0 for each in intervals[system].values()] if intervals else None
        heights = [each or 0 for each in values.values()]
        axes.bar(np.arange(len(groups)) - 0.4 + width * (place + 0.5), heights, width, yerr=errors, label=system)
    axes.set(ylabel=label, xticks=range(len(groups)), xticklabels=groups)
    figure.legend(frameon=False, loc="outside upper center", ncols=2)
    return figure


def _as_address(figure: Figure) -> str:
    figure.savefig(image := BytesIO(), format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(image.getvalue()).decode()}"
