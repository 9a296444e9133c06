import socket
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parents[1]

TICKETS = [
    {
        "id": "late",
        "text": "Maine kal order place kiya but delivery abhi tak nahi aayi",
        "queue": "shipping",
        "amount": 250,
    },
    {"id": "battery", "text": "Mera phone abhi tak charge nahi ho raha hai", "queue": "devices", "amount": 9000},
    {"id": "refund", "text": "refundku evlo naal aagum", "queue": "billing", "amount": 40},
    {"id": "twice", "text": "Me cobraron dos veces en mi tarjeta, please fix it", "queue": "billing", "amount": 75.5},
    {"id": "login", "text": "ami password vule gechi, login korte parchi na", "queue": "accounts"},
    {"id": "code", "text": "Where is my parcel OD-88231X?", "queue": "shipping", "amount": 10},
]


@pytest.fixture(scope="session")
def tickets_index(tmp_path_factory):
    """A real index, which tests only read."""
    from smolmix import Index

    index = Index(tmp_path_factory.mktemp("index") / "tickets.idx")
    index.add(TICKETS)
    return index


@pytest.fixture(scope="session")
def toy_run(tmp_path_factory):
    """The folder of a finished run of `recipes/toy.toml`."""
    from smolmix.training import train

    return train(ROOT / "recipes/toy.toml", tmp_path_factory.mktemp("toy")).parent


@pytest.fixture
def smolmix_cli():
    from click.testing import CliRunner

    from smolmix.cli import main

    return lambda *arguments, input=None: CliRunner().invoke(
        main, list(map(str, arguments)), input, catch_exceptions=False
    )


@pytest.fixture(scope="session")
def free_ports():
    def find(count):
        with ExitStack() as stack:
            servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
            return [server.getsockname()[1] for server in servers]

    return find
