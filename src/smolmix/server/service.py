"""What the endpoints share: the models, the index and the queues."""

from typing import Any

import msgspec
from fastapi import Response

from smolmix.runtime.batching import cores
from smolmix.server.lanes import Lanes
from smolmix.server.settings import Settings
from smolmix.tagging.tagger import Tagger
from smolmix.translation.translator import Translator
from smolmix.transliteration.transliterator import Transliterator


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.lanes = Lanes(settings.threads or cores(), settings.char_limit)
        # Each worker has one core, and the lanes have a worker for each.
        self.translator = Translator(settings.model, threads=1)
        self.tagger = Tagger(settings.model, threads=1)
        self.transliterator = Transliterator(settings.model, threads=1)
        self.index = None
        # A first call loads the models, so that a fault in them stops the start and not a request.
        self.translator.translate("नमस्ते")
        if settings.index:
            from smolmix.search.index import Index

            self.index = Index(settings.index, model=settings.model, threads=settings.threads)
            self.index.search("hello")


def as_json(value: Any) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")
