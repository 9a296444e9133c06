"""An endless stream of examples, each drawn by its corpus's weight and augmented afresh."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from smolmix.runtime.glosses import Glosses
from smolmix.runtime.vocabulary import SLOTS
from smolmix.text.languages import ENGLISH, SCRIPTED
from smolmix.text.sentences import is_stop
from smolmix.text.tags import switch_points
from smolmix.training.data.dataset import Dataset, Pool
from smolmix.training.data.examples import Example
from smolmix.training.data.mixing import Mixer
from smolmix.training.data.noise import Typist
from smolmix.training.model.shape import Share

_LONGEST_JOINED = 44
_LONGEST = 64


class Augmentation(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[augmentation]` table of a recipe: the share of examples that each change is tried on."""

    mixing: Share = 0.5
    """Swap English words and clauses into sources: plain ones at this rate, mixed ones at a third of it."""
    substitution: Share = 0.3
    """Change a copied noun or name on both sides."""
    joining: Share = 0.08
    """Run two sentences together."""
    english: Share = 0.02
    """Make the translation its own source."""
    fragments: Share = 0.06
    """Keep only a few words of the source, or of its English, to learn tags with little context."""
    romanizing: Share = 0.65
    """Type native script in Latin letters, in a spelling that people use."""
    nativizing: Share = 0.1
    """Write Latin letters in native script."""
    noise: Share = 0.45
    """Type the source in a hurry."""
    glossing: Share = 0.85
    """Put the glosses of rare words in their place, as translating does."""
    word_dropout: Share = 0.04
    """The share of source words to hide, which the reconstruction head must then recover."""


class Sampler:
    def __init__(
        self, dataset: Dataset, augmentation: Augmentation, random: Random, glosses: Glosses | None = None
    ) -> None:
        self._look_up = glosses.look_up if glosses else None
        self._rates = augmentation
        self._random = random
        self._mixer = Mixer(dataset.english, random)
        self._typist = Typist(dataset.spellings, random)

    def draw(self, pools: Sequence[Pool], most_switches: float = float("inf")) -> Iterator[Example]:
        """Examples whose `previous`, if they have one, is to be their context."""
        weights = list(accumulate(pool.weight * len(pool.examples) for pool in pools))
        while True:
            [pool] = self._random.choices(pools, cum_weights=weights)
            example = self._augment(self._random.choice(pool.examples), pool)
            switches = len(switch_points(word.tag for word in example.source))
            # A few hard examples always pass, so that a corpus without easy ones can't stall the stream.
            if switches <= most_switches or self._chance(0.02):
                yield example

    def _augment(self, example: Example, pool: Pool) -> Example:
        if example.target and example.language != ENGLISH and self._chance(self._rates.fragments):
            whole = self._mixer.as_english(example) if self._chance(0.6) else example
            first = self._random.randrange(len(whole.source))
            words = [word for word in whole.source[first : first + self._random.randint(1, 4)] if word.tag]
            return self._type(Example(example.language, words or whole.source))
        previous = example.previous if self._chance(0.85) else None
        if example.target is None:
            example = replace(example, source=example.source[:_LONGEST])
        else:
            example = self._gloss(self._mix(example, pool))
            if self._chance(self._rates.joining):
                opening = self._gloss(self._mix(previous or self._random.choice(pool.examples), pool))
                joined = self._mixer.join(opening, example)
                if len(joined.source) <= _LONGEST_JOINED and _has_room(joined):
                    example, previous = joined, None
        if previous is None and self._chance(0.06):
            previous = self._random.choice(pool.examples)  # A context may have no bearing at all.
        return replace(self._type(_with_pauses(example)), previous=previous and self._type(previous))

    def _mix(self, example: Example, pool: Pool) -> Example:
        if example.language == ENGLISH:
            return self._changed(self._mixer.lend, example, pool)
        if self._chance(self._rates.english):
            return self._mixer.as_english(example)
        if self._chance(self._rates.mixing / (3 if pool.mixed else 1)):
            example = self._mixer.swap_words(example) if self._chance(0.75) else example
            example = self._mixer.swap_clause(example) if self._chance(0.4) else example
        return self._changed(self._mixer.substitute, example, pool)

    def _changed(self, change: Callable[[Example, Example], Example], example: Example, pool: Pool) -> Example:
        if not self._chance(self._rates.substitution):
            return example
        changed = change(example, self._random.choice(pool.examples))
        return changed if _has_room(changed) else example

    def _gloss(self, example: Example) -> Example:
        return (
            self._mixer.gloss(example, self._look_up)
            if self._look_up and self._chance(self._rates.glossing)
            else example
        )

    def _type(self, example: Example) -> Example:
        if example.language in SCRIPTED:
            if self._chance(self._rates.nativizing):
                return self._typist.in_native_script(example)
            if self._chance(self._rates.romanizing):
                example = self._typist.in_latin(example)
        return self._typist.hurried(example) if self._chance(self._rates.noise) else example

    def _chance(self, rate: float) -> bool:
        return self._random.random() < rate


def _has_room(example: Example) -> bool:
    return sum(word.token.protected for word in example.source) <= SLOTS


def _with_pauses(example: Example) -> Example:
    later = [
        replace(word, pause=True) if is_stop(before.token) or before.token.text == "," else word
        for before, word in pairwise(example.source)
    ]
    return replace(example, source=example.source[:1] + later)
