"""The commands on a real Ray cluster of two nodes, on loopback."""

import json
import os
import signal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from smolmix import Index, translate
from smolmix.runtime.cluster import Cluster

TEXTS = [f"mera order {number} abhi tak nahi aaya" if number % 3 else f"no llegó el {number}" for number in range(200)]


@pytest.fixture(scope="module")
def address():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Ray then keeps to loopback, on any system.
        import ray
        from ray.cluster_utils import Cluster as Nodes

        node = {"num_cpus": 1, "object_store_memory": 100_000_000, "node_ip_address": "127.0.0.1"}
        nodes = Nodes(initialize_head=True, head_node_args=node | {"include_dashboard": False})
        try:
            nodes.add_node(**node)
            yield nodes.address
        finally:
            ray.shutdown()
            nodes.shutdown()


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "_SUCCESS").touch()
    (folder / "a.csv").write_text("id,text\n" + "".join(f"{n:04},{text}\n" for n, text in enumerate(TEXTS)))
    (folder / "b.jsonl").write_text("".join(json.dumps({"id": f"b{n}", "text": TEXTS[n]}) + "\n" for n in range(5)))
    (folder / "day=1").mkdir()
    pq.write_table(pa.table({"id": ["c"], "text": TEXTS[:1]}), folder / "day=1/c.parquet")
    return folder


@pytest.mark.parametrize("command", ["translate", "tag"])
def test_a_folder_comes_out_as_from_one_process(address, smolmix_cli, folder, tmp_path, command):
    assert smolmix_cli(command, "-i", folder, "-o", tmp_path / "ray", "--ray", address).exit_code == 0
    assert smolmix_cli(command, "-i", folder, "-o", tmp_path / "one").exit_code == 0
    ray, one = ({f.name: f.read_bytes() for f in (tmp_path / name).rglob("*.*")} for name in ("ray", "one"))
    assert ray == one
    assert ray.keys() == {"a.csv", "b.jsonl", "c.parquet"}


def test_a_folder_is_indexed(address, smolmix_cli, folder, tmp_path):
    assert smolmix_cli("index", tmp_path / "idx", folder, "--ray", address).exit_code == 0
    assert len(index := Index(tmp_path / "idx")) == len(TEXTS) + 6
    assert index.search("order 17")[0].english == translate(TEXTS[17])


def test_every_row_comes_once_though_a_worker_is_killed_midway(address, tmp_path):
    def dies_once(texts):
        if TEXTS[100] in texts and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return translate(texts)

    assert Cluster(address).map(dies_once, TEXTS) == translate(TEXTS)
    assert (tmp_path / "killed").exists()
