"""A model folder's graphs, on ONNX Runtime."""

from functools import cached_property
from pathlib import Path
from typing import Any, Self

import onnxruntime
from numpy.typing import NDArray

from smolmix.errors import InputError, ModelError
from smolmix.runtime.folder import DECODER, EMBEDDER, ENCODER, SHIPPED, TAGGER, Manifest, Model, locate, read_manifest
from smolmix.runtime.vocabulary import Vocabulary

_SLOWER = ["SkipLayerNormFusion"]
"""On a CPU the fused operator takes several times as long as its parts."""


class Graph:
    """An ONNX graph as a function of arrays. Several threads may call it at once.

    With `gpu`, it runs on CUDA if this build of ONNX Runtime has it. That has no kernels for our int8 graphs.
    """

    def __init__(self, path: Path, gpu: bool = False) -> None:
        cuda = ["CUDAExecutionProvider"] * (gpu and "CUDAExecutionProvider" in onnxruntime.get_available_providers())
        options = onnxruntime.SessionOptions()
        # The operators are too small to share out; whole batches go to threads instead.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                path, options, [*cuda, "CPUExecutionProvider"], disabled_optimizers=_SLOWER
            )
        except Exception as error:  # ONNX Runtime's errors have no base class of their own.
            raise ModelError(f"Can't load {path}: {error}") from error
        self.inputs = [value.name for value in self._session.get_inputs()]

    def __call__(self, *arrays: NDArray[Any]) -> list[NDArray[Any]]:
        return self._session.run(None, dict(zip(self.inputs, arrays, strict=True)))


class Network:
    """The parts of a model folder, each loaded when it is first needed."""

    def __init__(self, folder: Model | None = None, threads: int | None = None) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        self.folder = SHIPPED if folder is None else Path(folder).expanduser().absolute()
        self.threads = threads

    @classmethod
    def for_tagging(cls, model: Model | None, threads: int | None) -> Self:
        """The model's own network if it has a tag head, or else the shipped one. A wrong path fails here."""
        return cls(model if model is not None and locate(model)[1].tags else None, threads)

    def __reduce__(self) -> tuple[type["Network"], tuple[Path | None, int | None]]:
        return Network, (None if self.folder == SHIPPED else self.folder, self.threads)  # Each machine has its own.

    @cached_property
    def manifest(self) -> Manifest:
        return read_manifest(self.folder)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.load(self.folder)

    @cached_property
    def tagger(self) -> Graph:
        return Graph(self.folder / TAGGER)

    @cached_property
    def encoder(self) -> Graph:
        return Graph(self.folder / ENCODER)

    @cached_property
    def decoder(self) -> Graph:
        return Graph(self.folder / DECODER)

    @cached_property
    def embedder(self) -> Graph:
        return Graph(self.folder / EMBEDDER)
