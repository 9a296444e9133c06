"""Int8 weights, and the modules that stand in for the float ones in the exported graphs."""

import copy
from pathlib import Path

import msgspec
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from smolmix.runtime.folder import WEIGHTS, read_manifest
from smolmix.training.model.embeddings import PieceEmbedding
from smolmix.training.model.shape import Shape
from smolmix.training.model.smol import SMoL

_LARGEST_WEIGHT = 64
"""On a CPU without VNNI, ONNX Runtime adds two products in 16 bits, which larger weights would saturate."""
_SMALLEST = 16
"""A matrix with a shorter side stays float: it costs nothing, and its outputs are decisions."""


def _scaled(values: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Each row stretched to fill -limit..limit, and the scale that undoes it."""
    scale = values.abs().amax(-1, keepdim=True).clamp(min=1e-8) / limit
    return values / scale, scale


class Int8Matrix(nn.Module):
    """A matrix with a scale for each row. It can only be exported, not run."""

    codes: Tensor
    scale: Tensor

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        scaled, scale = _scaled(weight.detach(), _LARGEST_WEIGHT)
        self.register_buffer("codes", scaled.round().to(torch.int8))
        self.register_buffer("scale", scale[:, 0].clone())

    def look_up(self, rows: Tensor) -> Tensor:
        return nn.functional.embedding(rows, self.codes).float() * self.scale[rows][..., None]

    def multiply(self, states: Tensor) -> Tensor:
        # A scale for each token, and not for the batch, keeps a sentence independent of its neighbours.
        scaled, scale = _scaled(states, 127)
        one, zero = torch.tensor(1.0), torch.tensor(128, dtype=torch.uint8)
        symbolic = torch.onnx.ops.symbolic
        codes = symbolic("QuantizeLinear", (scaled, one, zero), dtype=torch.uint8, shape=states.shape)
        return scale * symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (codes, self.codes.T, one, self.scale, zero, torch.tensor(0, dtype=torch.int8)),
            dtype=torch.float32,
            shape=(*states.shape[:-1], len(self.scale)),
            version=1,
        )


class Int8Linear(Int8Matrix):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear.weight)
        self.bias = linear.bias

    def forward(self, states: Tensor) -> Tensor:
        return self.multiply(states) if self.bias is None else self.multiply(states) + self.bias


class Int8Embedding(Int8Matrix):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__(embedding.weight)
        self.num_embeddings, self.embedding_dim = embedding.weight.shape

    forward = Int8Matrix.look_up
    score = Int8Matrix.multiply
    at = PieceEmbedding.at


def quantize(model: SMoL) -> SMoL:
    """A copy of the model with its large matrices in int8, ready for export."""
    model = copy.deepcopy(model).cpu().eval()
    replacements: dict[nn.Module, nn.Module] = {}
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear | nn.Embedding) and min(child.weight.shape) >= _SMALLEST:
                int8 = Int8Linear(child) if isinstance(child, nn.Linear) else Int8Embedding(child)
                setattr(parent, name, replacements.setdefault(child, int8))
    return model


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
