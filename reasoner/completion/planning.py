"""What a run writes and retracts. Nothing here reads or changes a database."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.provenance import InferredEdge
from kgstore.snapshot import Snapshot

EVERY_RELATION = "*"
CLOSED = "closed"
UNLISTED = "not listed for completion"
PROPERTY = "a property, which is never written"
CAPPED = "over the cap"
CONTRADICTED = "contradicted"
FADED = "no longer passes"
KEYLESS = "an entity has no key of its own"  # so an edge that is there stays: it could not be restored


@dataclass(frozen=True)
class Scope:
    """What the owner allows."""

    listed: frozenset[str]
    closed: frozenset[str]
    properties: frozenset[str]
    max_edges: int

    @classmethod
    def of(cls, snapshot: Snapshot, listed: Collection[str], closed: Collection[str], cap: int) -> "Scope":
        # A misspelt closed relation would silently stay open.
        for relation in {*listed, *closed} - {EVERY_RELATION, *snapshot.relations}:
            raise unknown_relation(relation, snapshot.relations)
        if cap < 0:
            raise InputError(f"The cap on edges must be 0 or more, not {cap}.")
        return cls(frozenset(listed), frozenset(closed), snapshot.properties, cap)

    def bars(self, relation: str) -> str | None:
        """Why a run may not write this relation."""
        if relation in self.closed:
            return CLOSED
        if relation in self.properties:
            return PROPERTY
        return None if relation in self.listed or EVERY_RELATION in self.listed else UNLISTED


@dataclass(frozen=True)
class Plan:
    writes: list[InferredEdge]  # best first
    retractions: list[InferredEdge]
    reasons: dict[Triple, str]  # why each retraction is made, and why each other triple is held back


def plan(
    passing: Mapping[Triple, InferredEdge],
    existing: Iterable[InferredEdge],
    obstacles: Mapping[Triple, str],
    scope: Scope,
) -> Plan:
    """Bring the listed relations in line with what passes. Other relations are left as they are."""
    present = {edge.triple: edge for edge in existing}
    reasons = {}
    for triple in present:
        reason = scope.bars(triple.relation) or obstacles.get(triple, None if triple in passing else FADED)
        if reason and reason not in (UNLISTED, KEYLESS):
            reasons[triple] = reason
    retractions = [present[triple] for triple in reasons]
    reasons.update((triple, reason) for triple, reason in obstacles.items() if triple not in present)
    writes = []
    for triple, edge in passing.items():
        if triple not in present and triple not in obstacles:
            if reason := scope.bars(triple.relation):
                reasons[triple] = reason
            else:
                writes.append(edge)
    writes.sort(key=InferredEdge.rank)
    reasons.update((edge.triple, CAPPED) for edge in writes[scope.max_edges :])
    return Plan(writes[: scope.max_edges], retractions, reasons)


def unknown_relation(relation: str, known: Collection[str]) -> InputError:
    near = get_close_matches(relation, known, n=3)
    advice = f"Did you mean {' or '.join(near)}?" if near else "`reasoner schema` lists the relations."
    return InputError(f"There is no relation {relation!r}. {advice}")
