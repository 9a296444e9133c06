"""Plain text, a record a line. In a WhatsApp export, the record is the message without its time and sender."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from smolmix.files.encoding import open_copy, read_lines, split_line_end
from smolmix.files.table import Columns, Record, Table, as_text

# Android writes "31/12/24, 9:15 pm - Asha: ", and iOS "[31/12/24, 9:15:02 PM] Asha: ". The service's own
# notices have no sender, or begin with a direction mark, and so are matched whole.
_WHEN = r"\d{1,4}[./-]\d{1,2}[./-]\d{1,4},?\s\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[^\W\d_][\w.]{0,9}(?:\s?m\.)?)?"
_CHAT_PREFIX = re.compile(
    rf"\u200e?(?:\[{_WHEN}\]|{_WHEN} [-–]) (?:.{{1,80}}?: (?:\u200e.*|<[^<>]+>$|\S+\.\w{{3,4}} \(.+\)$)?|.*)"
)


class Plain(Table):
    def __init__(self, path: Path, wanted: Sequence[str]) -> None:
        super().__init__(path, wanted)
        self.columns = ["text"]
        self.is_chat = bool(_CHAT_PREFIX.match(next((line for line in read_lines(path) if line.strip()), "")))

    def records(self) -> Iterator[Record]:
        return ({"text": text} for _, text, _ in self._lines())

    def extend(self, target: Path, names: Columns, additions: Iterator[Sequence[Any]]) -> None:
        """A line has room for one thing only, so the additions take the text's place."""
        with open_copy(self.path, target) as file:
            for (prefix, _, end), added in zip(self._lines(), additions, strict=True):
                file.write(prefix + "\t".join(map(as_text, added)) + end)

    @staticmethod
    def create(target: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        with target.open("w", encoding="utf-8") as file:
            file.writelines(" ".join("\t".join(map(as_text, row)).splitlines()) + "\n" for row in rows)

    def _lines(self) -> Iterator[tuple[str, str, str]]:
        for line, end in map(split_line_end, read_lines(self.path)):
            prefix = match[0] if self.is_chat and (match := _CHAT_PREFIX.match(line)) else ""
            yield prefix, line[len(prefix) :], end
