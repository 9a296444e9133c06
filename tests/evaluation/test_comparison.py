import json
import re

import pytest
import sacrebleu

from smolmix import Word, translate
from smolmix.evaluation.metrics import has_wordnet, meteor
from smolmix.evaluation.switching import count_words
from smolmix.files.pairs import read_pairs

GOLD = "mera\thi\norder\ten\nnahi\thi\naaya\ten\n\nmujhe\thi\npaani\thi\nchahiye\thi\n"


def words(text):
    return [Word(word, 0, 0, tag, 1) for word, tag in (each.split("/") for each in text.split())]


def test_the_scores_are_sacrebleus(smolmix_cli, test_file, perfect):
    result = smolmix_cli("evaluate", test_file, "--model", "shipped", "--outputs", perfect, "--json")
    [results] = json.loads(result.stdout)["sets"]
    sources, references = zip(*read_pairs(test_file), strict=True)
    shipped, right, copy = results["systems"].values()
    assert (
        shipped["bands"]["all"]["BLEU"] == sacrebleu.corpus_bleu(translate(sources), [references], lowercase=True).score
    )
    assert copy["bands"]["all"]["TER"] == sacrebleu.corpus_ter(sources, [references]).score
    assert [round(right["bands"]["all"][name]) for name in ("BLEU", "chrF", "TER", "Untranslated")] == [100, 100, 0, 0]
    assert shipped["significance"]["chrF"]["p"] is None
    assert copy["significance"]["chrF"]["p"] < 0.05
    assert list(results["sentences"].values()) == [4, 1, 2, 1]
    assert "bs:1000" in results["signatures"]["BLEU"]


def test_gold_tags_give_the_bands_and_code_switch_accuracy(smolmix_cli, test_file, tmp_path):
    (tags := tmp_path / "gold.conll").write_text(GOLD)
    evaluation = json.loads(smolmix_cli("evaluate", test_file, "--tags", tags, "--json").stdout)
    # The gold tags have three switches, of which the last is not there to find.
    assert evaluation["detection"]["shipped"]["all"] == pytest.approx({"accuracy": 200 / 3, "precision": 100, "f1": 80})
    assert "2 sources have no gold tags" in evaluation["notes"][0]


def test_words_are_counted_as_in_a_worked_example():
    counts = count_words(
        words("mera/hi order/en kharab/hi hai/hi"),
        words("my/en order/en is/en kharab/en muy/es ./other"),
        words("my/en order/en is/en bad/en"),
        "en",
    )
    assert counts == {"at_switch": 3, "right": 2, "words": 5, "untranslated": 1, "wrong_language": 1}


def test_meteor_has_its_synonym_stage_or_says_that_it_is_missing(smolmix_cli, test_file):
    if has_wordnet():
        assert meteor("a big auto", "a big car") == meteor("a big car", "a big car") > meteor("a big cat", "a big car")
    else:
        assert meteor("a car", "a car") is None
        assert "needs WordNet" in smolmix_cli("evaluate", test_file).stdout


def test_the_report_stands_alone_and_keeps_text_as_text(smolmix_cli, test_file, toy_run, tmp_path):
    models = ["--model", "shipped", "--model", toy_run / "model"]
    assert smolmix_cli("evaluate", test_file, *models, "--report", tmp_path / "r.html").exit_code == 0
    page = (tmp_path / "r.html").read_text()
    assert {address[:5] for address in re.findall(r'(?:src|href)="([^"]*)', page)} == {"data:"}
    assert "&lt;b&gt;" in page
    assert "<b>" not in page
    assert page.count('<table class="heat">') == 4
    assert all(title in page for title in ("Parameters against BLEU", "Loss curves", "Error types", 'class="switch"'))


def test_outputs_of_the_wrong_length_and_a_model_of_the_wrong_language_are_refused(smolmix_cli, test_file, toy_run):
    (short := test_file.with_name("short.txt")).write_text("one\n")
    assert "1 lines for 4 sources" in smolmix_cli("evaluate", test_file, "--outputs", short).stderr
    assert "doesn't write 'bn'" in smolmix_cli("evaluate", test_file, "--to", "bn", "--model", toy_run / "model").stderr
