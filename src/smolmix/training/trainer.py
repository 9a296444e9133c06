"""The training loop, which serves every stage and every kind of model."""

import copy
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from itertools import islice
from math import ceil
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import torch
from torch import nn
from torch.nn.parallel import DistributedDataParallel

from smolmix.errors import RecipeError
from smolmix.training import processes
from smolmix.training.devices import autocast, best_device
from smolmix.training.history import History, loss_figure
from smolmix.training.losses import Likelihood, LossWeights
from smolmix.training.model.layers import DecoderLayer, EncoderLayer
from smolmix.training.recipe import Budget, Run

log = logging.getLogger(__name__)

Net = TypeVar("Net", bound=nn.Module)

_REPORT_EVERY = 50
_REPORTED = {"translation": "target", "tags": "source", "reconstruction": "source"}
"""Losses, each with the side whose pieces it is averaged over."""


class AnyBatch(Protocol):
    @property
    def sizes(self) -> dict[str, int]:
        """How many `source` and `target` pieces it has, and how many `pairs`."""

    def to(self, device: torch.device) -> "AnyBatch": ...


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    pairs: float = 0
    dev_losses: list[float] = field(default_factory=list)
    curve: list[tuple[int, float, float]] = field(default_factory=list)

    @property
    def checks_since_best(self) -> int:
        return self.dev_losses[::-1].index(min(self.dev_losses)) if self.dev_losses else 0


class Trainer(Generic[Net]):
    """Runs one stage, and takes it up where `checkpoint` left it if that file exists.

    `objective` makes the module that gives a batch's losses, each summed over its pieces.
    """

    def __init__(
        self,
        model: Net,
        objective: Callable[[Net, LossWeights], nn.Module],
        recipe: Run,
        budget: Budget,
        checkpoint: Path,
    ) -> None:
        self.device = best_device()
        self.model = model.to(self.device)
        self.average = copy.deepcopy(model).eval().requires_grad_(False)
        self.best = copy.deepcopy(self.average)
        """The moving average of the weights at its best dev score."""
        self.progress = Progress()
        self._recipe, self._budget, self._checkpoint = recipe, budget, checkpoint
        self._objective, self._dev_objective = objective(self.model, recipe.loss), objective(self.average, recipe.loss)
        self._optimizers = recipe.optimization.optimizers(self.model)
        self._since_report: dict[str, float] = defaultdict(float)
        self._since_check: dict[str, float] = defaultdict(float)
        if checkpoint.exists():
            self._resume()
        if processes.count() > 1:
            self._objective = DistributedDataParallel(self._objective, find_unused_parameters=True)

    @property
    def done(self) -> float:
        """The share of the budget that is spent."""
        return self._budget.progress(self.progress.step, self.progress.seconds)

    def history(self, pairs: int = 1) -> History:
        """The stage so far, given how many pairs make an epoch."""
        parameters, progress = sum(each.numel() for each in self.model.parameters()), self.progress
        return History(parameters, round(progress.seconds, 1), round(progress.pairs / pairs, 2), progress.curve)

    def run(self, batches: Iterator[AnyBatch], dev: Sequence[Sequence[AnyBatch]] = ()) -> None:
        """Train until the budget is spent or the dev loss has stopped falling."""
        training, workers = self._recipe.training, processes.count()
        for module in self._objective.modules() if self._recipe.compile else ():
            if isinstance(module, EncoderLayer | DecoderLayer | Likelihood):
                module.compile(dynamic=True, options={"fallback_random": True})
        # Every process draws the same batches and takes its share, so that a step is what it is in one process.
        each_step = ceil(self._recipe.optimization.accumulate / workers) * workers
        while self.done < 1 and not 0 < training.patience <= self.progress.checks_since_best:
            started = time.perf_counter()
            amounts = self._step(list(islice(batches, each_step))[processes.rank() :: workers])
            self._count(processes.summed(amounts | {"seconds": (time.perf_counter() - started) / workers}))
            if self.progress.step % _REPORT_EVERY == 0:
                self._report()
            if self.progress.step % training.check_every == 0 or self.done >= 1:
                self._check(dev)
                self._save()

    def _step(self, batches: Sequence[AnyBatch]) -> dict[str, float]:
        settings, objective = self._recipe.optimization, self._objective
        amounts = dict.fromkeys((*_REPORTED, "source", "target", "pairs"), 0.0)
        self.model.train()
        for later, batch in enumerate(batches, 1 - len(batches)):
            with objective.no_sync() if later and isinstance(objective, DistributedDataParallel) else nullcontext():
                with autocast(self.device):
                    losses = objective(batch.to(self.device))
                # A fixed divisor gives every piece the same weight, whatever batch it falls in.
                (self._recipe.loss.total(losses) / (settings.batch * len(batches))).backward()
            for name, amount in (batch.sizes | {n: losses[n].item() for n in _REPORTED if n in losses}).items():
                amounts[name] += amount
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
        return amounts

    def _count(self, amounts: dict[str, float]) -> None:
        self.progress.step += 1
        self.progress.seconds += amounts["seconds"]
        self.progress.pairs += amounts["pairs"]
        for name, amount in amounts.items():
            self._since_report[name] += amount
            self._since_check[name] += amount

    def _check(self, dev: Sequence[Sequence[AnyBatch]]) -> None:
        totals, self._since_check = self._since_check, defaultdict(float)
        if dev:
            with autocast(self.device):
                losses = [
                    sum(self._dev_objective(batch.to(self.device))["translation"].item() for batch in batches)
                    / sum(batch.sizes["target"] for batch in batches)
                    for batches in dev
                ]
            self.progress.dev_losses.append(mean := sum(losses) / len(losses))
            train = totals["translation"] / max(1, totals["target"])
            self.progress.curve.append((self.progress.step, round(train, 4), round(mean, 4)))
            log.info("dev loss %.3f (%s)", mean, " ".join(f"{x:.2f}" for x in losses))
        if self.progress.checks_since_best == 0:
            self.best.load_state_dict(self.average.state_dict())

    def _report(self) -> None:
        totals, self._since_report = self._since_report, defaultdict(float)
        losses = (f"{name} {totals[name] / totals[side]:.3f}" for name, side in _REPORTED.items() if totals[name])
        speed = (totals["target"] or totals["source"]) / totals["seconds"]
        log.info("step %d, %.0f%%: %s; %.0f pieces/s", self.progress.step, 100 * self.done, ", ".join(losses), speed)

    def _stateful(self) -> list[nn.Module | torch.optim.Optimizer]:
        return [self.model, self.average, self.best, *self._optimizers]

    def _save(self) -> None:
        if processes.rank():
            return
        partial = self._checkpoint.with_suffix(".partial")
        torch.save([asdict(self.progress), *(part.state_dict() for part in self._stateful())], partial)
        partial.replace(self._checkpoint)
        if self.progress.curve:
            loss_figure({"": self.history()}).savefig(self._checkpoint.with_name("loss.png"))

    def _resume(self) -> None:
        progress, *states = torch.load(self._checkpoint, self.device, weights_only=True)
        self.progress = Progress(**progress)
        try:
            for part, state in zip(self._stateful(), states, strict=True):
                part.load_state_dict(state)
        except (RuntimeError, ValueError) as error:
            raise RecipeError(f"{self._checkpoint} is of another model or optimiser: train in a new folder") from error
        log.info("resuming %s at step %d", self._checkpoint, self.progress.step)
