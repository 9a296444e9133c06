"""What a released version stored still opens. The folders in `stored/` are never made again."""

import shutil
from datetime import date
from pathlib import Path

import pytest

from smolmix import Index, Translator, Transliterator
from smolmix.evaluation.ratings import read_ratings
from smolmix.runtime.vocabulary import Vocabulary
from smolmix.training.quantization import load_model

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("name", ["model-1", "model-2"])
def test_a_model_folder(name):
    assert Translator(STORED / name).translate("5 baje nayi kitab lao") == "Bring the new book at 5."
    assert load_model(STORED / name).shape.width == 64


def test_the_glosses_of_a_model_folder_of_format_2():
    assert Vocabulary.load(STORED / "model-2").glosses.look_up("पुस्तक", "hi") == "book"


def test_rating_sheets_of_format_1():
    assert read_ratings(STORED / "ratings-1").systems["shipped"].scales["adequacy"] == (4, None)


def test_an_index_of_format_1(tmp_path):
    index = Index(shutil.copytree(STORED / "index-1", tmp_path / "index"))
    index.add([{"id": "new", "text": "The parcel is late."}])
    assert index.get("book") == {"id": "book", "text": "किताब फटी हुई आई OD-7X", "city": "Pune", "at": date(2025, 1, 31)}
    for query, word in (("kitab", "किताब"), ("od-7x", "OD-7X"), ("refunds", "refundku")):
        assert word in index.search(query)[0].matched
    assert [hit.id for hit in index.search("late", where={"city": "Pune", "at": {"<": "2025-02-01"}})] == ["book"]


def test_a_transliteration_model_of_format_1():
    transliterator = Transliterator(scripts=STORED / "transliteration-1")
    assert transliterator.transliterate("mera naam", to="hi", keep_english=False) == "मेरा नाम"
