"""Fitting a model's confidence to the chrF that its translations get on dev data."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from sacrebleu import CHRF
from scipy.optimize import minimize
from scipy.special import expit

from smolmix.runtime.folder import read_manifest, write_manifest
from smolmix.runtime.network import Network
from smolmix.runtime.reading import LONGEST, Passage, read
from smolmix.tagging.probabilities import tag_readings
from smolmix.text.languages import ENGLISH
from smolmix.text.tokens import join
from smolmix.training.data.examples import Example
from smolmix.translation.engine import SmolEngine
from smolmix.translation.tasks import Task

log = logging.getLogger(__name__)

_FEWEST, _MOST = 50, 4000


def calibrate(folder: Path, dev: Sequence[Example]) -> None:
    """Write the fitted weights into the model's manifest. Too few examples leave it uncalibrated."""
    dev = [example for example in dev[:: len(dev) // _MOST + 1] if len(example.source) <= LONGEST]
    if len(dev) < _FEWEST:
        return
    manifest = read_manifest(folder)
    tasks = [Task.untagged(example.tokens) for example in dev]
    if manifest.target == ENGLISH:
        tagger = Network.for_tagging(folder, None)
        readings = read(tagger, [Passage(0, example.tokens) for example in dev])
        tasks = list(map(Task.of, readings, tag_readings(tagger, readings)))
    results = SmolEngine(Network(folder), bool(manifest.tags)).translate(tasks, manifest.target, beam=1)
    scored = [
        (best, join(example.target or ())) for (best, *_), example in zip(results, dev, strict=True) if best.signs
    ]
    if len(scored) < _FEWEST:
        return
    chrf = CHRF(lowercase=True)
    signs = np.array([best.signs for best, _ in scored])
    scores = np.array([chrf.sentence_score(best.text, [reference]).score / 100 for best, reference in scored])

    def error(weights: NDArray[np.float64]) -> float:
        return np.mean((expit(signs @ weights) - scores) ** 2) + 1e-5 * weights @ weights

    weights = minimize(error, np.zeros(signs.shape[1]), method="L-BFGS-B").x
    log.info("confidence is off by %.1f chrF on average", 100 * np.abs(expit(signs @ weights) - scores).mean())
    write_manifest(folder, replace(manifest, calibration=weights.round(4).tolist()))
