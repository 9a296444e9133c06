"""The ways in which a small model fails outright: it stops too soon, loops, or skips a word."""

from collections.abc import Sequence
from typing import NamedTuple

from smolmix.text.languages import ENGLISH, ENGLISH_STOP_WORDS
from smolmix.text.tags import NAME
from smolmix.text.tokens import WORD, Token

_LONGEST_REPEAT = 8
_STEM = 4


class Faults(NamedTuple):
    """The worst first, so that they sort."""

    short: bool = False
    looped: bool = False
    lost: int = 0


def words_to_keep(tokens: Sequence[Token], tags: Sequence[str | None]) -> list[str]:
    """The beginnings of the names and the telling English words, since a translation may inflect them."""
    return [
        token.text[:_STEM].lower()
        for token, tag in zip(tokens, tags, strict=True)
        if tag in (NAME, ENGLISH)
        and len(token.text) >= _STEM
        and token.text.isascii()
        and token.text.lower() not in ENGLISH_STOP_WORDS
    ]


def count_lost(keep: Sequence[str], translation: str) -> int:
    lowered = translation.lower()
    return sum(stem not in lowered for stem in keep)


def without_loops(output: list[Token], source: Sequence[Token]) -> list[Token]:
    """The output with each phrase that it says twice in a row said once, unless the source repeats itself too.

    >>> from smolmix.text.tokens import join, tokenize
    >>> join(without_loops(tokenize("Send it soon, send it soon, please."), tokenize("jaldi bhejo please")))
    'Send it soon, please.'
    """
    kept = _said_once(output)
    dropped = len(output) - len(kept)
    return output if dropped and dropped <= 2 * (len(source) - len(_said_once(source))) else kept


def too_short(output: Sequence[Token], source: Sequence[Token], target: str = ENGLISH) -> bool:
    """Whether the output has too few words to say all that the source does."""
    said, asked = (sum(token.kind == WORD for token in tokens) for tokens in (output, source))
    return said == 0 or said < (0.55 if target == ENGLISH else 0.4) * asked - 1.5  # English has more small words.


def _said_once(tokens: Sequence[Token]) -> list[Token]:
    kept: list[Token] = []
    texts: list[str] = []
    for token in tokens:
        kept.append(token)
        # A protected span must stay, so it is made unlike every other token.
        texts.append(text := f"<{len(texts)}>" if token.protected else token.text.lower())
        if texts.count(text) == 1 or text in ("had", "that", "very"):
            continue
        for length in range(1, _LONGEST_REPEAT + 1):
            if texts[-length:] == texts[-2 * length : -length]:
                del kept[-length:], texts[-length:]
                break
    return kept
