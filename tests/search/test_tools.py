import json
from math import log

import numpy as np
import pytest
from sklearn.metrics import ndcg_score

from smolmix import Index, InputError
from smolmix.search.analysis import Keyword
from smolmix.search.audit import audit, scores_at_k
from smolmix.search.clusters import cluster
from smolmix.search.fusion import Fusion, fuse
from smolmix.search.judgements import read_judgements
from smolmix.search.routing import Router

TOPICS = {
    "password": ["I forgot my password", "password bhool gaya hoon", "olvidé mi contraseña", "password vule gechi"],
    "internet": [
        "The internet is very slow",
        "net bahut slow chal raha hai",
        "el internet está muy lento",
        "internet romba slow ah iruku",
    ],
}


@pytest.fixture(scope="module")
def topics(tmp_path_factory):
    index = Index(tmp_path_factory.mktemp("topics"))
    index.add(
        {"id": f"{topic}{n}", "text": text, "queue": topic} for topic in TOPICS for n, text in enumerate(TOPICS[topic])
    )
    return index


def test_ndcg_agrees_with_scikit_learn():
    grades = np.random.default_rng(0).integers(0, 4, 30)
    relevant = {str(n): grade for n, grade in enumerate(grades) if grade}
    assert scores_at_k(list(map(str, range(30))), relevant)[1] == pytest.approx(
        ndcg_score([grades], [-np.arange(30)], k=10)
    )


def test_word_scores_are_bm25(tmp_path):
    index = Index(tmp_path)
    index.add([{"id": 1, "text": "red red bag"}, {"id": 2, "text": "big cup"}, {"id": 3, "text": "phone"}])
    [row] = index.store.matching(["red"], ["id"], "", 5)
    assert row["score"] == pytest.approx(log(1 + 2.5 / 1.5) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2)), rel=1e-4)


def test_fusion_on_a_worked_example():
    def rows(*specs):
        return [{"key": key, "score": score, "terms": terms, "vector": np.ones(2)} for key, score, terms in specs]

    lists = {
        "english": rows(("a", 0.7, ""), ("b", 0.6, "")),
        "original": rows(("b", 0.8, ""), ("a", 0.1, "")),
        "words": rows(("c", 9.0, "x y"), ("a", 5.0, "x")),
    }
    found = fuse(
        lists, [Keyword("x", ("x",), False), Keyword("y", ("y",), False)], Fusion(damping=1, words=2, steepness=2)
    )
    assert [(each.row["key"], each.paths) for each in found] == [
        ("c", {"words": 2}),
        ("b", {"original": 1}),
        ("a", {"english": 0.5, "words": 0.25}),
    ]


@pytest.mark.parametrize("count", [2, None])
def test_clusters_follow_topics_and_not_languages(topics, count):
    clusters = {each.name.split(",")[0]: each for each in cluster(topics, count)}
    assert sorted(sorted({id[:-1] for id in each.ids}) for each in clusters.values()) == [["internet"], ["password"]]
    assert all(len(each.languages) == 4 for each in clusters.values())
    assert set(clusters) <= {"password", "forgot", "internet", "slow"}


def test_routing_crosses_languages_and_knows_when_it_is_unsure(topics):
    known, unrelated = Router(topics, "queue").route(["என் password மறந்து போச்சு", "What a lovely mango tree."])
    assert (known.label, unrelated.label) == ("password", None)
    assert known.confidence > 0.8
    with pytest.raises(InputError, match="The fields are: queue"):
        Router(topics, "team")


def test_judgements_read_alike_from_csv_and_beir(topics, tmp_path):
    (tmp_path / "judged.csv").write_text(
        "query;id;score\ncontraseña;password1;1\ncontraseña;internet0;0\n", encoding="utf-8"
    )
    (tmp_path / "queries.jsonl").write_text(json.dumps({"_id": 1, "text": "contraseña"}))
    (tmp_path / "qrels.tsv").write_text("query-id\tcorpus-id\tscore\n1\tpassword1\t1\n")
    judged = read_judgements(tmp_path)
    assert judged == read_judgements(tmp_path / "judged.csv")
    report = audit(topics, judged)
    assert (list(report.by_query), list(report.by_document), report.made_up) == (["es"], ["hi"], False)
    assert report.overall.recall == 1
    assert report.tokens_per_word["hi"] > report.tokens_per_word["en"]
