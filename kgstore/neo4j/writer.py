"""Every change that write-back makes to Neo4j. Each can be repeated safely, and each is fenced.

A lease in SQL cannot stop a late write to Neo4j. So each transaction first locks the one
`ReasonerState` node, and does nothing unless that still holds this writer's owner and fence.
Each is a single query, so that a client which stalls is never left holding the lock.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from neo4j import Record

from kgstore.errors import InputError, SupersededError
from kgstore.graph import Triple
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import literal, quote
from kgstore.neo4j.inferred import BATCH, OURS, Batch, batches, count_inferred
from kgstore.neo4j.migrations import migrate
from kgstore.provenance import InferredEdge, triple_key
from kgstore.schema import Schema

_STATE = "(s:ReasonerState {id: 'write-back'})"
_LOCK = "SET s.locked = true REMOVE s.locked WITH s"
_FENCED = f"MATCH {_STATE} {_LOCK} WHERE s.owner = $owner AND s.fence = $fence"
_SCANNED = 200 * BATCH  # edges that one query deletes, well within its time limit
# The hint matters in a first run, when statistics say that scanning all INFERRED edges is free.
_BY_KEY = "MATCH ()-[r:INFERRED {key: key}]->() USING INDEX r:INFERRED(key)"
# A row holds the three columns of a batch, then the triple's key, then the edge's fields.
_FIELDS = {name: f"nullIf(row[{at}], '')" for at, name in enumerate(InferredEdge._fields, 4)}
_PROPERTIES = _FIELDS | {"key": "row[3]", "created_at": f"datetime({_FIELDS['created_at']})"}
_PROVENANCE = ", ".join(f"{name}: {value}" for name, value in _PROPERTIES.items())
_SUPERSEDED = "Another process has taken over writing to this database, and will finish the work."


class Writer:
    """Touches the database only from its first change, so a run with nothing to do needs no rights."""

    def __init__(self, database: Database, owner: str, fence: int, check: Callable[[], None]) -> None:
        self._database, self._owner, self._fence = database, owner, fence
        self.check = check  # raises once the lease behind the fence is lost
        self._claimed = False

    def claim(self, *, force: bool = False) -> None:
        """Shut out every earlier writer. `force` also takes the database over from another home."""
        if self._claimed:
            return
        migrate(self._database)
        self.check()
        query = f"""
            MERGE {_STATE} {_LOCK}, coalesce(s.owner, $owner) = $owner AS ours
            WITH s, ours, CASE WHEN ours THEN coalesce(s.fence, 0) <= $fence ELSE $force END AS free
            CALL (s, free) {{ WITH * WHERE free SET s.owner = $owner, s.fence = $fence }}
            RETURN ours, free"""
        ((ours, free),) = self._database.execute(query, owner=self._owner, fence=self._fence, force=force)
        if not free and ours:
            raise SupersededError(_SUPERSEDED)
        if not free:
            raise InputError(
                "Another home writes inferred edges to this database. Use its REASONER_HOME or "
                "REASONER_REGISTRY_URL, or take over with `reasoner complete --force`."
            )
        self._claimed = True

    def release(self) -> None:
        """Remove the state node if it is ours, which leaves the database free for any home."""
        if self._database.leader.read(f"MATCH {_STATE} WHERE s.owner = $owner RETURN 1", owner=self._owner):
            self._write("DELETE s")
        self._claimed = False

    def add(self, schema: Schema, edges: Sequence[InferredEdge]) -> Iterator[int]:
        """Write the edges that are not there yet, and whose nodes are. Yields the size of each batch.

        The rows of later batches are made while Neo4j writes one.
        """
        parts = list(batches(schema, (edge.triple for edge in edges)))
        with ThreadPoolExecutor(1) as pool:
            for batch, rows in zip(parts, pool.map(partial(_rows, edges=edges), parts), strict=True):
                self._write(
                    f"{batch.match} WITH row, h, t, row[3] AS key WHERE NOT EXISTS {{ {_BY_KEY} }} "
                    f"CREATE (h)-[:INFERRED {{{_PROVENANCE}, owner: $owner}}]->(t)",
                    rows=rows,
                )
                yield len(rows)

    def remove(self, triples: Iterable[Triple]) -> None:
        """Delete these inferred edges, where they are ours."""
        keys = [triple_key(triple) for triple in triples]
        for start in range(0, len(keys), BATCH):
            query = f"UNWIND $keys AS key {_BY_KEY} WHERE r.owner = $owner DELETE r"
            self._write(query, keys=keys[start : start + BATCH])

    def remove_all(self, run: str | None = None) -> int:
        """Delete our inferred edges, or those of one run, and return their number.

        One scan finds them, which is quicker than a lookup for each. Every batch is still fenced.
        """
        query = f"""
            {OURS} WITH r LIMIT {_SCANNED} WITH collect(r) AS edges
            UNWIND range(0, size(edges) - 1, {BATCH}) AS start WITH edges[start..start + {BATCH}] AS batch
            CALL (batch) {{
                {_FENCED} FOREACH (r IN batch | DELETE r) RETURN size(batch) AS removed
            }} IN TRANSACTIONS OF 1 ROW
            RETURN sum(removed)"""
        total = 0
        while count_inferred(self._database.leader, self._owner, run):
            if not (removed := self._send(query, run=run)[0][0]):
                raise SupersededError(_SUPERSEDED)
            total += removed
        return total

    def accept(self, schema: Schema, edges: Sequence[InferredEdge]) -> None:
        """Make ordinary edges with this provenance, where the graph lacks them."""
        for batch in batches(schema, (edge.triple for edge in edges)):
            predicate = schema.relation(batch.relation).predicate  # no field of ours may overwrite it
            keep = f", r.{quote(predicate[0])} = {literal(predicate[1])}" if predicate else ""
            self._write(
                f"{batch.match} WHERE NOT EXISTS {{ {batch.edge} }} "
                f"CREATE {batch.edge} SET r += {{{_PROVENANCE}, accepted_by: $owner}}{keep}",
                rows=_rows(batch, edges),
            )

    def withdraw(self, schema: Schema, triples: Iterable[Triple]) -> None:
        """Delete the ordinary edges that `accept` made of these triples."""
        for batch in batches(schema, triples):
            query = f"{batch.match} MATCH {batch.edge} WHERE r.accepted_by = $owner DELETE r"
            self._write(query, rows=batch.rows)

    def _write(self, change: str, **parameters: Any) -> None:
        if not self._send(f"{_FENCED} CALL (s) {{ {change} }} RETURN true", **parameters):
            raise SupersededError(_SUPERSEDED)

    def _send(self, query: str, **parameters: Any) -> list[Record]:
        self.claim()
        self.check()
        return self._database.execute(query, owner=self._owner, fence=self._fence, **parameters)


def _rows(batch: Batch, edges: Sequence[InferredEdge]) -> list[tuple[Any, ...]]:
    return [(at, head, tail, triple_key(edges[at].triple), *edges[at].row()) for at, head, tail in batch.rows]
