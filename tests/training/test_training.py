from itertools import cycle
from statistics import fmean

import numpy as np
import pytest
import torch
from msgspec.structs import replace
from safetensors.torch import load_file

from smolmix import RecipeError, Tagger, Translator
from smolmix.runtime.folder import SHIPPED, WEIGHTS
from smolmix.runtime.network import Network
from smolmix.runtime.reading import read_texts
from smolmix.runtime.search import search
from smolmix.runtime.vocabulary import END, PIECE, START, Vocabulary
from smolmix.training import train
from smolmix.training.data.batches import Batcher
from smolmix.training.losses import LossWeights, Objective
from smolmix.training.model.encoder import in_sentence
from smolmix.training.model.smol import SMoL
from smolmix.training.quantization import load_model
from smolmix.training.recipe import Training, load_recipe
from smolmix.training.trainer import Trainer

PLAIN = {"gate": False, "window": 0, "sparse_layers": 0, "context": False, "copy": False, "spelling_buckets": 0}


@pytest.fixture(scope="module")
def vocabulary(toy_run):
    return Vocabulary.load(toy_run)


@pytest.fixture(scope="module")
def batches(toy_dataset, vocabulary):
    return list(Batcher(vocabulary, 256, 0.2, np.random.default_rng(0)).batches(toy_dataset.labelled[0].examples))


@pytest.fixture
def new_trainer(toy_recipe, vocabulary, tmp_path):
    def new(training, parts=None, **changes):
        torch.manual_seed(0)
        model = SMoL(replace(toy_recipe.model, pieces=len(vocabulary), **parts or {}))
        return Trainer(
            model, Objective, replace(toy_recipe, training=training, **changes), training, tmp_path / "checkpoint.pt"
        )

    return new


def test_the_toy_model_translates_and_tags_sentences_that_it_never_saw(toy_run, toy_recipe):
    sources, references = zip(
        *(line.split("\t") for line in toy_recipe.data.dev[0].path.read_text().splitlines()), strict=True
    )
    assert fmean(map(str.__eq__, Translator(toy_run / "model").translate(sources), references)) >= 0.9
    assert [word.language for word in Tagger(toy_run / "model").tag("nayi ticket lao").words] == ["hi", "en", "hi"]


def test_the_folder_holds_no_pickle_and_no_path(toy_run):
    files = list((toy_run / "model").iterdir())
    assert {file.suffix for file in files} == {".json", ".marisa", ".model", ".onnx", ".safetensors"}
    assert not any(b"site-packages" in file.read_bytes() or b"smolmix/" in file.read_bytes() for file in files)


def test_no_shipped_weight_can_saturate_a_cpu_without_vnni():
    codes = [tensor for name, tensor in load_file(SHIPPED / WEIGHTS).items() if name.endswith(".codes")]
    assert 2 * 255 * max(tensor.int().abs().max().item() for tensor in codes) < 2**15


def assert_agrees(model, folder, texts):
    """The runtime's tags, and its score for its own translation, are torch's."""
    network = Network(folder)
    [readings] = read_texts(network, texts)
    for reading, [hypothesis] in zip(readings, search(network, readings, 1), strict=True):
        source = torch.from_numpy(reading.source.rows)[None]
        with torch.no_grad():
            lower = model.encoder.read(source)
            memory = model.decoder.remember(model.encoder(source, *lower[:3]), in_sentence(source))
            prediction, _ = model.decoder(torch.tensor([[START, *hypothesis.pieces]]), memory)
            probabilities = model.decoder.probabilities(prediction, source[..., PIECE])[0]
        chosen = probabilities[range(len(probabilities)), [*hypothesis.pieces, END]]
        assert hypothesis.score == pytest.approx(chosen.log().mean().item(), abs=0.03)
        assert torch.allclose(lower.tags[0].softmax(1), torch.from_numpy(reading.tags).softmax(1), atol=0.05)


def test_the_export_agrees_with_the_float_model(toy_run, toy_recipe, vocabulary):
    model = SMoL(replace(toy_recipe.model, pieces=len(vocabulary)))
    best = Trainer(model, Objective, toy_recipe, toy_recipe.training, toy_run / "training.pt").best
    assert_agrees(best, toy_run / "model", ["nayi kitab lao. 7 baje purani black gaadi mat bhejo", "chabi dekho"])


def test_the_shipped_model_loads_back_into_torch():
    assert_agrees(
        load_model(SHIPPED).eval(), SHIPPED, ["Dabba toota tha. Mujhe 500 ka refund chahiye.", "no ha llegado"]
    )


def test_pretraining_learns_to_fill_in_masked_words(toy_run, toy_recipe, vocabulary, batches, new_trainer):
    def loss(model):
        return Objective(model, LossWeights())(batches[0]._replace(target=None))["reconstruction"].item()

    fresh = new_trainer(Training(steps=1)).model
    pretrained = Trainer(
        new_trainer(Training(steps=1)).model, Objective, toy_recipe, toy_recipe.pretraining, toy_run / "pretraining.pt"
    )
    assert pretrained.progress.step == toy_recipe.pretraining.steps
    assert loss(pretrained.model) < 0.9 * loss(fresh)


