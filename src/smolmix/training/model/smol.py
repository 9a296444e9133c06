"""The whole network."""

from torch import Tensor, nn

from smolmix.training.model.decoder import Decoder
from smolmix.training.model.embeddings import PieceEmbedding
from smolmix.training.model.encoder import Encoder
from smolmix.training.model.heads import SentenceHead, SparseHead
from smolmix.training.model.shape import Shape


class SMoL(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.encoder = Encoder(shape)
        shared = self.encoder.embedding.pieces
        self.decoder = Decoder(shape, shared if shape.share_embeddings else PieceEmbedding(shape))
        self.reconstruction_head = SparseHead(shape, shape.width)
        self.sentence_head = SentenceHead(shape) if shape.sentence_width else None

    def reconstruct(self, encoded: Tensor) -> Tensor:
        """The logits of the source pieces behind these encoder states."""
        return self.encoder.embedding.pieces.score(self.reconstruction_head(encoded)).float()
