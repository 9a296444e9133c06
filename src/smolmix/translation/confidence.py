"""How good a translation is likely to be, from signs that need no reference."""

from collections.abc import Sequence
from math import exp, log
from operator import mul

from smolmix.runtime.search import Hypothesis
from smolmix.runtime.vocabulary import Source
from smolmix.text.languages import LANGUAGES
from smolmix.text.tokens import Token
from smolmix.translation.faults import Faults
from smolmix.translation.tasks import Task

DOUBTFUL = 0.45
"""The confidence below which a translation is worth a warning."""


def signs_of(
    hypothesis: Hypothesis, source: Source, task: Task, output: Sequence[Token], faults: Faults
) -> list[float]:
    tokens, said = task.passage.tokens, {token.text.lower() for token in output}
    native = [token.text.lower() for token, tag in zip(tokens, task.tags, strict=True) if tag in LANGUAGES]
    return [
        hypothesis.score,
        1.0,
        log(len(tokens)),
        log(source.length / (len(tokens) + 1)),  # Rare words take many pieces.
        len(native) / len(tokens),
        sum(word in said for word in native) / len(tokens),  # Words left untranslated.
        abs(log((len(output) + 1) / (len(tokens) + 2))),
        any(faults),
    ]


def confidence_of(signs: Sequence[float], calibration: Sequence[float]) -> float:
    """The chrF to expect, from 0 to 1. A model that was never calibrated gives its mean probability for a piece."""
    return 1 / (1 + exp(-sum(map(mul, signs, calibration)))) if calibration else exp(signs[0])
