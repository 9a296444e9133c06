import pytest
from hypothesis import given
from hypothesis import strategies as st

from smolmix.text.romanize import romanize
from smolmix.text.spelling import sound_key


@pytest.mark.parametrize(
    ("native", "latin"),
    [
        ("कमल", "kamal"),
        ("समझना", "samajhna"),
        ("लड़का", "ladka"),
        ("चाहिए", "chahiye"),
        ("अच्छा", "accha"),
        ("পরিবার", "poribar"),
        ("করব", "korbo"),
        ("জন্য", "jonno"),
        ("பழம்", "pazham"),
        ("இன்னும்", "innum"),
        ("அந்தப்", "andha"),
    ],
)
def test_words_are_spelled_as_people_type_them(native, latin):
    assert romanize(native) == latin


def test_one_letter_in_any_encoding_has_one_sound():
    assert len({sound_key(romanize(first + "रूरी")) for first in ("\u095b", "\u091c\u093c", "\u091c")}) == 1


@given(st.sampled_from([0x900, 0x980, 0xB80]), st.lists(st.integers(0, 0x7F), min_size=1))
def test_any_run_of_a_script_becomes_ascii(block, offsets):
    assert romanize("".join(chr(block + offset) for offset in offsets)).isascii()
