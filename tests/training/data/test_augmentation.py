from copy import copy
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np
import pytest

from smolmix.runtime.folder import SHIPPED
from smolmix.runtime.vocabulary import MASK, PIECE, Vocabulary
from smolmix.text.tags import switch_points
from smolmix.text.tokens import join
from smolmix.training.data.batches import IGNORED, Batcher
from smolmix.training.data.sampling import Augmentation, Sampler
from smolmix.training.data.spellings import Spellings
from smolmix.training.recipe import Training

OFF = dict.fromkeys(Augmentation.__struct_fields__, 0)


def draw(dataset, most_switches=float("inf"), **rates):
    sampler = Sampler(dataset, Augmentation(**OFF | rates), Random(0))
    return list(islice(sampler.draw(dataset.labelled, most_switches), 400))


def tagged_words(examples):
    return {(word.token.text, word.tag) for example in examples for word in example.source}


def test_with_everything_off_examples_are_the_corpus(toy_dataset):
    corpus = {join(example.tokens) for example in toy_dataset.labelled[0].examples}
    assert {join(example.tokens) for example in draw(toy_dataset)} <= corpus


def test_mixing_swaps_in_english_words_with_their_tags(toy_dataset):
    assert ("old", "en") in tagged_words(draw(toy_dataset, mixing=1)) - tagged_words(draw(toy_dataset))


def test_substitution_changes_a_copied_word_on_both_sides(toy_dataset):
    dataset = replace(toy_dataset, english=copy(toy_dataset.english))
    dataset.english.names, dataset.english.nouns = {"asha"}, {"phone", "zebra"}
    changed = [example for example in draw(dataset, substitution=1) if "zebra" in join(example.tokens)]
    assert changed
    assert all("zebra" in join(example.target) and "phone" not in join(example.target) for example in changed)


def test_joining_marks_where_the_second_sentence_begins(toy_dataset):
    for example in draw(toy_dataset, joining=1):
        assert sum(word.pause for word in example.source) == 1
        assert join(example.target).count(".") == 2


def test_noise_changes_sources_and_never_targets(toy_dataset):
    noisy = draw(toy_dataset, noise=1)
    assert ("ktb", "hi") in tagged_words(noisy)
    assert {join(e.target) for e in noisy} <= {join(e.target) for e in toy_dataset.labelled[0].examples}


def test_known_words_are_written_in_native_script(toy_dataset):
    dataset = replace(toy_dataset, spellings={"hi": Spellings([("kitab", "किताब")])})
    assert ("किताब", "hi") in tagged_words(draw(dataset, nativizing=1))


def test_the_curriculum_lets_in_more_switches_as_it_goes(toy_dataset):
    def hard(progress, curriculum=0.5):
        examples = draw(toy_dataset, Training(steps=1, curriculum=curriculum).most_switches(progress), joining=0.5)
        return sum(len(switch_points(word.tag for word in example.source)) > 1 for example in examples)

    assert 10 * hard(0) < hard(0.1) + hard(0.2)
    assert hard(0.5) == hard(0, curriculum=0) > hard(0.1)


@pytest.mark.parametrize("rate", [0, 0.3])
def test_word_dropout_hides_words_and_keeps_them_as_labels(toy_dataset, rate):
    batcher = Batcher(Vocabulary.load(SHIPPED), 100_000, rate, np.random.default_rng(0))
    [batch] = batcher.batches(toy_dataset.labelled[0].examples)
    masked = batch.source[..., PIECE] == MASK
    assert (masked == (batch.hidden != IGNORED)).all()
    assert (masked.sum() / (batch.pauses != IGNORED).sum()).item() == pytest.approx(rate, abs=0.06)
