"""The switch-aware encoder: local layers, the tag and switch heads, the gate, then sparse and global layers."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from smolmix.runtime.vocabulary import PAD, PIECE, POSITION
from smolmix.text.tags import TAGS
from smolmix.training.model.attention import nearness, only
from smolmix.training.model.embeddings import SourceEmbedding
from smolmix.training.model.heads import SparseHead
from smolmix.training.model.layers import EncoderLayer, SequenceDropout, stack
from smolmix.training.model.shape import Shape


class Reading(NamedTuple):
    """What the lower layers make of each piece. All but `states` are logits."""

    states: Tensor
    tags: Tensor
    switches: Tensor
    pauses: Tensor
    """Whether a sentence or a clause begins here, which is where a run-on is best cut."""


class Encoder(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = SourceEmbedding(shape)
        self.dropout = SequenceDropout(shape.dropout)
        self.lower = stack(EncoderLayer, shape.lower_layers, shape)
        self.lower_norm = nn.LayerNorm(shape.width)
        self.summary = nn.Linear(shape.width, shape.width, bias=False)
        self.tag_head = SparseHead(shape, len(TAGS))
        self.switch_head = SparseHead(shape, 2)
        self.gate = nn.Linear(len(TAGS) + 1, shape.width) if shape.gate else None
        self.salience = nn.Linear(shape.width, 1) if shape.sparse_layers else None
        self.upper = stack(EncoderLayer, shape.upper_layers, shape)
        self.norm = nn.LayerNorm(shape.width)

    @property
    def tagger(self) -> list[nn.Module]:
        """The parts that `read` runs."""
        return [self.embedding, self.lower, self.lower_norm, self.summary, self.tag_head, self.switch_head]

    def read(self, source: Tensor) -> Reading:
        """Run the lower layers and the heads, which is all that tagging needs."""
        bias, near = self._biases(source)
        bias = bias + only(near)
        states = self.dropout(self.embedding(source))
        for layer in self.lower:
            states = layer(states, bias)
        features = self.lower_norm(states)
        # A window is too little to tell kindred languages apart, so the heads get the sentence's mean too.
        own = in_sentence(source)[..., None].float()
        features = features + self.summary((features * own).sum(1, keepdim=True) / own.sum(1, keepdim=True))
        switches, pauses = self.switch_head(features).unbind(-1)
        return Reading(states, self.tag_head(features), switches, pauses)

    def forward(self, source: Tensor, states: Tensor, tags: Tensor, switches: Tensor) -> Tensor:
        """Run the upper layers on a reading."""
        bias, near = self._biases(source)
        if self.gate:
            cues = torch.cat([tags.softmax(-1), switches.sigmoid()[..., None]], -1)
            states = states * 2 * self.gate(cues).float().sigmoid()
        sparse = bias + self.routes(source, states, switches, near)
        for depth, layer in enumerate(self.upper):
            states = layer(states, sparse if depth < self.shape.sparse_layers else bias)
        return self.norm(states)

    def routes(self, source: Tensor, states: Tensor, switches: Tensor, near: Tensor) -> Tensor:
        """The bias that opens, beyond the window, the predicted switch points and the most salient tokens."""
        if not self.salience:
            return only(near)
        salience = self.salience(self.lower_norm(states))[..., 0].float() + only(source[..., PIECE] != PAD)
        rank = (salience[:, None, :] > salience[:, :, None]).float().sum(-1)
        routed = (rank < self.shape.routed) | (switches > 0)
        # Weighting a route by its salience is what gives salience a gradient.
        return torch.where(near, 0.0, (only(routed) - nn.functional.softplus(-salience))[:, None, None])

    def _biases(self, source: Tensor) -> tuple[Tensor, Tensor]:
        """The bias of a global layer, and which keys lie in each query's window."""
        positions = source[..., POSITION]
        offsets = positions[:, None, :] - positions[:, :, None]
        visible = source[..., PIECE] != PAD if self.shape.context else in_sentence(source)
        near = offsets.abs() <= (self.shape.window or torch.iinfo(torch.int32).max)
        return nearness(offsets, self.shape.heads) + only(visible)[:, None, None], near[:, None]


def in_sentence(source: Tensor) -> Tensor:
    """Which rows belong to the sentence itself, and not to its context or the padding."""
    return (source[..., PIECE] != PAD) & (source[..., POSITION] >= 0)
