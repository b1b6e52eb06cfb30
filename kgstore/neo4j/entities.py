"""How a node becomes an `Entity`: what a query returns for it, and what is made of that."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar

from neo4j import Record

from kgstore.graph import Entity
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.matching import aliases_of, is_of, joined_name, own_id, own_name, texts_of, unclaimed
from kgstore.schema import MAX_ID, Kind, Schema

T = TypeVar("T")

FEW_KINDS = 12  # one query can name each of so many; Neo4j takes tens of milliseconds to plan for each
BLOCK = 256  # of Neo4j's numbers for nodes, whose rows come as one record
_IN_BLOCK = f"UNWIND range(0, {BLOCK - 1}) AS place MATCH (n) WHERE id(n) = block * {BLOCK} + place"
_PLAN = {"key", "name", "aliases"}


def entity_fields(schema: Schema, kind: Kind) -> str:
    """A list for `entity_of`, from a node `n` of this kind."""
    return f"[{own_id(kind, 'n')}, {own_name(schema, kind, 'n')}, labels(n), {aliases_of(schema, kind, 'n')}]"


def match_entities(
    schema: Schema,
    kinds: Sequence[Kind],
    *,
    in_block: bool = False,
    sieve: Callable[[Kind], str] | None = None,
    ids_only: bool = False,
) -> tuple[str, dict[str, Any]]:
    """Cypher and its parameters, which bind `n` to each node of these kinds, `entity` to its fields, and
    `kind` to its kind's position. Among many kinds, the ordinary ones are described by a parameter.

    `in_block` takes only the nodes of the `block` that is bound before it. `sieve` gives a cheap condition
    on `n`, and nodes that fail it may be left out before their fields are made. With `ids_only`, `entity` may
    hold the id alone.
    """

    def fields(kind: Kind) -> str:
        return f"[{own_id(kind, 'n')}]" if ids_only else entity_fields(schema, kind)

    ordinary, special = _divided(schema, kinds)
    scans = [f"{_IN_BLOCK if in_block else 'MATCH (n)'} {_ordinary_fields(schema)}"] * bool(ordinary)
    for start in range(0, len(special), FEW_KINDS):
        some = special[start : start + FEW_KINDS]
        wanted = "|".join(dict.fromkeys(quote(kind.label) for _, kind in some))
        cases = (f"WHEN {is_of(schema, k, 'n')} THEN [{at}, {fields(k)}]" for at, k in some)
        match = _IN_BLOCK if in_block else f"MATCH (n:{wanted})"
        if sieve:
            passing = " OR ".join(f"(n:{quote(kind.label)} AND ({sieve(kind)}))" for _, kind in some)
            match += f" WITH n WHERE {passing}"
        scans.append(f"{match} RETURN n, CASE {' '.join(cases)} END AS found")
    query = f"""
        CALL ({"block" * in_block}) {{ {" UNION ALL ".join(scans)} }}
        WITH n, found[0] AS kind, found[1] AS entity WHERE kind IS NOT NULL"""
    plans = {
        label: {"at": at, "prefix": kinds[at].prefix, **kinds[at].model_dump(mode="json", include=_PLAN)}
        for label, at in ordinary.items()
    }
    return query, {"ordinary": plans}


def scan_entities(
    database: Database,
    schema: Schema,
    kinds: Sequence[Kind],
    rest: str,
    parameters: Mapping[str, Any],
    consume: Callable[[Iterable[Any]], T],
) -> T:
    """Stream the one column that `rest` returns after `match_entities`, for most of a graph's nodes.

    The driver takes twenty times as long over a record as over an item of a list, so they come in blocks.
    That reads every node once for each few kinds that are not ordinary, so with more of those they do not.
    """
    in_blocks = len(_divided(schema, kinds)[1]) <= FEW_KINDS
    match, plans = match_entities(schema, kinds, in_block=in_blocks)
    query = f"{match} {rest}"
    if in_blocks:
        query = f"MATCH (each) WITH DISTINCT id(each) / {BLOCK} AS block RETURN COLLECT {{ {query} }}"

    def unpacked(records: Iterable[Record]) -> T:
        cells = (record[0] for record in records)
        return consume(chain.from_iterable(cells) if in_blocks else cells)

    return database.scan(query, {**parameters, **plans}, unpacked)


def entity_of(
    schema: Schema, kind: Kind, id_: str, name: object, labels: list[str], aliases: list[str]
) -> Entity:
    """A base label is dropped where the node has a real type."""
    if kind.loaded:
        return Entity(id_, str(name), tuple(sorted({*labels} - {kind.label})), tuple(aliases))
    if len(labels) > 1:
        labels = sorted(label for label in labels if label not in schema.bases) or sorted(labels)
    others = tuple(dict.fromkeys(alias for alias in aliases if alias != name)) if aliases else ()
    return Entity(id_, str(name), tuple(labels), others)


def _divided(schema: Schema, kinds: Sequence[Kind]) -> tuple[dict[str, int], list[tuple[int, Kind]]]:
    """The position of each ordinary kind by its label, and the other kinds with theirs."""
    labels, many = Counter(kind.label for kind in schema.all_kinds), len(kinds) > FEW_KINDS
    ordinary = {kind.label: at for at, kind in enumerate(kinds) if many and _is_ordinary(kind, labels)}
    return ordinary, [(at, kind) for at, kind in enumerate(kinds) if kind.label not in ordinary]


def _is_ordinary(kind: Kind, labels: Counter[str]) -> bool:
    """Whether one key gives each node of the label its id, and no other kind competes for them."""
    alone = kind.after is not None and labels[kind.label] == 1 and not any(map(labels.get, kind.after))
    return alone and len(kind.keys) == 1 and not (kind.loaded or kind.shared or kind.naming == "rdf")


def _ordinary_fields(schema: Schema) -> str:
    """Clauses that give what `entity_fields` does, for a node `n` of any ordinary kind."""
    shown = " AND ".join(["key IS NOT NULL", *unclaimed(schema, (), "n")])
    aliases = "reduce(found = [], part IN plan.aliases | found + coalesce(n[part], []))"
    name = joined_name(schema, "[part IN plan.name | n[part]]")
    return f"""
        UNWIND labels(n) AS label WITH n, label, $ordinary[label] AS plan
        WITH n, label, plan, toStringOrNull(n[plan.key]) AS key WHERE {shown}
        WITH n, label, plan, key, {texts_of(schema, aliases, MAX_ID)} AS aliases
        RETURN n, [plan.at, [plan.prefix + key,
            coalesce({name}, CASE WHEN plan.name <> [] THEN head(aliases) END, label + ' ' + key),
            labels(n), aliases]] AS found"""
