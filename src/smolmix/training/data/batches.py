"""Examples as padded tensors, grouped by length."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import log
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from smolmix.runtime.vocabulary import FIRST_KEY, FORM, MASK, PAD, PIECE, SLOTS, Array, Vocabulary, pad
from smolmix.text.tags import TAGS, switch_points
from smolmix.text.tokens import WORD
from smolmix.training.data.examples import Example

IGNORED = -100
"""The label of a piece that has none."""

_TAG_IDS = {None: IGNORED} | {tag: index for index, tag in enumerate(TAGS)}
_KEY_DROPOUT = 0.1


class Batch(NamedTuple):
    source: Tensor
    tags: Tensor
    switches: Tensor
    pauses: Tensor
    hidden: Tensor
    """The source pieces that are masked."""
    target: Tensor | None

    @property
    def sizes(self) -> dict[str, int]:
        source, target = (0 if x is None else int((x[..., PIECE] != PAD).sum()) for x in (self.source, self.target))
        return {"source": source, "target": target, "pairs": len(self.source) if target else 0}

    def to(self, device: torch.device) -> "Batch":
        return Batch._make(None if tensor is None else tensor.to(device) for tensor in self)


class _Encoded(NamedTuple):
    source: Array
    labels: Array
    """For each piece of the sentence: its word's tag, switch and pause, and 1 if the word is to be hidden."""
    target: Array | None


class Batcher:
    """Makes batches of about `size` source pieces, hiding `masking` of the words."""

    def __init__(
        self, vocabulary: Vocabulary, size: int, masking: float = 0, random: np.random.Generator | None = None
    ) -> None:
        self._vocabulary = vocabulary
        self._size = size
        self._masking = masking
        self._random = random

    def batches(self, examples: Iterable[Example]) -> Iterator[Batch]:
        """The examples in order of length. Those with no translation have batches of their own."""
        encoded = sorted(map(self._encode, examples), key=_length_key)
        for _, alike in groupby(encoded, key=lambda example: example.target is None):
            batch: list[_Encoded] = []
            for example in alike:
                if batch and (len(batch) + 1) * len(example.source) > self._size:
                    yield self._collate(batch)
                    batch = []
                batch.append(example)
            yield self._collate(batch)

    def _encode(self, example: Example) -> _Encoded:
        context = example.previous.tokens if example.previous else ()
        slot = int(self._random.integers(SLOTS)) if self._random else 0
        source = self._vocabulary.encode_source(example.tokens, context, slot)
        switches = switch_points(word.tag for word in example.source)
        # An example that is there for its tags skips the upper layers, so has nothing to recover.
        tags_only = example.target is None and all(word.tag for word in example.source)
        masking = 0 if tags_only else self._masking
        draws = self._random.random(len(example.source)).tolist() if self._random else [1] * len(example.source)
        labels = [
            (
                _TAG_IDS[word.tag],
                index in switches if word.tag else IGNORED,
                word.pause if example.target else IGNORED,
                word.token.kind == WORD and draw < masking,
            )
            for index, (word, draw) in enumerate(zip(example.source, draws, strict=True))
        ]
        by_piece = np.full((len(source.rows), 4), IGNORED)
        by_piece[: source.starts[-1]] = np.repeat(labels, np.diff(source.starts), axis=0)
        target = None if example.target is None else self._vocabulary.encode_target(example.target, source)
        if target is not None and not example.cased:
            target[:, FORM] = IGNORED
        return _Encoded(source.rows, by_piece, target)

    def _collate(self, batch: Sequence[_Encoded]) -> Batch:
        source = pad([example.source for example in batch])
        tags, switches, pauses, hide = np.moveaxis(pad([example.labels for example in batch], IGNORED), 2, 0)
        masked = hide == 1
        hidden = np.where(masked, source[..., PIECE], IGNORED)
        source[masked, PIECE], source[masked, FIRST_KEY:] = MASK, 0
        if self._random:
            source[..., FIRST_KEY:] *= self._random.random(source[..., FIRST_KEY:].shape) > _KEY_DROPOUT
        targets = [example.target for example in batch if example.target is not None]
        tensors = map(torch.from_numpy, (source, np.where(masked, IGNORED, tags), switches, pauses, hidden))
        return Batch._make((*tensors, torch.from_numpy(pad(targets)) if targets else None))


def _length_key(example: _Encoded) -> tuple[bool, int, int]:
    # Going up and down the target lengths by turns keeps them close where the band of source lengths changes.
    band = int(8 * log(len(example.source)))
    return example.target is None, band, 0 if example.target is None else len(example.target) * (-1) ** band
