"""Kinds of input that break translators, on the shipped model."""

import re

import pytest

from smolmix import translate

NOT = r"(not|n't)\b"


def says(english, *patterns):
    return all(re.search(pattern, english, re.IGNORECASE) for pattern in patterns)


@pytest.mark.parametrize(
    ("source", "patterns"),
    [
        ("Yeh movie amazing thi, I loved it!", [r"^(this|the) movie was amazing[,.] I loved it!$"]),
        ("Vamos al mall later", [r"^(let's go|we're going) to the mall later\.$"]),
        (
            "Maine kal order place kiya but delivery abhi tak nahi aayi",
            ["I (placed|ordered)", "yesterday", f"delivery.*{NOT}"],
        ),
        ("मैंने कल order place किया लेकिन delivery अभी तक नहीं आई", ["I (placed|ordered)", "yesterday", f"delivery.*{NOT}"]),
        (
            "naan nethu order panninen aana innum varala",
            ["I (placed|ordered)", "yesterday", f"but.*{NOT} (come|arrived)"],
        ),
        ("amar taka ekhono ferot aseni", ["my money", NOT, "back|refunded|returned"]),
        (
            "Parcel kal aaya. Dabba toota hua tha. Mujhe refund chahiye.",
            [r"^[^.]*parcel[^.]*\. [^.]*box[^.]*\. [^.]*refund\.$"],
        ),
        ("Mere account se Rs. 2,37,450.50 kat gaye", [r"Rs\. 2,37,450\.50 .*(deducted|debited|taken).* my account\.$"]),
        ("मेरे ४५० रुपये वापस करो", [r"\b450 rupees", "back|return|refund"]),
        ("Mera naam Kamal hai aur main Suraj Nagar mein rehta hoon", ["(?-i:Kamal)", "live in (?-i:Suraj Nagar)"]),
        ("order \ue012 nahi aaya\u200b abhi tak", ["order", f"{NOT} (come|arrived)", r"^[^<⁇]*$"]),
        ("என் order இன்னும் deliver ஆகல", [rf"^my order [^.]*{NOT} been delivered( yet)?\.$"]),
        ("mra ordr abi tk nhi aya plzzz chk kro", ["my order", f"{NOT} (come|arrived)", "please check"]),
        ("payment nahi hua", ["payment", NOT]),
        ("payment ho gaya", [rf"^(?!.*{NOT}).*payment.*(done|made|through|complete)"]),
        ("officeku late aachu", ["late (for|to) (the office|work|office)"]),
        ("parcelta ekhono paini", [f"{NOT} (received|got|gotten) the parcel"]),
        ("no se cuando llega mi paquete, can you check?", ["I don't know when my package", r"can you check\?"]),
    ],
)
def test_the_meaning_comes_through(source, patterns):
    assert says(english := translate(source), *patterns), english


@pytest.mark.parametrize(
    ("source", "spans"),
    [
        (
            "status yahan dekho https://example.org/t?id=7&x=a_b ya help@example.org pe mail karo, order OD-88231X",
            ["https://example.org/t?id=7&x=a_b", "help@example.org", "OD-88231X"],
        ),
        ("bahut accha laga 😍👍🏽 @shop_help #DiwaliSale", ["😍👍🏽", "@shop_help", "#DiwaliSale"]),
        ("mera iPhone aur Łukasz ka parcel dono nahi aaye", ["iPhone", "Łukasz"]),
        ("ye sab bhejo " + " aur ".join(f"X{n}Z" for n in range(30)), [f"X{n}Z" for n in range(30)]),
    ],
)
def test_spans_come_through_once_and_exactly(source, spans):
    english = translate(source)
    assert english != source
    assert [english.count(span) for span in spans] == [1] * len(spans)


def test_the_layout_is_kept():
    english = translate("pehla item galat hai\r\n\r\n  - doosra missing hai")
    assert re.fullmatch(r"[^\r\n]*first[^\r\n]*\r\n\r\n  - [^\r\n]*missing\.", english)


def test_a_run_of_punctuation_makes_no_loop():
    english = translate("jaldi bhejo ------------------------------ please!!!!!!!!")
    words = re.findall(r"\w+", english.lower())
    assert "send" in words
    assert len(words) == len(set(words)) <= 5
    assert english.endswith("!!!!!!!!")


def test_capitals_mean_the_same():
    assert translate("MERA PAISA WAPAS KARO") == translate("mera paisa wapas karo")
    assert says(translate("MERA PAISA WAPAS KARO"), "my money")


def test_a_run_on_is_translated_to_its_end():
    clauses = [
        "maine pichle hafte ek phone mangaya tha", "dabba khula hua mila", "screen toot gayi thi",
        "charger andar nahi tha", "maine teen baar call kiya", "kisi ne jawab nahi diya",
        "mere paise abhi tak wapas nahi aaye", "main bahut pareshan hoon", "delivery wala bahut rude tha",
    ]  # fmt: skip
    source = " ".join([*clauses * 7, "ab main police ke paas jaunga"])
    english = translate(source)
    assert len(source.split()) > 300
    assert says(english[-60:], "police")
    assert min(english.count(word) for word in ("week", "screen", "charger", "money", "rude")) >= 6


@pytest.mark.parametrize("source", ["The courier said he'd come by 5 p.m., but he didn't.", "", "  \n", "👍", "12345"])
def test_what_needs_no_translating_is_unchanged(source):
    assert translate(source) == source


@pytest.mark.parametrize(
    "source", ["Où est ma commande ?", "我的订单在哪里", "Где мой заказ?", "Wo ist meine Bestellung?"]
)
def test_another_language_is_unchanged_and_reported(source):
    translation = translate(source, details=True)
    assert (translation.text, translation.label, translation.confidence) == (source, "unknown", 0)
