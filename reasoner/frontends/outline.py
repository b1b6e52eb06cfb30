"""The schema as a client may see it, and as a text short enough for a model."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from rapidfuzz.fuzz import ratio

from kgstore.query.errors import unknown
from kgstore.schema import Field, Label, Relation, Schema

FIELD_FACTS = {"type", "is_list", "count", "distinct", "least", "most", "examples"}
EXAMPLES = 3  # of a property with more values than the schema lists
EXAMPLE_CHARACTERS = 60
LIKENESS = 80  # out of 100: "employees" finds Employee
ZOOM = 'Call `schema` with {"about": ["LABEL, RELATION OR WORD", ...]} to see a part in full.'
NOTE_CHARACTERS = 300

Record = dict[str, Any]


def visible_schema(schema: Schema, about: Sequence[str] = ()) -> Record:
    """What a query can name. The schema itself also names what is excluded or secret, so it stays here."""
    labels, relations = _chosen(schema, about) if about else (schema.labels, schema.relations)
    repeated = {kind.label for kind in schema.kinds if kind.shared}  # their key does not tell all nodes apart
    return {
        "labels": {
            name: {
                "count": label.count,
                "key": label.key if repeated.isdisjoint(label.kinds) else (),
                "name": label.name,
                "also": [other for other in label.also if other in schema.labels],
                "fields": _fields(label.fields),
            }
            for name, label in sorted(schema.labels.items())
            if name in labels
        },
        "relations": {
            name: {
                "ends": [ends.model_dump() for ends in relation.ends],
                "symmetric": relation.symmetric,
                "ended_by": relation.ended_by,
                "fields": _fields(relation.fields),
            }
            for name, relation in sorted(schema.relations.items())
            if name in relations
        },
    }


def _fields(fields: Mapping[str, Field]) -> Record:
    return {name: field.model_dump(include=FIELD_FACTS) for name, field in fields.items()}


def _chosen(schema: Schema, about: Sequence[str]) -> tuple[Collection[str], Collection[str]]:
    """The labels and relations that the words name, and the relations of those labels."""
    parts: list[tuple[str, Label | Relation]] = [*schema.labels.items(), *schema.relations.items()]
    terms = [(_letters(term), name) for name, part in parts for term in (name, *part.fields)]
    labels, relations = set[str](), set[str]()
    for word in about:
        found = {name for name, _ in parts if name == word} or _search(_letters(word), terms)
        if not found:
            raise unknown("The schema has nothing like", word, {*schema.labels, *schema.relations})
        labels.update(schema.labels.keys() & found)
        relations.update(schema.relations.keys() & found)
    for name, relation in schema.relations.items():
        if any(ends.head in labels or ends.tail in labels for ends in relation.ends):
            relations.add(name)
    return labels, relations


def _search(word: str, terms: Sequence[tuple[str, str]]) -> set[str]:
    """The owners of the terms that hold the word, or else of those most like it."""
    if found := {owner for term, owner in terms if word in term}:
        return found
    likeness = [(ratio(word, term, score_cutoff=LIKENESS), owner) for term, owner in terms]
    best = max(likeness, default=(0, ""))[0]
    return {owner for score, owner in likeness if score == best > 0}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold() or text


def outline(schema: Record, room: int) -> str:
    """A `visible_schema` in at most `room` characters, with as much detail as they hold."""
    if not schema["labels"] and not schema["relations"]:
        return "The graph is empty."
    details: tuple[tuple[Callable[[Record, int], str], str], ...] = (
        (_type_and_values, ""),
        (_type, f"\n\nValues are left out. {ZOOM}"),
    )
    for detail, note in details:
        if len(text := "\n".join(_lines(schema, detail)) + note) <= room:
            return text
    return _names(schema, room - NOTE_CHARACTERS)


def _lines(schema: Record, detail: Callable[[Record, int], str]) -> Iterator[str]:
    if schema["labels"]:
        yield "LABELS and their properties"
    for name, label in schema["labels"].items():
        facts = [f"{label['count']:,} nodes"]
        facts += [f"shown by {' + '.join(map(_name, label['name']))}"] * bool(label["name"])
        facts += [f"key {' + '.join(map(_name, label['key']))}"] * bool(label["key"])
        facts += [f"some are also {', '.join(map(_name, label['also']))}"] * bool(label["also"])
        yield f"{_name(name)}: {'; '.join(facts)}"
        yield from (f"  {_name(key)}: {detail(f, label['count'])}" for key, f in label["fields"].items())
    if schema["relations"]:
        yield "RELATIONS and their properties"
    for name, relation in schema["relations"].items():
        yield "; ".join(_arrow(name, ends) for ends in relation["ends"]) or f"()-[{_name(name)}]->()"
        if relation["symmetric"]:
            yield "  It is symmetric."
        if relation["ended_by"]:
            yield '  Its edges can end. `follow` takes the current ones, unless "when" is "ended" or "ever".'
        yield from (f"  {_name(key)}: {detail(field, 0)}" for key, field in relation["fields"].items())


def _arrow(relation: str, ends: Record) -> str:
    heads, tails = ("one" if ends[side] == ends["edges"] else "many" for side in ("tails", "heads"))
    arrow = f"({_name(ends['head'])})-[{_name(relation)}]->({_name(ends['tail'])})"
    return f"{arrow}: {ends['edges']:,} edges, {heads} to {tails}"


def _type(field: Record, _: int = 0) -> str:
    return f"list of {field['type']}" if field["is_list"] else field["type"]


def _type_and_values(field: Record, owners: int) -> str:
    text, examples = _type(field), field["examples"]
    if field["least"] is not None:
        text += f", {_value(field['least'])} to {_value(field['most'])}"
    elif examples and field["distinct"] <= len(examples):
        text += f", one of {', '.join(map(_value, examples))}"
    elif examples:
        text += f", {field['distinct']:,} values such as {', '.join(map(_value, examples[:EXAMPLES]))}"
    return text + "; some have none" * (field["count"] < owners)


def _names(schema: Record, room: int) -> str:
    """The names alone, of the largest labels and relations that fit."""
    labels = sorted(schema["labels"], key=lambda name: -schema["labels"][name]["count"])
    edges = {
        name: sum(e["edges"] for e in relation["ends"]) for name, relation in schema["relations"].items()
    }
    relations = sorted(edges, key=lambda name: -edges[name])
    relations_room = min(len(_listed(relations, room)), room // 3)
    first = _listed(labels, room - relations_room)
    second = _listed(relations, room - len(first))
    return f"LABELS\n{first}\nRELATIONS\n{second}\n\nOnly the names fit. {ZOOM}"


def _listed(names: Sequence[str], room: int) -> str:
    kept = []
    for name in map(_name, names):
        if (room := room - len(name) - len(", ")) < 0:
            break
        kept.append(name)
    return ", ".join(sorted(kept)) + f" and {len(names) - len(kept):,} smaller ones" * (
        len(kept) < len(names)
    )


def _name(name: str) -> str:
    return name if name.isidentifier() else json.dumps(name, ensure_ascii=False)


def _value(value: object) -> str:
    """As a query would write it. So a line break in the graph's text starts no line of the outline."""
    if isinstance(value, str) and len(value) > EXAMPLE_CHARACTERS:
        value = value[:EXAMPLE_CHARACTERS] + "…"
    whole = isinstance(value, float) and value.is_integer()
    return json.dumps(value, ensure_ascii=False).removesuffix(".0" * whole)
