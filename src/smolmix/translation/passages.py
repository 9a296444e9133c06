"""Translating passages, with a second try for those that come out faulty."""

from collections.abc import Sequence
from math import exp

from msgspec import Struct

from smolmix.runtime.network import Network
from smolmix.runtime.reading import Passage, Reading, best_cut, read
from smolmix.runtime.search import Hypothesis, search
from smolmix.text.tokens import WORD, Token, join
from smolmix.translation.faults import too_short, without_loops
from smolmix.translation.finishing import finish

_SECOND_BEAM = 4


class Candidate(Struct, frozen=True):
    text: str
    confidence: float
    looped: bool = False
    short: bool = False


def translate_passages(network: Network, readings: Sequence[Reading], beam: int) -> list[list[Candidate]]:
    """Each passage's candidate translations, the best first."""
    results = _candidates(network, readings, beam)
    if beam < _SECOND_BEAM:
        faulty = [index for index, (best, *_) in enumerate(results) if best.looped or best.short]
        retried = _candidates(network, [readings[index] for index in faulty], _SECOND_BEAM)
        for index, candidates in zip(faulty, retried, strict=True):
            results[index] = candidates
    return [
        [_in_halves(network, reading, beam)] if candidates[0].short else candidates
        for reading, candidates in zip(readings, results, strict=True)
    ]


def _candidates(network: Network, readings: Sequence[Reading], beam: int) -> list[list[Candidate]]:
    def candidate(hypothesis: Hypothesis, reading: Reading) -> Candidate:
        source = reading.passage.tokens
        decoded = network.vocabulary.decode(hypothesis.pieces, hypothesis.forms, reading.source)
        output = without_loops(decoded, source)
        looped = len(output) < len(decoded) or not hypothesis.ended
        text = finish(output, source, network.vocabulary.lexicon)
        return Candidate(text, exp(hypothesis.score), looped, too_short(output, source))

    return [
        sorted((candidate(hypothesis, reading) for hypothesis in hypotheses), key=lambda c: (c.short, c.looped))
        for reading, hypotheses in zip(readings, search(network, readings, beam), strict=True)
    ]


def _in_halves(network: Network, reading: Reading, beam: int) -> Candidate:
    """A passage of which the model leaves much out, in two parts. What it can't translate stays as it was."""
    passage, tokens = reading.passage, reading.passage.tokens
    if sum(token.kind == WORD for token in tokens) < 2:
        return Candidate(join(Token(token.verbatim, glued=token.glued) for token in tokens), 0.0)
    cut = best_cut(tokens, reading.pauses[reading.source.starts[:-1]])
    halves = (
        Passage(passage.text, tokens[:cut], passage.context),
        Passage(passage.text, tokens[cut:], tokens[:cut]),
    )
    (first, *_), (second, *_) = translate_passages(network, read(network, halves), beam)
    return Candidate(f"{first.text} {second.text}", min(first.confidence, second.confidence))
