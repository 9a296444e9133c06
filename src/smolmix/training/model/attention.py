"""Multi-head attention, and the biases that say who may look at whom."""

import torch
from torch import Tensor, nn

BLOCKED = -1e4
"""Added to a score to rule it out. It is finite so that a row of padding has no NaN."""

KeysValues = tuple[Tensor, Tensor]


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.scale: float = (width // heads) ** -0.5
        self.query = nn.Linear(width, width, bias=False)
        self.key = nn.Linear(width, width, bias=False)
        self.value = nn.Linear(width, width, bias=False)
        self.output = nn.Linear(width, width, bias=False)

    def project(self, states: Tensor) -> KeysValues:
        """The keys and values of `states`, which decoding keeps from step to step."""
        return self._split(self.key(states)), self._split(self.value(states))

    def forward(self, states: Tensor, memory: KeysValues, bias: Tensor) -> Tensor:
        keys, values = memory
        return self.output((self.weights(states, keys, bias) @ values).transpose(1, 2).flatten(2))

    def weights(self, states: Tensor, keys: Tensor, bias: Tensor) -> Tensor:
        # Written out, since on a CPU and at these lengths the fused kernel takes three times as long.
        queries = self._split(self.query(states))
        return (queries @ keys.transpose(2, 3) * self.scale + bias).softmax(-1)

    def _split(self, states: Tensor) -> Tensor:
        return states.unflatten(2, (self.heads, -1)).transpose(1, 2)


def only(allowed: Tensor) -> Tensor:
    """The bias that rules out everything but `allowed`."""
    return torch.where(allowed, 0.0, BLOCKED)


def nearness(offsets: Tensor, heads: int) -> Tensor:
    """A bias of shape (batch, heads, queries, keys) from each key's offset from its query.

    The first head leans towards the pieces just before and the second towards those just after, so
    that words are put together from the first step on. Each further pair leans far less.
    """
    head = torch.arange(heads, device=offsets.device)[:, None, None]
    slope = 0.5 * 0.04 ** (head // 2).float()
    favourite = (head % 2 * 2 - 1).float()
    offsets = offsets[:, None].float()
    return -slope * (offsets - favourite).abs() * torch.where(offsets * favourite < 0, 2.0, 1.0)
