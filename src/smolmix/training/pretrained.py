"""Fine-tuning a Hugging Face sequence-to-sequence model, on the same data and in the same loop as our own."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import groupby, islice
from operator import attrgetter
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from torch import Tensor, nn

from smolmix.runtime.batching import by_length
from smolmix.runtime.folder import FORMAT, Manifest, write_manifest
from smolmix.runtime.vocabulary import pad
from smolmix.training import processes
from smolmix.training.data.batches import IGNORED
from smolmix.training.data.dataset import Dataset
from smolmix.training.data.examples import Example
from smolmix.training.data.sampling import Sampler
from smolmix.training.export import digest_of, replacing
from smolmix.training.losses import LossWeights
from smolmix.training.recipe import PretrainedRecipe
from smolmix.training.trainer import Trainer
from smolmix.translation.pretrained import Seq2Seq, with_stand_ins

log = logging.getLogger(__name__)

_VOCABULARY_SAMPLE = 40_000


class _Batch(NamedTuple):
    input_ids: Tensor
    attention_mask: Tensor
    labels: Tensor

    @property
    def sizes(self) -> dict[str, int]:
        target = int((self.labels != IGNORED).sum())
        return {"source": int(self.attention_mask.sum()), "target": target, "pairs": len(self.labels)}

    def to(self, device: torch.device) -> "_Batch":
        return _Batch._make(tensor.to(device) for tensor in self)


class _Objective(nn.Module):
    def __init__(self, model: nn.Module, _: LossWeights) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: _Batch) -> dict[str, Tensor]:
        output, real = self.model(**batch._asdict()), batch.labels != IGNORED
        logits = output.logits[real].float()
        total = logits.logsumexp(1)
        right = logits.gather(1, batch.labels[real][:, None])[:, 0]
        return {"translation": (total - right).sum(), "smoothing": (total - logits.mean(1)).sum()}


def train_pretrained(recipe: PretrainedRecipe, dataset: Dataset, folder: Path) -> None:
    seq2seq = Seq2Seq(recipe.base, recipe.native_script)
    sample = Random(recipe.seed).sample(dataset.pairs, min(_VOCABULARY_SAMPLE, len(dataset.pairs)))
    texts = (text for _, inputs, outputs in _texts(seq2seq, sample, recipe.target) for text in (*inputs, *outputs))
    _add_missing_pieces(seq2seq, Counter(word for text in texts for word in text.split()), recipe.new_pieces)

    def batches(examples: Iterable[Example]) -> list[_Batch]:
        rows: list[tuple[list[int], list[int]]] = []
        for language, inputs, outputs in _texts(seq2seq, examples, recipe.target):
            encoded = seq2seq.encode(inputs, language, recipe.target, outputs)
            rows += zip(encoded["input_ids"], encoded["labels"], strict=True)
        size, padding = recipe.optimization.batch, seq2seq.tokenizer.pad_token_id
        groups = by_length([max(map(len, row)) for row in rows], size, size)
        return [_collate([rows[index] for index in group], padding) for group in groups]

    def stream() -> Iterator[_Batch]:
        random = Random(f"{recipe.seed} {trainer.progress.step}")
        pairs = (each for each in Sampler(dataset, recipe.augmentation, random).draw(dataset.labelled) if each.target)
        while True:
            drawn = batches(islice(pairs, 2 * recipe.optimization.batch))
            random.shuffle(drawn)
            yield from drawn

    trainer = Trainer(seq2seq.model, _Objective, recipe, recipe.training, folder / "training.pt")
    log.info("training %d parameters", trainer.history().parameters)
    trainer.run(stream(), [batches(examples) for examples in dataset.dev])
    if processes.rank():
        return
    with replacing(folder / "model") as partial:
        trainer.best.save_pretrained(partial)
        seq2seq.tokenizer.save_pretrained(partial)
        script: Any = "native script" if recipe.native_script else "as typed"
        write_manifest(partial, Manifest(FORMAT, digest_of(partial), target=recipe.target, pretrained=script))
        trainer.history(len(dataset.pairs)).save(partial)


def _texts(seq2seq: Seq2Seq, examples: Iterable[Example], target: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """For each language, the model's inputs and the outputs wanted."""
    for language, alike in groupby(sorted(examples, key=attrgetter("language")), attrgetter("language")):
        pairs = [(with_stand_ins(e.tokens, e.tokens), with_stand_ins(e.target or (), e.tokens)) for e in alike]
        yield language, seq2seq.inputs([source for source, _ in pairs], language, target), [to for _, to in pairs]


def _collate(rows: list[tuple[list[int], list[int]]], padding: int) -> _Batch:
    sources, targets = ([np.array(ids) for ids in side] for side in zip(*rows, strict=True))
    arrays = pad(sources, padding), pad([np.ones_like(ids) for ids in sources]), pad(targets, IGNORED)
    return _Batch._make(map(torch.from_numpy, arrays))


def _add_missing_pieces(seq2seq: Seq2Seq, words: Counter[str], most: int) -> None:
    """Extend a unigram vocabulary, such as T5's, to the words that it can't spell.

    The pieces go into the unigram model itself. As added tokens they would split words, and gain spaces in decoding.
    """
    tokenizer = seq2seq.tokenizer
    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend is None or (description := json.loads(backend.to_str()))["model"]["type"] != "Unigram":
        return
    encoded = zip(words, tokenizer(list(words), add_special_tokens=False)["input_ids"], strict=True)
    if not (missing := [word for word, ids in encoded if tokenizer.unk_token_id in ids]):
        return
    SentencePieceTrainer.train(
        sentence_iterator=(" ".join([word] * min(words[word], 100)) for word in missing),
        model_writer=(model := BytesIO()),
        vocab_size=most,
        hard_vocab_limit=False,
        character_coverage=1.0,
        num_threads=1,
        minloglevel=2,
    )
    learned, known = SentencePieceProcessor(model_proto=model.getvalue()), tokenizer.get_vocab()
    letters = {letter for piece in known for letter in piece}
    new = [
        [piece, learned.get_score(index)]
        for index in range(len(learned))
        if (piece := learned.id_to_piece(index)) not in known and not letters.issuperset(piece) and piece[0] != "<"
    ]
    description["model"]["vocab"] += new
    backend.model = type(backend).from_str(json.dumps(description)).model
    seq2seq.model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    with torch.no_grad():  # New rows are drawn like the old ones, whose scale differs much from model to model.
        for table in {seq2seq.model.get_input_embeddings().weight, seq2seq.model.get_output_embeddings().weight}:
            old, added = table[: len(known)], table[len(known) :]
            added.copy_(old.mean(0) + 0.5 * old.std(0) * torch.randn_like(added))
    log.info("added %d pieces to the vocabulary", len(new))
