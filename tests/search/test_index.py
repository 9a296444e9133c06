from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smolmix import Index, InputError, StoreError
from smolmix.search.chunks import split_chunks


@pytest.fixture
def indexed(tmp_path):
    def index_of(*documents):
        index = Index(tmp_path / "test.idx")
        index.add({"id": each, "text": each} if isinstance(each, str) else each for each in documents)
        return index

    return index_of


def ids(hits):
    return [hit.id for hit in hits]


def word_matches(index, query):
    return {hit.id for hit in index.search(query) if "words" in hit.found_by}


def test_words_are_not_split_at_vowel_signs(indexed):
    index = indexed("किताब", "कुतुब")
    assert word_matches(index, "किताब") == word_matches(index, "kitab") == {"किताब"}


def test_marks_are_not_stripped(indexed):
    assert indexed("கடை", "குடை").search("குடை")[0].id == "குடை"


@pytest.mark.parametrize("forms", [["\u095bरूरी", "\u091c\u093cरूरी", "जरूरी"], ["nahi", "nahin", "nhi", "nahi'n", "नहीं"]])
def test_each_form_of_a_word_finds_the_others(indexed, forms):
    index = indexed(*(f"ye {form} hai" for form in forms))
    for form in forms:
        assert all(any(f in hit.matched for f in forms) for hit in index.search(form)), form


@pytest.mark.parametrize(
    ("query", "id"),
    [
        ("डिलीवरी", "late"),
        ("saman abhi tak nahi aaya", "late"),
        ("charged twice", "twice"),
        ("no puedo entrar a mi cuenta", "login"),
        ("பணம் திரும்ப எப்போது வரும்", "refund"),
        ("od-88231x", "code"),
    ],
)
def test_a_query_in_any_language_finds_its_topic(tickets_index, query, id):
    ranking = ids(tickets_index.search(query))
    assert id in ranking[:2]
    assert ranking.index(id) < ranking.index("battery")


def test_a_hit_shows_its_english_its_matches_and_its_paths(tickets_index):
    hit = tickets_index.search("refund")[0]
    assert (hit.id, hit.language, hit.metadata) == ("refund", "ta", {"queue": "billing", "amount": 40})
    assert "refund" in hit.english
    assert "refundku" in hit.matched
    assert "words" in hit.found_by


def test_a_long_document_is_found_by_its_chunk_and_replaced_whole(indexed):
    text = "The weather was fine that day. " * 40 + "Mera fridge thanda nahi kar raha."
    index = indexed({"id": 7, "text": text}, "The train is late.")
    assert index.get(7) == {"id": "7", "text": text}
    first, second = index.search("fridge not cooling")
    assert (first.id, second.id) == ("7", "The train is late.")
    assert text.endswith(first.text) and len(first.text) < len(text) / 2
    index.add([{"id": "7", "text": "old"}, {"id": "7", "text": "new"}])
    assert (index.get(7)["text"], len(index), word_matches(index, "fridge")) == ("new", 2, set())
    assert (index.delete([7, "absent"]), index.get(7), len(index)) == (1, None, 1)


@given(st.text(st.sampled_from("ab .\n,है"), max_size=900))
def test_chunks_add_up_to_the_text(text):
    assert "".join(split_chunks(text)) == text


def test_pages_neither_overlap_nor_skip(indexed):
    index = indexed(*(f"Order {n} is {word}." for n in range(45) for word in ("late", "broken", "lost")))
    pages = [id for offset in range(0, 140, 35) for id in ids(index.search("late order", 35, offset=offset))]
    assert pages == ids(index.search("late order", 500))
    assert len(set(pages)) == 135


def test_filters(indexed):
    fields = [
        {"city": "Pune", "amount": 5, "at": date(2025, 1, 31), "tags": ["a", "b"], "vip": True},
        {"city": "Goa", "amount": "40", "at": "2025-01-31 18:30", "price": Decimal("1.10")},
        {"amount": 300.5, "at": datetime(2025, 2, 1, tzinfo=UTC), "vip": False, "gap": None},
    ]
    texts = ["mera order nahi aaya", "no ha llegado mi pedido", "My order is late."]
    index = indexed(*({"id": n, "text": texts[n], **fields[n]} for n in range(3)))
    assert [index.get(n) for n in range(3)] == [{"id": str(n), "text": texts[n], **fields[n]} for n in range(3)]
    for where, expected in [
        ({"city": "Pune"}, "0"),
        ({"city": ["Pune", "Goa"], "amount": {">": 5}}, "1"),
        ({"city": {"!=": "Pune"}}, "12"),
        ({"city": []}, ""),
        ({"amount": 40}, "1"),
        ({"amount": {">=": 5, "<": 300.5}}, "01"),
        ({"at": {"<=": date(2025, 1, 31)}}, "01"),
        ({"at": {">": "2025-01-31T12:00"}}, "12"),
        ({"tags": "b"}, "0"),
        ({"vip": False}, "2"),
    ]:
        assert "".join(sorted(ids(index.search("order", where=where)))) == expected, where
    assert [ids(index.search("order", language=code)) for code in ("hi", "es", "en", "mixed")] == [
        ["0"],
        ["1"],
        ["2"],
        ["0"],
    ]


def test_quotes_and_operators_are_text(indexed):
    odd = ["x' OR '1'='1", 'a"b\\', "`c` -- %_", "NOT (a AND b*)"]
    index = indexed(*({"id": each, "text": each, each: each} for each in odd))
    for each in odd:
        assert ids(index.search(each, where={each: each})) == [each]
    assert (index.delete(odd[0]), len(index)) == (1, 3)


@pytest.mark.parametrize(
    "document", [{"text": "a"}, {"id": None, "text": "a"}, {"id": 1, "text": 5}, {"id": 1, "text": "a", "x": object()}]
)
def test_a_bad_document_is_named(indexed, document):
    with pytest.raises(InputError, match="document 2"):
        indexed("fine", document)


@pytest.mark.parametrize(
    "options",
    [{"k": 0}, {"where": "a=b"}, {"where": {"a": {"~": 1}}}, {"where": {"a": {">": "b"}}}, {"language": "hi'"}],
)
def test_a_bad_search_is_refused(tickets_index, options):
    with pytest.raises(InputError):
        tickets_index.search("order", **options)


def test_another_folder_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(StoreError, match="not a smolmix index"):
        Index(tmp_path)


def test_nothing_to_find_and_nothing_to_ask(indexed):
    index = indexed()
    assert index.search("kal") == []
    index.add([{"id": 1, "text": ""}])
    assert [ids(index.search(query)) for query in (" ", "?", "\ud83d")] == [[], ["1"], ["1"]]
