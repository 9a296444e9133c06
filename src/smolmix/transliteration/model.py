"""One script's transliteration model, and its file."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from operator import add
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import msgspec
import numpy as np
from numpy.typing import NDArray

from smolmix.errors import ModelError
from smolmix.transliteration.ngrams import NGrams, Scores
from smolmix.transliteration.speller import Speller

FORMAT = 2
SHIPPED = Path(__file__).parents[1] / "models" / "transliteration"

FEATURES = ("spelling", "letters", "listed", "frequency", "length", "traits", "attestations")
"""What ranks a candidate: the joint model's score, how word-like its letters are, whether it is a known word
and how common, its length, the summed weights of its traits, and how often people have meant it by this spelling."""
UNSPELLED = -1e3
"""The joint score of a candidate that is only attested, such as an English spelling that the search missed."""

LETTER_SYMBOLS = 0x81
"""Symbols of the letter model: the boundary, then a script's block."""
LONGEST_WORD = 30
_BATCH = 128
_REMEMBERED = 20_000


class Tables(msgspec.Struct, frozen=True):
    units: list[str]
    frequencies: dict[str, int]
    """Known words, each with ten times the base-10 logarithm of its count in a billion words."""
    attested: dict[str, dict[str, int]]
    """For a Latin spelling, how often people have meant each native word by it."""
    standard: dict[str, str]
    """Common slips in native spelling, each with the word that is meant."""
    affinities: dict[str, int]
    """For two words with a space between, ten times the log of how much likelier than chance they adjoin."""
    weights: list[float]
    """For each of `FEATURES` but the traits, which have their own."""
    traits: dict[str, float] = {}


@dataclass(frozen=True)
class ScriptModel:
    tables: Tables
    pairs: NGrams
    letters: NGrams
    _recent: dict[str, dict[str, float]] = field(default_factory=dict, init=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path) as arrays:
                if (version := int(arrays["format"])) > FORMAT:
                    raise ModelError(f"{path} is of format {version}: upgrade smolmix, which reads {FORMAT}")
                tables = msgspec.msgpack.decode(arrays["tables"].data, type=Tables)
                models = [[arrays[f"{name}.{part}"] for part in NGrams._fields] for name in ("pairs", "letters")]
        except (OSError, KeyError, ValueError, BadZipFile) as error:
            raise ModelError(f"Can't load the transliteration model {path}: {error}") from error
        return cls(tables, *(NGrams(steps.cumsum(), *rest) for steps, *rest in models))

    def save(self, path: Path) -> None:
        # The steps between sorted keys compress far better than the keys.
        arrays = {
            f"{name}.{part}": array
            for name, model in (("pairs", self.pairs), ("letters", self.letters))
            for part, array in model._replace(arcs=np.diff(model.arcs, prepend=0).astype(np.int32))._asdict().items()
        }
        tables = np.frombuffer(msgspec.msgpack.encode(self.tables, order="deterministic"), np.uint8)
        np.savez_compressed(path, format=FORMAT, tables=tables, **arrays)

    def candidates(self, words: Collection[str]) -> dict[str, dict[str, float]]:
        """For each lower-case ASCII word, native spellings with their log probabilities, the likeliest first."""
        ranked = {word: known for word in words if (known := self._recent.get(word))}
        new = [word for word in words if word not in ranked]
        for word, (spellings, features) in zip(new, self.features(new), strict=True):
            scores = log_probabilities(features, np.array(self.tables.weights))
            ranked[word] = {spellings[index]: float(scores[index]) for index in np.argsort(-scores)}
        if len(self._recent) > _REMEMBERED:
            self._recent.clear()
        self._recent.update(ranked)
        return ranked

    def features(self, words: Sequence[str]) -> Iterator[tuple[list[str], Scores]]:
        """For each word, its candidates, and a row of `FEATURES` for each."""
        for first in range(0, len(words), _BATCH):
            yield from self._features(words[first : first + _BATCH])

    def _features(self, words: Sequence[str]) -> list[tuple[list[str], Scores]]:
        found, rows = [], []
        for word, spelled in zip(words, self._speller.spell(words), strict=True):
            attested = self.tables.attested.get(word, {})
            standard = {self.tables.standard.get(native, native): spelled[native] for native in reversed(spelled)}
            found.append(dict.fromkeys(attested, UNSPELLED) | standard)
            for native, score in found[-1].items():
                frequency = self.tables.frequencies.get(native, 0)
                traits = sum(filter(None, map(self.tables.traits.get, traits_of(word, native))))
                rows.append((score, 0, frequency > 0, frequency / 10, len(native), traits, attested.get(native, 0)))
        features = np.array(rows, np.float32).reshape(-1, len(FEATURES))
        if rows:
            features[:, 1] = self.letters.score([letter_symbols(native) for each in found for native in each])
        return list(zip(map(list, found), np.split(features, np.cumsum([*map(len, found)])[:-1]), strict=True))

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.tables.units, self.pairs)


def traits_of(latin: str, native: str) -> list[str]:
    """What the joint model weighs poorly: how the two spellings begin and end, and which letters the native one has."""
    ends = (
        f"{latin[-1]}>{native[-1]}",
        f"{latin[-2:]}>{native[-2:]}",
        f"{latin[0]}<{native[0]}",
        f"{latin[:2]}<{native[:2]}",
    )
    return [*ends, *native, *map(add, native, native[1:])]


def log_probabilities(features: Scores, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Candidates' attested counts, smoothed towards a log-linear model of the other features.

    The last weight is the logarithm of how many attestations that model is worth.
    """
    modelled = _normalized(features[..., :-2] @ weights[:-1] + features[..., -2])
    return _normalized(np.logaddexp(np.log(features[..., -1] + 1e-30), weights[-1] + modelled))


def _normalized(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    scores = scores - scores.max(-1, keepdims=True, initial=-np.inf)
    return scores - np.log(np.exp(scores).sum(-1, keepdims=True) + 1e-300)


@cache
def load_script(folder: Path, language: str) -> ScriptModel:
    return ScriptModel.load(folder / f"{language}.npz")


def letter_symbols(word: str) -> list[int]:
    return [ord(letter) % 0x80 + 1 for letter in word]
