"""Teaching the sentence head to give a source the vector that an English embedder gives its translation."""

import logging
from collections.abc import Iterable, Sequence
from itertools import islice

import torch
from msgspec.structs import replace
from torch import Tensor

from smolmix.runtime.vocabulary import Vocabulary, pad
from smolmix.text.tokens import join
from smolmix.training.data.examples import Example
from smolmix.training.devices import autocast
from smolmix.training.model.encoder import in_sentence
from smolmix.training.model.heads import SentenceHead
from smolmix.training.model.smol import SMoL
from smolmix.training.recipe import Distillation

log = logging.getLogger(__name__)

_BATCH = 96


def distil(model: SMoL, vocabulary: Vocabulary, examples: Iterable[Example], settings: Distillation) -> None:
    """Give the model a sentence head. The encoder is left as it is, so translations don't change."""
    from smolmix.search.embedder import PROBE, OnnxEmbedder

    teacher = OnnxEmbedder(settings.teacher)
    pairs = islice((example for example in examples if example.target), settings.pairs)
    encoded = [(vocabulary.encode_source(e.tokens).rows, join(e.target or ())) for e in pairs]
    encoded.sort(key=lambda pair: len(pair[0]))
    english = list({text: None for _, text in encoded})
    vectors = dict(zip(english, torch.from_numpy(teacher(english)), strict=True))

    device = next(model.parameters()).device
    batches = []
    for first in range(0, len(encoded), _BATCH):
        sources, texts = zip(*encoded[first : first + _BATCH], strict=True)
        source = torch.from_numpy(pad(sources)).to(device)
        with torch.no_grad(), autocast(device):
            states = model.encoder(source, *model.encoder.read(source)[:3]).bfloat16()
        batches.append((states, in_sentence(source), torch.stack([vectors[text] for text in texts]).to(device)))

    probe = teacher([PROBE])[0]
    model.shape = replace(model.shape, sentence_width=len(probe))
    model.sentence_head = SentenceHead(model.shape).to(device)
    model.sentence_head.teacher.copy_(torch.from_numpy(probe))
    _fit(model.sentence_head, batches, settings.epochs)


def _fit(head: SentenceHead, batches: Sequence[tuple[Tensor, Tensor, Tensor]], epochs: int) -> None:
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, epochs * len(batches) + 20, pct_start=0.1)
    for epoch in range(1, epochs + 1):
        total = 0.0
        for index in torch.randperm(len(batches)).tolist():
            states, visible, wanted = batches[index]
            with autocast(states.device):
                cosine = (head(states.float(), visible) * wanted).sum(1).mean()
            (-cosine).backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            total += cosine.item()
        log.info("epoch %d: mean cosine with the teacher %.3f", epoch, total / len(batches))
