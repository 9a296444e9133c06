import pytest
from hypothesis import given
from hypothesis import strategies as st

from smolmix import InputError, tag


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("kal subah tak saman pahunch jayega kya", "hi"),
        ("enakku romba pasikkudhu", "ta"),
        ("ami kal bari jabo", "bn"),
        ("¿Dónde está mi paquete?", "es"),
        ("मेरा सामान कहाँ है", "hi"),
        ("no go", "en"),
        ("main menu", "en"),
        ("do me a favor", "en"),
        ("We ordered biryani for the party", "en"),
        ("Please ask Rajesh Kumar to call me", "en"),
        ("I called them pero nadie contesta el teléfono", "mixed"),
        ("Je voudrais annuler ma commande", "unknown"),
        ("Мой заказ не пришёл", "unknown"),
        ("我的订单在哪里", "unknown"),
        ("", "unknown"),
        ("12345 👍", "unknown"),
    ],
)
def test_the_label(text, label):
    assert tag(text).label == label


def test_shares_switches_and_index():
    tagged = tag("Vamos al mall later")
    assert {language: share for language, share in tagged.shares.items() if share} == {"es": 0.5, "en": 0.5}
    assert (tagged.switches, tagged.cmi) == ([2], 50)


def test_context_settles_a_spelling_that_two_languages_have():
    hindi = {word.text for word in tag("main to is bus me tha").words if word.language == "hi"}
    assert hindi >= {"main", "to", "is", "me"}


@pytest.mark.parametrize("word", ["order-ku", "orderக்கு", "officeku"])
def test_mixing_inside_a_word(word):
    assert (word, "mixed") in [(each.text, each.language) for each in tag(f"naan {word} kaathutu iruken").words]


def test_the_threshold_decides_the_label():
    text = "mera order abhi tak nahi aaya"
    assert (tag(text).label, tag(text, threshold=0.7).label) == ("mixed", "hi")
    with pytest.raises(InputError, match="threshold"):
        tag(text, threshold=70)


def test_a_notebook_gets_escaped_html():
    html = tag("<script> kal subah ghar aana")._repr_html_()
    assert "<script" not in html
    assert 'title="hi' in html


@given(st.text())
def test_words_point_into_the_original(text):
    tagged = tag(text)
    assert all(text[word.start : word.end] == word.text and 0 < word.probability <= 1 for word in tagged.words)
    assert tagged.render(lambda word: word.text) == text
    assert round(sum(tagged.shares.values()), 6) in (0, 1)
