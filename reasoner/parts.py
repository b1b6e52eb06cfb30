"""Work that falls into parts which need nothing from each other, so that other workers can do some."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, Self

from kgstore.snapshot import Array
from reasoner.progress import Progress

Arrays = dict[str, Array]


class Separable(ABC):
    """What all parts share. It crosses to another machine as arrays, since a pickle would run code."""

    device: str  # "cpu" or "cuda". Only a worker with the same helps, so that results do not vary.
    kinds: ClassVar[dict[str, type["Separable"]]] = {}  # by name, which is all that a helper is told

    def __init_subclass__(cls) -> None:
        cls.kinds[cls.__name__] = cls

    @abstractmethod
    def __call__(self, part: Arrays) -> Arrays:
        """The result depends on this object and the part alone: not on the order, nor on a shared seed."""

    @abstractmethod
    def pack(self) -> Arrays: ...

    @classmethod
    @abstractmethod
    def unpack(cls, arrays: Arrays, device: str) -> Self: ...


Map = Callable[[Separable, Sequence[Arrays], Progress], list[Arrays]]
"""Gives each part's result, in order."""


def in_turn(work: Separable, parts: Sequence[Arrays], progress: Progress) -> list[Arrays]:
    results = []
    for part in parts:
        results.append(work(part))
        progress(len(results) / len(parts))
    return results
