"""Translating passages, with a second try for those that come out faulty."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from smolmix.runtime.network import Network
from smolmix.runtime.reading import Reading, halves, read
from smolmix.runtime.search import Hypothesis, search
from smolmix.text.tokens import WORD, Token, join
from smolmix.translation.faults import Faults, count_lost, too_short, without_loops
from smolmix.translation.finishing import finish

_SECOND_BEAM = 2


class Candidate(NamedTuple):
    text: str
    confidence: float
    faults: Faults = Faults()


class Task(NamedTuple):
    reading: Reading
    keep: Sequence[str] = ()
    """Its names and English words, which a translation should still have."""


def translate_passages(network: Network, tasks: Sequence[Task], beam: int) -> list[list[Candidate]]:
    """Each passage's candidate translations, the best first."""
    results = _candidates(network, tasks, beam)
    if beam < _SECOND_BEAM:
        faulty = [index for index, (best, *_) in enumerate(results) if any(best.faults)]
        retried = _candidates(network, [tasks[index] for index in faulty], _SECOND_BEAM)
        for index, candidates in zip(faulty, retried, strict=True):
            results[index] = candidates
    return [
        [_in_halves(network, task.reading, beam)] if candidates[0].faults.short else candidates
        for task, candidates in zip(tasks, results, strict=True)
    ]


def _candidates(network: Network, tasks: Sequence[Task], beam: int) -> list[list[Candidate]]:
    def candidate(hypothesis: Hypothesis, task: Task) -> Candidate:
        source = task.reading.passage.tokens
        decoded = network.vocabulary.decode(hypothesis.pieces, hypothesis.forms, task.reading.source)
        output = without_loops(decoded, source)
        text = finish(output, source, network.vocabulary.lexicon)
        looped = len(output) < len(decoded) or not hypothesis.ended
        return Candidate(
            text, exp(hypothesis.score), Faults(too_short(output, source), looped, count_lost(task.keep, text))
        )

    return [
        sorted((candidate(hypothesis, task) for hypothesis in hypotheses), key=lambda each: each.faults)
        for task, hypotheses in zip(tasks, search(network, [task.reading for task in tasks], beam), strict=True)
    ]


def _in_halves(network: Network, reading: Reading, beam: int) -> Candidate:
    """A passage of which the model leaves much out, in two parts. What it can't translate stays as it was."""
    tokens = reading.passage.tokens
    if sum(token.kind == WORD for token in tokens) < 2:
        return Candidate(join(Token(token.verbatim, glued=token.glued) for token in tokens), 0.0)
    (first, *_), (second, *_) = translate_passages(network, [*map(Task, read(network, halves(reading)))], beam)
    return Candidate(f"{first.text} {second.text}", min(first.confidence, second.confidence))
