"""The structure of a query: the parts of its tree, the variables that they name, and its groups."""

from collections.abc import Iterator
from typing import TypeAlias

from kgstore.query.tree import (
    THIS,
    Aggregate,
    AllOf,
    AnyOf,
    Arithmetic,
    Compare,
    Condition,
    Expression,
    Follow,
    Function,
    IsA,
    Missing,
    Node,
    Not,
    Order,
    Property,
    Query,
    Variable,
)

Part: TypeAlias = Expression | Condition | Node | Order


def children(part: Part) -> tuple[Part, ...]:
    match part:
        case Node():
            return part.where
        case Follow():
            return (part.to,)
        case Compare(left, _, right):
            return (left,) if isinstance(right, tuple) else (left, right)
        case Arithmetic(_, left, right):
            return left, right
        case Aggregate(_, of, over):
            return (of, over) if over else (of,)
        case Function(_, only) | Missing(only) | Not(only) | Order(only):
            return (only,)
        case AllOf(parts) | AnyOf(parts):
            return parts
        case Query():
            return part.match, *part.select, *part.group_by, *part.having, *part.order_by
    return ()


def walk(part: Part) -> Iterator[Part]:
    """This part and all below it."""
    pending = [part]
    while pending:
        yield (part := pending.pop())
        pending += reversed(children(part))


def entity_ids(query: Query) -> list[str]:
    """The ids of the entities that a query names."""
    ids: list[str] = []
    for part in walk(query):
        match part:
            case Node(entities=tuple(named)) | Compare(Variable(), _, tuple(named)):
                ids += map(str, named)
            case Compare(Variable(), _, str(id_)) | Compare(str(id_), _, Variable()):
                ids.append(id_)
    return list(dict.fromkeys(ids))


def declared(part: Part) -> list[str]:
    """The variables that this part of a match gives to the rest of its query."""
    match part:
        case Node(var=var) | Follow(var=var):
            return ([var] if var else []) + [name for child in children(part) for name in declared(child)]
        case AllOf(parts):
            return [name for child in parts for name in declared(child)]
    return []


def free(part: Part) -> set[str]:
    """The variables that a part takes from around it, `THIS` among them."""
    match part:
        case Variable(name) | Property(_, name) | IsA(_, name):
            return {name}
        case Aggregate(_, of, over, _, per) if over:
            return free(over) | ({*free(of), *per} - {THIS, *declared(over)})
        case Aggregate(_, of, _, _, per):
            return {*free(of), *per}
    names = {name for child in children(part) for name in free(child)}
    match part:
        case Query():
            return names - {THIS, *declared(part.match)}
        case Node():
            return names - {THIS, *declared(part)}
        case Follow():
            return {*names, part.start} - {*declared(part)}
        case AllOf():
            return names - {*declared(part)}
    return names


def measures(part: Part) -> list[Aggregate]:
    """The aggregates in this part that measure a group of its own query."""
    if isinstance(part, Aggregate):
        return [] if part.over else [part]
    if isinstance(part, Query | Follow):
        return []
    return [measure for child in children(part) for measure in measures(child)]


def outputs(query: Query) -> tuple[Part, ...]:
    """The parts that are worked out for each row of the table."""
    return *query.select, *query.having, *query.order_by


def is_grouped(query: Query) -> bool:
    return bool(query.group_by or query.having or any(map(measures, outputs(query))))


def group_keys(query: Query) -> list[Expression]:
    """The expressions that tell the groups of a grouped query apart."""
    own = {THIS, *declared(query.match)}

    def keys(part: Part) -> Iterator[Expression]:
        if isinstance(part, Expression) and not measures(part):
            yield from [part] * bool(free(part) & own)
        elif not isinstance(part, Aggregate):
            for child in children(part):
                yield from keys(child)

    return list(dict.fromkeys(key for part in (*query.group_by, *outputs(query)) for key in keys(part)))


def has_one_row(query: Query) -> bool:
    """Whether it has at most one row on any graph."""
    return query.exists or (is_grouped(query) and not group_keys(query))
