"""The shallow decoder, with its pointer into the source."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from smolmix.runtime.vocabulary import FORMS
from smolmix.training.model.attention import BLOCKED, KeysValues, nearness, only
from smolmix.training.model.embeddings import PieceEmbedding
from smolmix.training.model.layers import DecoderLayer, SequenceDropout, stack
from smolmix.training.model.shape import Shape


class Memory(NamedTuple):
    """All that the decoder needs of the source, computed once."""

    bias: Tensor
    pointer_keys: Tensor
    layers: Sequence[KeysValues]


class Prediction(NamedTuple):
    """For each position, the next piece's distribution in its parts, and the form of the piece just read."""

    states: Tensor
    """Scored against the piece embeddings, these give the logits of generating each piece."""
    pointer: Tensor
    """The logits of copying each source piece."""
    copying: Tensor
    """The logit of copying rather than generating."""
    forms: Tensor


class Decoder(nn.Module):
    def __init__(self, shape: Shape, pieces: PieceEmbedding) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = pieces
        self.dropout = SequenceDropout(shape.dropout)
        self.layers = stack(DecoderLayer, shape.decoder_layers, shape)
        self.norm = nn.LayerNorm(shape.width)
        self.pointer_query = nn.Linear(shape.width, shape.width // 2, bias=False)
        self.pointer_key = nn.Linear(shape.width, shape.width // 2, bias=False)
        self.choices = nn.Linear(shape.width, 1 + FORMS)

    def remember(self, encoded: Tensor, visible: Tensor) -> Memory:
        layers = [cast(DecoderLayer, layer).source_attention.project(encoded) for layer in self.layers]
        return Memory(only(visible)[:, None], self.pointer_key(encoded), layers)

    def forward(
        self, pieces: Tensor, memory: Memory, past: Sequence[KeysValues] | None = None
    ) -> tuple[Prediction, list[KeysValues]]:
        """Read `pieces`, which follow those whose keys and values are in `past`."""
        known = past[0][0].shape[2] if past else 0
        positions = torch.arange(known + pieces.shape[1], device=pieces.device)[None]
        offsets = positions[:, None, :] - positions[:, known:, None]
        bias = nearness(offsets, self.shape.heads) + only(offsets <= 0)[:, None]
        states = self.dropout(self.pieces.at(pieces, positions[:, known:]))
        present = []
        for depth, layer in enumerate(self.layers):
            states, cache = layer(
                states, bias, memory.layers[depth], memory.bias[:, None], past[depth] if past else None
            )
            present.append(cache)
        states = self.norm(states)
        queries = self.pointer_query(states)
        pointer = (queries @ memory.pointer_keys.transpose(1, 2)).float() * queries.shape[2] ** -0.5
        choices = self.choices(states).float()
        copying = choices[..., 0] if self.shape.copy else torch.full_like(choices[..., 0], BLOCKED)
        return Prediction(states, pointer + memory.bias, copying, choices[..., 1:]), present

    def probabilities(self, prediction: Prediction, source_pieces: Tensor) -> Tensor:
        """The probability of each piece coming next, whether generated or copied."""
        copying = prediction.copying.sigmoid()[..., None]
        generated = self.pieces.score(prediction.states).softmax(-1) * (1 - copying)
        copied = prediction.pointer.softmax(-1) * copying
        return generated.scatter_add(2, source_pieces[:, None].expand_as(copied), copied)
