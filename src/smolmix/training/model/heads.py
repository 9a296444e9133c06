"""The small heads that read the encoder."""

import torch
from torch import Tensor, nn

from smolmix.training.model.shape import Shape


class SparseHead(nn.Module):
    """A small classifier over the few features that it has learned to select."""

    def __init__(self, shape: Shape, outputs: int) -> None:
        super().__init__()
        self.selected = max(1, round(shape.width * shape.head_features))
        self.preference = nn.Parameter(torch.randn(shape.width) * 0.1)
        self.hidden = nn.Linear(shape.width, shape.width // 2)
        self.output = nn.Linear(shape.width // 2, outputs)

    def selection(self) -> Tensor:
        """1 for each selected feature and 0 for the rest, with a straight-through gradient for all."""
        chosen = self.preference >= self.preference.topk(self.selected).values[-1]
        soft = self.preference.sigmoid()
        return chosen.float() + (soft - soft.detach())

    def forward(self, features: Tensor) -> Tensor:
        return self.output(self.hidden(features * self.selection()).relu()).float()


class SentenceHead(nn.Module):
    """A sentence's unit vector in a teacher's space, from the encoder's states."""

    teacher: Tensor
    """The teacher's vector of a fixed sentence, which identifies that space."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.hidden = nn.Linear(shape.width, 4 * shape.width)
        self.output = nn.Linear(4 * shape.width, shape.sentence_width)
        self.register_buffer("teacher", torch.zeros(shape.sentence_width))

    def forward(self, encoded: Tensor, visible: Tensor) -> Tensor:
        # A linear layer commutes with the mean, so the second runs once for the sentence.
        features = self.hidden(encoded).relu()
        weights = visible.float() / visible.float().sum(1, keepdim=True)
        return nn.functional.normalize(self.output(weights[:, None] @ features)[:, 0].float(), dim=1)
