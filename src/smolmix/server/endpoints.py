"""Our own endpoints."""

import asyncio
import re
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from smolmix.errors import InputError
from smolmix.files.translating import translate_file
from smolmix.server.bodies import Search, Tag, Transliterate, Upload, documented, parse
from smolmix.server.service import Service, as_json
from smolmix.translation.confidence import DOUBTFUL


def routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["smolmix"])
    settings, lanes = service.settings, service.lanes

    @router.post("/tag", openapi_extra=documented(Tag))
    async def tag(request: Request) -> Response:
        """The label, shares, switch points and words of `q`. Offsets count Unicode code points."""
        body = await parse(request, Tag, settings)
        return as_json(body.shaped(list(await lanes.run(service.tagger.tag, body.texts, threshold=body.threshold))))

    @router.post("/transliterate", openapi_extra=documented(Transliterate))
    async def transliterate(request: Request) -> Response:
        """`q` in the script of `target`: hi, ta, bn or latin."""
        body = await parse(request, Transliterate, settings)
        options: dict[str, Any] = {
            "to": body.target,
            "keep_english": body.keep_english,
            "alternatives": body.alternatives + 1,
        }
        ranked = await lanes.run(service.transliterator.transliterate, body.texts, **options)
        return as_json(body.shaped([{"text": best, "alternatives": others} for best, *others in ranked]))

    @router.post("/file", openapi_extra=documented(Upload))
    async def file(request: Request) -> Response:
        """An uploaded file, translated as `smolmix translate -i FILE -o FILE` would."""
        body = await parse(request, Upload, settings)
        name = PurePosixPath(body.file.filename or "file.txt")
        if not re.fullmatch(r"(\.\w{1,10})?", name.suffix):
            raise InputError("The file's name has no usable extension")
        content = await body.file.read()
        await body.file.close()

        def work(_: list[str]) -> list[bytes]:
            with TemporaryDirectory() as folder:
                (path := Path(folder, f"upload{name.suffix}")).write_bytes(content)
                translate_file(
                    path,
                    path,
                    body.column or None,
                    translator=service.translator,
                    most_characters=settings.char_limit,
                    to=body.target,
                )
                return [path.read_bytes()]

        [translated] = await lanes.run(work, [""], slow=True)
        disposition = f"attachment; filename*=UTF-8''{quote(f'{name.stem}.{body.target}{name.suffix}', safe='')}"
        return Response(translated, media_type="application/octet-stream", headers={"Content-Disposition": disposition})

    @router.get("/settings")
    async def features() -> dict[str, object]:
        """What a client needs to know of this server."""
        return {
            "keyRequired": bool(settings.api_keys),
            "charLimit": settings.char_limit,
            "doubtful": DOUBTFUL,
            "search": service.index is not None,
        }

    if (index := service.index) is not None:

        @router.post("/search", openapi_extra=documented(Search))
        async def search(request: Request) -> Response:
            """The index's hits for `q`."""
            body = await parse(request, Search, settings)
            options = body.model_dump(exclude={"q", "api_key"})
            return as_json({"hits": await asyncio.to_thread(index.search, body.q, **options)})

    return router
