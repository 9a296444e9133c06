"""Training one of our own models: the vocabulary, pretraining, translation, the sentence head and the export."""

import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from random import Random

import numpy as np
from msgspec.structs import replace

from smolmix.runtime.folder import LEXICON, read_manifest
from smolmix.runtime.vocabulary import Vocabulary
from smolmix.training import processes
from smolmix.training.calibration import calibrate
from smolmix.training.data.batches import Batch, Batcher
from smolmix.training.data.dataset import Dataset, Pool
from smolmix.training.data.glosses import learn_glosses
from smolmix.training.data.lexicon import learn_lexicon
from smolmix.training.data.sampling import Sampler
from smolmix.training.data.subwords import learn_vocabulary
from smolmix.training.distillation import distil
from smolmix.training.export import export, replacing
from smolmix.training.losses import LossWeights, Objective
from smolmix.training.model.smol import SMoL
from smolmix.training.quantization import load_model
from smolmix.training.recipe import Recipe
from smolmix.training.trainer import Trainer
from smolmix.training.transfer import with_vocabulary

log = logging.getLogger(__name__)

_VOCABULARY_SAMPLE = 300_000
_SCALE_SAMPLE = 600


def train_smol(recipe: Recipe, dataset: Dataset, folder: Path) -> None:
    with processes.first_before_the_rest():
        vocabulary = _vocabulary(recipe, dataset, folder)
    vocabulary.glosses = learn_glosses(recipe.data, dataset, recipe.target, vocabulary.glosses)
    model = _model(recipe, vocabulary)

    def stream(
        trainer: Trainer[SMoL], pools: Sequence[Pool], masking: float, most_switches: Callable[[float], float]
    ) -> Iterator[Batch]:
        """Shuffled batches, seeded by the step so that a resumed run doesn't see the same ones again."""
        random = Random(f"{recipe.seed} {trainer.progress.step}")
        sampler = Sampler(dataset, recipe.augmentation, random, vocabulary.glosses)
        size = recipe.optimization.batch
        batcher = Batcher(vocabulary, size, masking, np.random.default_rng(random.getrandbits(64)))
        while True:
            batches = list(batcher.batches(islice(sampler.draw(pools, most_switches(trainer.done)), 8 * size)))
            random.shuffle(batches)
            yield from batches

    if recipe.pretraining.progress(0, 0) < 1:
        log.info("pretraining")
        masked_only = replace(recipe, loss=LossWeights(tags=0, switches=0, reconstruction=1))
        trainer = Trainer(model, Objective, masked_only, recipe.pretraining, folder / "pretraining.pt")
        trainer.run(stream(trainer, dataset.unlabelled, recipe.pretraining.masking, lambda _: float("inf")))

    trainer = Trainer(model, Objective, recipe, recipe.training, folder / "training.pt")
    log.info("training %d parameters", trainer.history().parameters)
    dev = [list(Batcher(vocabulary, recipe.optimization.batch).batches(examples)) for examples in dataset.dev]
    trainer.run(stream(trainer, dataset.labelled, recipe.augmentation.word_dropout, recipe.training.most_switches), dev)
    with processes.first_before_the_rest():
        if not processes.rank():
            _finish(recipe, dataset, trainer, vocabulary, folder / "model")


def _finish(recipe: Recipe, dataset: Dataset, trainer: Trainer[SMoL], vocabulary: Vocabulary, folder: Path) -> None:
    examples = Sampler(dataset, recipe.augmentation, Random(recipe.seed)).draw(dataset.labelled)
    sample = list(Batcher(vocabulary, 1024).batches(islice(examples, _SCALE_SAMPLE)))
    if recipe.distillation:
        log.info("distilling %s", recipe.distillation.teacher)
        distil(trainer.best, vocabulary, examples, recipe.distillation)
    tags = bool(read_manifest(recipe.start_from).tags if recipe.start_from and recipe.keep_tagger else recipe.loss.tags)
    with replacing(folder) as partial:
        export(trainer.best, vocabulary, partial, sample, tags)
        trainer.history(len(dataset.pairs)).save(partial)
        calibrate(partial, list(chain.from_iterable(dataset.dev)))


def _vocabulary(recipe: Recipe, dataset: Dataset, folder: Path) -> Vocabulary:
    if recipe.start_from and read_manifest(recipe.start_from).target == recipe.target:
        return Vocabulary.load(recipe.start_from)
    if (folder / LEXICON).exists():
        return Vocabulary.load(folder)
    size = min(_VOCABULARY_SAMPLE, sum(len(pool.examples) for pool in dataset.labelled) * 3)
    sample = islice(Sampler(dataset, recipe.augmentation, Random(recipe.seed)).draw(dataset.labelled), size)
    vocabulary = learn_vocabulary(sample, learn_lexicon(dataset, recipe.target), recipe.model)
    vocabulary.save(folder)
    return vocabulary


def _model(recipe: Recipe, vocabulary: Vocabulary) -> SMoL:
    if not recipe.start_from:
        return SMoL(replace(recipe.model, pieces=len(vocabulary)))
    model = load_model(recipe.start_from)
    if read_manifest(recipe.start_from).target != recipe.target:
        model = with_vocabulary(model, Vocabulary.load(recipe.start_from), vocabulary)
    for part in model.encoder.tagger if recipe.keep_tagger else ():
        part.requires_grad_(False)
    return model
