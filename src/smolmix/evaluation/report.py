"""An evaluation as one HTML page that needs nothing else."""

import os
from collections.abc import Sequence
from pathlib import Path
from random import Random

from jinja2 import Environment, PackageLoader, StrictUndefined

from smolmix.evaluation.attention import heat_map
from smolmix.evaluation.comparison import Evaluation
from smolmix.evaluation.figures import charts
from smolmix.evaluation.ratings import Ratings
from smolmix.evaluation.sets import ALL, TestSet, by_switch_count, switches_in
from smolmix.evaluation.systems import System
from smolmix.evaluation.tables import rating_table, score_tables
from smolmix.files.jobs import writing
from smolmix.tagging.tagged import COLOURS
from smolmix.training.history import History

_EXAMPLES_A_BAND, _HEAT_MAPS, _LONGEST_MAPPED = 3, 2, 14


def write_report(
    file: str | os.PathLike[str],
    evaluation: Evaluation,
    sets: Sequence[TestSet],
    systems: Sequence[System],
    ratings: Ratings | None = None,
) -> None:
    models = {system.name: system.model for system in systems if system.model}
    histories = {name: history for name, (path, _) in models.items() if (history := History.load(path))}
    short = [
        (text, its)
        for each in sets
        for text, its in zip(each.sources, each.words, strict=True)
        if len(its) <= _LONGEST_MAPPED
    ]
    mapped = sorted(short, key=lambda sentence: -len(switches_in(sentence[1])))[:_HEAT_MAPS]
    templates = Environment(loader=PackageLoader("smolmix.evaluation", "."), autoescape=True, undefined=StrictUndefined)
    page = templates.get_template("report.html").render(
        notes=evaluation.notes,
        tables=[*score_tables(evaluation), *([rating_table(ratings)] if ratings else [])],
        charts=charts(evaluation, histories, ratings),
        heat_maps={
            text: {name: heat_map(path, text, words) for name, (path, its) in models.items() if not its.pretrained}
            for text, words in mapped
        },
        sets=[(each, _examples(each)) for each in sets],
        systems=systems,
        colours=COLOURS,
    )
    with writing(Path(file)) as partial:
        partial.write_text(page, "utf-8")


def _examples(test: TestSet) -> dict[str, list[int]]:
    """Drawn at random from each band, and not chosen."""
    bands = by_switch_count(test.words).items()
    return {band: Random(0).sample(its, min(_EXAMPLES_A_BAND, len(its))) for band, its in bands if band != ALL}
