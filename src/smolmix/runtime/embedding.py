"""Sentence vectors straight from the source text, by the head that was distilled onto the encoder."""

from collections.abc import Sequence

import numpy as np

from smolmix.runtime.batching import in_batches
from smolmix.runtime.network import Network
from smolmix.runtime.reading import Floats, Reading, lower_outputs, read_texts
from smolmix.runtime.vocabulary import pad

_BATCH = 768


def embed_sources(network: Network, texts: Sequence[str]) -> Floats:
    """For each text, the sum of its passages' unit vectors, weighted by their lengths."""

    def run(batch: list[Reading]) -> list[Floats]:
        return list(network.embedder(pad([reading.source.rows for reading in batch]), *lower_outputs(batch))[0])

    vectors = np.zeros((len(texts), network.manifest.shape["sentence_width"]), np.float32)
    for readings in read_texts(network, texts):
        embedded = in_batches(run, readings, lambda reading: len(reading.source.rows), _BATCH, network.threads)
        for reading, vector in zip(readings, embedded, strict=True):
            vectors[reading.passage.text] += len(reading.passage.tokens) * vector
    return vectors
