"""The metrics that compare outputs with references: sacreBLEU's three, and NLTK's METEOR."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from nltk.corpus import wordnet
from nltk.translate.meteor_score import single_meteor_score
from sacrebleu import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric
from sacrebleu.significance import PairedTest, Result

from smolmix.text.languages import ENGLISH
from smolmix.text.tokens import tokenize

NO_WORDNET = "METEOR is left out, as it needs WordNet: python -m nltk.downloader wordnet"


@dataclass(frozen=True)
class Significance:
    interval: float
    """Half the width of the score's 95% confidence interval."""
    p: float | None
    """For its difference from the first system's score."""


def surface_metrics(target: str, cased: bool = False) -> dict[str, Metric]:
    """
    >>> text = "আমি ভাত খাই।"
    >>> [round(each.corpus_score([text], [[text]]).score) for each in surface_metrics("bn").values()]
    [100, 100, 0]
    """
    # The usual tokenizer knows only ASCII marks. The effective order matters only where no output has four words.
    words = "13a" if target == ENGLISH else "intl"
    return {
        "BLEU": BLEU(lowercase=not cased, force=True, tokenize=words, effective_order=True),
        "chrF": CHRF(lowercase=not cased),
        "TER": TER(case_sensitive=cased),
    }


def paired_bootstrap(
    outputs: Sequence[Sequence[str]], references: Sequence[str], metrics: dict[str, Metric]
) -> tuple[dict[str, str], list[dict[str, Significance]]]:
    """Each metric's signature, and each system's figures from 1,000 resamplings of the sentences."""
    signatures, table = PairedTest([(str(n), each) for n, each in enumerate(outputs)], metrics, [references], "bs")()
    columns = dict(zip(metrics, (table[name] for name in signatures), strict=True))
    return dict(zip(metrics, map(str, signatures.values()), strict=True)), [
        {name: _significance(results[system]) for name, results in columns.items()} for system in range(len(outputs))
    ]


def meteor(output: str, reference: str) -> float | None:
    """One sentence's score from 0 to 100, if WordNet is there for the synonym stage."""
    ours, theirs = ([token.text for token in tokenize(text)] for text in (output, reference))
    return 100 * single_meteor_score(theirs, ours) if has_wordnet() else None


@cache
def has_wordnet() -> bool:
    try:
        wordnet.ensure_loaded()
    except LookupError:
        return False
    return True


def _significance(result: Result | str) -> Significance:
    assert isinstance(result, Result)
    return Significance(float(result.ci or 0), result.p_value and float(result.p_value))
