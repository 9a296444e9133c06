"""The commands that judge translators."""

from collections.abc import Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from smolmix.cli.options import Command, columns_option, existing_file, json_option, threads_option, to_option, together
from smolmix.cli.streams import as_json_line, show
from smolmix.text.languages import ENGLISH

if TYPE_CHECKING:
    from smolmix.evaluation import System, TestSet
    from smolmix.evaluation.sets import Gold

_folder = click.Path(file_okay=False, path_type=Path)


def _with_systems(function: Command) -> Command:
    """Give a command the test sets and each system's translations of them."""

    @together(
        click.argument("tests", metavar="PAIRS...", nargs=-1, required=True, type=existing_file),
        click.option("--model", "models", multiple=True, help="A model folder, hf:NAME or `shipped`. May be repeated."),
        click.option("--outputs", multiple=True, type=existing_file, help="A line for each source. May be repeated."),
        to_option,
        columns_option,
        click.option("--reverse", is_flag=True, help="The first column has the references."),
        click.option("--tags", type=existing_file, help="Gold word tags, a token and its tag a line."),
        click.option("--beam", default=1, show_default=True, help="The width of the search."),
        threads_option,
    )
    @wraps(function)
    def command(
        tests: Sequence[Path],
        models: Sequence[str],
        outputs: Sequence[Path],
        to: str | None,
        columns: Sequence[str] | None,
        reverse: bool,
        tags: Path | None,
        beam: int,
        threads: int | None,
        **rest: Any,
    ) -> None:
        from smolmix.evaluation import System, TestSet
        from smolmix.evaluation.sets import read_gold
        from smolmix.evaluation.systems import SHIPPED_NAME

        gold = read_gold(tags) if tags else None
        sets = [TestSet.read(test, to or ENGLISH, columns=columns, reverse=reverse, gold=gold) for test in tests]
        files = [System.of_file(file, sets) for file in outputs]
        run = [
            System.of_model(model, sets, beam=beam, threads=threads) for model in models or [SHIPPED_NAME] * (not files)
        ]
        function(sets=sets, systems=run + files, gold=gold, **rest)

    return command


@click.command()
@_with_systems
@click.option("--cased", is_flag=True, help="Tell capitals from small letters.")
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write an HTML report here too.")
@click.option("--ratings", type=_folder, help="A folder of filled-in sheets, for the report.")
@json_option
def evaluate(
    sets: list["TestSet"],
    systems: list["System"],
    gold: "Gold | None",
    cased: bool,
    report: Path | None,
    ratings: Path | None,
    as_json: bool,
) -> None:
    """Score models, or files of outputs, on files of texts and their references. The default is the shipped model."""
    from smolmix.evaluation import evaluate
    from smolmix.evaluation.ratings import read_ratings
    from smolmix.evaluation.report import write_report
    from smolmix.evaluation.tables import score_tables

    rated = read_ratings(ratings) if ratings else None
    results = evaluate(sets, systems, gold=gold, cased=cased)
    tables = (table.as_markdown() for table in score_tables(results))
    show(as_json_line(results) if as_json else "\n".join((*tables, *results.notes)))
    if report:
        write_report(report, results, sets, systems, rated)


@click.group()
def rate() -> None:
    """Have people rate translations."""


@rate.command()
@click.argument("folder", type=_folder)
@_with_systems
@click.option("--sentences", type=click.IntRange(1), default=200, show_default=True)
@click.option("--raters", type=click.IntRange(1), default=3, show_default=True)
@click.option("--seed", default=1, show_default=True)
def draw(folder: Path, sets: list["TestSet"], systems: list["System"], gold: object, **options: int) -> None:
    """Write blind, shuffled sheets into FOLDER, and print the folder to hand to the raters."""
    from smolmix.evaluation.ratings import draw_sheets

    click.echo(draw_sheets(folder, sets, systems, **options))


@rate.command()
@click.argument("folder", type=_folder)
@json_option
def score(folder: Path, as_json: bool) -> None:
    """Read the sheets in FOLDER back, and give means, intervals and agreement."""
    from smolmix.evaluation.ratings import read_ratings
    from smolmix.evaluation.tables import rating_table

    ratings = read_ratings(folder)
    show(as_json_line(ratings) if as_json else rating_table(ratings).as_markdown())
