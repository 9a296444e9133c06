"""Training in several processes, as `torchrun` starts them. In one process, all of this does nothing."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import torch
from torch import distributed

from smolmix.training.devices import best_device


@contextmanager
def joined() -> Iterator[None]:
    if not distributed.is_torchelastic_launched():
        yield
        return
    distributed.init_process_group("cpu:gloo,cuda:nccl" if best_device().type == "cuda" else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def count() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


@contextmanager
def first_before_the_rest() -> Iterator[None]:
    """The others wait, and then find on disk what the first has made."""
    if rank():
        distributed.barrier()
    yield
    if not rank() and count() > 1:
        distributed.barrier()


def summed(amounts: Mapping[str, float]) -> dict[str, float]:
    """Each amount over all the processes, which must give the same names."""
    totals = torch.tensor(list(amounts.values()), dtype=torch.float64)
    if count() > 1:
        distributed.all_reduce(totals)
    return dict(zip(amounts, totals.tolist(), strict=True))
