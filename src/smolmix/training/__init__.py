"""The torch network, its data, the training loop and the export. Needs the `train` extra."""

from smolmix.extras import require

require("train", "torch", "matplotlib", "onnxscript", "sacrebleu", "safetensors", "scipy", "wordfreq")

from smolmix.training.fine_tuning import fine_tune  # noqa: E402
from smolmix.training.run import train  # noqa: E402

__all__ = ["fine_tune", "train"]
