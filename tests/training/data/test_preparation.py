import gzip

import pytest

from smolmix import RecipeError
from smolmix.text.tokens import join
from smolmix.training.data.cleaning import sentence_pairs
from smolmix.training.data.corpora import Corpus, ParallelCorpus, read_pairs, read_tagged
from smolmix.training.data.dataset import Corpora, Dataset


def cleaned(source, english, rough=False):
    return [(join(tokens), join(target), cased) for tokens, target, cased in sentence_pairs(source, english, rough)]


def test_rough_english_is_mended_but_its_case_is_not_trusted():
    assert cleaned("ye kya hai", "what is this", rough=True) == [("ye kya hai", "what is this?", False)]
    assert cleaned("mat jao ruko", "Dont go , wait .") == [("mat jao ruko", "Don't go, wait.", True)]


def test_a_pair_may_not_invent_or_lose_a_span():
    assert cleaned("paanch din lagenge", "It takes 5 days.") == []
    assert cleaned("@user kal aana", "Come tomorrow.") == [("kal aana", "Come tomorrow.", True)]


def test_sentences_and_turns_of_a_dialogue_know_the_one_before(tmp_path):
    (path := tmp_path / "chat.tsv").write_text("Didi aayi. Wo khush hai.\tSister came. She is happy.\nsach?\tReally?\n")
    for dialogue in (True, False):
        first, second, third = read_pairs(ParallelCorpus(path, "hi", dialogue=dialogue))
        assert (first.previous, second.previous, third.previous) == (None, first, second if dialogue else None)


def test_labels_find_their_sources_by_line_number(tmp_path):
    (tmp_path / "text.gz").write_bytes(gzip.compress(b"aaj jao\nkal aana\n"))
    (tmp_path / "labels.tsv").write_bytes("\ufeff2\tCome tomorrow.\r\n\r\n".encode())
    [example] = read_pairs(ParallelCorpus(tmp_path / "labels.tsv", "hi", sources=tmp_path / "text.gz"))
    assert (join(example.tokens), join(example.target)) == ("kal aana", "Come tomorrow.")


def test_tagged_tokens_are_joined_as_people_type_them(tmp_path):
    (path := tmp_path / "tags.conll").write_text("I\ten\n'll\ten\nir\tes\n!\tother\n\n")
    [example] = read_tagged(Corpus(path, "es"))
    assert [(word.token.text, word.tag) for word in example.source] == [("I'll", "en"), ("ir", "es"), ("!", "other")]


def test_a_bad_line_is_named(tmp_path):
    (path := tmp_path / "pairs.tsv").write_text("kal\ttomorrow\nno tab here\n")
    with pytest.raises(RecipeError, match=r"pairs\.tsv, line 2"):
        read_pairs(ParallelCorpus(path, "hi"))


def test_words_are_linked_and_tagged_from_the_translation(toy_dataset):
    example = next(e for e in toy_dataset.labelled[0].examples if join(e.tokens).startswith("aaj purani ticket"))
    words = [(word.token.text, word.tag, example.target[word.link].text) for word in example.source[:3]]
    assert words == [("aaj", "hi", "today"), ("purani", "hi", "old"), ("ticket", "en", "ticket")]


def test_the_filter_drops_pairs_whose_sides_disagree(tmp_path, toy_recipe):
    lines = toy_recipe.data.pairs[0].path.read_text()
    (path := tmp_path / "noisy.tsv").write_text(lines + "nayi kitab lao\tIt rained all week.\n")
    corpus = ParallelCorpus(path, "hi", keep=0.99)
    kept = [join(example.target) for example in Dataset.load(Corpora([corpus], [corpus]), 0).labelled[0].examples]
    assert len(kept) == 179
    assert "It rained all week." not in kept


def test_tags_can_name_the_lines_of_another_file(tmp_path):
    (tmp_path / "text.txt").write_text("skip this\nmera order, xq 5\n")
    (tmp_path / "own.tags").write_text("2\thi en -\n")
    [example] = read_tagged(Corpus(tmp_path / "own.tags", "hi", sources=tmp_path / "text.txt"))
    assert [word.tag for word in example.source] == ["hi", "en", "other", None, "other"]


def test_a_corpus_that_cant_be_read_is_a_recipe_error(tmp_path):
    (tmp_path / "latin-1.tsv").write_bytes(b"ma\xf1ana\ttomorrow\n")
    for name in ("missing.tsv", "latin-1.tsv"):
        with pytest.raises(RecipeError, match=name):
            read_pairs(ParallelCorpus(tmp_path / name, "es"))
