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
_GATHERING = 0.02
"""The most seconds that a free worker waits for its share."""


@dataclass(eq=False)
class _Request:
    kind: tuple[Work, tuple[tuple[str, Hashable], ...]]
    texts: list[str]
    size: int
    results: asyncio.Future[Sequence[Any]]


class _Lane:
    """Shares the requests at hand evenly among its workers: a batch of a few costs nearly as much as a large one."""

    def __init__(self, workers: int) -> None:
        self.waiting: deque[_Request] = deque()
        self._workers = self._free = workers
        self._threads = ThreadPoolExecutor(workers)
        self._at_hand = 0
        self._share = 1
        """A worker's part of the requests that were at hand when the last batch ended."""
        self._timer: asyncio.TimerHandle | None = None

    def submit(self, request: _Request) -> None:
        self.waiting.append(request)
        self._at_hand += 1
        asyncio.get_running_loop().call_soon(self._consider)

    def _consider(self) -> None:
        if self._free and len(self.waiting) >= self._share:
            self._start()
        elif self._free and self.waiting and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(_GATHERING, self._start)

    def _start(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        batch, size = [self.waiting.popleft()], 0
        for request in list(self.waiting)[: (self._at_hand - 1) // self._workers]:
            if request.kind == batch[0].kind and (size := size + request.size) + batch[0].size <= _BATCH:
                batch.append(request)
                self.waiting.remove(request)
        (work, options), texts = batch[0].kind, [text for request in batch for text in request.texts]
        self._free -= 1
        running = asyncio.get_running_loop().run_in_executor(self._threads, lambda: work(texts, **dict(options)))
        running.add_done_callback(lambda _: self._finish(batch, running))
        self._consider()

    def _finish(self, batch: list[_Request], running: asyncio.Future[Sequence[Any]]) -> None:
        self._share = max(1, self._at_hand // self._workers)
        self._at_hand -= len(batch)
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
        self._consider()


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
