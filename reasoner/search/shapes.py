"""Rewriting a query's tree: flattening it, turning it round, and filling in other constants."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, Literal

from kgstore.query.tree import THIS, AllOf, Compare, Condition, Constant, Follow, Node, Query

Direction = Literal["out", "in", "both"]
OPPOSITE: dict[str, Direction] = {"out": "in", "in": "out", "both": "both"}


def conjuncts(conditions: Iterable[Condition]) -> Iterator[Condition]:
    for condition in conditions:
        yield from conjuncts(condition.all_of) if isinstance(condition, AllOf) else (condition,)


def rooted_at(node: Node, var: str) -> Node | None:
    """The same match with this variable as its root, or None if no chain of edges leads to such a node."""
    if var in (THIS, node.var):
        return node
    where = tuple(conjuncts(node.where))
    for at, edge in enumerate(where):
        if isinstance(edge, Follow) and edge.start == THIS and _binds(edge.to, var):
            rest = replace(node, where=where[:at] + where[at + 1 :])
            back = replace(edge, to=rest, direction=OPPOSITE[edge.direction])
            return rooted_at(replace(edge.to, where=(*edge.to.where, back)), var)
    return None


def _binds(node: Node, var: str) -> bool:
    return node.var == var or any(isinstance(c, Follow) and _binds(c.to, var) for c in conjuncts(node.where))


def substituted(query: Query, constants: Mapping[Constant, Constant]) -> Query:
    """The same query about other entities or values."""

    def constant(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(constant, value))
        return constants.get(value, value) if type(value) in (str, int, float) else rebuilt(value)

    def rebuilt(part: Any) -> Any:
        if isinstance(part, tuple):
            return tuple(map(rebuilt, part))
        if not is_dataclass(part) or isinstance(part, type):
            return part
        holds_constants = {Node: "entities", Compare: "right"}.get(type(part))
        parts = ((field.name, getattr(part, field.name)) for field in fields(part))
        return replace(
            part, **{name: (constant if name == holds_constants else rebuilt)(own) for name, own in parts}
        )

    return rebuilt(query)
