"""Cypher fragments that follow from a schema: which nodes are entities, and by what id."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from neo4j.time import Date, DateTime, Time

from kgstore.graph import VALUE_PREFIX
from kgstore.neo4j.cypher import literal, quote
from kgstore.schema import MAX_TEXT, Kind, Schema


def id_of(schema: Schema, node: str) -> str:
    """An expression for the entity id of `node`, which is null if the schema leaves the node out."""
    cases = [f"WHEN {_hidden(schema, node)} THEN null"] * bool(schema.excluded or schema.included)
    cases += [f"WHEN {_claims(kind, node)} THEN {own_id(kind, node)}" for kind in schema.kinds]
    return f"CASE {' '.join(cases)} END" if cases else "null"


def own_id(kind: Kind, node: str) -> str:
    """The id of a node that is known to be of this kind."""
    key = f"{node}.{quote(kind.key)}"
    return key if kind.loaded else f"{literal(kind.prefix)} + toStringOrNull({key})"


def unclaimed(schema: Schema, kinds: Iterable[Kind], node: str) -> list[str]:
    """The conditions under which the schema shows `node` and none of these kinds has it."""
    hidden = [_hidden(schema, node)] * bool(schema.excluded or schema.included)
    return [f"NOT ({condition})" for condition in (*hidden, *(_claims(kind, node) for kind in kinds))]


def match_kind(schema: Schema, kind: Kind, node: str, condition: str | None = None) -> str:
    """A MATCH for the nodes of one kind, or for those of them that meet a condition."""
    earlier = schema.kinds[: schema.kinds.index(kind)]
    conditions = [condition or f"{node}.{quote(kind.key)} IS NOT NULL", *unclaimed(schema, earlier, node)]
    return f"MATCH ({node}:{quote(kind.label)}) WHERE {' AND '.join(conditions)}"


def match_node(schema: Schema, kind: Kind, node: str, keys: str) -> str:
    """A MATCH, by the key's index, for nodes of one kind. `keys` is a Cypher list made by `keys_of`."""
    return match_kind(schema, kind, node, f"{node}.{quote(kind.key)} IN {keys}")


def keys_of(kind: Kind, ids: Iterable[str]) -> list[Any]:
    """The values that the key property may have in the nodes of this kind among `ids`."""
    texts = [id_.removeprefix(kind.prefix) for id_ in ids if id_.startswith(kind.prefix)]
    return texts if kind.text_key else [value for text in texts for value in readings(text)]


def readings(text: str) -> list[Any]:
    """Each value that Cypher prints as this text. Comparing `toString(n.key)` would use no index."""
    if text in {"true", "false"}:
        return [text, text == "true"]
    parsers = (_integer, float, Date.from_iso_format, DateTime.from_iso_format, Time.from_iso_format)
    for parse in parsers if text[:1] in "-0123456789" else ():
        with suppress(ValueError, OverflowError):
            return [text, parse(text.replace("Z", "+00:00"))]
    return [text]


def _integer(text: str) -> int:
    if abs(number := int(text)) >= 2**63:
        raise OverflowError
    return number


def texts_of(schema: Schema, value: str, longest: int = MAX_TEXT) -> str:
    """A list of the answerable texts in a scalar or a list."""
    known = f" AND NOT text IN [{', '.join(map(literal, schema.nulls))}]" * bool(schema.nulls)
    return f"[text IN toStringList([] + {value}) WHERE 0 < size(text) <= {longest}{known}]"


def value_ids(schema: Schema, node: str, key: str) -> str:
    """A list of the ids of the values of one property."""
    texts = texts_of(schema, f"coalesce({node}.{quote(key)}, [])")
    return f"[text IN {texts} | {literal(VALUE_PREFIX)} + text]"


def _claims(kind: Kind, node: str) -> str:
    label = f"{node}:{quote(kind.label)}"
    return label if kind.loaded else f"{label} AND {node}.{quote(kind.key)} IS NOT NULL"


def _hidden(schema: Schema, node: str) -> str:
    tests = [f"{node}:{quote(label)}" for label in schema.excluded]
    if schema.included:
        tests.append(f"NOT {node}:{'|'.join(map(quote, schema.included))}")
    return " OR ".join(tests)
