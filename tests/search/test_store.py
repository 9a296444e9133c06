"""What is stored stays whole: across crashes, other processes, other models and a growing table."""

import resource
import signal
import subprocess
import sys
import time

import pytest

from smolmix import Index, ModelError, StoreError
from smolmix.search import store
from smolmix.search.embedder import OnnxEmbedder

# Blocks of a few documents, so that there are many commits to interrupt.
WRITER = """
import sys, smolmix, smolmix.runtime.batching
smolmix.runtime.batching._BLOCK = 400
folder, first, last = sys.argv[1:]
embedder = lambda texts: [[text.count(letter) for letter in "aeiou "] for text in texts]
documents = ({"id": n, "text": f"Parcel number {n} is late."} for n in range(int(first), int(last)))
smolmix.Index(folder, embedder=embedder).add(documents)
"""


def vowels(texts):
    return [[text.count(letter) for letter in "aeiou "] for text in texts]


def writer(folder, first, last, **options):
    return subprocess.Popen([sys.executable, "-c", WRITER, folder, str(first), str(last)], **options)


def assert_holds(folder, count):
    index = Index(folder, embedder=vowels)
    assert sorted(int(hit.id) for hit in index.search("parcel", 1000)) == list(range(count))
    assert len(index) == count


def test_a_killed_run_leaves_whole_commits_and_is_completed_by_running_it_again(tmp_path):
    process = writer(tmp_path, 0, 400)
    while process.poll() is None and len(Index(tmp_path)) < 30:
        time.sleep(0.01)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert_holds(tmp_path, len(Index(tmp_path)))
    assert writer(tmp_path, 0, 400).wait() == 0
    assert_holds(tmp_path, 400)


def test_a_failed_write_is_a_clear_error_and_loses_nothing(tmp_path):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    assert writer(tmp_path, 0, 10).wait() == 0
    _, errors = writer(tmp_path, 0, 30, preexec_fn=no_room, stderr=subprocess.PIPE, text=True).communicate()
    assert "StoreError: Can't write the index" in errors
    assert_holds(tmp_path, 10)


def test_two_writers_lose_nothing_and_a_reader_works_meanwhile(tmp_path):
    writers = [writer(tmp_path, 0, 150), writer(tmp_path, 100, 250)]
    reader, seen = Index(tmp_path, embedder=vowels), [0]
    while any(process.poll() is None for process in writers):
        seen.append(len(reader.search("parcel", 30)) if len(reader) else 0)
        time.sleep(0.05)
    assert [process.returncode for process in writers] == [0, 0]
    assert seen == sorted(seen)
    assert len(reader) == 250
    assert_holds(tmp_path, 250)


def test_an_index_built_by_another_model_is_still_right_and_can_be_refreshed(tmp_path, toy_run):
    documents = [{"id": "book", "text": "nayi kitab lao"}, {"id": "car", "text": "purani gaadi dekho"}]
    Index(tmp_path, model=toy_run / "model").add(documents)
    index = Index(tmp_path)
    assert [index.search(query)[0].id for query in ("un libro nuevo", "गाड़ी")] == ["book", "car"]
    assert (index.add(documents), index.add(documents)) == (2, 0)


def test_another_embedder_is_refused(tmp_path, tickets_index):
    Index(tmp_path, embedder=vowels).add([{"id": 1, "text": "ok"}])
    with pytest.raises(StoreError, match="function as its embedder"):
        Index(tmp_path).search("ok")
    with pytest.raises(StoreError, match="another embedder"):
        Index(tickets_index.store.folder, embedder=vowels).search("ok")


def test_a_newer_format_asks_for_an_upgrade(tickets_index, monkeypatch):
    monkeypatch.setattr(store, "FORMAT", 0)
    with pytest.raises(StoreError, match="upgrade"):
        Index(tickets_index.store.folder)


def test_an_embedder_that_cant_be_had_says_what_to_do(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="To work offline"):
        OnnxEmbedder("example/not-downloaded")(["ok"])


def test_approximate_search_takes_over_and_still_honours_rare_filters(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_APPROXIMATE_FROM", 500)
    index = Index(tmp_path, embedder=lambda texts: [[hash((text, n)) % 97 - 48 for n in range(16)] for text in texts])
    for last in (600, 1300):
        index.add({"id": n, "text": f"Item {n}", "n": n} for n in range(last))
        assert {each.name for each in index.store._table.list_indices()} >= {f"english_vector_{last}"}
    assert index.search("Item 77")[0].id == "77"
    assert len(index.search("zebra", where={"n": {"<": 7}})) == 7
    assert len(index.search("zebra", 1300)) == 1300
