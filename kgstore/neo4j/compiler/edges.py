"""Cypher that picks out the edges of a follow: by type, predicate, direction and whether they have ended."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from kgstore.neo4j.compiler.context import all_of, any_of, either
from kgstore.neo4j.cypher import literal, quote
from kgstore.neo4j.typed import ended
from kgstore.query.tree import Follow
from kgstore.schema import Relation, Schema


class Edges(NamedTuple):
    types: str  # as they follow a variable
    direction: str
    conditions: list[str]


def edges_of(relations: Collection[Relation], follow: Follow, edge: str) -> Edges:
    alike = defaultdict(list)
    generic = {(each.type, each.symmetric, each.ended_by) for each in relations if not each.predicate}
    for relation in relations:
        if relation.predicate and (relation.type, relation.symmetric, relation.ended_by) in generic:
            continue
        direction = "both" if relation.symmetric else follow.direction
        alike[direction, *_predicate(relation, edge), *_in_time(relation, follow, edge)].append(relation.type)
    if not alike:
        return Edges("", follow.direction, ["false"])
    types = either(relation.type for relation in relations)
    if len(alike) == 1:
        way, *conditions = next(iter(alike))
        return Edges(types, way, conditions)
    mixed = len({direction for direction, *_ in alike}) > 1
    leaves = f"{'startNode' if follow.direction == 'out' else 'endNode'}({edge}) = {follow.start}"
    options = (
        all_of([edge + either(own), *conditions, *[leaves] * (mixed and direction != "both")])
        for (direction, *conditions), own in alike.items()
    )
    return Edges(types, "both" if mixed else next(iter(alike))[0], [any_of(options)])


def arrow(inside: str, direction: str, backwards: bool) -> str:
    if direction == "both":
        return f"-[{inside}]-"
    return f"-[{inside}]->" if (direction == "out") != backwards else f"<-[{inside}]-"


def is_of(schema: Schema, edge: str, names: Collection[str]) -> str:
    relations = (schema.relations[name] for name in names)
    return any_of(all_of([f"{edge}:{quote(each.type)}", *_predicate(each, edge)]) for each in relations)


def relation_of(schema: Schema, edge: str, names: Collection[str]) -> str:
    """The name of an edge's relation, among these. A predicate comes before its generic type."""
    if len(names) == 1:
        return literal(next(iter(names)))
    renamed = [
        name for name in names if schema.relations[name].predicate or schema.relations[name].type != name
    ]
    renamed.sort(key=lambda name: schema.relations[name].predicate is None)
    cases = [f"WHEN {is_of(schema, edge, [name])} THEN {literal(name)}" for name in renamed]
    return f"CASE {' '.join(cases)} ELSE type({edge}) END" if cases else f"type({edge})"


def _predicate(relation: Relation, edge: str) -> list[str]:
    if relation.predicate is None:
        return []
    key, value = relation.predicate
    return [f"{edge}.{quote(key)} = {literal(value)}"]


def _in_time(relation: Relation, follow: Follow, edge: str) -> list[str]:
    if follow.when == "ended":
        return [ended(relation, edge)]
    return [f"NOT {ended(relation, edge)}"] if follow.when == "current" and relation.ended_by else []
