"""Words that the network alone would get wrong."""

import re

import pytest

from smolmix import translate


@pytest.mark.parametrize(
    ("source", "word"),
    [
        ("छत पर मधुमक्खी है", "bee"),
        ("usne tijori khol di", "safe"),
        ("amar tetul lagbe", "tamarind"),
        ("mera sbscrptn band karo", "subscription"),
        ("viajamos a Alemania", "Germany"),
    ],
)
def test_a_rare_or_clipped_word_is_looked_up(source, word):
    assert word in translate(source)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("el paquete es para Ximena Flores", "Ximena Flores"),
        ("el paquete es para Ángel", "Ángel"),
        ("maine Roshni Lal ko paise bheje the", "Roshni Lal"),
        ("ami Nodi Chowdhury ke taka pathiyechi", "Nodi Chowdhury"),
    ],
)
def test_a_name_that_is_also_a_word_is_kept(source, name):
    assert name in translate(source)


def test_a_cut_sentence_gains_no_second_comma_or_stray_quotation_mark():
    clause = "cuando el repartidor llegó a la casa de mi hermana con el paquete roto y mojado por la lluvia de ayer"
    assert not re.search(r',,|"', translate(", ".join([clause] * 3)))


def test_confidence_falls_for_words_that_the_model_doesnt_know():
    sure, doubtful = translate(["mera order nahi aaya", "ghrtkumri chhilkwa jhanjhri ulchaye khurchwat"], details=True)
    assert sure.confidence > 0.6 > 0.45 > doubtful.confidence
