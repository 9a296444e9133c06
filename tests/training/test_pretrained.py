"""Hugging Face models: the real t5-small, and tiny random ones for the families that take language codes."""

import pytest
import transformers
from msgspec.structs import replace

from smolmix import ModelError, Translator
from smolmix.training import train
from smolmix.training.data.corpora import ParallelCorpus
from smolmix.training.data.dataset import Corpora
from smolmix.training.optimization import Optimization
from smolmix.training.recipe import PretrainedRecipe, Training
from smolmix.translation.pretrained import Seq2Seq

T5 = "google-t5/t5-small"
PAIRS = {"আমি ভাত খাই।": "I eat rice.", "তুমি কোথায়?": "Where are you?"}


@pytest.fixture
def recipe(tmp_path):
    (path := tmp_path / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in PAIRS.items()))
    corpora = [ParallelCorpus(path, "bn")]
    optimization = Optimization("adamw", 3e-3, warm_up=2, batch=48, accumulate=1, averaging=0)
    return PretrainedRecipe(Corpora(corpora, corpora), Training(steps=40), "bn", optimization=optimization, base=T5)


def tiny(folder, family):
    """A random model of the family, from its config, with its real tokenizer class over single letters."""
    letters = sorted(set("".join((*PAIRS, *PAIRS.values(), "▁"))) - {" "})
    vocabulary = [(piece, 0.0) for piece in ("<s>", "<pad>", "</s>", "<unk>")] + [(each, -1.0) for each in letters]
    tokenizer = getattr(transformers, f"{family}Tokenizer")(vocab=vocabulary)
    sizes = {"encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 64, "decoder_ffn_dim": 64, "d_model": 64}
    config = transformers.MBartConfig(vocab_size=len(tokenizer), decoder_start_token_id=2, dropout=0, **sizes)
    transformers.set_seed(0)
    transformers.MBartForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def test_a_hub_model_runs_inside_the_text_pipeline():
    english = Translator(f"hf:{T5}").translate("All good.\n - mera order OD-7X nahi aaya https://example.org/a 👍")
    assert english.startswith("All good.\n - ")
    assert [english.count(span) for span in ("OD-7X", "https://example.org/a", "👍")] == [1, 1, 1]


def test_t5_is_given_bengali_and_learns_to_write_it(recipe, tmp_path):
    translator = Translator(train(recipe, tmp_path / "run"))
    assert translator.translate(PAIRS.values()) == translator.translate(PAIRS.values(), beam=2) == list(PAIRS)


def test_romanized_input_can_be_put_into_native_script():
    assert Seq2Seq(T5, native_script=True).inputs(["mera order 731 kahan hai"], "hi", "en") == [
        "translate Hindi to English: मेरा order 731 कहाँ है"
    ]


@pytest.mark.parametrize(
    ("family", "source", "first"),
    [
        ("MBart50", ["hi_IN", "▁", "I", "</s>"], "forced_bos_token_id"),
        ("MBart", ["▁", "I", "</s>", "hi_IN"], "decoder_start_token_id"),
    ],
)
def test_each_mbart_gets_its_codes_where_it_expects_them(tmp_path, family, source, first):
    model = Seq2Seq(tiny(tmp_path, family), native_script=False)
    assert model.tokenizer.convert_ids_to_tokens(model.encode(["I"], "hi", "en")["input_ids"][0]) == source
    assert model.first_token("en") == {first: model.tokenizer.convert_tokens_to_ids("en_XX")}


def test_mbart_is_trained_and_decoded_with_the_same_codes(recipe, tmp_path):
    recipe = replace(recipe, base=str(tiny(tmp_path / "tiny", "MBart50")), training=Training(steps=200))
    assert Translator(train(recipe, tmp_path / "run")).translate(PAIRS.values()) == list(PAIRS)


def test_a_missing_model_or_language_is_named(tmp_path):
    with pytest.raises(ModelError, match="Hugging Face"):
        Translator(f"hf:{tmp_path}").translate("kal aana")
    with pytest.raises(ModelError, match="no language code for Tamil"):
        Translator(f"hf:{tiny(tmp_path, 'MBart')}").translate("என் பணம் வரல")
