"""Running a function over items in batches of like length, on several threads."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKER = "smolmix-batch"
_BLOCK = 1 << 17
_PADDING = 40
"""Pieces of padding that cost about as much as one more call of a graph."""


def in_batches(
    run: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    length: Callable[[Item], int],
    size: int,
    threads: int | None,
    padding: float = _PADDING,
) -> list[Result]:
    """`run` over the batches that `by_length` makes, with the results in the items' order."""
    batches = list(by_length([length(item) for item in items], size, padding))
    inputs = [[items[index] for index in batch] for batch in batches]
    outputs = on_threads(run, inputs, threads)
    results: dict[int, Result] = {}
    for batch, output in zip(batches, outputs, strict=True):
        results.update(zip(batch, output, strict=True))
    return [results[index] for index in range(len(items))]


def on_threads(run: Callable[[Item], Result], items: Sequence[Item], threads: int | None) -> list[Result]:
    """`run` on each item. Work that is already on such a thread stays on it."""
    if len(items) < 2 or (threads := threads or cores()) < 2 or current_thread().name.startswith(_WORKER):
        return [run(item) for item in items]
    with ThreadPoolExecutor(threads, _WORKER) as pool:
        return list(pool.map(run, items))


def in_blocks(items: Iterable[Item], length: Callable[[Item], int], parts: int = 1) -> Iterator[list[Item]]:
    """A stream of texts in blocks of `parts` times a few seconds' work: enough to batch well, little to hold."""
    block, size = [], 0
    for item in items:
        block.append(item)
        size += length(item) + 32
        if size >= _BLOCK * parts:
            yield block
            block, size = [], 0
    if block:
        yield block


def by_length(lengths: Sequence[int], size: int, padding: float = _PADDING) -> Iterator[list[int]]:
    """Indices in batches, the longest first, each of at most `size` pieces of which at most `padding` are padding."""
    batch: list[int] = []
    longest = wasted = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        wasted += longest - lengths[index]
        if batch and (wasted > padding or longest * (len(batch) + 1) > size):
            yield batch
            batch = []
        if not batch:
            longest, wasted = lengths[index], 0
        batch.append(index)
    if batch:
        yield batch


def cores() -> int:
    """How many this process may use. Ray and torchrun tell their workers by `OMP_NUM_THREADS`."""
    if (given := os.getenv("OMP_NUM_THREADS", "")).isdecimal() and int(given):
        return int(given)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
