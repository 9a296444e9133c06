"""A recipe's corpora, read, aligned, filtered and tagged."""

from dataclasses import dataclass, replace
from itertools import chain
from random import Random
from typing import Self

import numpy as np
from msgspec import Struct

from smolmix.errors import RecipeError
from smolmix.text.languages import ENGLISH, LANGUAGES
from smolmix.training.data.alignment import align
from smolmix.training.data.corpora import Corpus, ParallelCorpus, read_columns, read_pairs, read_tagged, read_text
from smolmix.training.data.english import EnglishWords
from smolmix.training.data.examples import Example
from smolmix.training.data.reversal import turned_round
from smolmix.training.data.silver import SilverTagger
from smolmix.training.data.spellings import Spellings
from smolmix.training.data.word_lists import word_list_examples
from smolmix.training.model.shape import Count, Size


class Corpora(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[data]` table of a recipe."""

    pairs: list[ParallelCorpus]
    dev: list[ParallelCorpus]
    tagged: list[Corpus] = []
    """Word tags to learn from, beside those inferred from the pairs."""
    text: list[Corpus] = []
    """Unlabelled text for pretraining. English text also teaches the tag head."""
    spellings: list[Corpus] = []
    """Lines of Latin letters, a tab and the same words in native script."""
    word_lists: Count = 0
    """How many sentences of random words to make, in supported languages and in others."""
    glosses: list[Corpus] = []
    """Lines of a word, a tab and its translation, the commonest first. They are looked up, not learned."""
    known: Size = 60
    """How often the pairs, by their weights, must have a word for the model to do without its gloss."""
    longest: Size = 60
    """Pairs with more tokens than this on a side are left out."""

    def __post_init__(self) -> None:
        if not self.pairs or not self.dev:
            raise ValueError("`pairs` and `dev` each need a corpus")
        if any(corpus.language == ENGLISH for corpus in (*self.pairs, *self.spellings)):
            raise ValueError("the `language` of pairs and spellings is the one that is not English")


@dataclass(frozen=True)
class Pool:
    """Examples that are drawn alike."""

    examples: list[Example]
    weight: float = 1.0
    mixed: bool = True


@dataclass(frozen=True)
class Dataset:
    labelled: list[Pool]
    unlabelled: list[Pool]
    dev: list[list[Example]]
    english: EnglishWords
    spellings: dict[str, Spellings]

    @classmethod
    def load(cls, corpora: Corpora, seed: int, target: str = ENGLISH) -> Self:
        pairs = [(corpus, _usable_pairs(corpus, corpora.longest)) for corpus in corpora.pairs]
        english = EnglishWords(chain.from_iterable(examples for _, examples in pairs))
        labelled = []
        for language in LANGUAGES:
            if own := [(corpus, examples) for corpus, examples in pairs if corpus.language == language]:
                labelled += _prepare(language, own, english)
        dev = [_usable_pairs(corpus, corpora.longest) for corpus in corpora.dev]
        if target != ENGLISH:
            labelled = [replace(pool, examples=turned_round(pool.examples, target)) for pool in labelled]
            dev = [turned for examples in dev if (turned := turned_round(examples, target))]
            if not (dev and any(pool.examples for pool in labelled)):
                raise RecipeError(f"`pairs` and `dev` each need a pair that is wholly in {target!r}, in its own script")
        labelled += [Pool(read_tagged(corpus), corpus.weight) for corpus in corpora.tagged]
        labelled.append(Pool(word_list_examples(corpora.word_lists, Random(seed))))
        unlabelled: list[Pool] = []
        for corpus in corpora.text:
            (labelled if corpus.language == ENGLISH else unlabelled).append(Pool(read_text(corpus), corpus.weight))
        spellings = {
            language: Spellings(
                chain.from_iterable(read_columns(c.path) for c in corpora.spellings if c.language == language)
            )
            for language in LANGUAGES
        }
        return cls(labelled, unlabelled, dev, english, spellings)

    @property
    def pairs(self) -> list[Example]:
        return [example for pool in self.labelled for example in pool.examples if example.target]


def _usable_pairs(corpus: ParallelCorpus, longest: int) -> list[Example]:
    if examples := [each for each in read_pairs(corpus) if max(len(each.source), len(each.target or ())) <= longest]:
        return examples
    raise RecipeError(f"{corpus.path} has no usable pair")


def _prepare(language: str, pairs: list[tuple[ParallelCorpus, list[Example]]], english: EnglishWords) -> list[Pool]:
    agreement = align([example for _, examples in pairs for example in examples])
    tagger = SilverTagger(language, [e for corpus, examples in pairs if corpus.mixed for e in examples], english)
    pools = []
    for corpus, examples in pairs:
        scores, agreement = np.split(agreement, [len(examples)])
        for example in examples:
            tagger.tag(example, corpus.mixed)
        best = np.sort(np.argsort(-scores)[: max(1, round(corpus.keep * len(examples)))])
        pools.append(Pool([examples[index] for index in best], corpus.weight, corpus.mixed))
    return pools
