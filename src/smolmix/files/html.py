"""Translating the text of an HTML page or fragment, and leaving its markup as it is."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from html.parser import HTMLParser
from itertools import accumulate

from smolmix.text.tokens import replace_spans

_INLINE = frozenset("a abbr b bdi big cite del em font i ins mark q s small span strong sub sup time u".split())
_VERBATIM = frozenset("code kbd math pre samp script style svg textarea var".split())
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_SPACES = re.compile(r"[ \t\r\n\f]+")


@dataclass
class _Text:
    """A stretch of text, with the inline tags just before and after it that open and close around it alone."""

    text: str
    start: int
    end: int
    opening: str = ""
    closing: str = ""


class _Runs(HTMLParser):
    """Finds the runs of text that read as one: those that nothing but such inline tags interrupts."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self._line_starts = [0, *accumulate(len(line) + 1 for line in page.split("\n"))]
        self._events: list[tuple[str, str, int]] = []
        self._skipped: list[str] = []
        self.feed(page)
        self.close()
        self._note("other")
        self.runs = list(self._group(page))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        keeps = tag in _VERBATIM or ("translate", "no") in attrs or "notranslate" in (dict(attrs).get("class") or "")
        if tag not in _VOID and (self._skipped[-1] == tag if self._skipped else keeps):
            self._skipped.append(tag)
        self._note("open" if tag in _INLINE else "other")

    def handle_endtag(self, tag: str) -> None:
        self._note("close" if tag in _INLINE else "other")
        if self._skipped[-1:] == [tag]:
            self._skipped.pop()

    def handle_data(self, data: str) -> None:
        self._note("text", data)

    def handle_comment(self, data: str) -> None:
        self._note("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def _note(self, kind: str, text: str = "") -> None:
        line, offset = self.getpos()
        self._events.append(("other" if self._skipped else kind, text, self._line_starts[line - 1] + offset))

    def _group(self, page: str) -> Iterator[list[_Text]]:
        kinds = "".join({"open": "(", "close": ")", "text": "t", "other": "|"}[kind] for kind, _, _ in self._events)
        starts = [start for _, _, start in self._events]
        run: list[_Text] = []
        for match in re.finditer(r"(\({0,8})(t+)(\){0,8})", kinds):
            first, last = match.span(2)
            depth = min(len(match[1]), len(match[3]))
            text = _SPACES.sub(" ", "".join(text for _, text, _ in self._events[first:last]))
            start, end = starts[first - depth], starts[last + depth]
            if run and run[-1].end != start:
                yield run
                run = []
            run.append(_Text(text, start, end, page[start : starts[first]], page[starts[last] : end]))
        if run:
            yield run


def translate_html(page: str, translate: Callable[[list[str]], Sequence[str]]) -> str:
    """A page with its text translated. Code, scripts and elements with `translate="no"` are left alone.

    >>> translate_html("<p>kal <b>order</b> aaya</p>", lambda texts: [text.upper() for text in texts])
    '<p>KAL <b>ORDER</b> AAYA</p>'
    """
    runs = _Runs(page).runs
    texts = list(dict.fromkeys(text for run in runs for text in (_whole(run), *(part.text for part in run))))
    english = dict(zip(texts, translate(texts), strict=True))
    changed = (run for run in runs if english[_whole(run)] != _whole(run))
    return replace_spans(page, ((run[0].start, run[-1].end, _marked_up(run, english)) for run in changed))


def page_text(page: str) -> str:
    return "\n".join(map(_whole, _Runs(page).runs))


def _whole(run: Sequence[_Text]) -> str:
    return "".join(part.text for part in run)


def _marked_up(run: Sequence[_Text], english: dict[str, str]) -> str:
    """The run's translation with each tag around its own words' translation or, failing that, part by part."""
    whole = escape(english[_whole(run)], quote=False)
    places: list[tuple[int, int, str]] = []
    for part in (part for part in run if part.opening):
        words = re.escape(escape(english[part.text].strip().rstrip(".?!"), quote=False))
        matches = re.finditer(rf"(?<![\w&]){words}(?!\w)", whole, re.IGNORECASE)
        free = next((m for m in matches if all(m.end() <= start or end <= m.start() for start, end, _ in places)), None)
        if free is None:
            return "".join(part.opening + escape(english[part.text], quote=False) + part.closing for part in run)
        places.append((*free.span(), part.opening + free[0] + part.closing))
    return replace_spans(whole, sorted(places))
