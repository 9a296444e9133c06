"""The systems that ours is compared with, and the other direction, each trained for real on the toy language."""

import subprocess
import sys
from statistics import fmean

import pytest
from msgspec.structs import replace

from smolmix import Tagger, Translator
from smolmix.files.pairs import read_pairs
from smolmix.runtime.vocabulary import UNK, Vocabulary
from smolmix.training import train
from smolmix.training.data.corpora import Corpus
from smolmix.training.data.sampling import Augmentation
from smolmix.training.history import History
from smolmix.training.losses import LossWeights
from smolmix.training.recipe import BackTranslation, Pretraining, Training


def test_a_plain_word_level_transformer_has_a_vocabulary_for_each_side(toy_recipe, tmp_path):
    parts = {"gate": False, "window": 0, "sparse_layers": 0, "context": False, "copy": False, "spelling_buckets": 0}
    shape = replace(toy_recipe.model, **parts, words=True, share_embeddings=False)
    recipe = replace(toy_recipe, model=shape, pretraining=Pretraining(), loss=LossWeights(0, 0, 0))
    recipe = replace(recipe, augmentation=Augmentation(mixing=0, english=0, fragments=0, noise=0))
    vocabulary = Vocabulary.load(model := train(recipe, tmp_path))
    assert vocabulary.pieces.encode("kitab book", out_type=int)[1:] == [UNK]
    assert vocabulary.target_pieces.encode("kitab book", out_type=int)[:1] == [UNK]
    sources, references = zip(*read_pairs(toy_recipe.data.dev[0].path), strict=True)
    assert fmean(map(str.__eq__, Translator(model).translate(sources, source="hi"), references)) >= 0.7
    assert Tagger(model).tag("Vamos al mall") == Tagger().tag("Vamos al mall")  # It has no tag head of its own.


def test_back_translation_makes_mixed_sources_for_english_text(toy_recipe, tmp_path):
    pairs = read_pairs(toy_recipe.data.dev[0].path)
    (english := tmp_path / "english.txt").write_text("".join(f"{text}\n" for _, text in pairs))
    settings = BackTranslation([Corpus(english, "hi")], toy_recipe.training)
    model = train(replace(toy_recipe, back_translation=settings, training=Training(steps=2)), tmp_path)
    made = {english: source.lower() for source, english in read_pairs(tmp_path / "back-translated-0.tsv")}
    assert fmean(made.get(english) == source for source, english in pairs) >= 0.5
    assert History.load(model).parameters == pytest.approx(History.load(tmp_path / "reverse/model").parameters, rel=0.1)


def test_two_processes_follow_one_processs_loss_curve(pytestconfig, tmp_path, free_ports):
    recipe = (pytestconfig.rootpath / "recipes/toy.toml").read_text()
    changes = {"steps = 300": "steps = 30", "check_every = 100": "check_every = 10", "accumulate = 1": "accumulate = 2"}
    for old, new in (changes | {'"toy/': f'"{pytestconfig.rootpath.as_posix()}/recipes/toy/'}).items():
        recipe = recipe.replace(old, new)
    (path := tmp_path / "recipe.toml").write_text(recipe)
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    command = [*torchrun, f"--master-port={free_ports(1)[0]}", "-m", "smolmix", "train", path, "-o", tmp_path / "two"]
    subprocess.run(command, check=True, timeout=300)
    one, two = History.load(train(path, tmp_path / "one")), History.load(tmp_path / "two/model")
    assert len(one.curve) == 3
    assert two.epochs == one.epochs
    assert sum(two.curve, ()) == pytest.approx(sum(one.curve, ()), rel=0.01)
