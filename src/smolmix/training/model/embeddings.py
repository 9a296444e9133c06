"""Pieces, forms, spellings and positions as vectors."""

import torch
from torch import Tensor, nn

from smolmix.runtime.vocabulary import COLUMNS, FIRST_KEY, FORM, FORMS, PIECE, POSITION
from smolmix.training.model.shape import Shape


class PieceEmbedding(nn.Embedding):
    """Reads pieces and, with the same weights, scores them."""

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape.pieces, shape.width)
        nn.init.normal_(self.weight, std=shape.width**-0.5)

    def at(self, pieces: Tensor, positions: Tensor) -> Tensor:
        half = self.embedding_dim // 2
        angles = positions[..., None].float() * 1000.0 ** (-torch.arange(half, device=pieces.device) / half)
        return self(pieces) * self.embedding_dim**0.5 + torch.cat([angles.sin(), angles.cos()], -1)

    def score(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.weight)


class SourceEmbedding(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.pieces = PieceEmbedding(shape)
        self.forms = nn.Embedding(FORMS, shape.width)
        nn.init.normal_(self.forms.weight, std=0.2)
        self.spellings = SpellingEmbedding(shape) if shape.spelling_buckets else None

    def forward(self, source: Tensor) -> Tensor:
        states = self.pieces.at(source[..., PIECE], source[..., POSITION]) + self.forms(source[..., FORM])
        return states + self.spellings(source[..., FIRST_KEY:]) if self.spellings else states


class SpellingEmbedding(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.table = nn.Embedding(shape.spelling_buckets, shape.width // 4)
        # Small, so that a key that training never saw adds next to nothing.
        nn.init.normal_(self.table.weight, std=0.02)
        self.mix = nn.Linear((COLUMNS - FIRST_KEY) * self.table.embedding_dim, shape.width, bias=False)

    def forward(self, keys: Tensor) -> Tensor:
        return self.mix(self.table(keys % self.table.num_embeddings).flatten(2) * self.table.embedding_dim**0.5)
