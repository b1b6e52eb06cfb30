"""A few people and films in memory, for tests that need no server."""

from datetime import date

from oracle import Oracle, PlainEdge, PlainNode

from kgstore.schema import Ends, Field, Kind, Label, Relation, Schema

TEXT, NUMBER, DATE = (Field(type=type_, clean=True, distinct=30) for type_ in ("text", "number", "date"))
NAMES = {"Person:Tom": "Tom Hanks", "Movie:Big": "Big", "Movie:Splash": "Splash"}


def _relation(head, tail, **fields):
    return {"ends": (Ends(head=head, tail=tail, edges=170, heads=100, tails=38),), "fields": fields}


_RELATIONS = {
    "ACTED_IN": _relation("Person", "Movie", roles=Field(type="text", is_list=True, clean=True)),
    "DIRECTED": _relation("Person", "Movie"),
    "FOLLOWS": _relation("Person", "Person"),
    "WORKS_AT": _relation("Person", "Company", until=DATE) | {"ended_by": "until"},
    "LOCATED_IN": _relation("Company", "City"),
    "HAS_MAYOR": _relation("City", "Person"),
}
_FIELDS = {
    "Person": {"name": TEXT, "age": NUMBER, "country": TEXT, "birthDate": DATE},
    "Movie": {"name": TEXT, "budget": NUMBER, "code": TEXT},
    "Company": {"name": TEXT, "code": NUMBER},
    "City": {"name": TEXT},
}
SCHEMA = Schema(
    kinds=tuple(
        Kind(label=x, key="name", name=("name",), text_key=True, naming="plain", after=()) for x in _FIELDS
    ),
    types=tuple(_RELATIONS),
    labels={label: Label(count=100, kinds=(label,), fields=fields) for label, fields in _FIELDS.items()},
    relations={name: Relation(type=name, **rest) for name, rest in _RELATIONS.items()},
)


def film_oracle():
    nodes = {
        ("Person", "Tom"): {"age": 60, "country": "US", "birthDate": date(1956, 7, 9)},
        ("Person", "Daryl"): {"age": 60, "country": "US", "birthDate": date(1960, 12, 3)},
        ("Person", "Liz"): {"age": 40, "country": "UK"},
        ("Person", "Ron"): {},
        ("Movie", "Big"): {"budget": 18, "code": "A"},
        ("Movie", "Splash"): {"budget": 8},
        ("Company", "Imagine"): {"code": 1},
        ("City", "Burbank"): {},
    }
    edges = [
        ("Tom", "ACTED_IN", "Big", {"roles": ["Josh"]}),
        ("Tom", "ACTED_IN", "Splash", {"roles": ["Allen"]}),
        ("Daryl", "ACTED_IN", "Splash", {"roles": ["Madison", "Mermaid"]}),
        ("Liz", "ACTED_IN", "Big", {}),
        ("Ron", "DIRECTED", "Splash", {}),
        ("Tom", "FOLLOWS", "Ron", {}),
        ("Ron", "FOLLOWS", "Liz", {}),
        ("Liz", "FOLLOWS", "Tom", {}),
        ("Tom", "WORKS_AT", "Imagine", {"until": date(1990, 1, 1)}),
        ("Ron", "WORKS_AT", "Imagine", {"until": date(9999, 1, 1)}),
        ("Imagine", "LOCATED_IN", "Burbank", {}),
        ("Burbank", "HAS_MAYOR", "Ron", {}),
    ]
    ids = {name: f"{label}:{name}" for label, name in nodes}
    return Oracle(
        SCHEMA,
        [PlainNode(ids[name], name, (label,), {"name": name, **own}) for (label, name), own in nodes.items()],
        [PlainEdge(ids[head], type_, ids[tail], own) for head, type_, tail, own in edges],
    )
