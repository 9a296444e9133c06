import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import pytest


@contextmanager
def _serving(port, *arguments, keys=""):
    command = [sys.executable, "-m", "smolmix", "serve", "--port", str(port), *map(str, arguments)]
    environment = os.environ | {"SMOLMIX_API_KEYS": keys}
    with (
        subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):
        try:
            for _ in range(600):
                assert process.poll() is None, process.stdout.read()
                with suppress(httpx.ConnectError):
                    client.get("/health")
                    break
                time.sleep(0.1)
            yield client, process
        finally:
            process.kill()


@pytest.fixture(scope="session")
def serving(free_ports):
    """Starts the real command on a free port of this machine, and gives a client and the process."""
    return lambda *arguments, **options: _serving(*free_ports(1), *arguments, **options)


@pytest.fixture(scope="session")
def client(serving, tickets_index):
    with serving("--index", tickets_index.store.folder, "--char-limit", 5000) as (client, _):
        yield client
