"""The command that starts the HTTP server."""

import os

import click

from smolmix.cli.options import model_option, threads_option


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=5000, show_default=True)
@click.option("--index", help="A search index to serve too.")
@click.option(
    "--char-limit", type=click.IntRange(1), default=200_000, show_default=True, help="The most text in a request."
)
@click.option(
    "--queue-limit", type=click.IntRange(1), default=256, show_default=True, help="The most requests at once."
)
@model_option
@threads_option
def serve(
    host: str, port: int, index: str | None, char_limit: int, queue_limit: int, model: str | None, threads: int | None
) -> None:
    """Serve a LibreTranslate-compatible API and a web page.

    Set SMOLMIX_API_KEYS to keys, separated by commas, to require one of them.
    """
    from smolmix.server.app import run
    from smolmix.server.settings import Settings

    keys = tuple(filter(None, map(str.strip, os.getenv("SMOLMIX_API_KEYS", "").split(","))))
    run(Settings(host, port, keys, char_limit, queue_limit, index, model, threads))
