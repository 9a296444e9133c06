"""Blind sheets on which people rate translations, and what their ratings add up to."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

import msgspec
from nltk.metrics import AnnotationTask, interval_distance
from scipy.stats import t

from smolmix.errors import InputError
from smolmix.evaluation.sets import TestSet
from smolmix.evaluation.systems import System
from smolmix.files.delimited import Delimited
from smolmix.files.folders import files_in
from smolmix.files.records import read_records
from smolmix.files.table import as_text, is_blank

FORMAT = 1
SCALES = ("fluency", "adequacy")
ERRORS = ("mistranslation", "grammar", "untranslated", "wrong language")

_KEY, _SHEETS = "key.json", "sheets"
_UNMARKED = ("", "0", "n", "no", "false", "-")
_INSTRUCTIONS = """\
Give each translation two whole numbers from 1 to 5. Leave both empty to skip a row.

fluency: read the translation alone.    5 flawless, 4 good, 3 awkward, 2 hard to read, 1 unreadable
adequacy: compare it with the source.   5 all of the meaning, 4 most, 3 much, 2 little, 1 none

Put an x under each kind of error that it has:

mistranslation    a meaning is wrong, missing or added
grammar           the translation's grammar is wrong
untranslated      a word of the source is left that should have been translated
wrong language    a word is in a language other than the one asked for

Don't change the item column. Save the sheet as CSV UTF-8 or xlsx.
"""


class _Key(msgspec.Struct, frozen=True):
    format: int
    items: dict[str, tuple[int, list[str]]]
    """For each item, its sentence and the systems that gave this translation."""


class _Rating(NamedTuple):
    rater: str
    item: str
    scales: list[int]
    errors: list[bool]


@dataclass(frozen=True)
class Rated:
    sentences: int
    scales: dict[str, tuple[float, float | None]]
    """The mean, and half the width of its 95% confidence interval."""
    errors: dict[str, float]


@dataclass(frozen=True)
class Ratings:
    raters: int
    systems: dict[str, Rated]
    agreement: dict[str, float | None]


def draw_sheets(
    folder: str | os.PathLike[str],
    sets: Sequence[TestSet],
    systems: Sequence[System],
    *,
    sentences: int = 200,
    raters: int = 3,
    seed: int = 1,
) -> Path:
    """Write a sheet for each rater, each in its own order, and return their folder. The key stays outside it."""
    folder, random = Path(folder), Random(seed)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty, and may hold ratings: draw into a new folder")
    places = [(number, index) for number, each in enumerate(sets) for index in range(len(each.sources))]
    givers: dict[tuple[int, str, str], list[str]] = defaultdict(list)  # One translation is rated once, whoever gave it.
    for sentence, (number, index) in enumerate(random.sample(places, min(sentences, len(places)))):
        for system in systems:
            givers[sentence, sets[number].sources[index], system.outputs[number][index]].append(system.name)
    items = {f"item-{n}": item for n, item in enumerate(random.sample(list(givers), len(givers)), 1)}
    key = _Key(FORMAT, {name: (item[0], givers[item]) for name, item in items.items()})
    try:
        (sheets := folder / _SHEETS).mkdir(parents=True)
        (folder / _KEY).write_bytes(msgspec.json.encode(key))
        (sheets / "README").write_text(_INSTRUCTIONS, "utf-8")
        for rater in range(1, raters + 1):
            rows = (
                [name, *items[name][1:], *[""] * len(SCALES + ERRORS)]
                for name in random.sample(list(items), len(items))
            )
            Delimited.create(sheets / f"rater-{rater}.csv", ["item", "source", "translation", *SCALES, *ERRORS], rows)
    except OSError as error:
        raise InputError(f"Can't write in {folder}: {error}") from error
    return sheets


def read_ratings(folder: str | os.PathLike[str]) -> Ratings:
    """Sum up the sheets, which may be unfinished. Each file is one rater's."""
    try:
        key = msgspec.json.decode(Path(folder, _KEY).read_bytes(), type=_Key)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"{folder} is not a folder of rating sheets: {error}") from error
    if key.format > FORMAT:
        raise InputError(f"{folder} has sheets of format {key.format}: upgrade smolmix, which reads {FORMAT}")
    if not (ratings := [each for sheet in files_in(Path(folder, _SHEETS)) for each in _read_sheet(sheet, key)]):
        raise InputError(f"No row of the sheets in {folder} is rated yet")
    by_system: dict[str, dict[int, list[_Rating]]] = defaultdict(lambda: defaultdict(list))
    for rating in ratings:
        sentence, systems = key.items[rating.item]
        for system in systems:
            by_system[system][sentence].append(rating)
    return Ratings(
        len({rating.rater for rating in ratings}),
        {system: _sum_up(list(by_system[system].values())) for system in sorted(by_system)},
        {scale: _agreement(ratings, column) for column, scale in enumerate(SCALES)},
    )


def _read_sheet(sheet: Path, key: _Key) -> Iterator[_Rating]:
    seen = set()
    for record in read_records(sheet, ["item", *SCALES, *ERRORS]):
        if all(is_blank(record[scale]) for scale in SCALES):
            continue
        if (item := as_text(record["item"]).strip()) not in key.items or item in seen:
            raise InputError(f"{sheet.name}: {item!r} is {'there twice' if item in seen else 'not one of the items'}")
        seen.add(item)
        marks = [as_text(record[scale]).strip().removesuffix(".0") for scale in SCALES]
        if not set(marks) <= set("12345"):
            raise InputError(f"{sheet.name}, {item}: {' and '.join(SCALES)} must each be 1 to 5, not {marks}")
        errors = [as_text(record[error]).strip().lower() not in _UNMARKED for error in ERRORS]
        yield _Rating(str(sheet), item, list(map(int, marks)), errors)


def _sum_up(sentences: list[list[_Rating]]) -> Rated:
    """A sentence's ratings are averaged first, since they are not independent."""
    count, scales = len(sentences), {}
    for column, scale in enumerate(SCALES):
        means = [fmean(rating.scales[column] for rating in its) for its in sentences]
        scales[scale] = fmean(means), float(t.ppf(0.975, count - 1) * stdev(means) / count**0.5) if count > 1 else None
    errors = [100 * fmean(each.errors[column] for its in sentences for each in its) for column in range(len(ERRORS))]
    return Rated(count, scales, dict(zip(ERRORS, errors, strict=True)))


def _agreement(ratings: list[_Rating], column: int) -> float | None:
    if len({rating.item for rating in ratings}) == len(ratings):  # No item was rated twice.
        return None
    marks = [(rating.rater, rating.item, rating.scales[column]) for rating in ratings]
    try:
        return AnnotationTask(marks, interval_distance).alpha()
    except ZeroDivisionError:  # The items that were rated twice all have one mark.
        return None
