"""An index on a real S3 server: SeaweedFS, on loopback."""

import json
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from pyarrow.fs import S3FileSystem

from smolmix import Index, StoreError

pytestmark = pytest.mark.skipif(not shutil.which("weed"), reason="SeaweedFS is not installed")


@pytest.fixture(scope="module")
def bucket(tmp_path_factory, free_ports):
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    folder, address = tmp_path_factory.mktemp("s3"), f"http://127.0.0.1:{ports['s3.port']}"
    command = ["weed", "server", "-s3", "-ip=127.0.0.1", f"-dir={folder}", "-master.telemetry=false"]
    command += ["-s3.port.iceberg=0", "-master.volumeSizeLimitMB=64", *(f"-{n}={port}" for n, port in ports.items())]
    user = {"name": "test", "credentials": [{"accessKey": "key", "secretKey": "secret"}], "actions": ["Admin"]}
    (folder / "users.json").write_text(json.dumps({"identities": [user]}))
    command.append(f"-s3.config={folder / 'users.json'}")
    settings = {"ENDPOINT": address, "ALLOW_HTTP": "true", "REGION": "us-east-1", "EC2_METADATA_DISABLED": "true"}
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server, pytest.MonkeyPatch.context() as patch:
        try:
            for name, value in (settings | {"ACCESS_KEY_ID": "key", "SECRET_ACCESS_KEY": "secret"}).items():
                patch.setenv(f"AWS_{name}", value)
            for _ in range(300):
                with suppress(OSError), socket.create_connection(("127.0.0.1", ports["s3.port"])):
                    break
                time.sleep(0.2)
            S3FileSystem(endpoint_override=address, region="us-east-1", allow_bucket_creation=True).create_dir(
                "tickets"
            )
            yield "s3://tickets"
        finally:
            server.kill()


def test_documents_are_added_replaced_found_and_deleted(bucket, smolmix_cli, tmp_path):
    (path := tmp_path / "t.csv").write_text("id,text\n1,parcel abhi tak nahi aaya\n2,paisa do baar kat gaya\n")
    assert smolmix_cli("index", f"{bucket}/one", path).exit_code == 0
    index = Index(f"{bucket}/one")
    assert index.search("charged twice")[0].id == "2"
    index.add([{"id": "2", "text": "password bhool gaya", "city": "Pune"}])
    assert [hit.id for hit in Index(f"{bucket}/one").search("login", where={"city": "Pune"})] == ["2"]
    assert (index.delete("1"), len(index)) == (1, 1)
    with pytest.raises(StoreError, match="no index"):
        Index(f"{bucket}/other").search("x")


def test_writers_that_add_the_same_ids_at_once_leave_each_once(bucket):
    Index(f"{bucket}/two").add([])
    writers = [Index(f"{bucket}/two") for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        for round_ in range(3):
            documents = [{"id": f"{round_}-{number}", "text": "kal aana"} for number in range(5)]
            list(pool.map(Index.add, writers, [documents] * 4))
    assert len(writers[0]) == 15
