"""An inferred edge, with what is known of where it came from."""

import hashlib
import json
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from kgstore.graph import Triple


class InferredEdge(NamedTuple):
    head: str
    relation: str
    tail: str
    score: float
    evidence: str
    model: str
    witness: int | None = None  # the registry's id of the training question that it explains best
    run: str = ""  # empty until a run takes it up
    created_at: str = ""
    support: tuple[Triple, ...] = ()  # the asserted path from which it follows

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "InferredEdge":
        edge = cls(**fields)
        return edge._replace(support=tuple(map(Triple._make, edge.support)))

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "InferredEdge":
        """The inverse of `row`."""
        *fields, flat = row
        support = tuple(Triple(*flat[at : at + 3]) for at in range(0, len(flat), 3)) if flat else ()
        return cls._make((*fields, support))

    def row(self) -> tuple[Any, ...]:
        """Its fields, with the support as one list of texts, since a Neo4j property cannot nest lists."""
        return *self[:-1], list(chain.from_iterable(self.support)) if self.support else None

    def taken_up(self, run: str, created_at: str) -> "InferredEdge":
        """As `_replace` would give it, in a third of the time."""
        head, relation, tail, score, evidence, model, witness, _, _, support = self
        return InferredEdge(head, relation, tail, score, evidence, model, witness, run, created_at, support)

    @property
    def triple(self) -> Triple:
        return Triple(self.head, self.relation, self.tail)

    def rank(self) -> tuple[float, str, str, str]:
        """The sort key for best first."""
        return -self.score, self.head, self.relation, self.tail


def triple_key(triple: Triple) -> str:
    """A digest, because ids may be longer than an index entry can be."""
    return hashlib.sha256(json.dumps(triple).encode()).hexdigest()[:32]
