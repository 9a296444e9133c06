from hypothesis import given
from hypothesis import strategies as st

from smolmix.runtime.folder import SHIPPED
from smolmix.runtime.vocabulary import FORM, PIECE, POSITION, UNK, Vocabulary
from smolmix.text.tokens import join, tokenize

vocabulary = Vocabulary.load(SHIPPED)


def test_english_survives_the_round_trip():
    english = 'Asha said "the OTP isn\'t valid" (twice), on WhatsApp... Pay $5 for OD-1?'
    source = vocabulary.encode_source(tokenize("OD-1 ke liye $5"), slot=11)
    target = vocabulary.encode_target(tokenize(english), source)[:-1]
    assert join(vocabulary.decode(target[:, PIECE].tolist(), target[:, FORM].tolist(), source)) == english


def test_the_context_lies_before_the_sentence():
    source = vocabulary.encode_source(tokenize("kal"), tokenize("ek do"))
    assert source.rows[:, POSITION].tolist() == [0, 1, -2, -1]


@given(st.text())
def test_no_text_has_an_unknown_piece(text):
    tokens = tokenize(text)
    source = vocabulary.encode_source(tokens)
    assert UNK not in source.rows[:, PIECE]
    assert len(set(source.starts)) == len(tokens) + 1
