"""Where one of our models looks in the source as it writes each piece."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, cast

import torch

from smolmix.evaluation.sets import switches_in
from smolmix.runtime.network import Network
from smolmix.runtime.reading import LONGEST, Passage, read
from smolmix.runtime.search import search
from smolmix.runtime.vocabulary import START
from smolmix.tagging.words import Word
from smolmix.text.tokens import tokenize
from smolmix.training.model.attention import Attention
from smolmix.training.model.encoder import in_sentence
from smolmix.training.quantization import load_model


class HeatMap(NamedTuple):
    source: list[tuple[str, bool]]
    """Each token, and whether the language switches at it."""
    rows: list[tuple[str, list[float]]]
    """Each piece of the output, with the share of its attention that each token gets."""


def heat_map(folder: Path, text: str, words: Sequence[Word]) -> HeatMap:
    """The last decoder layer's attention, as a mean over its heads and a sum over each token's pieces."""
    network, model, tokens = Network(folder), load_model(folder).eval(), tokenize(text)[:LONGEST]
    [reading] = read(network, [Passage(0, tokens)])
    [[hypothesis]] = search(network, [reading], beam=1)
    seen = []
    attention = cast(Attention, model.decoder.layers[-1].source_attention)
    attention.register_forward_pre_hook(
        lambda _, given: seen.append(attention.weights(given[0], given[1][0], given[2]))
    )
    source = torch.from_numpy(reading.source.rows)[None]
    with torch.no_grad():
        memory = model.decoder.remember(model.encoder(source, *model.encoder.read(source)[:3]), in_sentence(source))
        model.decoder(torch.tensor([[START, *hypothesis.pieces]]), memory)
    by_piece, starts = seen[0][0].mean(0)[:-1], reading.source.starts
    by_token = torch.stack([part.sum(1) for part in by_piece.tensor_split(starts[1:], 1)[:-1]], 1)
    spans, pieces = reading.source.spans, network.vocabulary.target_pieces
    written = [spans[id].text if id in spans else pieces.id_to_piece(id).strip("▁") for id in hypothesis.pieces]
    switches = {words[index].start for index in switches_in(words)}
    return HeatMap([(t.text, t.start in switches) for t in tokens], list(zip(written, by_token.tolist(), strict=True)))
