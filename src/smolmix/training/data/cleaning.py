"""Raw pairs into sentence pairs whose English is worth imitating."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from smolmix.runtime.vocabulary import SLOTS
from smolmix.text.sentences import is_stop, peel, split_sentences
from smolmix.text.tokens import CODE, MARK, NUMBER, WORD, Token, is_shouted, tokenize

_LOOSE = re.compile(r" (?=[.,!?;:)](?: |$)|n't\b|'(?:s|m|d|re|ve|ll|t)\b)|(?<=\() ")
_BARE_CONTRACTION = re.compile(
    r"\b((?:do|does|did|is|was|ca|have|could|would)n(?=t\b)|i(?=m\b)|(?:th|wh)at(?=s\b))", re.I
)
_QUESTION = re.compile(
    r"(what|who|whose|where|when|why|which|how|is|are|was|were|am|will|would|can|could|should|shall|"
    r"does|did|has|may|(do|have) (you|i|we|they))\b",
    re.I,
)


def sentence_pairs(source: str, english: str, rough: bool) -> Iterator[tuple[list[Token], list[Token], bool]]:
    """Source tokens, English tokens, and whether the English is properly cased."""
    source = html.unescape(source)
    english = _BARE_CONTRACTION.sub(r"\1'", _LOOSE.sub("", html.unescape(english)))
    source_tokens, english_tokens = tokenize(source), tokenize(english)
    sources = list(split_sentences(source, source_tokens))
    targets = list(split_sentences(english, english_tokens))
    if len(sources) != len(targets) or not all(map(_similar_length, sources, targets)):
        sources, targets = [source_tokens], [english_tokens]
    for source_sentence, target_sentence in zip(sources, targets, strict=True):
        matched = _with_same_spans(peel(source_sentence)[1], peel(target_sentence)[1])
        if matched and _similar_length(*matched) and all(map(_fits, matched)):
            tokens, target = matched
            first = next(token.text for token in target if token.kind == WORD)
            shouted = len(target) > 3 and is_shouted(target)
            cased = not shouted and (first[0].isupper() or target[0].protected)
            yield tokens, _punctuated(target) if rough else target, cased


def _similar_length(source: Sequence[Token], target: Sequence[Token]) -> bool:
    shorter, longer = sorted(sum(len(token.text) for token in side) for side in (source, target))
    return longer <= 2 * shorter + 10


def _fits(tokens: Sequence[Token]) -> bool:
    has_words = any(token.kind == WORD for token in tokens)
    return has_words and sum(token.protected for token in tokens) <= SLOTS


def _with_same_spans(source: Sequence[Token], target: Sequence[Token]) -> tuple[list[Token], list[Token]] | None:
    """Both sides without the links and emoji that only one has. None if they differ in a number or a code."""
    ours, theirs = (Counter(token.verbatim for token in side if token.protected) for side in (source, target))
    sides = []
    for side, shared in ((source, ours & theirs), (target, ours & theirs)):
        kept = []
        for token in side:
            if token.protected:
                shared[token.verbatim] -= 1
                if shared[token.verbatim] < 0:
                    if token.kind in (NUMBER, CODE):
                        return None
                    continue
            kept.append(token)
        sides.append([replace(token, glued=False) for token in kept[:1]] + kept[1:])
    return sides[0], sides[1]


def _punctuated(english: list[Token]) -> list[Token]:
    if is_stop(english[-1]) or english[-1].kind not in (WORD, NUMBER) or len(english) < 3:
        return english
    asks = _QUESTION.match(f"{english[0].text} {english[1].text}")
    return [*english, Token("?" if asks else ".", MARK, glued=True)]
