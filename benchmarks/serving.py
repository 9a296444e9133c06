"""The server under load, on loopback, beside the library's batch throughput. The clients share its cores."""

import asyncio
import json
import random
import re
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from statistics import median

import click
from sets import data_option, rows

import smolmix


async def client(port: int, texts: list, replies: list[tuple[int, float]]) -> None:
    """Sends texts until none is left. It speaks bare HTTP, since a client library would outweigh the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    while texts:
        body, started = json.dumps({"q": texts.pop(), "source": "auto"}).encode(), time.perf_counter()
        writer.write(b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        replies.append((int(head.split()[1]), time.perf_counter() - started))
    writer.close()


async def load(name: str, server: subprocess.Popen, port: int, clients: int, texts: list[str], huge: str = "") -> None:
    replies: list[tuple[int, float]] = []
    background = asyncio.create_task(client(port, [huge] * bool(huge), []))
    started = time.perf_counter()
    await asyncio.gather(*(client(port, texts, replies) for _ in range(clients)))
    seconds, counts = time.perf_counter() - started, Counter(status for status, _ in replies)
    await background
    times = ", ".join(
        f"{n} × {code} in {1000 * median(t for s, t in replies if s == code):.0f} ms" for code, n in counts.items()
    )
    memory = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) // 1024
    click.echo(f"| {name} | {counts[200] / seconds:.0f} | {times} | {memory} |")


@click.command()
@data_option
def main(data: Path) -> None:
    texts = sorted({row[0] for path in data.glob("parallel/*/written.train.tsv.gz") for row in rows(path)})
    random.Random(0).shuffle(texts)
    smolmix.translate(texts[-500:])
    started = time.perf_counter()
    smolmix.translate(texts[:4000])
    click.echo("| | Texts a second | Replies, with their median time | Server's MB |\n|---|--:|---|--:|")
    click.echo(f"| The library, in one batch | {4000 / (time.perf_counter() - started):.0f} | | |")

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [sys.executable, "-m", "smolmix", "serve", "--port", str(port)], stderr=subprocess.DEVNULL
    ) as server:
        try:
            for _ in range(100):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            asyncio.run(load("1 client", server, port, 1, texts[-500:]))
            asyncio.run(load("64 clients", server, port, 64, texts[:4000]))
            asyncio.run(
                load("64 clients and a huge request", server, port, 64, texts[4000:6000], "\n".join(texts[6000:9000]))
            )
            asyncio.run(load("800 clients", server, port, 800, texts[9000:29_000]))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
