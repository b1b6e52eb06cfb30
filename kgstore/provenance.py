"""An inferred edge, with what is known of where it came from."""

import hashlib
import json
from typing import NamedTuple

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

    @property
    def triple(self) -> Triple:
        return Triple(self.head, self.relation, self.tail)

    def rank(self) -> tuple[float, str, str, str]:
        """The sort key for best first."""
        return -self.score, self.head, self.relation, self.tail


def triple_key(triple: Triple) -> str:
    """A digest, because ids may be longer than an index entry can be."""
    return hashlib.sha256(json.dumps(triple).encode()).hexdigest()[:32]
