"""Sentences a second on one core, beside CTranslate2 int8 in two common shapes.

Ours is timed from string to string, in a new translator, on sentences that it has not seen. The peers have
random weights, are given their tokens ready-made, and are held to the reference's length.
"""

import os
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

import click
import ctranslate2
import numpy as np
from ctranslate2.specs import TransformerSpec
from sets import data_option, rows
from timing import seconds

import smolmix
from smolmix import Tagger, Translator
from smolmix.text.tokens import tokenize

PEERS = {"Transformer-base": (6, 512, 2048), "Firefox tiny": (2, 256, 1536)}
VOCABULARY = ["<unk>", "<s>", "</s>", *map(str, range(32_000 - 3))]
SETS = ("hi/written", "es/written", "ta/written", "bn/written", "hi/hinglish-top")


def build_peer(folder: str, decoder_layers: int, width: int, feed_forward: int) -> ctranslate2.Translator:
    generator = np.random.default_rng(0)

    def fill(linear, outputs, inputs=width):
        linear.weight = generator.standard_normal((outputs, inputs), np.float32) * 0.02

    spec = TransformerSpec.from_config((6, decoder_layers), 8)
    norms = [spec.encoder.layer_norm, spec.decoder.layer_norm]
    for table in (spec.encoder.embeddings[0], spec.decoder.embeddings, spec.decoder.projection):
        fill(table, len(VOCABULARY))
    for layer in (*spec.encoder.layer, *spec.decoder.layer):
        fill(layer.ffn.linear_0, feed_forward)
        fill(layer.ffn.linear_1, width, feed_forward)
        norms.append(layer.ffn.layer_norm)
        for part, multiples in (("self_attention", (3, 1)), ("attention", (1, 2, 1))):
            if attention := getattr(layer, part, None):
                norms.append(attention.layer_norm)
                for linear, multiple in zip(attention.linear, multiples, strict=True):
                    fill(linear, multiple * width)
    for norm in norms:
        norm.gamma, norm.beta = np.ones(width, np.float32), np.zeros(width, np.float32)
    spec.register_source_vocabulary(VOCABULARY)
    spec.register_target_vocabulary(VOCABULARY)
    spec.validate()
    spec.optimize("int8")
    spec.save(folder)
    return ctranslate2.Translator(folder, compute_type="int8", intra_threads=1)


def run_peer(peer: ctranslate2.Translator, lengths: list[tuple[int, int]], batch: int) -> None:
    """A token for each word and mark, which is fewer than a real vocabulary would need."""
    for first in range(0, len(lengths), batch):
        part = lengths[first : first + batch]
        out = round(np.mean([target for _, target in part]))
        sources = [VOCABULARY[3 : 3 + source] for source, _ in part]
        peer.translate_batch(sources, beam_size=1, min_decoding_length=out, max_decoding_length=out)


@click.command()
@data_option
def main(data: Path) -> None:
    available = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, available[:1])
    pairs = list({row[0]: row for name in SETS for row in rows(data / f"parallel/{name}.dev.tsv.gz")}.values())
    random.Random(0).shuffle(pairs)
    texts = [source for source, _ in pairs]
    lengths = [(len(tokenize(source)) + 1, len(tokenize(english)) + 1) for source, english in pairs]
    click.echo(f"{len(texts)} texts, of {np.mean(lengths, axis=0).round(1)} tokens in and out\n")

    def ours(new: Callable[[], Callable[..., object]]) -> tuple[float, float]:
        def fresh() -> Callable[..., object]:
            (run := new())("garam karo")
            return run

        alone = fresh()
        return median(seconds(fresh(), texts) for _ in range(3)), median(seconds(alone, t) for t in texts[:100])

    results = {
        "smolmix translate": ours(lambda: Translator(threads=1).translate),
        "smolmix tag": ours(lambda: Tagger(threads=1).tag),
    }
    for name, shape in PEERS.items():
        with tempfile.TemporaryDirectory() as folder:
            peer = build_peer(folder, *shape)
            latency = median(seconds(run_peer, peer, [one], 1) for one in lengths[:100])
            results[name] = (min(seconds(run_peer, peer, sorted(lengths), batch) for batch in (32, 128)), latency)
            fixed = [(16, 14)] * len(texts)
            latency = median(seconds(run_peer, peer, [one], 1) for one in fixed[:30])
            results[f"{name}, 16 tokens in and 14 out"] = seconds(run_peer, peer, fixed, 128), latency
    os.sched_setaffinity(0, available[:2])
    results["smolmix translate, on two cores"] = ours(lambda: Translator(threads=2).translate)
    click.echo("| | Sentences a second | Translation's ratio | One sentence, ms |\n|---|--:|--:|--:|")
    for name, (total, latency) in results.items():
        ratio = total / results["smolmix translate"][0]
        click.echo(f"| {name} | {len(texts) / total:.0f} | {ratio:.2f} | {1000 * latency:.1f} |")
    alone = [smolmix.translate(text) for text in texts]
    differ = sum(map(str.__ne__, alone, smolmix.translate(texts)))
    click.echo(f"\n{differ} of the {len(texts)} texts translate differently alone and in a batch.")


if __name__ == "__main__":
    main()
