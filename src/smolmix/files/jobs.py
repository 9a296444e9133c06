"""Running a function over a file's texts, so that an interrupted run loses nothing and can resume."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

from smolmix.errors import InputError
from smolmix.files.plain import Plain
from smolmix.files.records import format_of, open_table
from smolmix.files.table import TEXT_COLUMNS, Columns, Table, as_text, distinct_names
from smolmix.runtime.batching import in_blocks
from smolmix.runtime.cluster import Cluster


@dataclass(frozen=True)
class Job:
    convert: Callable[[list[str]], Sequence[Sequence[Any]]]
    """From texts to a row of new cells for each."""
    columns: Columns
    """The new cells' names and types. In plain text, the cells take the line's place, with tabs between."""
    settings: str = ""
    """Whatever else decides the results. A run resumes only one that had the same."""
    cluster: Cluster | None = None
    """Where to run `convert`, if not in this process."""


def run_job(
    job: Job,
    source: Path,
    target: Path,
    column: str | None = None,
    most_characters: int | None = None,
    output_format: type[Table] | None = None,
) -> None:
    """Write `source` to `target` with the job's columns added. `target` appears only once it is whole."""
    table, output_format = (
        open_table(source, [column] if column else TEXT_COLUMNS),
        output_format or format_of(target),
    )
    column = table.column(column)
    total = size = 0
    for text in _texts(table, column):  # This pass also finds a fault in the file before any work is done.
        total, size = total + 1, size + len(text) + 1
        if most_characters and size > most_characters:
            raise InputError(f"{source.name} has more than {most_characters:,} characters of text")

    status = source.stat()
    heading = json.dumps(
        [str(source.resolve()), status.st_size, status.st_mtime_ns, column, list(job.columns), job.settings]
    )
    journal = target.with_name(f".{target.name}.progress")
    with writing(target) as partial:
        done = _resume(journal, heading)
        with (
            journal.open("a", encoding="ascii") as file,
            tqdm(total=total, initial=done, unit=" rows", disable=None, delay=1) as bar,
        ):
            for block in in_blocks(
                islice(_texts(table, column), done, None), len, job.cluster.parts if job.cluster else 1
            ):
                results = job.cluster.map(job.convert, block) if job.cluster else job.convert(block)
                file.writelines(json.dumps(row) + "\n" for row in results)
                file.flush()
                bar.update(len(block))

        names = distinct_names([*table.columns, *job.columns])[len(table.columns) :]
        with journal.open(encoding="ascii") as file:
            additions = map(json.loads, islice(file, 1, None))
            if output_format is type(table) and (
                output_format is Plain or source.suffix.lower() == target.suffix.lower()
            ):
                table.extend(partial, dict(zip(names, job.columns.values(), strict=True)), additions)
            elif output_format is Plain:
                Plain.create(partial, names, additions)
            else:
                rows = (
                    [*map(record.get, table.columns), *added]
                    for record, added in zip(table.records(), additions, strict=True)
                )
                output_format.create(partial, [*table.columns, *names], rows)
    journal.unlink()


@contextmanager
def writing(target: Path) -> Iterator[Path]:
    """A path to write to, which takes `target`'s name only if all goes well."""
    target = target.resolve()
    if not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise InputError(f"Can't write {target}: it must be a file, in a folder that exists")
    partial, lock = (
        target.with_name(f".{target.stem}.partial{target.suffix}"),
        target.with_name(f".{target.name}.lock"),
    )
    try:
        with FileLock(lock, blocking=False):
            try:
                partial.touch(target.stat().st_mode if target.exists() else 0o666)
                yield partial
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
                lock.unlink(missing_ok=True)
    except Timeout:
        raise InputError(f"Another run is writing {target}") from None
    except OSError as error:
        raise InputError(f"Can't write {target}: {error.strerror or error}") from error


def _resume(journal: Path, heading: str) -> int:
    """How many results an earlier run of the same job left. Anything else is cleared away."""
    journal.touch(0o600)
    with journal.open("r+b") as file:
        first = f"{heading}\n".encode()
        if file.readline() != first:
            file.seek(0)
            file.write(first)
            file.truncate()
            return 0
        done, end = 0, len(first)
        for line in file:
            if line.endswith(b"\n"):
                done, end = done + 1, end + len(line)
        file.truncate(end)
        return done


def _texts(table: Table, column: str) -> Iterator[str]:
    return (as_text(record.get(column)) for record in table.records())
