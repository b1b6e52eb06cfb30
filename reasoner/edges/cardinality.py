"""How many values a slot holds, learned for each end of each relation."""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from kgstore.snapshot import Adjacency, Array

FEW = 4  # values; slots that hold more than this show no limit
USUAL = 0.05  # where this share of slots go on to another value, one more is nothing to doubt
LEAST_ROOM = 0.001  # a limit that the graph has never broken may still break


class Cardinality:
    def __init__(self, graph: Adjacency, steps: int) -> None:
        own = graph.steps < steps
        sources = np.repeat(np.arange(len(graph.indptr) - 1), np.diff(graph.indptr))[own]
        keys = sources * steps + graph.steps[own]  # sorted
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        along, sizes = keys[starts] % steps, np.diff(starts, append=len(keys))
        held = np.arange(1, FEW + 2)
        at_least = np.stack([np.bincount(along[sizes >= k], minlength=steps) for k in held], axis=1)
        overall = 1 - at_least[:, :1] / np.maximum(np.bincount(along, sizes, steps), 1)[:, None]
        # That no slot is fuller shows less the fuller they are, so the step's overall rate weighs more.
        weight = 2.0 * held[:-1] ** 2
        another = (at_least[:, 1:] + weight * overall) / (at_least[:, :-1] + weight)
        room = np.clip((another / USUAL) ** 2, LEAST_ROOM, 1)
        self.limited: list[bool] = (room.min(axis=1) < 1).tolist()
        # (steps, values held): the factor on the chance of one more. The last column is for over FEW.
        self.table = np.hstack([np.ones((steps, 1)), room, room[:, -1:]])
        self._rows: list[list[float]] = self.table.tolist()

    def rooms(self, steps: Array, held: Array) -> Array:
        return self.table[steps, np.minimum(held, FEW + 1)]

    def room(self, step: int, held: int, more: int = 1) -> float:
        """How far a slot that holds some values is open to `more`, from 1 down."""
        return prod(self._rows[step][min(k, FEW + 1)] for k in range(held, held + more))

    def share(self, step: int, held: int, claims: int) -> float:
        """The share of these rival claims on a slot that it has room for."""
        admitted, room = 0.0, 1.0
        for k in range(held, held + claims):
            room *= self.room(step, k)
            admitted += room
        return admitted / claims


@dataclass(frozen=True)
class Crowd:
    """The values that vie for one slot of a step that has a limit."""

    limits: Cardinality
    step: int
    held: set[str]
    gained: set[str]  # those of them that are newer than the model
    claimed: set[str]  # by declared rules and certificates
    answered: set[str]  # by labelled answers, which overrule both those and the usual number of values

    def room_for_guess(self, value: str) -> float:
        """A guess was scored with the slot's older values in view, so only newer ones count against it."""
        if value in self.answered:
            rivals = len(self.gained - self.answered)
        else:
            rivals = len(self.gained) + len(self.claimed) - (value in self.claimed)
        return self.limits.room(self.step, len(self.held) - len(self.gained) + 1, rivals)

    def room_for_claim(self, value: str) -> float:
        return self.room_for_guess(value) if value in self.answered else self._share

    @cached_property
    def _share(self) -> float:
        claims = len(self.claimed - self.answered)
        return self.limits.share(self.step, len(self.held | self.answered), claims) if claims else 1.0
