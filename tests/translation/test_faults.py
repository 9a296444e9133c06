from smolmix import tag
from smolmix.runtime.lexicon import Lexicon
from smolmix.text.tokens import Token, join, tokenize
from smolmix.translation.faults import count_lost, too_short, without_loops, words_to_keep
from smolmix.translation.finishing import finish


def test_a_repetition_that_the_source_has_is_no_loop():
    assert join(without_loops(tokenize("No no no, wait."), tokenize("nahi nahi nahi ruko"))) == "No no no, wait."


def test_a_long_loop_is_cut_even_if_the_source_repeats_a_word():
    assert join(without_loops(tokenize("go on " * 9), tokenize("chalo chalo aage"))) == "go on"


def test_a_dropped_clause_is_noticed():
    source = tokenize("maine kal order kiya tha lekin abhi tak kuch nahi aaya")
    assert too_short(tokenize("I ordered yesterday."), source)
    assert not too_short(tokenize("I ordered yesterday, but nothing has come."), source)


def test_spans_are_never_run_together():
    output = [Token("Pay"), Token("5", "number", glued=True), Token("7", "number", glued=True)]
    assert join(finish(output, tokenize("5 aur 7 do"), Lexicon())) == "Pay 5 7"


def test_a_skipped_name_or_english_word_is_noticed():
    words = tag(text := "Please, Ramesh ne meri booking cancel kar di").words
    keep = words_to_keep(tokenize(text), [word.language for word in words])
    assert count_lost(keep, "Ramesh canceled my booking.") == 0
    assert count_lost(keep, "He canceled it.") == 2
