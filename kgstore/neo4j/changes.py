"""Tell whether a database has changed, and whether a schema that was found earlier can still be used."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from kgstore.neo4j import naming
from kgstore.neo4j.connection import Database, bookmarks
from kgstore.neo4j.entities import match_entities
from kgstore.neo4j.indexes import read_indexes
from kgstore.neo4j.matching import shown
from kgstore.schema import INFERRED, STATE_LABEL, Field, Kind, Schema, Strict


class Census(Strict):
    """What Neo4j can say of a database without reading it. Write-back's own nodes and edges are not in it."""

    identity: str
    nodes: int
    edges: int
    labels: tuple[str, ...]
    types: tuple[str, ...]
    keys: tuple[str, ...]
    constraints: tuple[tuple[str, tuple[str, ...]], ...]

    @property
    def names(self) -> tuple[object, ...]:
        return self.identity, self.labels, self.types, self.keys, self.constraints


def bookmark(database: Database) -> str | None:
    """A token for the last transaction that changed anything, from the smallest possible query."""
    with watching(database) as first_bookmark:
        return first_bookmark()


def settled_bookmark(database: Database) -> str | None:
    """For keeping with what is read next. A bookmark moves when a commit is logged, before it can be read."""
    if mark := bookmark(database):
        database.after(mark).read("RETURN 1")
    return mark


@contextmanager
def watching(database: Database) -> Iterator[Callable[[], str | None]]:
    """Yields what gives the bookmark of the block's first query. If there was none, it runs one."""
    seen: list[str | None] = []

    def first_bookmark() -> str | None:
        if not seen:
            database.read("RETURN 1")
        return seen[0]

    outer = bookmarks.set(seen)
    try:
        yield first_bookmark
    finally:
        bookmarks.reset(outer)


def counts(database: Database) -> tuple[int, int]:
    """The database's nodes and asserted relationships, from its count store."""
    (row,) = database.read(f"""
        CALL () {{ MATCH (n) RETURN count(n) AS nodes }}
        CALL () {{ MATCH (n:{STATE_LABEL}) RETURN count(n) AS ours }}
        CALL () {{ MATCH ()-[r]->() RETURN count(r) AS edges }}
        CALL () {{ MATCH ()-[r:{INFERRED}]->() RETURN count(r) AS inferred }}
        RETURN nodes - ours, edges - inferred""")
    return row[0], row[1]


def take_census(database: Database) -> Census:
    def listed(procedure: str, but: str = "") -> tuple[str, ...]:
        return tuple(sorted({row[0] for row in database.read(f"CALL db.{procedure}()")} - {but}))

    nodes, edges = counts(database)
    unique = read_indexes(database).unique
    return Census(
        identity=database.identity(),
        nodes=nodes,
        edges=edges,
        labels=listed("labels", STATE_LABEL),
        types=listed("relationshipTypes", INFERRED),
        keys=listed("propertyKeys"),
        constraints=tuple(
            (label, key) for label in sorted(unique.keys() - {STATE_LABEL}) for key in unique[label]
        ),
    )


def ids_hold(database: Database, schema: Schema, census: Census) -> bool:
    """Whether labels still go together as they did, and every node has an id of its own."""
    query = f"MATCH (n) WHERE {' AND '.join(shown(schema, 'n'))} RETURN labels(n), count(*)"
    groups = database.scan(query, {}, list)
    for labels, _ in groups:
        if any(name not in schema.labels or {*labels} - {name, *schema.labels[name].also} for name in labels):
            return False
    match, plans = match_entities(schema, schema.all_kinds, ids_only=True)
    sure = [at for at, kind in enumerate(schema.all_kinds) if (kind.label, kind.keys) in census.constraints]
    query = f"""
        {match} RETURN count(CASE WHEN kind IN $sure THEN 1 END)
            + count(DISTINCT CASE WHEN NOT kind IN $sure THEN entity[0] END)"""
    ids = database.scan(query, {**plans, "sure": sure}, list)[0][0] if schema.all_kinds else 0
    return ids == sum(count for _, count in groups)


def endings_hold(database: Database, schema: Schema, census: Census) -> bool:
    """Whether no edge has been given an end where its relation had no such property."""
    keys = naming.endings(census.keys)
    known = {
        r.type: [key for key in keys if key in r.fields] for r in schema.relations.values() if not r.predicate
    }
    query = """
        MATCH ()-[r]->() WHERE any(key IN $keys WHERE r[key] IS NOT NULL AND NOT key IN $known[type(r)])
        RETURN true LIMIT 1"""
    return not keys or not database.scan(query, {"keys": keys, "known": known}, list)


def cautious(schema: Schema) -> Schema:
    """The schema without the facts that one write could have made false.

    An indexed property stays clean, since converting its values would turn each lookup into a scan.
    """

    def doubted(fields: dict[str, Field], indexed: Iterable[str] = ()) -> dict[str, Field]:
        kept = set(indexed)
        return {key: f if key in kept else f.model_copy(update={"clean": False}) for key, f in fields.items()}

    labels, relations = {}, {}
    for name, label in schema.labels.items():
        indexed = (key for kind in schema.kinds_under([name]) for key in (*kind.keys, *kind.indexed))
        labels[name] = label.model_copy(update={"fields": doubted(label.fields, indexed)})
    for name, relation in schema.relations.items():
        ends = tuple(pair.model_copy(update={"edges": pair.edges + 1}) for pair in relation.ends)
        relations[name] = relation.model_copy(update={"fields": doubted(relation.fields), "ends": ends})
    kinds, keyless = (list(map(_doubted, own)) for own in (schema.kinds, schema.keyless))
    return schema.replace(kinds=kinds, keyless=keyless, labels=labels, relations=relations, stale=True)


def _doubted(kind: Kind) -> Kind:
    way = "any" if kind.naming == "plain" else kind.naming
    return kind if kind.loaded else kind.model_copy(update={"text_key": False, "naming": way})
