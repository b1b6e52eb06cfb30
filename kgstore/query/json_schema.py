"""The JSON Schema of a query. Its structure comes from the tree, and its words are for whoever writes one."""

from dataclasses import MISSING, fields, is_dataclass
from types import NoneType
from typing import Any, get_args

from kgstore.query import tree
from kgstore.query.form import MAX_DEPTH, MAX_PARTS, RANGES, SECONDS, slots
from kgstore.query.table import MAX_ROWS

_UNIONS = {
    "Expression": get_args(tree.Expression),
    "Condition": get_args(tree.Condition),
}
_PLAIN = {bool: "boolean", int: "integer", float: "number", str: "string", NoneType: "null"}
_EXAMPLE = (
    '{"match":{"label":"Person","where":[{"follow":"ACTED_IN","to":{"label":"Movie","var":"m","where":'
    '[{"left":{"property":"released"},"op":">","right":1999}]}}]},"select":[{"var":"this"},'
    '{"aggregate":"count","of":{"var":"m"}}]}'
).replace('"', "'")
_WORDS = {
    "Query": "Matches a tree of nodes, and gives a row for each distinct combination of the variables that "
    "it selects. An aggregate without `over` groups the rows by the other columns. Each actor, with their "
    f"number of films after 1999: {_EXAMPLE}. As a sub-query it has one column, and may use outer variables. "
    f"Limits: {MAX_DEPTH} levels, {MAX_PARTS} parts, {SECONDS} s, {MAX_ROWS} rows.",
    "Query.select": "Columns. Default: the matched nodes.",
    "Query.group_by": "Further keys that tell groups apart.",
    "Query.having": "Comparisons on a group's aggregates.",
    "Query.limit": "Keeps the first rows, and all that tie with the last.",
    "Query.skip": "Passes over this many distinct values of the order: 1 for the second largest.",
    "Query.exists": "Answer true or false instead of the rows.",
    "Node": "Nodes with this label, or these entities, or with neither any node.",
    "Node.entities": "Ids, as results give them, or names that only one entity has.",
    "Node.where": "All must hold. Inside, `this` is this node.",
    "Node.var": "A name for use elsewhere in the query. Under any_of, negate or over it is known only there.",
    "Follow": "This node has an edge of the relation (null: any) to a node that matches `to`.",
    "Follow.direction": "out: this node is the edge's head; in: its tail.",
    "Follow.var": "A name for the edge, to read its properties by `of`.",
    "Follow.hops": "Above 1: any chain of 1 to this many edges, to another node.",
    "Follow.when": "For relations whose edges record an end.",
    "Follow.start": "The variable to follow from.",
    "Compare": "False if a value is missing. A list, list property or sub-query passes if any value does, "
    "so = means 'is in'; != needs none to be equal. between takes [least, most], inclusive. contains, "
    "starts_with and ends_with ignore case; = does not. A node compares with nodes or ids.",
    "Missing": "The expression has no value.",
    "IsA": "The node also has this label.",
    "Not": "The condition does not hold. Around a follow: there is no such edge.",
    "Expression": "A constant (dates are ISO 8601 text), or one of these objects.",
    "Variable": "A node or edge: a declared `var`, or `this`, which outside `match` is the root.",
    "Property": "A property of the variable `of`, in the schema's type however it is stored.",
    "Arithmetic": "A date less a date is in days.",
    "Function": "name: of a node. relation: of an edge. length: of a text or list. weekday: Monday is 1.",
    "Aggregate": "Measures each group or, with `over`, each row's own neighbours. Each node or edge is taken "
    "once, however many matches hold it. In `where` it needs `over`.",
    "Aggregate.of": "Default: `this`, which with `over` is the neighbour.",
    "Aggregate.distinct": "Equal values count once.",
    "Aggregate.per": "Take the value again for each of these variables, such as each edge.",
    "Order": "Missing values come last, and are dropped under a limit.",
}


def json_schema() -> dict[str, Any]:
    classes = [tree.Query, tree.Node, tree.Order, *(t for union in _UNIONS.values() for t in union)]
    definitions = {cls.__name__: _object(cls) for cls in classes if is_dataclass(cls)}
    definitions |= {name: _described(name, _one_of(union, whole=True)) for name, union in _UNIONS.items()}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_ref("Query"), "$defs": definitions}


def _object(cls: Any) -> dict[str, Any]:
    properties = {}
    for field in fields(cls):
        slot = slots(cls)[field.name]
        types = tuple(each for each in slot.types if each is not NoneType or field.default is not None)
        schema: dict[str, Any] = {"enum": list(slot.choices)} if slot.choices else _one_of(types, slot.items)
        if field.name in RANGES:
            schema |= dict(zip(("minimum", "maximum"), RANGES[field.name], strict=True))
        if isinstance(field.default, str):
            schema["default"] = field.default
        properties[field.name] = _described(f"{cls.__name__}.{field.name}", schema)
    required = [field.name for field in fields(cls) if field.default is MISSING] or ["var"] * (
        cls is tree.Variable
    )
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return _described(cls.__name__, schema | ({"required": required} if required else {}))


def _one_of(types: tuple[type, ...], items: tuple[type, ...] = (), whole: bool = False) -> dict[str, Any]:
    """Unless it is to be written out `whole`, a union that has a name is referred to by that."""
    options = []
    for name, union in _UNIONS.items():
        if not whole and set(union) <= set(types):
            options.append(_ref(name))
            types = tuple(each for each in types if each not in union)
    if plain := [_PLAIN[each] for each in types if each in _PLAIN and not (each is int and float in types)]:
        options.append({"type": plain if len(plain) > 1 else plain[0]})
    options += [_ref(each.__name__) for each in types if is_dataclass(each)]
    options += [{"type": "array", "items": _one_of(items)}] if tuple in types else []
    return options[0] if len(options) == 1 else {"anyOf": options}


def _ref(name: str) -> dict[str, Any]:
    return {"$ref": f"#/$defs/{name}"}


def _described(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"description": _WORDS[name], **schema} if name in _WORDS else schema
