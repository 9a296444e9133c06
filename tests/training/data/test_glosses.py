from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from smolmix.runtime.glosses import Glosses
from smolmix.text.tokens import join
from smolmix.training.data.corpora import Corpus, ParallelCorpus, read_pairs
from smolmix.training.data.dataset import Corpora, Pool
from smolmix.training.data.glosses import learn_glosses
from smolmix.training.data.reversal import turned_round
from smolmix.training.data.sampling import Augmentation, Sampler


@pytest.fixture
def learn(toy_recipe, toy_dataset, tmp_path):
    (path := tmp_path / "glosses.tsv").write_text("किताब\tvolume\nदुकानदार\tshop keeper\nचलो\tgo (away)\n")

    def learn(known, target="en"):
        corpora = Corpora(toy_recipe.data.pairs, toy_recipe.data.dev, glosses=[Corpus(path, "hi")], known=known)
        return learn_glosses(corpora, toy_dataset, target, Glosses.of({}))

    return learn


def test_only_words_that_the_pairs_lack_are_glossed_in_whichever_script(learn):
    glosses = learn(known=3)
    assert [glosses.look_up(word, "hi") for word in ("किताब", "kitab", "दुकानदार", "dukaandaar", "चलो")] == [
        "",
        "",
        "shop keeper",
        "shop keeper",
        None,
    ]
    assert glosses.meaning("kitab", "hi") == "book"


def test_dropped_vowels_are_restored_but_not_in_a_real_word(learn):
    assert [learn(known=3).in_full(word, "hi") for word in ("ktb", "prani", "phone", "kutub")] == [
        "kitab",
        "purani",
        None,
        None,
    ]


def test_glosses_are_turned_round_for_a_model_out_of_english(learn):
    assert learn(known=3, target="hi").look_up("Volume", "en") == "किताब"


def test_training_sees_glosses_as_translating_does(learn, toy_dataset):
    rates = Augmentation(**dict.fromkeys(Augmentation.__struct_fields__, 0) | {"glossing": 1})
    pool = Pool([each for each in toy_dataset.pairs if "kitab" in join(each.tokens)])
    sampler = Sampler(replace(toy_dataset, labelled=[pool]), rates, Random(0), learn(known=10**6))
    for example in islice(sampler.draw([pool]), 20):
        assert ("volume", "kitab") in [(token.text, token.stands_for) for token in example.tokens]


def test_pairs_in_the_targets_script_are_turned_round_and_tidied(tmp_path):
    (path := tmp_path / "p.tsv").write_text(
        "আমি ভাত খাই\tI eat rice.\nami bhat khai\tI eat rice.\nআমার এই order নেই\tI have no order.\n"
    )
    [example] = turned_round(read_pairs(ParallelCorpus(path, "bn")), "bn")
    assert (join(example.tokens), join(example.target)) == ("I eat rice.", "আমি ভাত খাই।")
