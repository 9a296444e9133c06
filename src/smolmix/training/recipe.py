"""A training run, as a TOML file describes it."""

import tomllib
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from smolmix.errors import RecipeError
from smolmix.text.languages import ENGLISH, NAMES, SCRIPTED
from smolmix.text.tags import MIXED
from smolmix.training.data.corpora import Corpus
from smolmix.training.data.dataset import Corpora
from smolmix.training.data.sampling import Augmentation
from smolmix.training.losses import LossWeights
from smolmix.training.model.shape import Count, Shape, Share, Size
from smolmix.training.optimization import Optimization


class Budget(Struct, frozen=True, forbid_unknown_fields=True):
    """A stage ends at whichever limit it reaches first. With neither, it is skipped."""

    minutes: Annotated[float, Meta(ge=0)] = 0
    steps: Count = 0

    def progress(self, step: int, seconds: float) -> float:
        limits = ((step, self.steps), (seconds, 60 * self.minutes))
        return max((spent / limit for spent, limit in limits if limit), default=1.0)


class Pretraining(Budget, frozen=True):
    """The `[pretraining]` table: masked-language modelling on `data.text`."""

    masking: Share = 0.2


class Training(Budget, frozen=True):
    """The `[training]` table: translation, with the auxiliary losses."""

    curriculum: Share = 0.05
    """The first share of the stage, over which sentences with ever more switches are let in."""
    check_every: Size = 250
    """Steps between dev scores, each of which saves a checkpoint."""
    patience: Count = 10
    """Stop after this many dev scores without a better one. With 0, never."""

    def __post_init__(self) -> None:
        if not self.minutes and not self.steps:
            raise ValueError("give `minutes` or `steps`")

    def most_switches(self, progress: float) -> float:
        return 1 + 5 * progress / self.curriculum if progress < self.curriculum else float("inf")


class Distillation(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[distillation]` table: a last stage that adds the sentence head which search uses."""

    teacher: str
    """An English embedder, named as `Index` takes one."""
    pairs: Size = 100_000
    epochs: Size = 6


class BackTranslation(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[back_translation]` table: a first stage that trains a reverse model, and makes more pairs with it."""

    english: list[Corpus]
    """English text, each with the `language` to mix it with."""
    training: Training


class Run(Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind"):
    """What every way of training a translator has."""

    data: Corpora
    training: Training
    target: str = ENGLISH
    """The language to write. For any but English, the pairs are turned round."""
    loss: LossWeights = LossWeights()
    augmentation: Augmentation = Augmentation()
    optimization: Optimization = Optimization()
    seed: Count = 1
    compile: bool = False
    """Compile the layers, which takes a C++ compiler and a minute or two, and pays in a long run."""

    def __post_init__(self) -> None:
        if self.target not in (*NAMES, MIXED):
            raise ValueError(f"`target` must be one of {', '.join(NAMES)}")


class PretrainedRecipe(Run, frozen=True, tag="pretrained", kw_only=True):
    base: str
    """A Hugging Face sequence-to-sequence model, or its folder."""
    native_script: bool = False
    """Put romanized words into native script first, in training and whenever the model is used."""
    new_pieces: Size = 2000
    """The most pieces to add for words that the model's vocabulary can't spell."""


class Recipe(Run, frozen=True, tag="translation"):
    pretraining: Pretraining = Pretraining()
    back_translation: BackTranslation | None = None
    distillation: Distillation | None = None
    model: Shape = Shape()
    start_from: Path | None = None
    """A model folder whose shape, vocabulary and weights to go on from, in place of `[model]`."""
    keep_tagger: bool = False
    """Leave the embeddings, the lower layers and their heads as `start_from` has them."""

    def __post_init__(self) -> None:
        super().__post_init__()
        has_text = any(corpus.language != ENGLISH for corpus in self.data.text)
        if self.pretraining.progress(0, 0) < 1 and not has_text:
            raise ValueError("`pretraining` needs mixed text in `data.text`")


class TransliterationRecipe(Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind", tag="transliteration"):
    spellings: list[Corpus]
    """Lines of Latin letters, a tab and the same words in native script."""
    attestations: list[Corpus] = []
    """The same, but too loosely matched to learn letters from. They show only what people mean by a spelling."""
    text: list[Corpus] = []
    """Files whose first column has text in native script, for word frequencies and context."""

    def __post_init__(self) -> None:
        if not all(corpus.language in SCRIPTED for corpus in self.spellings):
            raise ValueError(f"the `language` of spellings must be one of {', '.join(SCRIPTED)}")


AnyRecipe = Recipe | PretrainedRecipe | TransliterationRecipe


def load_recipe(path: Path) -> AnyRecipe:
    """Read a recipe. The paths in it are relative to its folder."""
    try:
        table = {"kind": "translation"} | tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return msgspec.convert(table, AnyRecipe, dec_hook=lambda _, value: path.parent / value)
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise RecipeError(f"Can't use the recipe {path}: {error}") from error
