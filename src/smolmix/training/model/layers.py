"""The pre-norm Transformer layers of the encoder and the decoder."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from smolmix.training.model.attention import Attention, KeysValues
from smolmix.training.model.shape import Shape


class SequenceDropout(nn.Dropout):
    """Drops the same features all along a sentence, since random numbers are dear on a CPU."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(torch.ones_like(input[:, :1])) if self.training else input


class FeedForward(nn.Module):
    """A SwiGLU block."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(shape.width)
        self.gate = nn.Linear(shape.width, shape.feed_forward, bias=False)
        self.up = nn.Linear(shape.width, shape.feed_forward, bias=False)
        self.down = nn.Linear(shape.feed_forward, shape.width, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        normed = self.norm(states)
        return self.down(nn.functional.silu(self.gate(normed)) * self.up(normed))


class EncoderLayer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(shape.width)
        self.attention = Attention(shape.width, shape.heads)
        self.feed_forward = FeedForward(shape)
        self.dropout = SequenceDropout(shape.dropout)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        normed = self.norm(states)
        states = states + self.dropout(self.attention(normed, self.attention.project(normed), bias))
        return states + self.dropout(self.feed_forward(states))


class DecoderLayer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(shape.width)
        self.attention = Attention(shape.width, shape.heads)
        self.source_norm = nn.LayerNorm(shape.width)
        self.source_attention = Attention(shape.width, shape.heads)
        self.feed_forward = FeedForward(shape)
        self.dropout = SequenceDropout(shape.dropout)

    def forward(
        self, states: Tensor, bias: Tensor, source: KeysValues, source_bias: Tensor, past: KeysValues | None
    ) -> tuple[Tensor, KeysValues]:
        normed = self.norm(states)
        keys, values = self.attention.project(normed)
        if past is not None:
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        states = states + self.dropout(self.attention(normed, (keys, values), bias))
        states = states + self.dropout(self.source_attention(self.source_norm(states), source, source_bias))
        return states + self.dropout(self.feed_forward(states)), (keys, values)


def stack(layer: Callable[[Shape], nn.Module], depth: int, shape: Shape) -> nn.ModuleList:
    return nn.ModuleList([layer(shape)] * depth if shape.share_layers else [layer(shape) for _ in range(depth)])
