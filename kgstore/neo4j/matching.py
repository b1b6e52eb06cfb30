"""Cypher fragments that follow from a schema: which nodes are entities, and by what id and name.

Where a function takes `labels`, the node is known to have one of them, and the fragment names only the kinds
that occur under them. So its length does not grow with the rest of the schema.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from kgstore.graph import VALUE_PREFIX
from kgstore.neo4j.cypher import literal, quote
from kgstore.neo4j.printed import readings
from kgstore.provenance import InferredEdge
from kgstore.schema import JOINER, MAX_ID, MAX_TEXT, STATE_LABEL, Kind, Schema

LANGUAGE_TAG = r"(?s).*@[a-z]{2,3}(-[A-Za-z0-9]+)*"
PROVENANCE = frozenset({*InferredEdge._fields, "key", "accepted_by"})  # what `accept` puts on an edge


def id_of(schema: Schema, node: str, labels: Collection[str] | None = None) -> str:
    """An expression for the entity id of `node`, which is null if the schema leaves the node out."""
    return _by_kind(schema, node, labels, lambda kind: own_id(kind, node))


def name_of(schema: Schema, node: str, labels: Collection[str] | None = None) -> str:
    """An expression for the entity's name."""
    return _by_kind(schema, node, labels, lambda kind: own_name(schema, kind, node))


def id_among(schema: Schema, node: str, kinds: Sequence[Kind]) -> str:
    """The id of a node if it is of one of these kinds, and else null."""
    return _cases(schema, node, kinds, lambda kind: own_id(kind, node))


def own_id(kind: Kind, node: str) -> str:
    """The id of a node that is known to be of this kind."""
    return (
        f"{node}.{quote(kind.keys[0])}" if kind.loaded else f"{literal(kind.prefix)} + {key_of(kind, node)}"
    )


def key_of(kind: Kind, node: str) -> str:
    """What follows the prefix in the node's id."""
    if kind.text_key:
        return f"{node}.{quote(kind.keys[0])}"
    parts = [f"toStringOrNull({node}.{quote(key)})" for key in kind.keys or kind.marks]
    if kind.key is None:
        parts = [f"coalesce({part}, '')" for part in parts] + [f"toString(id({node}))"] * kind.numbered
    return f" + '{JOINER}' + ".join(parts) or "''"


def own_name(schema: Schema, kind: Kind, node: str) -> str:
    """The name of a node that is known to be of this kind: its own, an alias, or one made of its key."""
    parts = [f"{node}.{quote(key)}" for key in kind.name]
    if kind.naming == "plain" and len(parts) == 1 and _always_named(schema, kind):
        return parts[0]
    last = own_id(kind, node) if kind.loaded else f"{literal(kind.label + ' ')} + {key_of(kind, node)}"
    if kind.naming == "rdf":
        texts = _gathered(schema, (*kind.name, *kind.aliases), node)
        english = f"[text IN {texts} WHERE text =~ '(?s).*@en(-.+)?']"
        own = [f"head([name IN {english} + {texts} | {untagged('name')}])"]
        last = f"last(split(replace({key_of(kind, node)}, '#', '/'), '/'))" if kind.key else last
    elif kind.naming == "plain" or not parts:
        own = [" + ' ' + ".join(parts)] * (len(parts) > 1) + parts
    else:
        own = [joined_name(schema, f"[{', '.join(parts)}]")]
    if kind.naming != "rdf" and parts and kind.aliases and not kind.loaded:
        own.append(f"head({aliases_of(schema, kind, node)})")
    return f"coalesce({', '.join([*own, last])})" if own else last


def joined_name(schema: Schema, parts: str) -> str:
    """The real texts in a list, joined by spaces, or null if there are none."""
    return f"reduce(name = null, part IN {texts_of(schema, parts, MAX_ID)} | coalesce(name + ' ', '') + part)"


def aliases_of(schema: Schema, kind: Kind, node: str) -> str:
    """A list of the node's other names, which may repeat its name."""
    if kind.naming != "rdf":
        return _gathered(schema, kind.aliases, node)
    return f"[name IN {_gathered(schema, (*kind.name, *kind.aliases), node)} | {untagged('name')}]"


