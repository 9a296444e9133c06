"""What gets scored: a model, a file of some other system's outputs, or the input itself."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from smolmix.errors import InputError
from smolmix.evaluation.sets import TestSet
from smolmix.files.encoding import read_lines
from smolmix.runtime.folder import SHIPPED_BY_TARGET, Manifest, Model, locate
from smolmix.translation.translator import Translator

SHIPPED_NAME, COPY = "shipped", "copy"


@dataclass(frozen=True)
class System:
    name: str
    outputs: list[list[str]]
    """For each test set, a translation of each source."""
    model: tuple[Path, Manifest] | None = None

    @classmethod
    def of_model(
        cls,
        model: Model,
        sets: Sequence[TestSet],
        *,
        beam: int = 1,
        threads: int | None = None,
        tagger: Model | None = None,
    ) -> Self:
        """`model` is whatever `Translator` takes, or `shipped`."""
        found = SHIPPED_BY_TARGET[sets[0].target] if model == SHIPPED_NAME else model
        translator = Translator(found, threads=threads, tagger=tagger)
        if missing := {each.target for each in sets} - set(translator.own_engine.targets):
            raise InputError(
                f"{model} doesn't write {missing.pop()!r}, so it would be the shipped model that is scored"
            )
        outputs = [translator.translate(each.sources, to=each.target, beam=beam) for each in sets]
        return cls(os.fspath(model), outputs, locate(found))

    @classmethod
    def of_file(cls, file: str | os.PathLike[str], sets: Sequence[TestSet]) -> Self:
        """A line for each source, the sets one after another."""
        lines, wanted = [line.strip() for line in read_lines(Path(file))], sum(len(each.sources) for each in sets)
        if len(lines) < wanted or any(lines[wanted:]):
            raise InputError(f"{file} has {len(lines)} lines for {wanted} sources")
        rest = iter(lines)
        return cls(os.fspath(file), [[next(rest) for _ in each.sources] for each in sets])

    @classmethod
    def copying(cls, sets: Sequence[TestSet]) -> Self:
        return cls(COPY, [each.sources for each in sets])
