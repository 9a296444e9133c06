"""The format of a model folder."""

import os
from pathlib import Path
from typing import Any, Literal

import msgspec

from smolmix.errors import ModelError
from smolmix.text.languages import ENGLISH

FORMAT = 2
SHIPPED = Path(__file__).parents[1] / "models" / "mixed-en"
SHIPPED_BY_TARGET = {ENGLISH: SHIPPED, "bn": SHIPPED.with_name("en-bn")}

MANIFEST, WEIGHTS, HISTORY = "model.json", "weights.safetensors", "history.json"
PIECES, TARGET_PIECES, LEXICON, GLOSSES = "pieces.model", "target-pieces.model", "lexicon.json", "glosses.marisa"
TAGGER, ENCODER, DECODER, EMBEDDER = "tagger.onnx", "encoder.onnx", "decoder.onnx", "embedder.onnx"
"""The graphs hold no matrices of their own: they point into `WEIGHTS`."""

Model = str | os.PathLike[str]
"""A model folder, or a Hugging Face model or its folder after one of `PRETRAINED`."""
PRETRAINED = ("hf:", "hf+script:")


class _Versioned(msgspec.Struct, frozen=True):
    format: int


class Manifest(_Versioned, frozen=True, omit_defaults=True):
    digest: str
    """The start of a SHA-256 of the weights and the vocabulary, which names the model in a score's signature."""
    tags: list[str] = []
    """The tag behind each output of the tag head. Empty if it has none that was trained."""
    shape: dict[str, Any] = {}
    """The recipe's `[model]` table."""
    teacher: list[float] = []
    """A vector that identifies the embedder whose space the sentence head writes in. Empty if it has none."""
    target: str = ENGLISH
    calibration: list[float] = []
    """The weights that turn the signs of a good translation into a confidence."""
    pretrained: Literal["as typed", "native script"] | None = None
    """For a fine-tuned Hugging Face model, how it takes its input."""


def read_manifest(folder: Path) -> Manifest:
    try:
        text = (folder / MANIFEST).read_bytes()
        if (version := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
            raise ModelError(f"{folder} is a model of format {version}: upgrade smolmix, which reads {FORMAT}")
        return msgspec.json.decode(text, type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(f"{folder} is not a model folder: {MANIFEST}: {error}") from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.encode(manifest) + b"\n")


def locate(model: Model | None) -> tuple[Path, Manifest]:
    """Where a model is and what it is. For one on the Hugging Face hub, the path is its name."""
    name = os.fspath(SHIPPED if model is None else model)
    if name.startswith(PRETRAINED):
        scheme, _, rest = name.partition(":")
        return Path(rest), Manifest(FORMAT, name, pretrained="as typed" if scheme == "hf" else "native script")
    folder = Path(name).expanduser().absolute()
    return folder, read_manifest(folder)