def untagged(text: str) -> str:
    """A text without its RDF language tag."""
    bare = f"left({text}, size({text}) - size(last(split({text}, '@'))) - 1)"
    return f"CASE WHEN {text} =~ {literal(LANGUAGE_TAG)} THEN {bare} ELSE {text} END"


def shown(schema: Schema, node: str, labels: Collection[str] | None = None) -> list[str]:
    """The conditions under which the schema shows a node."""
    others = (STATE_LABEL, *schema.tools) if labels is None and not schema.included else ()
    labelled = [f"{node}:%&" + "&".join(f"!{quote(label)}" for label in others)] * bool(others)
    return labelled + unclaimed(schema, (), node)


def unclaimed(schema: Schema, kinds: Iterable[Kind], node: str) -> list[str]:
    """The conditions under which the configuration shows `node` and none of these kinds has it."""
    hidden = [_hidden(schema, node)] * bool(schema.excluded or schema.included)
    return [f"NOT ({condition})" for condition in (*hidden, *(_claims(kind, node) for kind in kinds))]


def match_kind(schema: Schema, kind: Kind, node: str, condition: str | None = None) -> str:
    """A MATCH for the nodes of one kind, or for those of them that meet a condition."""
    conditions = [*([condition] if condition else _has_key(kind, node)), *_membership(schema, kind, node)]
    return f"MATCH ({node}:{quote(kind.label)}) WHERE {' AND '.join(conditions) or 'true'}"


def is_of(schema: Schema, kind: Kind, node: str) -> str:
    """The condition that a node is of this kind."""
    tests = [f"{node}:{quote(kind.label)}", *_has_key(kind, node), *_membership(schema, kind, node)]
    return " AND ".join(tests)


def match_node(schema: Schema, kind: Kind, node: str, keys: str) -> str:
    """A MATCH, by the key's index, for nodes of one kind. `keys` is a Cypher list made by `keys_of`."""
    return match_kind(schema, kind, node, _has_one_of(kind, node, keys))


def find_nodes(
    schema: Schema, node: str, ids: Iterable[str], bind: Callable[[Any], str]
) -> list[tuple[str, str]]:
    """For each kind among `ids`, its label and the condition that finds them. `bind` makes a parameter."""
    found = []
    for kind, keys in keys_by_kind(schema, ids):
        conditions = [_has_one_of(kind, node, bind(keys)), *_membership(schema, kind, node)]
        found.append((kind.label, " AND ".join(conditions)))
    return found


def keys_by_kind(schema: Schema, ids: Iterable[str]) -> list[tuple[Kind, list[Any]]]:
    """The kinds among `ids`, in a fixed order so that Neo4j can reuse its plan, each with its `keys_of`."""
    grouped = defaultdict(list)
    for id_ in ids:
        if kind := schema.kind_of(id_):
            grouped[kind.prefix].append(id_)
    kinds = ((schema.kind_of(own[0]), own) for _, own in sorted(grouped.items()))
    return [(kind, keys_of(kind, own)) for kind, own in kinds if kind]


def keys_of(kind: Kind, ids: Iterable[str]) -> list[Any]:
    """What finds the nodes of this kind among `ids`.

    For a key of one property, these are the values that it may have. Otherwise each is a pair: a value that
    narrows the search, and the whole text that `key_of` must give.
    """
    texts = [id_.removeprefix(kind.prefix) for id_ in ids if id_.startswith(kind.prefix)]
    if len(kind.keys) == 1:
        return texts if kind.text_key else [value for text in texts for value in readings(text)]
    if kind.numbered:
        return [[readings(text.rpartition(JOINER)[2])[-1], text] for text in texts]
    return [[value, text] for text in texts for start in starts(text, JOINER) for value in readings(start)]


def starts(text: str, separator: str) -> list[str]:
    """Each text that may be the first of several joined by the separator, which may also occur in them."""
    parts = text.split(separator)
    return [separator.join(parts[: count + 1]) for count in range(len(parts))]


def texts_of(schema: Schema, value: str, longest: int = MAX_TEXT) -> str:
    """A list of the answerable texts in a scalar or a list."""
    known = f" AND NOT text IN [{', '.join(map(literal, schema.nulls))}]" * bool(schema.nulls)
    return f"[text IN toStringList([] + {value}) WHERE 0 < size(text) <= {longest}{known}]"


