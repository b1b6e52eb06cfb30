"""The graph as Neo4j holds it now. Each read is one query, and nothing read is kept."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from kgstore.graph import VALUE_PREFIX, Entity, Graph, Path, Step, value_entity
from kgstore.neo4j.changes import counts
from kgstore.neo4j.connection import Database, QueryTimeoutError
from kgstore.neo4j.cypher import literal, quote
from kgstore.neo4j.entities import FEW_KINDS, entity_fields, entity_of
from kgstore.neo4j.matching import (
    edge_pattern,
    id_among,
    keys_by_kind,
    keys_of,
    match_kind,
    match_node,
    own_id,
    own_name,
    texts_of,
    value_ids,
)
from kgstore.neo4j.prefetched import Prefetched
from kgstore.neo4j.printed import readings
from kgstore.neo4j.typed import ended
from kgstore.neo4j.whole import Edges, read_snapshot
from kgstore.schema import Kind, Schema
from kgstore.snapshot import Snapshot
from kgstore.values import Values

PATH_SECONDS = 2  # two hubs have more paths between them than anyone can wait for

Part = tuple[str, list[Any]]  # a subquery, and the list that it reads as `wanted`
Lookup = tuple[Kind, str, list[Any]]  # the same for a MATCH that binds `n` to nodes of one kind


class Read(NamedTuple):
    """Subqueries, and what makes a result of their rows. Several reads can share one query."""

    parts: list[Part]
    decode: Callable[[list[list[Any]]], Any]


class LiveGraph:
    """An edge that has ended is not in it, and a symmetric relation has only its stored direction."""

    def __init__(
        self,
        database: Database,
        schema: Schema,
        values: Callable[[], Values] | None = None,
        *,
        same_ids: bool = False,
    ) -> None:
        """`values` says under which labels a name is, where there are too many to try each.

        With `same_ids` it was read through this very schema, and so gives the entities themselves.
        """
        self.database, self.schema, self._values, self._same_ids = database, schema, values, same_ids
        self._planned: set[str] = set()

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        return self._gather([self._entities(ids)])[0]

    def named(self, names: Collection[str]) -> list[Entity]:
        wanted, kinds, found = set(names), self.schema.all_kinds, list[Entity]()
        if self._values and len(kinds) > FEW_KINDS:
            labels = {k.label for k in self.schema.keyless if any(n.startswith(k.label) for n in wanted)}
            for match in chain.from_iterable(self._values().find(wanted).values()):
                if self._same_ids and len(match.entities) == match.count:
                    found += match.entities
                elif match.entities:
                    labels.add(match.owner)
            kinds = tuple(self.schema.kinds_under(labels))
        lookups = [lookup for kind in kinds for lookup in self._name_lookups(kind, sorted(wanted))]
        found += self._gather([self._nodes(lookups)])[0]
        return list({entity for entity in found if entity.name in wanted})

    def neighbours(self, ids: Collection[str], step: Step, limit: int) -> dict[str, list[str]]:
        return self._gather([self._neighbours(ids, step, limit)], limit=limit)[0]

    def prefetch(self, slots: dict[Step, set[str]], ids: set[str], limit: int) -> Graph:
        reads = [self._entities(ids), *(self._neighbours(own, step, limit) for step, own in slots.items())]
        entities, *hops = self._gather(reads, limit=limit)
        return Prefetched(self, ids, entities, slots, dict(zip(slots, hops, strict=True)), limit)

    def shortest_paths(self, source: str, target: str, k: int, max_hops: int) -> set[Path]:
        start, end = self.schema.kind_of(source), self.schema.kind_of(target)
        if not start or not end or _split([source, target])[0]:
            return set()
        far = id_among(self.schema, "m", self.schema.all_kinds)
        query = f"""
            {match_node(self.schema, start, "a", "$sources")}
            {match_node(self.schema, end, "b", "$targets")}
            CALL (a, b) {{
                MATCH p = SHORTEST {k:d} (a)
                    (()-[r WHERE {self._edges.wanted}]-(m WHERE {far} IS NOT NULL)){{1,{max_hops:d}}}
                    (b)
                RETURN nodes(p) AS stops, relationships(p) AS edges
            }}
            RETURN [i IN range(0, size(edges) - 1) |
                [head([r IN [edges[i]] | {self._edges.relation}]), startNode(edges[i]) <> stops[i]]]"""
        ends = {"sources": keys_of(start, [source]), "targets": keys_of(end, [target])}
        parameters = ends | self._edges.parameters
        if query not in self._planned:  # so that the limit is on the search alone, also on a cold server
            self.database.read(f"EXPLAIN {query}", **parameters)
            self._planned.add(query)
        try:
            rows = self.database.scan(query, parameters, list, PATH_SECONDS)
        except QueryTimeoutError:
            return set()
        return {tuple(Step(*step) for step in row[0]) for row in rows}

    def counts(self) -> tuple[int, int]:
        return counts(self.database)

    def snapshot(self) -> Snapshot:
        return read_snapshot(self.database, self.schema)

    @cached_property
    def _edges(self) -> Edges:
        return Edges.of(self.schema)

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
        found = keys_by_kind(self.schema, keys)
        nodes = self._nodes((kind, match_node(self.schema, kind, "n", "wanted"), own) for kind, own in found)
        return Read(
            nodes.parts,
            lambda rows: {
                e.id: e for e in (*nodes.decode(rows), *map(value_entity, values)) if e.id in wanted
            },
        )

    def _name_lookups(self, kind: Kind, names: list[str]) -> list[Lookup]:
        """By an index where the name is one property or is made of the key, and otherwise by a scan."""
        simple = len(kind.name) <= 1 and (kind.loaded or not (kind.name and kind.aliases))
        if kind.naming == "rdf" or kind.key is None or not simple:
            named = f"{own_name(self.schema, kind, 'n')} IN wanted"
            return [(kind, f"{match_kind(self.schema, kind, 'n')} AND {named}", names)]
        label = "" if kind.loaded else f"{kind.label} "
        unnamed = (kind.prefix + name.removeprefix(label) for name in names if name.startswith(label))
        lookups = [(kind, match_node(self.schema, kind, "n", "wanted"), keys_of(kind, unnamed))]
        for key in kind.name:
            match = match_kind(self.schema, kind, "n", f"n.{quote(key)} IN wanted")
            lookups.append((kind, match, [value for name in names for value in readings(name)]))
        return lookups

    def _nodes(self, lookups: Iterable[Lookup]) -> Read:
        asked = [lookup for lookup in lookups if lookup[2]]
        parts = [
            (f"{match} RETURN {entity_fields(self.schema, kind)} AS row", own) for kind, match, own in asked
        ]

        def decode(lists: list[list[Any]]) -> list[Entity]:
            found = ((kind, row) for (kind, *_), rows in zip(asked, lists, strict=True) for row in rows)
            return [entity_of(self.schema, kind, *row) for kind, row in found if row[0] is not None]

        return Read(parts, decode)

    def _neighbours(self, ids: Collection[str], step: Step, limit: int) -> Read:
        values, nodes = _split(ids)
        parts = [(self._step_query(kind, step), keys) for kind, keys in keys_by_kind(self.schema, nodes)]
        if values and step.reverse and (key := self.schema.properties.get(step.relation)):
            parts += [self._holders(k, key, values) for k in self.schema.all_kinds if key in k.properties]

        def decode(lists: list[list[Any]]) -> dict[str, list[str]]:
            found: dict[str, list[str]] = {VALUE_PREFIX + text: [] for text in values}
            for id_, targets in chain.from_iterable(lists):
                found[id_] = (found[id_] + targets)[:limit] if id_ in found else targets
            return {id_: found[id_] for id_ in ids if id_ in found}

        return Read(parts, decode)

    def _step_query(self, kind: Kind, step: Step) -> str:
        match = match_node(self.schema, kind, "n", "wanted")
        return f"{match} RETURN [{own_id(kind, 'n')}, {self._targets(kind, step)}] AS row"

    def _targets(self, kind: Kind, step: Step) -> str:
        """Up to `$limit` ids one step from `n`. The limit is inside, so a hub is never read to its end."""
        key = self.schema.properties.get(step.relation)
        if step.relation in self.schema.types or step.relation in self.schema.relations:
            edge = f"-[r:{edge_pattern(self.schema, step.relation)}]-"
            far = id_among(self.schema, "m", self._kinds_reached(step))
            relation = self.schema.relation(step.relation)
            current = f"WHERE NOT {ended(relation, 'r')} " if relation.ended_by else ""
            source = f"MATCH (n){'<' + edge if step.reverse else edge + '>'}(m) {current}WITH {far} AS id"
        elif key and key in kind.properties and not step.reverse:
            source = f"UNWIND {value_ids(self.schema, 'n', key)} AS id WITH id"
        else:
            return "[]"
        return f"COLLECT {{ {source} WHERE id IS NOT NULL RETURN DISTINCT id LIMIT $limit }}"

    def _kinds_reached(self, step: Step) -> Sequence[Kind]:
        """Each kind that a statement names adds to its planning. A few are cheap enough to be kept for
        a schema that the catalog does not keep current."""
        ends = self.schema.relation(step.relation).ends
        is_few = len(self.schema.all_kinds) <= FEW_KINDS and not self._same_ids
        if is_few or not ends or self.schema.stale:
            return self.schema.all_kinds
        return self.schema.kinds_under({pair.head if step.reverse else pair.tail for pair in ends})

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
