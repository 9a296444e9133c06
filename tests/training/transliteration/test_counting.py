from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smolmix import Transliterator
from smolmix.text.romanize import romanize
from smolmix.training import train
from smolmix.training.transliteration.kneser_ney import estimate
from smolmix.training.transliteration.letter_alignment import align_letters

WORDS = ["".join(parts) for parts in product(["कि", "मो", "लु", "ते", "री", "सो", "पे"], repeat=3)]


@given(st.lists(st.lists(st.integers(1, 4), min_size=3, max_size=8), min_size=1, max_size=30))
def test_every_state_has_a_whole_distribution(sequences):
    model = estimate(sequences, symbols=6, order=4, prune_from=3)
    states = np.repeat(np.arange(len(model.shorter)), 6)
    _, scores = model.step(states, np.tile(np.arange(6), len(model.shorter)))
    assert np.exp(scores).reshape(-1, 6).sum(1) == pytest.approx(1, abs=0.08)


def test_letters_are_aligned_with_what_they_write():
    aligned = align_letters([(romanize(word), word) for word in WORDS] + [("k", "किमोलुते")])
    assert aligned[WORDS.index("किमोलु")] == ["kक", "iि", "mम", "oो", "lल", "uु"]
    assert aligned[-1] is None


def test_a_recipe_builds_a_model_that_spells_unseen_words(tmp_path):
    (tmp_path / "words.tsv").write_text("".join(f"{romanize(word)}\t{word}\n" for word in WORDS), encoding="utf-8")
    (tmp_path / "r.toml").write_text('kind = "transliteration"\nspellings = [{ path = "words.tsv", language = "hi" }]')
    transliterator = Transliterator(scripts=train(tmp_path / "r.toml", tmp_path / "run"))
    assert transliterator.transliterate("pemokilute", "hi", keep_english=False) == "पेमोकिलुते"
