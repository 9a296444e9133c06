"""The torch network, its data, the training loop and the export. Needs the `train` extra."""

from smolmix.extras import require

require("train", "torch", "onnxscript", "safetensors", "scipy", "wordfreq")

from smolmix.training.run import train  # noqa: E402

__all__ = ["train"]
