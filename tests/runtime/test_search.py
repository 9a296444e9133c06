import pytest

from smolmix.runtime.network import Network
from smolmix.runtime.reading import read_texts
from smolmix.runtime.search import search

TEXTS = ["kal aana", "mera order 55 abhi tak nahi aaya, kya karun", "no me llega el paquete", "taka ferot din"]

network = Network()
[readings] = read_texts(network, TEXTS)


@pytest.mark.parametrize("beam", [1, 4])
def test_a_sentence_decodes_the_same_alone_and_in_a_batch(beam):
    alone = [search(network, [reading], beam)[0][0].pieces for reading in readings]
    assert alone == [best.pieces for best, *_ in search(network, readings, beam)]


def test_a_beam_gives_distinct_hypotheses_best_first():
    for hypotheses in search(network, readings, 4):
        assert len({tuple(hypothesis.pieces) for hypothesis in hypotheses}) == 4
        assert [each.score for each in hypotheses] == sorted((each.score for each in hypotheses), reverse=True)
