"""The size of the network, and which of its parts are on."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0)]
Size = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(ge=0, le=1)]


class Shape(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[model]` table of a recipe. With every part off, the network is a plain Transformer."""

    pieces: Size = 8192
    words: bool = False
    """Give each side a vocabulary of its `pieces` commonest words, in place of shared subwords."""
    width: Size = 256
    heads: Size = 4
    feed_forward: Size = 704
    lower_layers: Size = 3
    """Encoder layers below the tag and switch heads. Tagging runs only these."""
    upper_layers: Size = 3
    decoder_layers: Size = 2
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.1

    gate: bool = True
    """Scale each token's state by a function of its predicted language and switch probability."""
    window: Count = 8
    """How far the lower layers and the sparse ones look, in pieces. With 0, everywhere."""
    sparse_layers: Count = 1
    """How many of the upper layers see only their window and the routed tokens."""
    routed: Size = 4
    """How many salient tokens are routed, beside the predicted switch points."""
    head_features: Annotated[float, Meta(gt=0, le=1)] = 0.5
    """The share of the encoder's features that each auxiliary head selects."""
    context: bool = True
    """Read the end of the sentence before."""
    copy: bool = True
    """Point at source pieces as well as generate pieces."""
    spelling_buckets: Count = 65536
    """The size of the table of hashed spelling keys. With 0, words are only their pieces."""
    share_embeddings: bool = True
    """Use one table for the source, the target and the output."""
    share_layers: bool = False
    """Use one set of weights for all the lower layers, one for the upper and one for the decoder's."""
    sentence_width: Count = 0
    """The width of the sentence head's vectors. Distillation sets it."""

    def __post_init__(self) -> None:
        if self.width % (4 * self.heads):
            raise ValueError("`width` must be a multiple of four times `heads`")
        if self.words and (self.copy or self.share_embeddings):
            raise ValueError("`words` needs `copy` and `share_embeddings` off")
        if self.sparse_layers > self.upper_layers:
            raise ValueError("`sparse_layers` can't exceed `upper_layers`")
