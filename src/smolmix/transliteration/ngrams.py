"""A back-off n-gram model over integers, held as an automaton in arrays so that it scores in bulk."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smolmix.runtime.vocabulary import Array, pad

Scores = NDArray[np.float32]

BOUNDARY = 0
"""The symbol before and after every sequence."""


class NGrams(NamedTuple):
    """State 0 is the empty history, and has an arc for every symbol. Arc `i` leads to state `i + 1`."""

    arcs: Array
    """`state * symbols + symbol` for each n-gram, in order."""
    scores: Scores
    """Each arc's log probability."""
    shorter: NDArray[np.int32]
    """For each state, that of its history without the oldest symbol."""
    penalties: Scores
    """For each state, the log weight of backing off to `shorter`."""
    symbols: Array

    def start(self, count: int) -> Array:
        return np.full(count, BOUNDARY + 1)

    def step(self, states: Array, symbols: Array) -> tuple[Array, Scores]:
        """The state after each symbol, and the symbol's log probability."""
        states, scores = states.copy(), np.zeros(len(states), np.float32)
        pending = np.arange(len(states))
        while len(pending):
            current = states[pending]
            keys = current * self.symbols + symbols[pending]
            arcs = self.arcs.searchsorted(keys).clip(max=len(self.arcs) - 1)
            found = self.arcs[arcs] == keys
            scores[pending] += np.where(found, self.scores[arcs], self.penalties[current])
            states[pending] = np.where(found, arcs + 1, self.shorter[current])
            pending = pending[~found]
        return states, scores

    def score(self, sequences: Sequence[Sequence[int]]) -> Scores:
        """The log probability of each whole sequence."""
        symbols = pad([np.array([*sequence, BOUNDARY]) for sequence in sequences], -1)
        states, totals = self.start(len(symbols)), np.zeros(len(symbols), np.float32)
        for column in symbols.T:
            going = column >= 0
            states[going], scores = self.step(states[going], column[going])
            totals[going] += scores
        return totals
