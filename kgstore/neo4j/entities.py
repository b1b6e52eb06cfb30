"""How a node becomes an `Entity`: what a query returns for it, and what is made of that."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from kgstore.graph import Entity
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.matching import aliases_of, is_of, joined_name, own_id, own_name, texts_of, unclaimed
from kgstore.schema import MAX_ID, Kind, Schema

FEW_KINDS = 12  # one query can name each of so many; Neo4j takes tens of milliseconds to plan for each
_PLAN = {"key", "name", "aliases"}


def entity_fields(schema: Schema, kind: Kind) -> str:
    """A list for `entity_of`, from a node `n` of this kind."""
    return f"[{own_id(kind, 'n')}, {own_name(schema, kind, 'n')}, labels(n), {aliases_of(schema, kind, 'n')}]"


def match_entities(schema: Schema, kinds: Sequence[Kind]) -> tuple[str, dict[str, Any]]:
    """Cypher and its parameters, which bind `n` to each node of these kinds, `entity` to its fields, and
    `kind` to its kind's position. Among many kinds, the ordinary ones are described by a parameter.
    """
    labels = Counter(kind.label for kind in schema.all_kinds)
    many = len(kinds) > FEW_KINDS
    ordinary = {kind.label: at for at, kind in enumerate(kinds) if many and _is_ordinary(kind, labels)}
    special = [(at, kind) for at, kind in enumerate(kinds) if kind.label not in ordinary]
    scans = [_scan_ordinary(schema)] * bool(ordinary)
    for start in range(0, len(special), FEW_KINDS):
        some = special[start : start + FEW_KINDS]
        wanted = "|".join(dict.fromkeys(quote(kind.label) for _, kind in some))
        cases = (f"WHEN {is_of(schema, k, 'n')} THEN [{at}, {entity_fields(schema, k)}]" for at, k in some)
        scans.append(f"MATCH (n:{wanted}) RETURN n, CASE {' '.join(cases)} END AS found")
    query = f"""
        CALL () {{ {" UNION ALL ".join(scans)} }}
        WITH n, found[0] AS kind, found[1] AS entity WHERE kind IS NOT NULL"""
    plans = {
        label: {"at": at, "prefix": kinds[at].prefix, **kinds[at].model_dump(mode="json", include=_PLAN)}
        for label, at in ordinary.items()
    }
    return query, {"ordinary": plans}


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


def _is_ordinary(kind: Kind, labels: Counter[str]) -> bool:
    """Whether one key gives each node of the label its id, and no other kind competes for them."""
    alone = kind.after is not None and labels[kind.label] == 1 and not any(map(labels.get, kind.after))
    return alone and len(kind.keys) == 1 and not (kind.loaded or kind.shared or kind.naming == "rdf")


def _scan_ordinary(schema: Schema) -> str:
    """Gives what `entity_fields` does."""
    shown = " AND ".join(["key IS NOT NULL", *unclaimed(schema, (), "n")])
    aliases = "reduce(found = [], part IN plan.aliases | found + coalesce(n[part], []))"
    name = joined_name(schema, "[part IN plan.name | n[part]]")
    return f"""
        MATCH (n) UNWIND labels(n) AS label WITH n, label, $ordinary[label] AS plan
        WITH n, label, plan, toStringOrNull(n[plan.key]) AS key WHERE {shown}
        WITH n, label, plan, key, {texts_of(schema, aliases, MAX_ID)} AS aliases
        RETURN n, [plan.at, [plan.prefix + key,
            coalesce({name}, CASE WHEN plan.name <> [] THEN head(aliases) END, label + ' ' + key),
            labels(n), aliases]] AS found"""
