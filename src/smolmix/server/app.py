"""The application, and running it."""

import gc
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from starlette.exceptions import HTTPException

from smolmix.server import endpoints, libretranslate
from smolmix.server.gate import Gate, reply_to
from smolmix.server.service import Service
from smolmix.server.settings import Settings

_STATIC = Path(__file__).with_name("static")
_OWN_HOST_ONLY = {"Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"}


def create_app(settings: Settings) -> FastAPI:
    service, registry = Service(settings), CollectorRegistry()
    app = FastAPIOffline(title="smolmix", version=version("smolmix"), redoc_url=None)
    app.include_router(libretranslate.routes(service))
    app.include_router(endpoints.routes(service))
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_exception_handler(HTTPException, reply_to)
    app.add_middleware(Gate, settings, registry)
    if settings.api_keys or not settings.index:  # Other sites' pages may call, unless that opens an index to them.
        app.add_middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"])

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_STATIC / "index.html", headers=_OWN_HOST_ONLY)

    @app.get("/metrics", tags=["smolmix"])
    async def metrics() -> Response:
        """Prometheus metrics."""
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    return app


def run(settings: Settings) -> None:
    """Serve until a signal comes, then finish the requests in flight. An access log would hold users' text."""
    app = create_app(settings)
    gc.freeze()  # The models never die, and walking them would stall every worker.
    uvicorn.run(app, host=settings.host, port=settings.port, access_log=False)
