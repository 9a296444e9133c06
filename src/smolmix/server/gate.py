"""What every request passes through: the limits, the one place that turns errors into replies, the metrics."""

import asyncio
import logging
import time
import traceback
from ipaddress import ip_address

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.exceptions import HTTPException as AnyHTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from smolmix.errors import InputError
from smolmix.server.settings import Settings

log = logging.getLogger(__name__)

_PATIENCE = 30
"""Seconds in which a request's body must arrive."""


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings, registry: CollectorRegistry) -> None:
        self._app, self._settings = app, settings
        self._in_flight = 0
        # A page of another site can reach a keyless local server by pointing its own name at it.
        self._local_names_only = _is_loopback(settings.host) and not settings.api_keys
        self._requests = Counter("smolmix_requests", "Requests answered", ["path", "status"], registry=registry)
        self._seconds = Histogram("smolmix_request_seconds", "Time to answer", ["path"], registry=registry)
        Gauge("smolmix_requests_in_flight", "Requests at work", registry=registry).set_function(lambda: self._in_flight)
        ProcessCollector(registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, received, status = time.perf_counter(), 0, 0

        async def limited() -> Message:
            nonlocal received
            try:
                async with asyncio.timeout(started + _PATIENCE - time.perf_counter()):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(400, "The request took too long to arrive") from None
            self._check_size(received := received + len(message.get("body", b"")))
            return message

        async def noted(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        works = scope["method"] == "POST"
        self._in_flight += works
        try:
            self._admit(Request(scope))
            await self._app(scope, limited if works else receive, noted)
        except Exception as error:
            if not status:
                await reply_to(None, error)(scope, receive, noted)
        finally:
            self._in_flight -= works
        path = getattr(scope.get("route"), "path", "other")  # Never the caller's own text.
        self._requests.labels(path, status).inc()
        self._seconds.labels(path).observe(time.perf_counter() - started)

    def _admit(self, request: Request) -> None:
        if self._local_names_only and not _is_loopback(request.url.hostname or ""):
            raise HTTPException(403, "To be reached by another host name, the server needs API keys or --host")
        if request.method == "POST" and self._in_flight > self._settings.queue_limit:
            raise HTTPException(429, "The server is busy: try again shortly", {"Retry-After": "1"})
        self._check_size(int(request.headers.get("content-length", 0)))

    def _check_size(self, size: int) -> None:
        if size > self._settings.byte_limit:
            raise HTTPException(
                400, f"Invalid request: it is larger than the limit of {self._settings.byte_limit} bytes"
            )


def reply_to(_: Request | None, error: Exception) -> JSONResponse:
    if isinstance(error, AnyHTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, InputError | ClientDisconnect):
        return JSONResponse({"error": str(error)}, 400)
    # An exception's message may quote the user's text, so only its type and place are logged.
    log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return JSONResponse({"error": "Internal server error"}, 500)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
