from hypothesis import given
from hypothesis import strategies as st

from smolmix.runtime.network import Network
from smolmix.runtime.reading import LONGEST, read_texts
from smolmix.runtime.vocabulary import SLOTS
from smolmix.text.tokens import join, tokenize

network = Network()


def passages(text):
    return [reading.passage for block in read_texts(network, [text]) for reading in block]


def test_a_run_on_is_cut_between_its_sentences_and_each_follows_its_context():
    sentences = [
        "maine pichle hafte aapki dukaan se ek naya phone mangaya tha",
        "mujhe ab apne poore paise wapas chahiye",
    ]
    first, second = passages(" ".join(sentences))
    assert [join(first.tokens), join(second.tokens)] == sentences
    assert second.context == first.tokens


@given(st.lists(st.sampled_from(["kal ", "order ", "nahi ", "aaya", ",", "5 ", "👍 ", "- "]), max_size=150))
def test_passages_fit_the_model_and_add_up_to_the_text(parts):
    parted = passages(text := "".join(parts))
    assert [token for passage in parted for token in passage.tokens] == tokenize(text)
    assert all(len(p.tokens) <= LONGEST and sum(token.protected for token in p.tokens) <= SLOTS for p in parted)
