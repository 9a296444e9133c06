"""Text files, which are UTF-8."""

import codecs
import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from smolmix.errors import InputError


def read_lines(path: Path) -> Iterator[str]:
    """A file's lines, each with its ending. It may be gzipped."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape", newline="") as lines:
            for number, line in enumerate(lines, 1):
                yield checked(line, f"{path.name}, line {number}")
    except (OSError, EOFError) as error:
        raise InputError(f"Can't read {path}: {error}") from error


def checked(text: str, place: str) -> str:
    """Text that was decoded with `surrogateescape`, if all of it was UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f'{place} is not UTF-8. Save it as UTF-8 (in Excel, as "CSV UTF-8").') from None
    return text


def open_copy(source: Path, target: Path) -> TextIO:
    """Open `target` for writing, with a byte-order mark if `source` has one."""
    with source.open("rb") as file:
        marked = file.read(3) == codecs.BOM_UTF8
    return target.open("w", encoding="utf-8-sig" if marked else "utf-8", newline="")


def split_line_end(line: str) -> tuple[str, str]:
    body = line.removesuffix("\n").removesuffix("\r")
    return body, line[len(body) :]
