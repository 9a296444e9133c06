"""The optimisers and the learning-rate schedule."""

from typing import Annotated, Literal

import torch
from msgspec import Meta, Struct
from torch import nn

from smolmix.training.model.shape import Count, Share, Size


class Optimization(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[optimization]` table of a recipe."""

    optimizer: Literal["muon", "adamw"] = "muon"
    """Muon takes the hidden matrices and leaves the rest to AdamW."""
    rate: Annotated[float, Meta(gt=0)] = 3e-3
    weight_decay: Annotated[float, Meta(ge=0)] = 0.1
    warm_up: Count = 200
    """The steps over which the rate rises."""
    decay: Share = 0.6
    """The last share of a stage, over which the rate falls to nearly nothing."""
    batch: Size = 2048
    """Source pieces in a batch."""
    accumulate: Size = 3
    """Batches in a step. Each holds one length of sentence, so several make a fairer sample."""
    averaging: Annotated[float, Meta(ge=0, lt=1)] = 0.995
    """The decay of the moving average of the weights, which is what gets scored and exported."""

    def rate_at(self, step: int, progress: float) -> float:
        """
        >>> [Optimization(rate=1, warm_up=9, decay=0.5).rate_at(*at) for at in ((0, 0), (50, 0.5), (75, 0.75))]
        [0.1, 1.0, 0.5]
        """
        falling = (1 - progress) / self.decay if self.decay else 1.0
        return self.rate * min(1.0, (step + 1) / (self.warm_up + 1), max(falling, 0.01))

    def optimizers(self, model: nn.Module) -> list[torch.optim.Optimizer]:
        weights = (module.weight for module in model.modules() if isinstance(module, nn.Linear))
        hidden = [weight for weight in weights if self.optimizer == "muon" and min(weight.shape) >= 16]
        rest = [parameter for parameter in model.parameters() if all(parameter is not w for w in hidden)]
        groups = [
            {"params": [p for p in rest if p.ndim > 1], "weight_decay": self.weight_decay},
            {"params": [p for p in rest if p.ndim == 1], "weight_decay": 0.0},
        ]
        optimizers: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)]
        if hidden:
            optimizers.append(torch.optim.Muon(hidden, weight_decay=self.weight_decay, adjust_lr_fn="match_rms_adamw"))
        return optimizers