def value_ids(schema: Schema, node: str, key: str) -> str:
    """A list of the ids of the values of one property."""
    texts = texts_of(schema, f"coalesce({node}.{quote(key)}, [])")
    return f"[text IN {texts} | {literal(VALUE_PREFIX)} + text]"


def edge_pattern(schema: Schema, relation: str) -> str:
    """What follows the colon in a pattern for this relation's edges."""
    found = schema.relation(relation)
    if found.predicate is None:
        return quote(found.type)
    return f"{quote(found.type)} {{{quote(found.predicate[0])}: {literal(found.predicate[1])}}}"


def edge_property(edge: str, key: str) -> str:
    """The owner's own property of an edge, which the provenance of an accepted edge is not."""
    value = f"{edge}.{quote(key)}"
    return f"CASE WHEN NOT {accepted(edge)} THEN {value} END" if key in PROVENANCE else value


def accepted(edge: str) -> str:
    """The condition that a verdict made the edge."""
    return f"({edge}.accepted_by IS NOT NULL AND {edge}.head IS NOT NULL)"


def _by_kind(schema: Schema, node: str, labels: Collection[str] | None, own: Callable[[Kind], str]) -> str:
    kinds = schema.all_kinds if labels is None else schema.kinds_under(labels)
    if labels is not None and len(kinds) == 1 and not (schema.excluded or schema.included):
        return own(kinds[0])
    return _cases(schema, node, kinds, own)


def _cases(schema: Schema, node: str, kinds: Sequence[Kind], own: Callable[[Kind], str]) -> str:
    cases = [f"WHEN {_hidden(schema, node)} THEN null"] * bool(schema.excluded or schema.included)
    cases += [f"WHEN {_claims(kind, node)} THEN {own(kind)}" for kind in kinds]
    return f"CASE {' '.join(cases)} END" if cases else "null"


def _always_named(schema: Schema, kind: Kind) -> bool:
    label = schema.labels.get(kind.label)
    field = label.fields.get(kind.name[0]) if label and not schema.stale else None
    return kind.name == kind.keys or bool(label and field and field.count == label.count)


def _gathered(schema: Schema, keys: Sequence[str], node: str) -> str:
    values = " + ".join(f"coalesce({node}.{quote(key)}, [])" for key in keys)
    return texts_of(schema, values, MAX_ID) if keys else "[]"


def _has_one_of(kind: Kind, node: str, keys: str) -> str:
    if len(kind.keys) == 1:
        return f"{node}.{quote(kind.keys[0])} IN {keys}"
    # A mark may be missing, unless it is listed as indexed.
    seekable = kind.keys[:1] or [mark for mark in kind.marks[:1] if mark in kind.indexed]
    first = [f"id({node})"] if kind.numbered else [f"{node}.{quote(key)}" for key in seekable]
    narrowed = [f"{value} IN [key IN {keys} | key[0]]" for value in first]
    whole = f"{key_of(kind, node)} IN [key IN {keys} | key[1]]"
    return " AND ".join([*narrowed, *_has_key(kind, node)[1:], whole])


def _has_key(kind: Kind, node: str) -> list[str]:
    return [f"{node}.{quote(key)} IS NOT NULL" for key in kind.keys]


def _unshared(kind: Kind, node: str) -> list[str]:
    return [f"NOT {key_of(kind, node)} IN [{', '.join(map(literal, kind.shared))}]"] if kind.shared else []


def _membership(schema: Schema, kind: Kind, node: str) -> list[str]:
    """What else must hold of a node that has the kind's label and key."""
    earlier = []
    for other in schema.all_kinds:
        if other.label == kind.label and other.keys == kind.keys:
            break
        if kind.after is None or other.label in (kind.label, *kind.after):
            earlier.append(other)
    return [*_unshared(kind, node), *unclaimed(schema, earlier, node)]


def _claims(kind: Kind, node: str) -> str:
    has_key = [] if kind.loaded else _has_key(kind, node)
    return " AND ".join([f"{node}:{quote(kind.label)}", *has_key, *_unshared(kind, node)])


def _hidden(schema: Schema, node: str) -> str:
    tests = [f"{node}:{quote(label)}" for label in schema.excluded]
    if schema.included:
        tests.append(f"NOT {node}:{'|'.join(map(quote, schema.included))}")
    return " OR ".join(tests)
