"""The format of a model folder."""

from pathlib import Path
from typing import Any

import msgspec

from smolmix.errors import ModelError

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "models" / "mixed-en"

MANIFEST, WEIGHTS, PIECES, LEXICON = "model.json", "weights.safetensors", "pieces.model", "lexicon.json"
TAGGER, ENCODER, DECODER, EMBEDDER = "tagger.onnx", "encoder.onnx", "decoder.onnx", "embedder.onnx"
"""The graphs hold no matrices of their own: they point into `WEIGHTS`."""


class _Versioned(msgspec.Struct, frozen=True):
    format: int


class Manifest(_Versioned, frozen=True):
    digest: str
    """The start of the SHA-256 of the weights, which names the model in a score's signature."""
    tags: list[str]
    """The tag behind each output of the tag head."""
    shape: dict[str, Any]
    """The recipe's `[model]` table."""
    teacher: list[float]
    """A vector that identifies the embedder whose space the sentence head writes in. Empty if it has none."""


def read_manifest(folder: Path) -> Manifest:
    try:
        text = (folder / MANIFEST).read_bytes()
        if (version := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
            raise ModelError(f"{folder} is a model of format {version}: upgrade smolmix, which reads {FORMAT}")
        return msgspec.json.decode(text, type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(f"{folder} is not a model folder: {MANIFEST}: {error}") from error
