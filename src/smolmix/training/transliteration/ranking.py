"""Fitting the weights that rank a word's candidate spellings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize, minimize_scalar

from smolmix.transliteration.model import UNSPELLED, ScriptModel, log_probabilities, traits_of

Pair = tuple[str, str]

_RARITIES = 0.4
"""The weight of a word that no list has. Held-out words are full of those, and what people type is not."""
_SHRINKAGE = 2.5


def fit_ranking(
    model: ScriptModel, words: Sequence[Pair], running: Sequence[Pair]
) -> tuple[list[float], dict[str, float]]:
    """The weights of the features and of the traits, from words, and words of sentences, that the model hasn't seen."""
    weights, traits = _fit_log_linear(model, [*words, *running])
    model = replace(model, tables=msgspec.structs.replace(model.tables, traits=traits))
    found = [
        (features, spellings.index(native))
        for (_, native), (spellings, features) in zip(
            running, model.features([each for each, _ in running]), strict=True
        )
        if native in spellings
    ]

    # Only words of sentences can say what attestations are worth: a held-out word has none by construction.
    def loss(worth: float) -> float:
        return -sum(max(log_probabilities(its, np.array([*weights, worth]))[right], -20) for its, right in found)

    return [*weights, float(minimize_scalar(loss, bounds=(-3, 3), options={"xatol": 0.05}).x)], traits


def _fit_log_linear(model: ScriptModel, pairs: Sequence[Pair]) -> tuple[list[float], dict[str, float]]:
    dense, sizes, answers, importance = [], [], [], []
    listed: list[list[str]] = []
    for (latin, native), (spellings, features) in zip(pairs, model.features([each for each, _ in pairs]), strict=True):
        spelled = features[:, 0] > UNSPELLED
        if native in (spellings := [each for each, kept in zip(spellings, spelled, strict=True) if kept]):
            answers.append(len(listed) + spellings.index(native))
            importance.append(1 if native in model.tables.frequencies else _RARITIES)
            sizes.append(len(spellings))
            dense.append(features[spelled, :-2])
            listed += [traits_of(latin, each) for each in spellings]
    # A trait that is seen with few right answers would only learn those.
    names = [name for name, times in Counter(name for row in answers for name in listed[row]).items() if times > 1]
    column, width = {name: index for index, name in enumerate(names)}, dense[0].shape[1]
    cells = np.array([(row, column[name]) for row, its in enumerate(listed) for name in its if name in column]).T
    traits = sparse.csr_array((np.ones(cells.shape[1]), cells), (len(listed), len(names)))
    table, starts = sparse.hstack([sparse.csr_array(np.concatenate(dense)), traits]).tocsr(), np.cumsum(sizes) - sizes
    shrinkage = np.repeat([0.01, _SHRINKAGE], [width, len(names)])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = table @ weights
        scores -= np.repeat(np.logaddexp.reduceat(scores, starts), sizes)
        errors = np.exp(scores)
        errors[answers] -= 1
        value = (shrinkage * weights) @ weights / 2 - scores[answers] @ importance
        return value, table.T @ (errors * np.repeat(importance, sizes)) + shrinkage * weights

    fitted = minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    kept = {name: round(weight, 2) for name, weight in zip(names, fitted[width:].tolist(), strict=True)}
    return fitted[:width].tolist(), {name: weight for name, weight in kept.items() if weight}
