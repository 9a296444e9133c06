"""The endpoints that LibreTranslate's clients call."""

from statistics import fmean
from typing import Any, Unpack

from fastapi import APIRouter, HTTPException, Request, Response

from smolmix.files.html import page_text, translate_html
from smolmix.server.bodies import Texts, Translate, documented, parse
from smolmix.server.service import Service, as_json
from smolmix.tagging.tagged import Tagged
from smolmix.text.languages import ENGLISH, NAMES
from smolmix.text.tags import UNKNOWN
from smolmix.translation.translator import Options, Translation


class _Terms(dict[str, str | None]):
    """A glossary that can be a key, so that requests with the same one share a batch."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["LibreTranslate"])

    def translate_pages(pages: list[str], **options: Unpack[Options]) -> list[tuple[Translation, Tagged]]:
        english = (translate_html(page, lambda texts: service.translator.translate(texts, **options)) for page in pages)
        tags = service.tagger.tag([page_text(page) for page in pages])
        return [(Translation(text, tagged.label, 0, []), tagged) for text, tagged in zip(english, tags, strict=True)]

    @router.post("/translate", openapi_extra=documented(Translate))
    async def translate(request: Request) -> Response:
        """Translate `q`, a string or an array, into `target`. With an array, each field of the reply is one too."""
        body = await parse(request, Translate, service.settings)
        if body.source not in ("auto", *NAMES):
            raise HTTPException(400, f"{body.source} is not supported")
        work = translate_pages if body.format == "html" else service.translator.translate_and_tag
        # Clients that know nothing of mixed text call it English, and still want English back.
        source = None if body.source in ("auto", body.target) else body.source
        terms = _Terms(body.glossary) if body.glossary else None
        results = await service.lanes.run(
            work, body.texts, to=body.target, source=source, alternatives=body.alternatives, glossary=terms
        )
        reply: dict[str, list[Any]] = {"translatedText": [translation.text for translation, _ in results]}
        if body.format == "text":
            reply["confidence"] = [translation.confidence for translation, _ in results]
        if body.source == "auto":
            reply["detectedLanguage"] = [_detected(tagged) for _, tagged in results]
        if body.alternatives:
            reply["alternatives"] = [translation.alternatives for translation, _ in results]
        return as_json({name: body.shaped(values) for name, values in reply.items()})

    @router.post("/detect", openapi_extra=documented(Texts))
    async def detect(request: Request) -> Response:
        """The language of `q`, or of each of its strings. A mixed text has the one that English is mixed with."""
        body = await parse(request, Texts, service.settings)
        return as_json([_detected(tagged) for tagged in await service.lanes.run(service.tagger.tag, body.texts)])

    @router.get("/languages")
    async def languages() -> list[dict[str, Any]]:
        return [
            {"code": code, "name": name, "targets": list(service.translator.engines)} for code, name in NAMES.items()
        ]

    @router.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    return router


def _detected(tagged: Tagged) -> dict[str, Any]:
    """Like LibreTranslate, this says English with no confidence where it can't tell."""
    if tagged.label == UNKNOWN or tagged.language not in NAMES:
        return {"confidence": 0.0, "language": ENGLISH}
    own = [word.probability for word in tagged.words if word.language == tagged.language]
    return {"confidence": round(100 * fmean(own), 1), "language": tagged.language}
