"""The training objective: translation, plus the weighted losses of the three auxiliary heads."""

from typing import Annotated

import torch
from msgspec import Meta, Struct
from torch import Tensor, nn
from torch.nn import functional as F

from smolmix.runtime.vocabulary import FORM, PAD, PIECE, START
from smolmix.training.data.batches import IGNORED, Batch
from smolmix.training.model.attention import only
from smolmix.training.model.encoder import in_sentence
from smolmix.training.model.shape import Share
from smolmix.training.model.smol import SMoL

Weight = Annotated[float, Meta(ge=0)]


class LossWeights(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[loss]` table of a recipe. A weight of 0 turns a head's loss off."""

    tags: Weight = 0.4
    switches: Weight = 0.15
    reconstruction: Weight = 0.3
    label_smoothing: Share = 0.1

    def total(self, losses: dict[str, Tensor]) -> Tensor:
        weights = {
            "translation": 1 - self.label_smoothing,
            "smoothing": self.label_smoothing,
            "forms": 0.5,
            "tags": self.tags,
            "switches": self.switches,
            "reconstruction": self.reconstruction,
        }
        return torch.stack([weights[name] * loss for name, loss in losses.items()]).sum()


class Objective(nn.Module):
    def __init__(self, model: SMoL, weights: LossWeights) -> None:
        super().__init__()
        self.model = model
        self.weights = weights
        self.likelihood = Likelihood()

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """Each loss that the batch has labels for, summed over its pieces."""
        encoder, decoder = self.model.encoder, self.model.decoder
        reading = encoder.read(batch.source)
        losses = {
            "tags": _cross_entropy(reading.tags, batch.tags),
            "switches": _binary(reading.switches, batch.switches) + _binary(reading.pauses, batch.pauses),
        }
        hidden = batch.hidden != IGNORED
        if batch.target is None and not hidden.any():
            return losses
        encoded = encoder(batch.source, reading.states, reading.tags, reading.switches)
        if self.weights.reconstruction:
            logits = self.model.reconstruct(encoded[hidden])
            losses["reconstruction"] = _cross_entropy(logits, batch.hidden[hidden])
        if batch.target is None:
            return losses

        pieces = batch.target[..., PIECE]
        memory = decoder.remember(encoded, in_sentence(batch.source))
        prediction, _ = decoder(F.pad(pieces[:, :-1], (1, 0), value=START), memory)
        losses["translation"], losses["smoothing"] = self.likelihood(
            decoder.pieces.score(prediction.states),
            prediction.pointer,
            prediction.copying,
            batch.source[:, None, :, PIECE] == pieces[..., None],
            pieces.contiguous(),
        )
        # A piece's form is predicted one step late, when the piece itself is known.
        forms = batch.target[..., FORM].masked_fill(pieces == PAD, IGNORED)
        losses["forms"] = _cross_entropy(prediction.forms[:, 1:], forms[:, :-1])
        return losses


class Likelihood(nn.Module):
    """`Decoder.probabilities` for the right pieces alone, in log space, and the label-smoothing term."""

    def forward(
        self, logits: Tensor, pointer: Tensor, copying: Tensor, matches: Tensor, pieces: Tensor
    ) -> tuple[Tensor, Tensor]:
        logits = logits.float()
        total = logits.logsumexp(-1)
        # A sum under a mask, where a gather would do, lets the compiler fuse the backward pass.
        right = (logits * (torch.arange(logits.shape[2], device=pieces.device) == pieces[..., None])).sum(-1)
        generated = right - total + F.logsigmoid(-copying)
        copied = (pointer.log_softmax(-1) + only(matches)).logsumexp(-1) + F.logsigmoid(copying)
        real = pieces != PAD
        return -(torch.logaddexp(generated, copied) * real).sum(), ((total - logits.mean(-1)) * real).sum()


def _cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return F.cross_entropy(logits.flatten(0, -2), labels.flatten(), ignore_index=IGNORED, reduction="sum")


def _binary(logits: Tensor, labels: Tensor) -> Tensor:
    known = (labels != IGNORED).float()
    return F.binary_cross_entropy_with_logits(logits, labels * known, known, reduction="sum")
