"""Where a command's texts come from and its results go: an argument, standard input, or files."""

import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import click
import msgspec

from smolmix.cli.options import Command, column_option, json_option, ray_option, together
from smolmix.files.encoding import checked, split_line_end
from smolmix.files.folders import convert_folder
from smolmix.files.table import Columns
from smolmix.runtime.cluster import Cluster

_BLOCK = 1 << 16

ToLines = Callable[[list[str]], Sequence[str]]
ToFile = Callable[[Path, Path], None]


@dataclass(frozen=True)
class Streams:
    text: str | None
    source: Path | None
    target: Path | None
    column: str | None
    as_json: bool
    cluster: Cluster | None

    @property
    def settings(self) -> str:
        """Whatever decides the command's results: its options, and the other files that they name."""
        given = {name: value for name, value in click.get_current_context().params.items() if name != "cluster"}
        files = (
            value for value in given.values() if isinstance(value, Path) and value not in (self.source, self.target)
        )
        return f"{given} {[file.stat().st_mtime_ns for file in files]}"

    def run(self, to_lines: ToLines, to_file: ToFile) -> None:
        """Use `to_lines` on an argument or a pipe, and `to_file` on a file."""
        if self.source and self.text is not None:
            raise click.UsageError("Give TEXT or --input, not both.")
        if self.source and self.source.is_dir():
            if not self.target:
                raise click.UsageError("A folder as --input needs a folder as --output.")
            convert_folder(to_file, self.source, self.target, self.settings)
        elif self.source and self.source.is_file():
            self._run_on_file(self.source, to_lines, to_file)
        elif self.target or self.column or self.cluster:
            raise click.UsageError("--output, --column and --ray need a file or a folder as --input.")
        elif self.text is not None:
            show(to_lines([checked(self.text, "TEXT")])[0])
        else:
            with click.open_file(self.source or "-", "rb") as file:
                for block in _blocks(cast(BufferedReader, file)):
                    lines, ends = zip(*map(split_line_end, block), strict=True)
                    show(
                        "".join(f"{result}{end}\n" for result, end in zip(to_lines(list(lines)), ends, strict=True)), ""
                    )

    def adding(self, columns: Columns, convert: Callable[[list[str]], Sequence[Sequence[Any]]]) -> ToFile:
        """The work on a file that adds these columns to a table."""

        def to_file(source: Path, target: Path) -> None:
            from smolmix.files.jobs import Job, run_job

            run_job(Job(convert, columns, self.settings, self.cluster), source, target, self.column)

        return to_file

    def _run_on_file(self, source: Path, to_lines: ToLines, to_file: ToFile) -> None:
        from smolmix.files.jobs import Job, run_job
        from smolmix.files.plain import Plain
        from smolmix.files.records import format_of

        with TemporaryDirectory() as folder:
            printable = (
                ".jsonl" if self.as_json else ".csv" if source.suffix in (".xlsx", ".parquet") else source.suffix
            )
            target = self.target or Path(folder, f"output{printable}")
            if self.as_json and format_of(source) is Plain:  # A line for each line, as from a pipe.
                job = Job(
                    lambda texts: [[line] for line in to_lines(texts)],
                    {"json": str},
                    self.settings,
                    self.cluster,
                )
                run_job(job, source, target, self.column, output_format=Plain)
            else:
                to_file(source, target)
            if not self.target:
                with target.open("rb") as file:
                    shutil.copyfileobj(file, sys.stdout.buffer)


def with_streams(function: Command) -> Command:
    """Give a command the arguments and options of `Streams`, and pass them to it as `streams`."""

    @together(
        click.argument("text", required=False),
        click.option(
            "-i",
            "--input",
            "source",
            type=click.Path(exists=True, path_type=Path),
            help="Read this file or folder, not standard input.",
        ),
        click.option("-o", "--output", "target", type=click.Path(path_type=Path), help="Write this file or folder."),
        column_option,
        json_option,
        ray_option,
    )
    @wraps(function)
    def command(**options: Any) -> None:
        function(streams=Streams(*(options.pop(field.name) for field in fields(Streams))), **options)

    return command


def as_json_line(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def show(text: str, end: str = "\n") -> None:
    """Print in UTF-8, whatever the locale, and at once."""
    sys.stdout.buffer.write((text + end).encode())
    sys.stdout.buffer.flush()


def _blocks(file: BufferedReader) -> Iterator[list[str]]:
    """Whole lines as soon as they arrive: in large blocks from a file, one by one from a slow pipe."""
    done = 0
    while block := file.read1(_BLOCK):
        block += b"" if block.endswith(b"\n") else file.readline()
        lines = block.decode("utf-8" if done else "utf-8-sig", "surrogateescape").removesuffix("\n").split("\n")
        yield [checked(line, f"Line {number} of the input") for number, line in enumerate(lines, done + 1)]
        done += len(lines)
