"""A whole training run, of whichever kind the recipe asks for."""

import gc
import logging
import os
from pathlib import Path

import torch
from msgspec.structs import replace

from smolmix.errors import InputError
from smolmix.text.tags import MIXED
from smolmix.training import processes
from smolmix.training.back_translation import back_translate
from smolmix.training.data.dataset import Dataset
from smolmix.training.losses import LossWeights
from smolmix.training.recipe import AnyRecipe, PretrainedRecipe, Recipe, Run, load_recipe
from smolmix.training.stages import train_smol
from smolmix.training.transliteration.build import build_all

log = logging.getLogger(__name__)


def train(recipe: str | os.PathLike[str] | AnyRecipe, folder: str | os.PathLike[str]) -> Path:
    """Train in `folder`, or go on with the run that is there, and return the folder of the finished model."""
    with processes.joined():
        return _train(load_recipe(Path(recipe)) if isinstance(recipe, str | os.PathLike) else recipe, Path(folder))


def _train(recipe: AnyRecipe, folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Can't train in {folder}: {error}") from error
    if isinstance(recipe, Recipe):
        recipe = _with_back_translations(recipe, folder)
        train_smol(recipe, _prepare(recipe), folder)
    elif isinstance(recipe, PretrainedRecipe):
        from smolmix.training.pretrained import train_pretrained

        train_pretrained(recipe, _prepare(recipe), folder)
    elif not processes.rank():
        build_all(recipe, folder / "model")
    return folder / "model"


def _prepare(recipe: Run) -> Dataset:
    torch.manual_seed(recipe.seed)
    log.info("preparing the corpora")
    gc.disable()  # Or every collection would walk the corpora.
    try:
        return Dataset.load(recipe.data, recipe.seed, recipe.target)
    finally:
        gc.freeze()
        gc.enable()


def _with_back_translations(recipe: Recipe, folder: Path) -> Recipe:
    if not (settings := recipe.back_translation):
        return recipe
    log.info("training the reverse model")
    mixed = replace(recipe.data, pairs=[each for each in recipe.data.pairs if each.mixed] or recipe.data.pairs)
    reverse = Recipe(
        replace(mixed, tagged=[], text=[], word_lists=0, glosses=[]),
        settings.training,
        MIXED,
        LossWeights(tags=0, switches=0, reconstruction=0),
        replace(recipe.augmentation, noise=0, joining=0),
        recipe.optimization,
        recipe.seed,
        recipe.compile,
        model=recipe.model,
    )
    model = _train(reverse, folder / "reverse")
    with processes.first_before_the_rest():
        made = [
            back_translate(model, text, folder / f"back-translated-{n}.tsv") for n, text in enumerate(settings.english)
        ]
    return replace(recipe, data=replace(recipe.data, pairs=[*recipe.data.pairs, *made]))
