"""The tags that a word can have, and the switch points that they imply."""

from collections.abc import Iterable

from smolmix.text.languages import ENGLISH, LANGUAGES

MIXED, NAME, OTHER = "mixed", "name", "other"
UNKNOWN = "unknown"
"""A word of a language that is not supported."""

TAGS = (OTHER, NAME, MIXED, UNKNOWN, ENGLISH, *LANGUAGES)


def switch_points(tags: Iterable[str | None]) -> list[int]:
    """The index of each word whose language differs from that of the last word that had one.

    >>> switch_points(["es", "es", "name", "en", "other", "en"])
    [3]
    """
    switches = []
    last = None
    for index, tag in enumerate(tags):
        if tag not in (None, NAME, OTHER):
            if last not in (None, tag):
                switches.append(index)
            last = tag
    return switches
