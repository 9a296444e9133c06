"""Translating a file."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Unpack

from smolmix.errors import InputError
from smolmix.files.encoding import open_copy, read_lines
from smolmix.files.html import translate_html
from smolmix.files.jobs import Job, run_job, writing
from smolmix.files.plain import Plain
from smolmix.files.records import format_of
from smolmix.files.table import Columns
from smolmix.runtime.cluster import Cluster
from smolmix.text.languages import NAMES
from smolmix.translation.translator import Options, Translator


def translate_file(
    input: str | os.PathLike[str],
    output: str | os.PathLike[str],
    column: str | None = None,
    *,
    translator: Translator | None = None,
    most_characters: int | None = None,
    cluster: Cluster | None = None,
    **options: Unpack[Options],
) -> None:
    """A table gains the translation, `label` and `confidence`. In text, a chat or HTML, the text is replaced."""
    source, target, translator = Path(input), Path(output), translator or Translator()
    if source.suffix.lower() not in (".html", ".htm"):
        translator.translate([], **options)  # A wrong option fails before the file is read.
        columns: Columns = {NAMES[options.get("to") or translator.target].lower(): str}
        if format_of(target) is not Plain:
            columns |= {"label": str, "confidence": float}

        def convert(texts: list[str]) -> list[Sequence[object]]:
            translations = translator.translate(texts, details=True, **options)
            return [(each.text, each.label, each.confidence)[: len(columns)] for each in translations]

        run_job(
            Job(convert, columns, f"{translator.digest} {options}", cluster), source, target, column, most_characters
        )
        return
    page = "".join(read_lines(source))
    if most_characters and len(page) > most_characters:
        raise InputError(f"{source.name} has more than {most_characters:,} characters")
    with writing(target) as written, open_copy(source, written) as file:
        file.write(translate_html(page, partial(translator.translate, **options)))
