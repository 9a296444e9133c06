"""The training loop, which serves both stages."""

import copy
import logging
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path

import torch
from torch import nn

from smolmix.errors import RecipeError
from smolmix.runtime.vocabulary import PAD, PIECE
from smolmix.training.data.batches import Batch
from smolmix.training.devices import autocast, best_device
from smolmix.training.losses import Likelihood, Objective
from smolmix.training.model.layers import DecoderLayer, EncoderLayer
from smolmix.training.model.smol import SMoL
from smolmix.training.recipe import Budget, Recipe

log = logging.getLogger(__name__)

_REPORT_EVERY = 50


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    dev_losses: list[float] = field(default_factory=list)

    @property
    def checks_since_best(self) -> int:
        return self.dev_losses[::-1].index(min(self.dev_losses)) if self.dev_losses else 0


class Trainer:
    """Runs one stage, and takes it up where `checkpoint` left it if that file exists."""

    def __init__(self, model: SMoL, recipe: Recipe, budget: Budget, checkpoint: Path) -> None:
        self.device = best_device()
        self.model = model.to(self.device)
        self.average = copy.deepcopy(model).eval().requires_grad_(False)
        self.best = copy.deepcopy(self.average)
        """The moving average of the weights at its best dev score."""
        self.progress = Progress()
        self._recipe, self._budget, self._checkpoint = recipe, budget, checkpoint
        self._objective = Objective(self.model, recipe.loss)
        self._optimizers = recipe.optimization.optimizers(self.model)
        self._totals: dict[str, float] = defaultdict(float)
        if checkpoint.exists():
            self._resume()

    @property
    def done(self) -> float:
        """The share of the budget that is spent."""
        return self._budget.progress(self.progress.step, self.progress.seconds)

    def run(self, batches: Iterator[Batch], dev: Sequence[Sequence[Batch]] = ()) -> None:
        """Train until the budget is spent or the dev loss has stopped falling."""
        training = self._recipe.training
        for module in self._objective.modules() if self._recipe.compile else ():
            if isinstance(module, EncoderLayer | DecoderLayer | Likelihood):
                module.compile(dynamic=True, options={"fallback_random": True})
        while self.done < 1 and not 0 < training.patience <= self.progress.checks_since_best:
            started = time.perf_counter()
            self._step(list(islice(batches, self._recipe.optimization.accumulate)))
            self.progress.step += 1
            self.progress.seconds += (seconds := time.perf_counter() - started)
            self._totals["seconds"] += seconds
            if self.progress.step % _REPORT_EVERY == 0:
                self._report()
            if self.progress.step % training.check_every == 0 or self.done >= 1:
                self._check(dev)
                self._save()

    def _step(self, batches: Sequence[Batch]) -> None:
        settings = self._recipe.optimization
        self.model.train()
        for batch in batches:
            with autocast(self.device):
                losses = self._objective(batch.to(self.device))
            # A fixed divisor gives every piece the same weight, whatever batch it falls in.
            (self._objective.total(losses) / (settings.batch * settings.accumulate)).backward()
            sizes = {"source": _pieces(batch.source), "target": _pieces(batch.target)}
            for name, amount in (sizes | {name: loss.item() for name, loss in losses.items()}).items():
                self._totals[name] += amount
        if not nn.utils.clip_grad_norm_(self.model.parameters(), 1.0, foreach=True).isfinite():
            raise RecipeError(f"Training diverged at step {self.progress.step}: lower `optimization.rate`")
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = settings.rate_at(self.progress.step, self.done)
            optimizer.step()
            optimizer.zero_grad()
        decay = min(settings.averaging, self.progress.step / (self.progress.step + 10))
        for average, weight in zip(self.average.parameters(), self.model.parameters(), strict=True):
            average.lerp_(weight.detach(), 1 - decay)

    def _check(self, dev: Sequence[Sequence[Batch]]) -> None:
        if dev:
            objective = Objective(self.average, self._recipe.loss)
            with autocast(self.device):
                losses = [
                    sum(objective(batch.to(self.device))["translation"].item() for batch in batches)
                    / sum(_pieces(batch.target) for batch in batches)
                    for batches in dev
                ]
            self.progress.dev_losses.append(sum(losses) / len(losses))
            log.info("dev loss %.3f (%s)", self.progress.dev_losses[-1], " ".join(f"{x:.2f}" for x in losses))
        if self.progress.checks_since_best == 0:
            self.best.load_state_dict(self.average.state_dict())

    def _report(self) -> None:
        totals, self._totals = self._totals, defaultdict(float)
        per = {"translation": "target", "tags": "source", "reconstruction": "source"}
        losses = (f"{name} {totals[name] / totals[side]:.3f}" for name, side in per.items() if totals[name])
        speed = (totals["target"] or totals["source"]) / totals["seconds"]
        log.info("step %d, %.0f%%: %s; %.0f pieces/s", self.progress.step, 100 * self.done, ", ".join(losses), speed)

    def _stateful(self) -> list[nn.Module | torch.optim.Optimizer]:
        return [self.model, self.average, self.best, *self._optimizers]

    def _save(self) -> None:
        partial = self._checkpoint.with_suffix(".partial")
        torch.save([asdict(self.progress), *(part.state_dict() for part in self._stateful())], partial)
        partial.replace(self._checkpoint)

    def _resume(self) -> None:
        progress, *states = torch.load(self._checkpoint, self.device, weights_only=True)
        self.progress = Progress(**progress)
        try:
            for part, state in zip(self._stateful(), states, strict=True):
                part.load_state_dict(state)
        except (RuntimeError, ValueError) as error:
            raise RecipeError(f"{self._checkpoint} is of another model or optimiser: train in a new folder") from error
        log.info("resuming %s at step %d", self._checkpoint, self.progress.step)


def _pieces(rows: torch.Tensor | None) -> int:
    return 0 if rows is None else int((rows[..., PIECE] != PAD).sum())
