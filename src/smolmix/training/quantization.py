"""Int8 weights, and the modules that stand in for the float ones in the exported graphs."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import msgspec
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from smolmix.runtime.folder import WEIGHTS, read_manifest
from smolmix.training.data.batches import Batch
from smolmix.training.losses import LossWeights, Objective
from smolmix.training.model.attention import Attention
from smolmix.training.model.embeddings import PieceEmbedding
from smolmix.training.model.shape import Shape
from smolmix.training.model.smol import SMoL

_LARGEST_WEIGHT = 64
"""On a CPU without VNNI, ONNX Runtime adds two products in 16 bits, which larger weights would saturate."""
_SMALLEST = 16
"""A matrix with a shorter side stays float: it costs nothing, and its outputs are decisions."""
_STEADY = 3.5
"""How far above a usual token's peak a fixed scale may reach. Each doubling costs a bit of precision."""


def _scaled(values: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Each row stretched to fill -limit..limit, and the scale that undoes it."""
    scale = values.abs().amax(-1, keepdim=True).clamp(min=1e-8) / limit
    return values / scale, scale


class Int8Matrix(nn.Module):
    """A matrix with a scale for each row. It can only be exported, not run."""

    codes: Tensor
    scale: Tensor

    def __init__(self, weight: Tensor, peak: float | None) -> None:
        super().__init__()
        self.peak = peak
        """The largest input to expect, if one scale suits every token. That spares five of seven operators."""
        self.factor = 1.0
        scaled, scale = _scaled(weight.detach(), _LARGEST_WEIGHT)
        self.register_buffer("codes", scaled.round().to(torch.int8))
        self.register_buffer("scale", scale[:, 0].clone())

    def look_up(self, rows: Tensor) -> Tensor:
        return nn.functional.embedding(rows, self.codes).float() * self.scale[rows][..., None]

    def multiply(self, states: Tensor) -> Tensor:
        # A scale that is fixed, or the token's own, keeps a sentence independent of its neighbours in the batch.
        if self.peak:
            return self._product(states, self.peak / 127)
        scaled, scale = _scaled(states, 127)
        return scale * self._product(scaled, 1.0)

    def _product(self, states: Tensor, step: float) -> Tensor:
        symbolic, zero = torch.onnx.ops.symbolic, torch.tensor(128, dtype=torch.uint8)
        codes = symbolic("QuantizeLinear", (states, torch.tensor(step), zero), dtype=torch.uint8, shape=states.shape)
        return symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (
                codes,
                self.codes.T,
                torch.tensor(step * self.factor),
                self.scale,
                zero,
                torch.tensor(0, dtype=torch.int8),
            ),
            dtype=torch.float32,
            shape=(*states.shape[:-1], len(self.scale)),
            version=1,
        )


class Int8Linear(Int8Matrix):
    def __init__(self, linear: nn.Linear, peak: float | None) -> None:
        super().__init__(linear.weight, peak)
        self.bias = linear.bias

    def forward(self, states: Tensor) -> Tensor:
        return self.multiply(states) if self.bias is None else self.multiply(states) + self.bias


class Int8Embedding(Int8Matrix):
    def __init__(self, embedding: nn.Embedding, peak: float | None) -> None:
        super().__init__(embedding.weight, peak)
        self.num_embeddings, self.embedding_dim = embedding.weight.shape

    forward = Int8Matrix.look_up
    score = Int8Matrix.multiply
    at = PieceEmbedding.at


def quantize(model: SMoL, sample: Sequence[Batch]) -> SMoL:
    """A copy of the model with its large matrices in int8, ready for export."""
    model = copy.deepcopy(model).cpu().eval()
    peaks = _steady_peaks(model, sample)
    replacements: dict[nn.Module, nn.Module] = {}
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear | nn.Embedding) and min(child.weight.shape) >= _SMALLEST:
                peak = peaks.get(child)
                int8 = Int8Linear(child, peak) if isinstance(child, nn.Linear) else Int8Embedding(child, peak)
                setattr(parent, name, replacements.setdefault(child, int8))
        if isinstance(parent, Attention) and isinstance(query := parent.get_submodule("query"), Int8Linear):
            # ONNX Runtime has a fast kernel for a single query only if the product needs no scaling.
            query.factor, parent.scale = parent.scale, 1.0
    return model


def _steady_peaks(model: SMoL, sample: Sequence[Batch]) -> dict[nn.Module, float]:
    """The largest input of each matrix whose tokens all come near it, as those of a layer norm do."""
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)
    with torch.no_grad(), ExitStack() as hooks:
        for module in model.modules():
            if isinstance(module, nn.Linear):
                note = module.register_forward_pre_hook(
                    lambda its, given: seen[its].append(given[0].abs().amax(-1).flatten())
                )
                hooks.enter_context(note)
        for batch in sample:
            Objective(model, LossWeights(reconstruction=0))(batch)
    seen[model.decoder.pieces] = seen[model.decoder.pointer_query]
    peaks = {module: torch.cat(parts) for module, parts in seen.items() if parts}
    return {module: its.max().item() for module, its in peaks.items() if its.max() < _STEADY * its.median()}


def load_model(folder: Path) -> SMoL:
    """A model folder as a float torch model, to train further. That would outdate its sentence head."""
    model = SMoL(msgspec.convert(read_manifest(folder).shape | {"sentence_width": 0}, Shape))
    stored = load_file(folder / WEIGHTS)
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            if name in stored:
                parameter.copy_(stored[name])
            else:
                module = name.removesuffix(".weight")
                parameter.copy_(stored[f"{module}.codes"] * stored[f"{module}.scale"][:, None])
    return model
