"""Running a function over items in batches of like length, on several threads."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_BLOCK = 1 << 17


def in_batches(
    run: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    length: Callable[[Item], int],
    size: int,
    threads: int | None,
) -> list[Result]:
    """The results in the items' order. A batch's padded length adds up to at most `size`."""
    batches = list(_batches([length(item) for item in items], size))
    inputs = [[items[index] for index in batch] for batch in batches]
    if (threads := min(threads or cores(), len(batches))) > 1:
        with ThreadPoolExecutor(threads) as pool:
            outputs = list(pool.map(run, inputs))
    else:
        outputs = [run(batch) for batch in inputs]
    results: dict[int, Result] = {}
    for batch, output in zip(batches, outputs, strict=True):
        results.update(zip(batch, output, strict=True))
    return [results[index] for index in range(len(items))]


def in_blocks(items: Iterable[Item], length: Callable[[Item], int]) -> Iterator[list[Item]]:
    """A stream of texts in blocks of a few seconds' work: large enough to batch well, small enough to hold."""
    block, size = [], 0
    for item in items:
        block.append(item)
        size += length(item) + 32
        if size >= _BLOCK:
            yield block
            block, size = [], 0
    if block:
        yield block


def _batches(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    first = 0
    while first < len(order):
        count = max(1, size // max(1, lengths[order[first]]))
        yield order[first : first + count]
        first += count


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