@pytest.mark.parametrize(
    ("name", "head"),
    [("tags", "encoder.tag_head"), ("switches", "encoder.switch_head"), ("reconstruction", "reconstruction_head")],
)
def test_each_auxiliary_loss_trains_its_head_in_proportion_to_its_weight(new_trainer, batches, name, head):
    def gradient(weight):
        model = new_trainer(Training(steps=1), PLAIN).model
        objective = Objective(model, LossWeights(**{name: weight}))
        objective.weights.total(objective(batches[0])).backward()
        gradient = model.get_submodule(head).output.weight.grad
        return 0 if gradient is None else gradient.norm().item()

    assert gradient(0) == 0
    assert gradient(2) == pytest.approx(2 * gradient(1), rel=1e-4)
    assert gradient(1) > 0


@pytest.mark.parametrize("optimizer", ["muon", "adamw"])
def test_the_plain_transformer_learns_too(new_trainer, toy_recipe, batches, optimizer):
    settings = replace(toy_recipe.optimization, optimizer=optimizer)
    trainer = new_trainer(Training(steps=40, check_every=10), PLAIN, optimization=settings)
    trainer.run(cycle(batches), [batches[:1]])
    assert trainer.progress.dev_losses[-1] < trainer.progress.dev_losses[0] / 2


def test_early_stopping_keeps_the_best_weights(new_trainer, batches):
    scrambled = batches[0]._replace(target=batches[0].target.flip(1))
    trainer = new_trainer(Training(steps=500, check_every=5, patience=2))
    trainer.run(cycle(batches), [[scrambled]])
    assert trainer.progress.step < 500
    assert trainer.progress.checks_since_best == 2
    assert not torch.equal(trainer.best.decoder.pieces.weight, trainer.average.decoder.pieces.weight)


def test_a_time_budget_ends_the_run(new_trainer, batches):
    trainer = new_trainer(Training(steps=10**6, minutes=0.002))
    trainer.run(cycle(batches))
    assert trainer.done >= 1
    assert trainer.progress.step < 10**6


def test_an_interrupted_run_ends_where_a_whole_one_does(new_trainer, batches, tmp_path):
    def interrupted():
        yield from [batches[0]] * 5
        raise KeyboardInterrupt

    training = Training(steps=8, check_every=4)
    (whole := new_trainer(training)).run(cycle(batches[:1]))
    (tmp_path / "checkpoint.pt").unlink()
    with pytest.raises(KeyboardInterrupt):
        new_trainer(training).run(interrupted())
    resumed = new_trainer(training)
    assert resumed.progress.step == 4
    resumed.run(cycle(batches[:1]))
    assert all(map(torch.equal, resumed.best.parameters(), whole.best.parameters()))


def test_a_checkpoint_of_another_shape_is_refused(new_trainer, batches):
    new_trainer(Training(steps=1)).run(cycle(batches))
    with pytest.raises(RecipeError, match="another model"):
        new_trainer(Training(steps=1), PLAIN)


def test_a_run_goes_on_from_a_model_folder_and_distils_a_sentence_head(toy_run, toy_recipe, tmp_path):
    from smolmix.search.analysis import Analyzer

    data = toy_recipe.data.pairs[0].path.as_posix()
    (tmp_path / "more.toml").write_text(f"""
        start_from = "{(toy_run / "model").as_posix()}"
        training = {{ steps = 1 }}
        distillation = {{ teacher = "Xenova/all-MiniLM-L6-v2", pairs = 500, epochs = 30 }}
        data.pairs = [{{ path = "{data}", language = "hi", mixed = true }}]
        data.dev = [{{ path = "{data}", language = "hi" }}]
    """)
    book, car = Analyzer(model=train(tmp_path / "more.toml", tmp_path / "run")).analyze(
        ["nayi kitab lao", "purani gaadi dekho"]
    )
    assert book.english == "Bring the new book."
    assert book.vectors[1] @ book.vectors[0] > 0.6 > book.vectors[1] @ car.vectors[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("width = 64", "widht = 64"), "widht"),
        (("width = 64", "width = 50"), "multiple"),
        (("steps = 300", ""), "minutes"),
        (("[data]", "[data"), "line"),
    ],
)
def test_a_faulty_recipe_names_its_fault(tmp_path, pytestconfig, change, message):
    (path := tmp_path / "r.toml").write_text((pytestconfig.rootpath / "recipes/toy.toml").read_text().replace(*change))
    with pytest.raises(RecipeError, match=message):
        load_recipe(path)


def test_every_recipe_loads_and_trains_on_no_test_file(pytestconfig):
    for path in (pytestconfig.rootpath / "recipes").glob("*.toml"):
        assert ".test." not in repr(load_recipe(path))
