"""Graphs that may be the true one, sampled all at once as the bits of an integer.

Each predicted edge is in a sampled graph with its own probability, independently of the other edges, except
that guesses which nothing backs share one doubt: whether anything is missing at all. No other independence is
assumed: "and", "or" and "not" are bitwise, so answers that share an edge share its fate.

A second set of bits holds the same graphs with more edges knocked out. How a count falls there shows how much
it has lost already to the edges that are missing and that nothing predicts.
"""

import random
from functools import cache
from itertools import accumulate
from operator import or_
from typing import NamedTuple
from zlib import crc32

from kgstore.graph import Triple
from reasoner.results import Edge

GRAPHS = 4096  # a probability's standard error is then below 0.008
WHOLE = (1 << GRAPHS) - 1
EVERY = WHOLE | WHOLE << GRAPHS  # the sampled graphs, then their thinned copies
EDGES, THINNING, DOUBT = range(3)  # separate streams of random bits


class Chance(NamedTuple):
    """Where something holds, and its likeliest grounds."""

    graphs: int = EVERY
    best: float = 1.0  # the product of the evidence's scores
    evidence: tuple[Edge, ...] = ()

    @classmethod
    def of(cls, triple: Triple, probability: float, ceiling: float = 1.0, kept: float = 1.0) -> "Chance":
        """One edge, which stays in the share `kept` of the thinned graphs."""
        graphs = _drawn(triple, probability / ceiling, EDGES) & _first_bits(DOUBT)[int(ceiling * GRAPHS)]
        thinned = graphs & _drawn(triple, kept, THINNING)
        return cls(graphs | thinned << GRAPHS, probability, (Edge(*triple, probability),))

    @property
    def probability(self) -> float:
        """What rests on a predicted edge is never certain, even if it holds in every sampled graph."""
        return min((self.graphs & WHOLE).bit_count(), GRAPHS - (self.best < 1)) / GRAPHS

    def __and__(self, other: "Chance") -> "Chance":
        return Chance(self.graphs & other.graphs, self.best * other.best, self.evidence + other.evidence)

    def __or__(self, other: "Chance") -> "Chance":
        likelier = other if other.best > self.best else self
        return likelier._replace(graphs=self.graphs | other.graphs)

    def __invert__(self) -> "Chance":
        return Chance(EVERY ^ self.graphs)


SURELY, NEVER = Chance(), Chance(0, 0.0)


def _drawn(triple: Triple, probability: float, stream: int) -> int:
    """The same edge always gets the same graphs. Rounding down, so that no score overstates."""
    if probability >= 1:
        return WHOLE
    bits, turn = _first_bits(stream)[int(probability * GRAPHS)], crc32(repr(triple).encode()) % GRAPHS
    return (bits << turn | bits >> GRAPHS - turn) & WHOLE


@cache
def _first_bits(stream: int) -> list[int]:
    """For each count, that many bits of one random order. Two rotations of it are as good as independent."""
    order = random.Random(stream).sample(range(GRAPHS), GRAPHS)
    return list(accumulate((1 << place for place in order), or_, initial=0))
