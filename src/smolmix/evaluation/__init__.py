"""Scoring translators side by side: metrics, comparisons, figures and rating sheets. Needs the `train` extra."""

from smolmix.extras import require

require("train", "jinja2", "matplotlib", "nltk", "sacrebleu", "torch")

from smolmix.evaluation.comparison import Evaluation, evaluate  # noqa: E402
from smolmix.evaluation.sets import TestSet  # noqa: E402
from smolmix.evaluation.systems import System  # noqa: E402

__all__ = ["Evaluation", "System", "TestSet", "evaluate"]
