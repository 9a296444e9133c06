"""A whole training run: the data, the vocabulary, the two stages and the export."""

import gc
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import torch
from msgspec.structs import replace

from smolmix.errors import InputError
from smolmix.runtime.folder import LEXICON
from smolmix.runtime.vocabulary import Vocabulary
from smolmix.training.data.batches import Batch, Batcher
from smolmix.training.data.dataset import Dataset, Pool
from smolmix.training.data.lexicon import learn_lexicon
from smolmix.training.data.sampling import Sampler
from smolmix.training.data.subwords import learn_vocabulary
from smolmix.training.distillation import distil
from smolmix.training.export import export
from smolmix.training.losses import LossWeights
from smolmix.training.model.smol import SMoL
from smolmix.training.quantization import load_model
from smolmix.training.recipe import Recipe, load_recipe
from smolmix.training.trainer import Trainer
from smolmix.training.transliteration.build import build_all

log = logging.getLogger(__name__)

_VOCABULARY_SAMPLE = 300_000


def train(recipe_file: str | os.PathLike[str], folder: str | os.PathLike[str]) -> Path:
    """Train in `folder`, or go on with the run that is there, and return the folder of the finished model."""
    recipe, folder = load_recipe(Path(recipe_file)), Path(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Can't train in {folder}: {error}") from error
    if isinstance(recipe, Recipe):
        _train_translator(recipe, folder)
    else:
        build_all(recipe, folder / "model")
    return folder / "model"


def _train_translator(recipe: Recipe, folder: Path) -> None:
    torch.manual_seed(recipe.seed)
    log.info("preparing the corpora")
    gc.disable()  # Or every collection would walk the corpora.
    try:
        dataset = Dataset.load(recipe.data, recipe.seed)
    finally:
        gc.freeze()
        gc.enable()
    vocabulary = _vocabulary(recipe, dataset, folder)
    model = load_model(recipe.start_from) if recipe.start_from else SMoL(replace(recipe.model, pieces=len(vocabulary)))

    def stream(
        trainer: Trainer, pools: Sequence[Pool], masking: float, most_switches: Callable[[float], float]
    ) -> Iterator[Batch]:
        """Shuffled batches, seeded by the step so that a resumed run doesn't see the same ones again."""
        random = Random(f"{recipe.seed} {trainer.progress.step}")
        sampler = Sampler(dataset, recipe.augmentation, random)
        size = recipe.optimization.batch
        batcher = Batcher(vocabulary, size, masking, np.random.default_rng(random.getrandbits(64)))
        while True:
            batches = list(batcher.batches(islice(sampler.draw(pools, most_switches(trainer.done)), 8 * size)))
            random.shuffle(batches)
            yield from batches

    if recipe.pretraining.progress(0, 0) < 1:
        log.info("pretraining")
        masked_only = replace(recipe, loss=LossWeights(tags=0, switches=0, reconstruction=1))
        trainer = Trainer(model, masked_only, recipe.pretraining, folder / "pretraining.pt")
        trainer.run(stream(trainer, dataset.unlabelled, recipe.pretraining.masking, lambda _: float("inf")))

    log.info("training %d parameters", sum(parameter.numel() for parameter in model.parameters()))
    trainer = Trainer(model, recipe, recipe.training, folder / "training.pt")
    dev = [list(Batcher(vocabulary, recipe.optimization.batch).batches(examples)) for examples in dataset.dev]
    trainer.run(stream(trainer, dataset.labelled, recipe.augmentation.word_dropout, recipe.training.most_switches), dev)
    if recipe.distillation:
        log.info("distilling %s", recipe.distillation.teacher)
        examples = Sampler(dataset, recipe.augmentation, Random(recipe.seed)).draw(dataset.labelled)
        distil(trainer.best, vocabulary, examples, recipe.distillation)
    export(trainer.best, vocabulary, folder / "model")


def _vocabulary(recipe: Recipe, dataset: Dataset, folder: Path) -> Vocabulary:
    if recipe.start_from:
        return Vocabulary.load(recipe.start_from)
    if (folder / LEXICON).exists():
        return Vocabulary.load(folder)
    size = min(_VOCABULARY_SAMPLE, sum(len(pool.examples) for pool in dataset.labelled) * 3)
    sample = islice(Sampler(dataset, recipe.augmentation, Random(recipe.seed)).draw(dataset.labelled), size)
    vocabulary = learn_vocabulary(sample, learn_lexicon(dataset), recipe.model.pieces)
    vocabulary.save(folder)
    return vocabulary
