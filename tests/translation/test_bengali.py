import re

import pytest

from smolmix import translate
from smolmix.files.translating import translate_file


@pytest.mark.parametrize(
    ("source", "word"),
    [
        ("Where is the station?", "কোথায়"),
        ("I don't like tea.", "না"),
        ("mujhe paani chahiye", "চাই|দরকার"),
        ("Necesito un doctor today", "ডাক্তার"),
        ("My name is Kamal.", "কামাল|কমল"),
    ],
)
def test_the_translation_is_wholly_in_bengali_script(source, word):
    bengali = translate(source, to="bn")
    assert re.search(word, bengali)
    assert not re.search("[A-Za-z]", bengali)


def test_spans_acronyms_and_layout_come_through():
    spans = ["Rs. 2,37,450.50", "https://example.org/t?id=7", "OD-88231X", "👍🏽", "QZTP"]
    source = "Pay {} at {} today.\r\n\r\n  - Order {} is late {}\nSend the {} form.".format(*spans)
    bengali = translate(source, to="bn")
    assert [bengali.count(span) for span in spans] == [1] * 5
    assert re.findall(r"\s*\n[\s-]*", bengali) == ["\r\n\r\n  - ", "\n"]


@pytest.mark.parametrize("source", ["আমি কাল আসব।", "Où est ma commande ?", "我的订单在哪里", "12345", ""])
def test_bengali_and_unsupported_languages_stay_as_they_are(source):
    assert translate(source, to="bn") == source


def test_a_tables_new_column_is_named_for_the_language(tmp_path):
    (path := tmp_path / "t.csv").write_text("text\nGood morning\n")
    translate_file(path, path, to="bn")
    assert path.read_text().startswith(
        f"text,bengali,label,confidence\nGood morning,{translate('Good morning', to='bn')},en"
    )
