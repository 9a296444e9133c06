"""Where sentences end."""

import re
from collections.abc import Iterator, Sequence

from smolmix.text.tokens import CODE, MARK, NUMBER, SYMBOL, WORD, Token

STOPS = ".!?…।॥"
_CLOSERS = "\"')’”»"
_BULLETS = ("-", "--", "–", "—", ")")
_LAYOUT = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]")
_TITLES = frozenset("mr mrs ms dr dra prof sr sra srta smt shri md st vs ud uds lic डॉ ডা মো திரு".split())
_BEFORE_A_NUMBER = frozenset("no num núm nro ref ext apt av approx dt रु रू ரூ नं নং".split())
_ABBREVIATIONS = frozenset("etc ltd pvt inc co dept govt acc amt min hrs ave rd rs tk".split())


def split_sentences(text: str, tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """A text's tokens, a sentence at a time. A line break or a tab ends a sentence too.

    >>> from smolmix.text.tokens import join, tokenize
    >>> text = "Rs. 500 kat gaye. Wapas karo"
    >>> [join(sentence) for sentence in split_sentences(text, tokenize(text))]
    ['Rs. 500 kat gaye.', 'Wapas karo']
    """
    first = 0
    for index in range(1, len(tokens)):
        last, token = tokens[index - 1], tokens[index]
        if token.glued:
            continue
        if _LAYOUT.search(text, last.end, token.start) or (last.kind == MARK and _stops(tokens, index)):
            yield tokens[first:index]
            first = index
    if tokens:
        yield tokens[first:]


def is_stop(token: Token) -> bool:
    return token.kind == MARK and token.text[0] in STOPS


def peel(sentence: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token], Sequence[Token]]:
    """A sentence's body, between the bullets and emoji at its ends, which have no part in its grammar."""
    first, last = 0, len(sentence)
    if last > 1 and sentence[1].text == ")" and len(sentence[0].text) <= 2:
        first = 2
    while first < last and (sentence[first].kind == SYMBOL or sentence[first].text in _BULLETS):
        first += 1
    while first < last and sentence[last - 1].kind == SYMBOL:
        last -= 1
    return sentence[:first], sentence[first:last], sentence[last:]


def _stops(tokens: Sequence[Token], index: int) -> bool:
    """Whether the mark before `index` ends a sentence."""
    following = tokens[index]
    capital = not following.text[0].islower()
    if index > 1 and tokens[index - 1].text in _CLOSERS:
        return is_stop(tokens[index - 2]) and capital
    mark = tokens[index - 1]
    if not is_stop(mark) or is_stop(following):
        return False
    if mark.text.startswith(("..", "…")):
        return following.text[0].isupper()
    if mark.text != "." or index < 2 or tokens[index - 2].kind != WORD:
        return True
    before = tokens[index - 2]
    word = before.text.lower()
    if word in _TITLES or (word in _BEFORE_A_NUMBER and following.kind in (NUMBER, CODE)):
        return False
    if len(word) == 1 and before.glued:  # p.m.
        return following.text[0].isupper()
    if len(word) == 1 and before.text.isupper():  # An initial.
        return False
    return capital or word not in _ABBREVIATIONS
