"""Queues that turn concurrent requests into batches."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from fastapi import HTTPException

Work = Callable[..., Sequence[Any]]

_LARGE = 2000
"""Characters beyond which a request takes the slow lane."""
_BATCH = 16_000
_LARGE_WAITING = 8


@dataclass(eq=False)
class _Request:
    kind: tuple[Work, tuple[tuple[str, Hashable], ...]]
    texts: list[str]
    size: int
    results: asyncio.Future[Sequence[Any]]


class _Lane:
    """Whenever a worker is free it takes what is waiting, so batches grow with the load and add no delay."""

    def __init__(self, workers: int) -> None:
        self.waiting: deque[_Request] = deque()
        self._free = workers
        self._threads = ThreadPoolExecutor(workers)

    def submit(self, request: _Request) -> None:
        self.waiting.append(request)
        asyncio.get_running_loop().call_soon(self._start)

    def _start(self) -> None:
        if not self._free or not self.waiting:
            return
        batch, size = [self.waiting.popleft()], 0
        for request in list(self.waiting):
            if request.kind == batch[0].kind and (size := size + request.size) + batch[0].size <= _BATCH:
                batch.append(request)
                self.waiting.remove(request)
        (work, options), texts = batch[0].kind, [text for request in batch for text in request.texts]
        self._free -= 1
        running = asyncio.get_running_loop().run_in_executor(self._threads, lambda: work(texts, **dict(options)))
        running.add_done_callback(lambda _: self._finish(batch, running))

    def _finish(self, batch: list[_Request], running: asyncio.Future[Sequence[Any]]) -> None:
        self._free += 1
        first = 0
        for request in batch:
            if request.results.cancelled():
                pass
            elif error := running.exception():
                request.results.set_exception(error)
            else:
                request.results.set_result(running.result()[first : first + len(request.texts)])
            first += len(request.texts)
        self._start()


class Lanes:
    """Large requests have a worker of their own, so that they never hold up the small ones."""

    def __init__(self, workers: int, char_limit: int) -> None:
        self._fast, self._slow = _Lane(workers), _Lane(1)
        self._char_limit = char_limit

    async def run(self, work: Work, texts: list[str], *, slow: bool = False, **options: Hashable) -> Sequence[Any]:
        """`work(texts, **options)`, in one call with other requests that have the same work and options."""
        if (size := sum(len(text) + 1 for text in texts)) > self._char_limit + 1:
            raise HTTPException(
                400, f"Invalid request: the text is longer than the limit of {self._char_limit} characters"
            )
        lane = self._slow if slow or size > _LARGE else self._fast
        if lane is self._slow and len(lane.waiting) >= _LARGE_WAITING:
            raise HTTPException(429, "Too many large requests are waiting: try again shortly", {"Retry-After": "5"})
        request = _Request((work, tuple(options.items())), texts, size, asyncio.get_running_loop().create_future())
        lane.submit(request)
        return await request.results
