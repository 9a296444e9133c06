import pytest

from smolmix.text.sentences import peel, split_sentences
from smolmix.text.tokens import join, tokenize


@pytest.mark.parametrize(
    "sentences",
    [
        ["Parcel aaya.", "dabba toota tha!", "Ab kya?"],
        ["पार्सल आया।", "डिब्बा टूटा था।"],
        ["Dr. A. K. Rao ne order no. 12 kiya."],
        ["Me dijo que no.", "Ya me voy."],
        ['Usne kaha "kal aana."', "Main gaya."],
        ["5 p.m. tak aana... please"],
        ["¿Cuándo llega?", "¡Ya pagué!"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = " ".join(sentences)
    assert [join(sentence) for sentence in split_sentences(text, tokenize(text))] == sentences


def test_bullets_and_emoji_are_peeled_off():
    assert [join(part) for part in peel(tokenize("1) 🙏 jaldi bhejo 😭"))] == ["1) 🙏", "jaldi bhejo", "😭"]
