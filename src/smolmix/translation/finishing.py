"""A decoded sentence made whole: every span back in it, and the source's own spellings and emphasis."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from smolmix.runtime.lexicon import Lexicon
from smolmix.text.sentences import is_stop
from smolmix.text.tokens import LINK, MARK, NUMBER, SYMBOL, WORD, Token

_UNITS = frozenset("st nd rd th s am pm kg km gb mb ml mg cm mm".split())
_OPENERS = "\"'(/-:"


def finish(output: list[Token], source: Sequence[Token], lexicon: Lexicon) -> list[Token]:
    """
    >>> from smolmix.text.tokens import join, tokenize
    >>> join(finish(tokenize("send the ipad."), tokenize("iPad bhejo OD-1 !!!"), Lexicon()))
    'Send the iPad OD-1!!!'
    """
    stop = output[-1:] if output and is_stop(output[-1]) else []
    body = output[: len(output) - len(stop)]
    body += _missing_spans(body, source)
    if (is_stop(last := source[-1]) and len(last.text) > 1 and last.text[0] in ".!?") or last.text in (",", ";", ":"):
        stop = [last]
        body = body[:-1] if body and body[-1].text in (",", ";", ":") else body
    spellings = {lexicon.fold(token.text): token.text for token in source if _is_lossy(token, lexicon)}
    closers = {token.text for token in source if token.glued}  # Such as the second asterisk of *bold*.
    tokens: list[Token] = []
    quotes = sum(token.text in '"“”«»' for token in source)
    for token in body:
        if token.text == '"' and (quotes := quotes - 1) < 0:  # The model may open a quotation that nothing closes.
            continue
        if token.kind == WORD:
            text = spellings.get(token.text.lower()) or _cased(token.text, tokens)
            token = token if text == token.text else replace(token, text=text)
        if token.kind == SYMBOL and token.text in closers and tokens and tokens[-1].kind == WORD:
            token = replace(token, glued=True)
        elif token.glued and tokens and not _may_touch(tokens[-1], token):
            token = replace(token, glued=False)
        tokens.append(token)
    return [*tokens, *(replace(token, glued=True) for token in stop)]


def _missing_spans(output: Sequence[Token], source: Sequence[Token]) -> list[Token]:
    placed = Counter(token.text for token in output if token.protected)
    missing = []
    for token in source:
        if token.protected:
            placed[token.verbatim] -= 1
            if placed[token.verbatim] < 0:
                missing.append(Token(token.verbatim, token.kind))
    return missing


def _is_lossy(token: Token, lexicon: Lexicon) -> bool:
    """Whether a Latin word has inner capitals or rare letters, which the model can't write back."""
    text = token.text
    if token.kind != WORD or (text.isascii() and text[1:].islower()) or not "A" <= text[0] < "\u0900":
        return False
    if text.isascii():
        return not text.isupper() and len(text) > 1
    return text.istitle() and lexicon.fold(text) != text.lower()


def _cased(word: str, before: Sequence[Token]) -> str:
    if word == "i" or word.startswith("i'") or not before or (len(before) == 1 and before[0].kind == MARK):
        return word[0].upper() + word[1:] if word[1:].lower() == word[1:] else word
    return word


def _may_touch(before: Token, token: Token) -> bool:
    """Whether two tokens can stand with no space between and still be read as two."""
    if before.kind == LINK:
        return token.text in (".", ",", "!", "?", ")", '"')
    if token.kind == MARK:
        return True
    if before.kind == MARK:
        return before.text in _OPENERS or (token.kind == WORD and len(token.text) == 1)
    return before.kind == NUMBER and token.text.lower() in _UNITS
