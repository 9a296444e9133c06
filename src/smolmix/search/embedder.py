"""Sentence embedders: a Hugging Face model's ONNX build, or any function from texts to vectors."""

import json
import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError
from numpy.typing import ArrayLike
from tokenizers import Tokenizer

from smolmix.errors import InputError, ModelError
from smolmix.runtime.batching import in_batches
from smolmix.runtime.network import Graph
from smolmix.runtime.reading import Floats
from smolmix.runtime.vocabulary import Array, pad

Embed = Callable[[list[str]], ArrayLike]

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
_REVISIONS = {DEFAULT_EMBEDDER: "751bff37182d3f1213fa05d7196b954e230abad9"}
PROBE = "The parcel was due on Monday, and I would like my money back."
"""Indexes and models store its vector to recognise their embedder by, so it can never change."""
_LONGEST = 256
_BATCH = 512


class OnnxEmbedder:
    """A model on the Hugging Face Hub, or a folder, that has `onnx/model.onnx` and `tokenizer.json`."""

    def __init__(self, name: str | os.PathLike[str] = DEFAULT_EMBEDDER, threads: int | None = None) -> None:
        self.name = str(Path(name).absolute() if Path(name).is_dir() else name)
        self._threads = threads

    def __reduce__(self) -> tuple[type["OnnxEmbedder"], tuple[str, int | None]]:
        return OnnxEmbedder, (self.name, self._threads)

    def __call__(self, texts: Sequence[str]) -> Floats:
        graph, first_only = self._graph, self._pools_first_token

        def run(batch: list[Array]) -> list[Floats]:
            ids, mask = pad(batch), pad([np.ones_like(row) for row in batch])
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
            states = graph(*(inputs[name] for name in graph.inputs))[0]
            return list(states[:, 0] if first_only else (states * mask[..., None].astype(np.float32)).sum(1))

        rows = [np.array(self._tokenizer.encode(text).ids, np.int64) for text in texts]
        return unit(np.array(in_batches(run, rows, len, _BATCH, self._threads)))

    @cached_property
    def _graph(self) -> Graph:
        return Graph(fetch(self.name, "onnx/model.onnx"), gpu=True)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return load_tokenizer(self.name)

    @cached_property
    def _pools_first_token(self) -> bool:
        """Whether the model's sentence-transformers settings ask for that in place of the mean."""
        try:
            settings = self.name not in _REVISIONS and json.loads(
                fetch(self.name, "1_Pooling/config.json").read_bytes()
            )
        except ModelError as error:
            if isinstance(error.__cause__, EntryNotFoundError | None):
                return False
            raise
        return bool(settings and settings.get("pooling_mode_cls_token"))


def embed(embedder: Embed, texts: list[str]) -> Floats:
    """Any embedder's vectors, checked and of unit length."""
    vectors = np.asarray(embedder(texts), np.float32)
    if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
        raise InputError(f"The embedder must give a finite vector for each of {len(texts)} texts, not {vectors.shape}")
    return unit(vectors)


def unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)


def load_tokenizer(name: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(fetch(name, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_LONGEST)
    return tokenizer


def fetch(name: str, file: str) -> Path:
    """A file of a model, which is downloaded, with a progress bar, only the first time."""
    if Path(name).is_dir():
        if not Path(name, file).is_file():
            raise ModelError(f"The embedder's folder {name} has no {file}")
        return Path(name, file)
    try:
        cached = try_to_load_from_cache(name, file, revision=_REVISIONS.get(name))
        return Path(cached if isinstance(cached, str) else hf_hub_download(name, file, revision=_REVISIONS.get(name)))
    except Exception as error:  # The hub's errors and those of its HTTP client have no common base.
        raise ModelError(
            f"Can't fetch {file} of {name} from huggingface.co ({type(error).__name__}). To work offline, run "
            f"`hf download {name} onnx/model.onnx tokenizer.json --local-dir FOLDER` on a connected machine, "
            "copy the folder here, and give it as the embedder."
        ) from error
