"""Sharing a function's work among the cores of a Ray cluster."""

import logging
import pickle
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import ceil
from typing import Any, TypeVar

from smolmix.errors import InputError, SmolmixError
from smolmix.extras import require

Item = TypeVar("Item")
Result = TypeVar("Result")

_PARTS_A_CORE = 4
_SMALLEST_PART = 64


class Cluster:
    """A Ray cluster, at an address that `ray.init` takes. Every node needs smolmix, and any model folder at one path.

    Only texts and results travel. Files are read and written by the caller, so the nodes need no shared disk, and
    each row comes out once, however often Ray has to redo a lost worker's part.
    """

    def __init__(self, address: str) -> None:
        require("ray", "ray")
        import ray.data

        try:
            ray.init(address, ignore_reinit_error=True, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"Can't reach a Ray cluster at {address}: {error}") from error
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        ray.data.DataContext.get_current().enable_progress_bars = False
        self._ray = ray

    @property
    def parts(self) -> int:
        """How many blocks of work keep it busy."""
        return _PARTS_A_CORE * max(1, int(self._ray.cluster_resources().get("CPU", 1)))

    def map(self, function: Callable[[list[Item]], Sequence[Result]], items: list[Item]) -> list[Result]:
        """`function(items)`, for a function whose result for an item doesn't depend on the others."""
        try:
            sent = self._ray.cloudpickle.dumps(function)
        except (TypeError, pickle.PicklingError) as error:
            raise InputError(f"This work can't be sent to a Ray cluster: {error}") from error
        size = max(_SMALLEST_PART, ceil(len(items) / self.parts))
        parts = [{"at": at, "items": pickle.dumps(items[at : at + size])} for at in range(0, len(items), size)]
        dataset = self._ray.data.from_items(parts, override_num_blocks=len(parts))
        rows = dataset.map(_run, fn_args=[sent]).take_all()
        results = []
        for row in sorted(rows, key=lambda row: row["at"]):
            if isinstance(part := pickle.loads(row["results"]), SmolmixError):
                raise part
            results += part
        return results


_load = lru_cache(maxsize=2)(pickle.loads)
"""A worker keeps the function, and so its models, from part to part."""


def _run(part: dict[str, Any], function: bytes) -> dict[str, Any]:
    try:
        results = _load(function)(pickle.loads(part["items"]))
    except SmolmixError as error:
        results = error
    return {"at": part["at"], "results": pickle.dumps(results)}
