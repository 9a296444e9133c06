"""A trained network as a model folder: int8 weights, and the graphs that the runtime calls."""

import hashlib
import json
import logging
import shutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import msgspec
import onnx_ir
import torch
from onnxscript.optimizer import optimize_ir
from safetensors.torch import save
from torch import Tensor, nn
from torch.export import Dim

from smolmix.runtime.folder import DECODER, EMBEDDER, ENCODER, FORMAT, TAGGER, WEIGHTS, Manifest, write_manifest
from smolmix.runtime.vocabulary import COLUMNS, PAD, Vocabulary
from smolmix.text.tags import TAGS
from smolmix.training.data.batches import Batch
from smolmix.training.model.attention import only
from smolmix.training.model.decoder import Memory
from smolmix.training.model.encoder import in_sentence
from smolmix.training.model.smol import SMoL
from smolmix.training.quantization import quantize

Step = Callable[..., Sequence[Tensor]]


def export(model: SMoL, vocabulary: Vocabulary, folder: Path, sample: Sequence[Batch], tags: bool = True) -> None:
    """Write a model into an empty folder. `sample` has typical pairs, and `tags` says that the tag head is trained."""
    int8 = quantize(model, sample)
    tensors = dict(chain(int8.named_parameters(), int8.named_buffers()))
    weights = save(tensors)
    (folder / WEIGHTS).write_bytes(weights)

    # Examples of each input, with axes of different sizes so that the exporter takes none for another.
    source, pieces = torch.ones(2, 7, COLUMNS, dtype=torch.long), torch.ones(2, 5, dtype=torch.long)
    source_axes, memory_axes = {0: "batch", 1: "source"}, {0: "batch", 1: "sentence"}
    with torch.no_grad():
        float_model = model.cpu().eval()
        reading = _tag(float_model, source)[:3]
        pointer_keys, *layers = _encode(float_model, source, pieces, *reading)
    graphs: dict[str, tuple[Step, list[tuple[Tensor, dict[int, str]]]]] = {
        TAGGER: (_tag, [(source, source_axes)]),
        ENCODER: (_encode, [(source, source_axes), (pieces, memory_axes), *((x, source_axes) for x in reading)]),
        DECODER: (
            _decode,
            [
                (pieces[:, :1], {0: "batch"}),
                (pieces, memory_axes),
                (pointer_keys, memory_axes),
                *((values, {0: "batch", 2: "sentence"}) for values in layers),
                *((values[:, :, :3], {0: "batch", 2: "past"}) for values in layers),
            ],
        ),
    }
    if model.sentence_head:
        graphs[EMBEDDER] = _embed, [(values, source_axes) for values in (source, *reading)]
    for name, (step, inputs) in graphs.items():
        graph = _trace(_Wrapper(int8, step), inputs)
        _point_into(weights, graph, int8)
        onnx_ir.save(graph, folder / name)

    vocabulary.save(folder)
    teacher = [round(value, 4) for value in model.sentence_head.teacher.tolist()] if model.sentence_head else []
    shape, target = msgspec.to_builtins(model.shape), vocabulary.lexicon.target
    write_manifest(folder, Manifest(FORMAT, digest_of(folder), list(TAGS) * tags, shape, teacher, target))


def digest_of(folder: Path) -> str:
    """A name for what the files say, leaving out the graphs, whose bytes differ from exporter to exporter."""
    files = sorted(file for file in folder.iterdir() if file.suffix != ".onnx")
    return hashlib.sha256(b"".join(hashlib.sha256(file.read_bytes()).digest() for file in files)).hexdigest()[:12]


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder to fill. A model that is already at `folder` stays whole until this one is complete."""
    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    yield partial
    shutil.rmtree(folder, ignore_errors=True)
    partial.rename(folder)


def _tag(model: SMoL, source: Tensor) -> Sequence[Tensor]:
    return tuple(model.encoder.read(source))


def _encode(model: SMoL, source: Tensor, pieces: Tensor, *reading: Tensor) -> Sequence[Tensor]:
    """The decoder's memory, cut to the length of `pieces`: the rows beyond hold only context."""
    encoded = model.encoder(source, *reading).index_select(1, torch.arange(pieces.shape[1]))
    memory = model.decoder.remember(encoded, pieces != PAD)
    return memory.pointer_keys, *chain.from_iterable(memory.layers)


def _embed(model: SMoL, source: Tensor, *reading: Tensor) -> Sequence[Tensor]:
    assert model.sentence_head
    return (model.sentence_head(model.encoder(source, *reading), in_sentence(source)),)


def _decode(
    model: SMoL, last: Tensor, source_pieces: Tensor, pointer_keys: Tensor, *caches: Tensor
) -> Sequence[Tensor]:
    """The next piece's probabilities, the last piece's form, and the cache for the next step."""
    pairs, depth = list(zip(caches[::2], caches[1::2], strict=True)), model.shape.decoder_layers
    memory = Memory(only(source_pieces != PAD)[:, None], pointer_keys, pairs[:depth])
    prediction, present = model.decoder(last, memory, pairs[depth:])
    probabilities = model.decoder.probabilities(prediction, source_pieces)
    return probabilities.flatten(1), prediction.forms.flatten(1).argmax(1), *chain.from_iterable(present)


class _Wrapper(nn.Module):
    def __init__(self, model: SMoL, step: Step) -> None:
        super().__init__()
        self.model, self.step = model, step

    def forward(self, inputs: list[Tensor]) -> Sequence[Tensor]:
        return self.step(self.model, *inputs)


def _trace(module: nn.Module, inputs: list[tuple[Tensor, dict[int, str]]]) -> onnx_ir.Model:
    examples = [example.clone(memory_format=torch.contiguous_format) for example, _ in inputs]
    shapes = [{axis: Dim(name) for axis, name in axes.items()} for _, axes in inputs]
    for chatty in ("torch.onnx", "onnxscript"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(), (examples,), dynamic_shapes=(shapes,), opset_version=20, optimize=False, verbose=False
        )
    assert program is not None
    graph = program.model
    # Folding a transpose would give a graph its own copy of a matrix.
    optimize_ir(graph, should_fold=lambda node: False if node.op_type == "Transpose" else None)
    for node in graph.graph:
        node.metadata_props.clear()  # Stack traces, with the paths of the machine that exported.
    graph.graph.metadata_props.clear()
    return graph


def _point_into(weights: bytes, graph: onnx_ir.Model, model: nn.Module) -> None:
    """Make the graph's matrices references to their bytes in the weights file."""
    header_end = 8 + int.from_bytes(weights[:8], "little")
    header = json.loads(weights[8:header_end])
    stored_as = {id(buffer): name for name, buffer in model.named_buffers()}
    for name, buffer in model.named_buffers("model", remove_duplicate=False):
        value = graph.graph.initializers.get(name)
        if value is not None and value.const_value is not None and buffer.ndim == 2:
            start, end = header[stored_as[id(buffer)]]["data_offsets"]
            tensor = value.const_value
            value.const_value = onnx_ir.ExternalTensor(
                WEIGHTS, header_end + start, end - start, tensor.dtype, shape=onnx_ir.Shape(buffer.shape), name=name
            )
