import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from smolmix.text.tokens import tokenize


@pytest.mark.parametrize(
    ("span", "kind"),
    [
        ("https://example.org/t?id=7&x=a_b", "link"),
        ("https://en.wikipedia.org/wiki/Chai_(drink)", "link"),
        ("www.example.in/track", "link"),
        ("first.last+tag@mail.example.org", "link"),
        ("asha99@okbank", "link"),
        ("invoice.pdf", "link"),
        ("@shop_help", "handle"),
        ("#दिवाली", "handle"),
        ("OD-88231X", "code"),
        ("a1b2c3", "code"),
        ("4829abc", "code"),
        ("user_name", "code"),
        ("*121#", "code"),
        ("myshop.in", "link"),
        ("C:\\Users\\asha\\bill.txt", "code"),
        ("/var/log/app.log", "code"),
        ("id=55&x=a", "code"),
        ("{{name}}", "code"),
        ("<br/>", "code"),
        ("x" * 41, "code"),
        ("Rs. 2,37,450.50", "number"),
        ("₹499/-", "number"),
        ("-4.5%", "number"),
        ("12/03/2025", "number"),
        ("+91 98765 43210", "number"),
        ("४५०", "number"),
        ("😍👍🏽", "symbol"),
        ("👨‍👩‍👧", "symbol"),
        ("🇮🇳", "symbol"),
        ("1️⃣", "symbol"),
        ("订单", "foreign"),
        ("किताबें", "word"),
        ("don't", "word"),
    ],
)
def test_a_span_is_one_token_even_before_punctuation(span, kind):
    assert [(token.text, token.kind) for token in tokenize(f"dekho {span}, ok")][1:3] == [(span, kind), (",", "mark")]


def test_a_word_glued_to_a_number_or_to_emphasis_is_still_a_word():
    assert [token.kind for token in tokenize("_jaldi_")] == ["symbol", "word", "symbol"]
    assert [token.kind for token in tokenize("2din")] == ["number", "word"]


@given(st.text())
def test_tokens_cover_everything_visible_in_order(text):
    end = 0
    for token in tokenize(text):
        assert token.text == text[token.start : token.end]
        assert regex.fullmatch(r"[\s\p{Cf}]*", text[end : token.start])
        end = token.end
    assert regex.fullmatch(r"[\s\p{Cf}]*", text[end:])
