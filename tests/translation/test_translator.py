from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smolmix import InputError, Translator, translate
from smolmix.text.tokens import tokenize

WORDS = ["mera", "order", "nahi", "aaya", "डिब्बा", "வரல", "paquete", "টাকা", ",", ".", "?", "\n", "and"]
SPANS = ["450", "12.5%", "OD-7X", "@asha", "https://example.org/a_b?c=1", "a@example.org", "👍🏽", "订单"]


@given(st.lists(st.sampled_from(WORDS + SPANS), max_size=60))
def test_every_span_and_line_break_comes_through(parts):
    source = " ".join(parts)
    english = translate(source)
    assert english.count("\n") == source.count("\n")
    assert Counter({span: english.count(span) for span in SPANS}) == Counter({s: parts.count(s) for s in SPANS})


@given(st.text())
def test_no_text_breaks_it_or_vanishes(text):
    assert bool(tokenize(translate(text))) == bool(tokenize(text))


def test_threads_get_their_own_results():
    texts = [f"order {number} abhi tak nahi aaya" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(Translator().translate, texts)) == translate(texts)


def test_alternatives_differ_from_the_translation():
    translation = translate("mujhe ye pasand nahi aaya", details=True, alternatives=2)
    assert len({translation.text, *translation.alternatives}) == 3
    assert 0 < translation.confidence < 1


def test_naming_the_source_turns_nothing_away():
    assert translate("Onde está minha encomenda?") == "Onde está minha encomenda?"
    assert translate("Onde está minha encomenda?", source="es") != "Onde está minha encomenda?"


@pytest.mark.parametrize(
    "options", [{"to": "fr"}, {"source": "fr"}, {"beam": 0}, {"beam": 10**6}, {"alternatives": -1}]
)
def test_a_wrong_option_is_named(options):
    with pytest.raises(InputError, match=str(*options.values())):
        translate("kal aana", **options)


def test_a_batch_on_two_threads_gives_what_each_text_gives_alone():
    texts = [f"{' '.join(WORDS[number % 5 : 4 + number % 9])} {number}" for number in range(150)]
    assert Translator(threads=2).translate(texts) == [translate(text) for text in texts]
