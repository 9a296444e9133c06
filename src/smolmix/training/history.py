"""How a model's training went, as its folder records it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

import msgspec
from matplotlib.figure import Figure

from smolmix.runtime.folder import HISTORY


class History(msgspec.Struct, frozen=True):
    parameters: int
    seconds: float
    epochs: float | None
    curve: list[tuple[int, float, float]]
    """At each dev score: the step, and the train and dev loss for a target piece."""

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        path = folder / HISTORY
        return msgspec.json.decode(path.read_bytes(), type=cls) if path.exists() else None

    def save(self, folder: Path) -> None:
        (folder / HISTORY).write_bytes(msgspec.json.encode(self) + b"\n")


def loss_figure(histories: Mapping[str, History]) -> Figure:
    figure = Figure((6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, history in histories.items():
        steps, train, dev = zip(*history.curve, strict=True)
        [line] = axes.plot(steps, dev, marker=".", label=f"{name} dev".strip())
        axes.plot(steps, train, "--", color=line.get_color(), label=f"{name} train".strip())
    axes.set(xlabel="Step", ylabel="Loss for a target piece")
    axes.legend(frameon=False)
    return figure
