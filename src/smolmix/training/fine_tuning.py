"""Fine-tuning on a user's own pairs, with no recipe to write."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from statistics import fmean
from zlib import crc32

from sacrebleu import CHRF

from smolmix.errors import InputError
from smolmix.files.pairs import read_pairs
from smolmix.runtime.folder import SHIPPED_BY_TARGET, Model, locate
from smolmix.tagging.tagger import Tagger
from smolmix.text.languages import ENGLISH, LANGUAGES, NAMES
from smolmix.training.data.corpora import ParallelCorpus, read_columns
from smolmix.training.data.dataset import Corpora
from smolmix.training.data.sampling import Augmentation
from smolmix.training.optimization import Optimization
from smolmix.training.recipe import PretrainedRecipe, Recipe, Training
from smolmix.training.run import train
from smolmix.translation.translator import Translator

Pair = tuple[str, str]

_REHEARSAL = Path(__file__).with_name("rehearsal")
"""Some of the shipped models' own pairs. Training on them too keeps a model from forgetting the rest."""
_OWN_SHARE = 0.5
_FEWEST, _MOST_HELD_OUT = 20, 500
_EPOCHS, _PIECES_IN_A_PAIR = 8, 16


@dataclass(frozen=True)
class FineTuned:
    model: Path
    held_out: int
    before: float
    after: float
    """Lower-cased chrF on the pairs that were held out."""


def fine_tune(
    pairs: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    to: str | None = None,
    model: Model | None = None,
    columns: Sequence[str] | None = None,
    minutes: float = 3,
) -> FineTuned:
    """Train `model`, or the shipped one, on a file of texts and their translations, for at most `minutes`."""
    folder, to = Path(folder), to or locate(model)[1].target
    if to not in SHIPPED_BY_TARGET:
        raise InputError(f"Can't fine-tune into {to!r}: choose from {', '.join(SHIPPED_BY_TARGET)}")
    lines = list(dict.fromkeys((_on_a_line(a), _on_a_line(b)) for a, b in read_pairs(pairs, to, columns)))
    sources = sorted({source.lower() for source, _ in lines}, key=lambda source: crc32(source.encode()))
    if len(sources) < _FEWEST:
        raise InputError(f"Fine-tuning needs at least {_FEWEST} different texts, and {pairs} has {len(sources)}")
    held = set(sources[: min(max(5, len(sources) // 10), _MOST_HELD_OUT)])
    dev, own = ([pair for pair in lines if (pair[0].lower() in held) == out] for out in (True, False))

    base = SHIPPED_BY_TARGET[to] if model is None else model
    data = Corpora(_corpora(own, to, folder / "train"), _corpora(dev, to, folder / "dev"), known=3)
    recipe = _recipe(base, to, data, len(own), minutes)
    tuned = train(recipe, folder)
    return FineTuned(tuned, len(dev), _chrf(base, dev, to), _chrf(tuned, dev, to))


def _recipe(base: Model, to: str, data: Corpora, pairs: int, minutes: float) -> Recipe | PretrainedRecipe:
    path, manifest = locate(base)
    batch = min(max(256, 2 * pairs), 1024)
    steps = max(100, ceil(pairs * _EPOCHS / _OWN_SHARE * _PIECES_IN_A_PAIR / batch))
    training = Training(minutes, steps, curriculum=0, check_every=min(steps // 10, 100), patience=0)
    augmentation = Augmentation(mixing=0.1, joining=0.03, fragments=0, romanizing=0.2, nativizing=0, noise=0.25)
    if manifest.pretrained:
        optimization = Optimization("adamw", 5e-4, 0.01, 10, batch=batch, accumulate=1, averaging=0.9)
        native = manifest.pretrained == "native script"
        return PretrainedRecipe(
            data,
            training,
            to,
            augmentation=augmentation,
            optimization=optimization,
            base=str(path),
            native_script=native,
        )
    if manifest.target != to:
        raise InputError(f"{base} writes {NAMES[manifest.target]}, so it can't be fine-tuned into {NAMES[to]}")
    files = sorted(_REHEARSAL.glob("*.tsv" if to == ENGLISH else f"{to}-script.tsv"))
    weight = pairs * (1 / _OWN_SHARE - 1) / sum(1 for file in files for _ in read_columns(file))
    data.pairs.extend(ParallelCorpus(file, file.stem[:2], weight, mixed=True) for file in files)
    optimization = Optimization(rate=8e-4, weight_decay=0, warm_up=10, batch=batch, accumulate=1, averaging=0.9)
    return Recipe(
        data, training, to, augmentation=augmentation, optimization=optimization, start_from=path, keep_tagger=True
    )


def _corpora(pairs: list[Pair], to: str, stem: Path) -> list[ParallelCorpus]:
    """The pairs as a recipe takes them: a file for each language, with the English second."""
    pairs = pairs if to == ENGLISH else [(target, english) for english, target in pairs]
    native, english = map(Tagger().tag, zip(*pairs, strict=True))
    if fmean(each.shares[ENGLISH] for each in native) > fmean(each.shares[ENGLISH] for each in english):
        raise InputError(f"The columns seem to be the wrong way round: the translations must be in {NAMES[to]}")
    usual = max(LANGUAGES, key=lambda code: sum(each.shares[code] for each in native)) if to == ENGLISH else to
    lines = defaultdict(list)
    for pair, tagged in zip(pairs, native, strict=True):
        lines[tagged.language if tagged.language in LANGUAGES and to == ENGLISH else usual].append("\t".join(pair))
    for language in [code for code in lines if code != usual and len(lines[code]) < _FEWEST]:
        lines[usual] += lines.pop(language)  # So few were likely mistaken for it, and would be too few to align.
    corpora = []
    for language, its in lines.items():
        _write_once(path := stem.with_suffix(f".{language}.tsv"), "\n".join(its) + "\n")
        corpora.append(ParallelCorpus(path, language, mixed=True))
    return corpora


def _write_once(path: Path, text: str) -> None:
    """A run resumes only with the pairs that it began with."""
    if (path.parent / "training.pt").exists() and not (path.exists() and path.read_text("utf-8") == text):
        raise InputError(f"{path.parent} holds a run on other pairs: train in a new folder")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    except OSError as error:
        raise InputError(f"Can't train in {path.parent}: {error}") from error


def _on_a_line(text: str) -> str:
    return " ".join(text.split())


def _chrf(model: Model, pairs: list[Pair], to: str) -> float:
    sources, references = zip(*pairs, strict=True)
    return CHRF(lowercase=True).corpus_score(Translator(model).translate(sources, to=to), [references]).score
