"""What the corpora's English side shows about its words: which are nouns and which are names."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from smolmix.text.tokens import WORD
from smolmix.training.data.examples import Example

_DETERMINERS = frozenset("the a an my your our their his its any no".split())


class EnglishWords:
    def __init__(self, examples: Iterable[Example]) -> None:
        inside: Counter[str] = Counter()
        determined: Counter[str] = Counter()
        for example in examples:
            for before, token in pairwise(example.target or () if example.cased else ()):
                if token.kind == WORD and before.kind == WORD:
                    inside[token.text] += 1
                    determined[token.text] += before.text.lower() in _DETERMINERS
        self.common = frozenset(word for word, seen in inside.items() if word.islower() and seen >= 30) | {"i"}
        self.nouns = {word for word, seen in inside.items() if word.islower() and determined[word] > seen / 7}
        """Words that often follow a determiner, so adjectives too: those that speakers borrow most."""
        self.names = {
            word.lower()
            for word, seen in inside.items()
            if word.istitle() and len(word) > 2 and "'" not in word and seen > 3 * inside[word.lower()]
        } - _CAPITALISED_WORDS
        self.cased = {
            word.lower(): word
            for word, seen in inside.items()
            if word.isascii()
            and not (word.islower() or word.isupper() or word == word.capitalize())
            and seen > 2 + sum(inside[case(word)] for case in (str.lower, str.upper, str.capitalize))
        }
        """Words with a capital inside, by their lower case."""


_CAPITALISED_WORDS = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday january february march april june july august "
    "september october november december english spanish french god mom dad".split()
)
