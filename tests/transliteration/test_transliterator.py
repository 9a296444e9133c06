import pytest
from hypothesis import given
from hypothesis import strategies as st

from smolmix import InputError, transliterate


@pytest.mark.parametrize(
    ("text", "to", "expected"),
    [
        ("कमल", "latin", "kamal"),
        ("समझना", "latin", "samajhna"),
        ("আমার টাকা ৫০০।", "latin", "amar taka 500."),
        ("ladka", "hi", "लड़का"),
        ("larka", "hi", "लड़का"),
        ("mera order cancel kar do", "hi", "मेरा order cancel कर दो"),
        ("ami tomake bhalobashi", "bn", "আমি তোমাকে ভালোবাসি"),
        ("mera naam Rahul hai", "hi", "मेरा नाम राहुल है"),
        (
            "Samsung ka iPhone  5 https://example.org/kal par\n",
            "hi",
            "Samsung का iPhone  5 https://example.org/kal पर\n",
        ),
    ],
)
def test_the_best_spelling(text, to, expected):
    assert transliterate(text, to=to) == expected


@pytest.mark.parametrize(("latin", "tamil"), [("pazham", "பழம்"), ("palli", "பள்ளி"), ("paal", "பால்")])
def test_the_three_l_sounds_of_tamil(latin, tamil):
    assert tamil in transliterate(latin, to="ta", alternatives=3)


def test_many_spellings_are_one_word():
    assert set(transliterate(["nahi", "nahin", "nhi", "nahi'n", "नहीं"], to="hi")) == {"नहीं"}


def test_english_can_be_spelled_too():
    assert transliterate("delivery", to="hi") == "delivery"
    assert transliterate("delivery", to="hi", keep_english=False) == "डिलीवरी"


def test_the_neighbours_settle_an_ambiguous_word():
    said, genitive = transliterate(["usne kaha ki wo aayega", "bharat ki rajdhani"], to="hi")
    assert ("कि" in said.split(), "की" in genitive.split()) == (True, True)


def test_alternatives_are_distinct_and_led_by_the_best():
    ranked = transliterate("kam karo", to="hi", alternatives=4)
    assert len(set(ranked)) == 4
    assert ranked[0] == transliterate("kam karo", to="hi")


def test_an_unknown_script_is_refused():
    with pytest.raises(InputError, match="hi, ta, bn, latin"):
        transliterate("kal", to="es")


@given(st.text(), st.sampled_from(["hi", "ta", "bn", "latin"]))
def test_the_layout_is_kept(text, to):
    spaces = [[c for c in each if c.isspace()] for each in (text, transliterate(text, to, keep_english=False))]
    assert spaces[0] == spaces[1]
