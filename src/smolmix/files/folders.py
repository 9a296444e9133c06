"""A folder of files as one job."""

from collections.abc import Callable
from pathlib import Path

from smolmix.errors import InputError

_FORMATS = (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".txt")


def files_in(path: Path) -> list[Path]:
    """A folder's data files, at any depth, without hidden ones and the `_` ones that Spark leaves. A file is itself."""
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and file.suffix.lower() in _FORMATS
        and not any(part.startswith((".", "_")) for part in file.relative_to(path).parts)
    ]
    if not files:
        raise InputError(f"{path} has no file that ends in {', '.join(_FORMATS)}")
    return files


def convert_folder(convert: Callable[[Path, Path], None], source: Path, target: Path, settings: str) -> None:
    """Write each file under its own name in `target`. What an interrupted run of this job finished is kept."""
    if target.resolve().is_relative_to(source.resolve()) or source.resolve().is_relative_to(target.resolve()):
        raise InputError(f"The folders {source} and {target} must not be inside each other")
    files, journal = files_in(source), target / ".progress"
    try:
        target.mkdir(parents=True, exist_ok=True)
        done = set(journal.read_text("ascii").splitlines()) if journal.exists() else set()
        for file in files:
            output, status = target / file.relative_to(source), file.stat()
            entry = ascii([str(file.resolve()), status.st_size, status.st_mtime_ns, settings])
            if entry not in done or not output.exists():
                output.parent.mkdir(parents=True, exist_ok=True)
                convert(file, output)
                with journal.open("a", encoding="ascii") as lines:
                    print(entry, file=lines)
        journal.unlink()
    except OSError as error:
        raise InputError(f"Can't write in the folder {target}: {error.strerror or error}") from error
