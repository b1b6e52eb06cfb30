"""The graph as Neo4j holds it now. Each read is one query, and nothing read is kept."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from neo4j import Record

from kgstore.bulk import collector_paused
from kgstore.graph import VALUE_PREFIX, Entity, Graph, Path, Step, Triple, value_entity
from kgstore.neo4j.compiler import retrace
from kgstore.neo4j.connection import Database, QueryTimeoutError
from kgstore.neo4j.cypher import literal, quote
from kgstore.neo4j.matching import (
    id_of,
    keys_of,
    match_kind,
    match_node,
    own_id,
    readings,
    texts_of,
    value_ids,
)
from kgstore.neo4j.prefetched import Prefetched
from kgstore.schema import INFERRED, MAX_ID, STATE_LABEL, Kind, Schema
from kgstore.snapshot import Snapshot

PATH_SECONDS = 2  # two hubs have more paths between them than anyone can wait for

Part = tuple[str, list[Any]]  # a subquery, and the list that it reads as `wanted`


class Read(NamedTuple):
    """Subqueries, and what makes a result of their rows. Several reads can share one query."""

    parts: list[Part]
    decode: Callable[[list[list[Any]]], Any]


class LiveGraph:
    def __init__(self, database: Database, schema: Schema) -> None:
        self.database, self.schema = database, schema

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        return self._gather([self._entities(ids)])[0]

    def named(self, names: Collection[str]) -> list[Entity]:
        lookups = []
        for kind in self.schema.kinds:
            # A name of several properties begins with the first one's value.
            starts = {s for name in names for s in _starts(name)} if len(kind.name) > 1 else names
            if kind.name:
                lookups.append((kind, kind.name[0], [value for text in starts for value in readings(text)]))
            label = f"{kind.label} "
            unnamed = (kind.prefix + name.removeprefix(label) for name in names if name.startswith(label))
            lookups.append((kind, kind.key, keys_of(kind, unnamed)))
        wanted = set(names)
        return list({entity for entity in self._gather([self._nodes(lookups)])[0] if entity.name in wanted})

    def neighbours(self, ids: Collection[str], step: Step, limit: int) -> dict[str, list[str]]:
        return self._gather([self._neighbours(ids, step, limit)], limit=limit)[0]

    def prefetch(self, slots: dict[Step, set[str]], ids: set[str], limit: int) -> Graph:
        reads = [self._entities(ids), *(self._neighbours(own, step, limit) for step, own in slots.items())]
        entities, *hops = self._gather(reads, limit=limit)
        return Prefetched(self, ids, entities, slots, dict(zip(slots, hops, strict=True)), limit)

    def shortest_paths(self, source: str, target: str, k: int, max_hops: int) -> set[Path]:
        start, end = self.schema.locate(source), self.schema.locate(target)
        if not start or not end or _split([source, target])[0]:
            return set()
        query = f"""
            {match_node(self.schema, start[0], "a", "$sources")}
            {match_node(self.schema, end[0], "b", "$targets")}
            CALL (a, b) {{
                MATCH p = SHORTEST {k:d} (a)
                    (()-[r WHERE type(r) IN $types]-(m WHERE {self._far_id} IS NOT NULL)){{1,{max_hops:d}}}
                    (b)
                RETURN nodes(p) AS stops, relationships(p) AS edges
            }}
            RETURN [i IN range(0, size(edges) - 1) | [type(edges[i]), startNode(edges[i]) <> stops[i]]]"""
        ends = {"sources": keys_of(start[0], [source]), "targets": keys_of(end[0], [target])}
        try:
            rows = self.database.scan(query, {**ends, "types": list(self.schema.types)}, list, PATH_SECONDS)
        except QueryTimeoutError:
            return set()
        return {tuple(Step(*step) for step in row[0]) for row in rows}

    def retrace(self, conditions: Sequence[tuple[str, Path, bool]], label: str | None = None) -> str:
        return retrace(self.schema, conditions, label)

    def counts(self) -> tuple[int, int]:
        """The database's nodes and asserted relationships, from its count store."""
        (row,) = self.database.read(f"""
            CALL () {{ MATCH (n) RETURN count(n) AS nodes }}
            CALL () {{ MATCH (n:{STATE_LABEL}) RETURN count(n) AS ours }}
            CALL () {{ MATCH ()-[r]->() RETURN count(r) AS edges }}
            CALL () {{ MATCH ()-[r:{INFERRED}]->() RETURN count(r) AS inferred }}
            RETURN nodes - ours, edges - inferred""")
        return row[0], row[1]

    @collector_paused()
    def snapshot(self) -> Snapshot:
        entities: list[Entity] = []
        triples: list[Triple] = []
        for kind in self.schema.kinds:
            nodes, edges = self._read_kind(kind)
            entities += nodes
            triples += edges
        return Snapshot.of(entities, triples, self.schema.properties)

    def _read_kind(self, kind: Kind) -> tuple[list[Entity], list[Triple]]:
        relation_of = {key: relation for relation, key in self.schema.properties.items()}
        relations = {name: name for name in self.schema.types}  # so that triples share their strings
        query = f"""
            {match_kind(self.schema, kind, "n")}
            RETURN {self._fields(kind)},
                [(n)-[r]->(m) WHERE type(r) IN $types | [type(r), {self._far_id}]],
                [key IN keys(n) WHERE key IN $keys | [key, {texts_of(self.schema, "n[key]")}]]"""

        def consume(rows: Iterable[Record]) -> tuple[list[Entity], list[Triple]]:
            nodes: list[Entity] = []
            triples: list[Triple] = []
            for fields, edges, properties in rows:
                nodes.append(node := _entity(kind, *fields))
                triples += (Triple(node.id, relations[r], tail) for r, tail in edges if tail is not None)
                for key, texts in properties:
                    nodes += map(value_entity, texts)
                    triples += (Triple(node.id, relation_of[key], VALUE_PREFIX + text) for text in texts)
            return nodes, triples

        return self.database.scan(query, {"types": list(relations), "keys": list(kind.properties)}, consume)

    @cached_property
    def _far_id(self) -> str:
        return id_of(self.schema, "m")

    def _gather(self, reads: Sequence[Read], **parameters: Any) -> list[Any]:
        """The result of each read, all from one record: the driver's cost is per query and per record."""
        parts = [part for read in reads for part in read.parts]
        lists = (f"COLLECT {{ WITH $parts[{i}] AS wanted {query} }}" for i, (query, _) in enumerate(parts))
        # One parameter, since Neo4j plans a query again for each size of each list that it is given.
        parameters["parts"] = [wanted for _, wanted in parts]
        query = f"RETURN [{', '.join(lists)}] AS parts"
        rows = iter(self.database.read(query, **parameters)[0][0] if parts else ())
        return [read.decode(list(islice(rows, len(read.parts)))) for read in reads]

    def _entities(self, ids: Collection[str]) -> Read:
        (values, keys), wanted = _split(ids), set(ids)
        nodes = self._nodes((kind, kind.key, keys_of(kind, keys)) for kind in self.schema.kinds)
        return Read(
            nodes.parts,
            lambda rows: {
                e.id: e for e in (*nodes.decode(rows), *map(value_entity, values)) if e.id in wanted
            },
        )

    def _nodes(self, lookups: Iterable[tuple[Kind, str, list[Any]]]) -> Read:
        """The nodes in which a property has one of some values."""
        asked = [lookup for lookup in lookups if lookup[2]]
        parts = []
        for kind, key, values in asked:
            match = match_kind(self.schema, kind, "n", f"n.{quote(key)} IN wanted")
            parts.append((f"{match} RETURN {self._fields(kind)} AS row", values))

        def decode(lists: list[list[Any]]) -> list[Entity]:
            found = zip(asked, lists, strict=True)
            return [_entity(kind, *row) for (kind, *_), rows in found for row in rows if row[0] is not None]

        return Read(parts, decode)

    def _neighbours(self, ids: Collection[str], step: Step, limit: int) -> Read:
        values, nodes = _split(ids)
        parts = [
            (self._step_query(kind, step), keys)
            for kind in self.schema.kinds
            if (keys := keys_of(kind, nodes))
        ]
        if values and step.reverse and (key := self.schema.properties.get(step.relation)):
            parts += [self._holders(k, key, values) for k in self.schema.kinds if key in k.properties]

        def decode(lists: list[list[Any]]) -> dict[str, list[str]]:
            found: dict[str, list[str]] = {VALUE_PREFIX + text: [] for text in values}
            for id_, targets in chain.from_iterable(lists):
                found[id_] = (found[id_] + targets)[:limit] if id_ in found else targets
            return {id_: found[id_] for id_ in ids if id_ in found}

        return Read(parts, decode)

    def _fields(self, kind: Kind) -> str:
        name = ", ".join(f"n.{quote(key)}" for key in kind.name)
        names = texts_of(self.schema, f"[{name}]", MAX_ID)
        aliases = " + ".join(f"coalesce(n.{quote(key)}, [])" for key in kind.aliases) or "[]"
        return f"[{own_id(kind, 'n')}, {names}, labels(n), {texts_of(self.schema, aliases, MAX_ID)}]"

    def _step_query(self, kind: Kind, step: Step) -> str:
        match = match_node(self.schema, kind, "n", "wanted")
        return f"{match} RETURN [{own_id(kind, 'n')}, {self._targets(kind, step)}] AS row"

    def _targets(self, kind: Kind, step: Step) -> str:
        """Up to `$limit` ids one step from `n`. The limit is inside, so a hub is never read to its end."""
        key = self.schema.properties.get(step.relation)
        if step.relation in self.schema.types:
            edge = f"-[:{quote(step.relation)}]-"
            source = f"MATCH (n){'<' + edge if step.reverse else edge + '>'}(m) WITH {self._far_id} AS id"
        elif key and key in kind.properties and not step.reverse:
            source = f"UNWIND {value_ids(self.schema, 'n', key)} AS id WITH id"
        else:
            return "[]"
        return f"COLLECT {{ {source} WHERE id IS NOT NULL RETURN DISTINCT id LIMIT $limit }}"

    def _holders(self, kind: Kind, key: str, texts: list[str]) -> Part:
        """For each of these values, the nodes of one kind that have it."""
        value = f"n.{quote(key)}"
        narrowed = f"{value} IN wanted" if key in kind.indexed else f"{value} IS NOT NULL"
        query = f"""{match_kind(self.schema, kind, "n", narrowed)}
            UNWIND {texts_of(self.schema, value)} AS text WITH n, text WHERE text IN wanted
            WITH text, collect(DISTINCT {own_id(kind, "n")})[..$limit] AS ids
            RETURN [{literal(VALUE_PREFIX)} + text, ids] AS row"""
        return query, [value for text in texts for value in readings(text)]


def _split(ids: Collection[str]) -> tuple[list[str], list[str]]:
    """The texts of the property values among `ids`, and the ids of the nodes."""
    nodes = [id_ for id_ in ids if not id_.startswith(VALUE_PREFIX)]
    return [id_.removeprefix(VALUE_PREFIX) for id_ in ids if id_.startswith(VALUE_PREFIX)], nodes


def _starts(name: str) -> list[str]:
    words = name.split(" ")
    return [" ".join(words[: i + 1]) for i in range(len(words))]


def _entity(kind: Kind, id_: str, parts: list[str], labels: list[str], aliases: list[str]) -> Entity:
    name = " ".join(parts)
    if kind.loaded:
        return Entity(id_, name or id_, tuple(sorted({*labels} - {kind.label})), tuple(aliases))
    if not name:
        name = aliases[0] if aliases and kind.name else f"{kind.label} {str(id_).removeprefix(kind.prefix)}"
    return Entity(id_, name, tuple(sorted(labels)), tuple(alias for alias in aliases if alias != name))
