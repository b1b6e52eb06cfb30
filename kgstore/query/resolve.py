"""Give each node and edge of a query a name of its own, so that later steps need no rules of scope."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from kgstore.query.errors import QueryError, shown, unknown
from kgstore.query.tree import (
    THIS,
    Aggregate,
    AllOf,
    AnyOf,
    Arithmetic,
    Compare,
    Condition,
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


@dataclass(frozen=True)
class Resolved:
    """A query with no `THIS`, in which each node, and each follow of one edge, has a different `var`."""

    query: Query
    nodes: dict[str, Node]
    follows: dict[str, Follow]  # by the variable of the edge, and by that of the node which it leads to


class Names:
    """Hands out `p`, `p2`, `p3` and so on."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def fresh(self, stem: str) -> str:
        self._uses[stem] += 1
        return stem if self._uses[stem] == 1 else f"{stem}{self._uses[stem]}"


def resolve(query: Query) -> Resolved:
    """The new names are one letter, with or without a number."""
    resolver = _Resolver()
    return Resolved(resolver.query(query, {}), resolver.nodes, resolver.follows)


@dataclass
class _Scope:
    names: dict[str, str]  # from the query's own
    seen: dict[Any, Any] = field(default_factory=dict)  # so that equal expressions stay equal


class _Resolver:
    def __init__(self) -> None:
        self.fresh = Names().fresh
        self.nodes: dict[str, Node] = {}
        self.follows: dict[str, Follow] = {}

    def query(self, query: Query, outer: dict[str, str]) -> Query:
        scope = self._declare(query.match, outer)
        match = self._node(query.match, scope)
        this = str(match.var)

        def each(parts: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(self._part(part, scope, this) for part in parts)

        return replace(
            query,
            match=match,
            select=each(query.select),
            group_by=each(query.group_by),
            having=each(query.having),
            order_by=each(query.order_by),
        )

    def _declare(self, top: Node | Condition, outer: dict[str, str]) -> _Scope:
        """Name all the variables of a match first, since one may be used before it is declared."""
        names, pending = dict(outer), [top]
        while pending:
            part = pending.pop()
            if isinstance(part, AllOf):
                pending += reversed(part.all_of)
            elif isinstance(part, Node | Follow):
                pending += reversed(part.where) if isinstance(part, Node) else [part.to]
                if part.var in (THIS, "", *names):
                    raise QueryError(f"The variable name {shown(part.var)} is taken. Choose another.")
                if part.var:
                    names[part.var] = self._name(part)
        return _Scope(names)

    def _name(self, part: Node | Follow) -> str:
        if isinstance(part, Follow):
            return self.fresh("r")
        initial = (part.label or "n")[0].lower()
        return self.fresh(initial if "a" <= initial <= "z" else "n")

    def _node(self, node: Node, scope: _Scope) -> Node:
        name = scope.names[node.var] if node.var else self._name(node)
        where = tuple(self._required(condition, scope, name) for condition in node.where)
        self.nodes[name] = Node(node.label, node.entities, where, name)
        return self.nodes[name]

    def _required(self, condition: Any, scope: _Scope, this: str) -> Any:
        """A condition whose variables are declared already."""
        if isinstance(condition, AllOf):
            return AllOf(tuple(self._required(each, scope, this) for each in condition.all_of))
        if not isinstance(condition, Follow):
            return self._part(condition, scope, this)
        if condition.hops > 1 and condition.var:
            raise QueryError("A follow with `hops` crosses several edges, so it can have no `var`.")
        edge = scope.names[condition.var] if condition.var else self._name(condition)
        start, to = _lookup(condition.start, scope, this), self._node(condition.to, scope)
        follow = Follow(
            condition.follow, to, condition.direction, edge, condition.hops, condition.when, start
        )
        self.follows[edge] = self.follows[str(to.var)] = follow
        return follow

    def _part(self, part: Any, scope: _Scope, this: str) -> Any:
        def inner(child: Any) -> Any:
            return self._part(child, scope, this)

        match part:
            case Variable(name):
                return Variable(_lookup(name, scope, this))
            case Property(key, name) | IsA(key, name):
                return type(part)(key, _lookup(name, scope, this))
            case Compare(left, op, right):
                return Compare(inner(left), op, inner(right))
            case Arithmetic(op, left, right):
                return Arithmetic(op, inner(left), inner(right))
            case Function(name, of):
                return Function(name, inner(of))
            case Missing(only) | Not(only):
                return type(part)(inner(only))
            case Order(by, descending):
                return Order(inner(by), descending)
            case AnyOf(conditions):
                return AnyOf(tuple(map(inner, conditions)))
            case AllOf() | Follow():
                return self._required(part, self._declare(part, scope.names), this)
            case Aggregate() | Query():
                if (part, this) not in scope.seen:
                    scope.seen[part, this] = self._nested(part, scope, this)
                return scope.seen[part, this]
        return part

    def _nested(self, part: Aggregate | Query, scope: _Scope, this: str) -> Aggregate | Query:
        if isinstance(part, Query):
            return self.query(part, scope.names)
        over = None
        if part.over:
            scope = self._declare(part.over, scope.names)
            over = self._required(part.over, scope, this)
            this = over.to.var
        per = tuple(_lookup(name, scope, this) for name in part.per)
        return Aggregate(part.aggregate, self._part(part.of, scope, this), over, part.distinct, per)


def _lookup(name: str, scope: _Scope, this: str) -> str:
    if name == THIS:
        return this
    if name not in scope.names:
        problem = (
            "A `var` under `any_of`, `negate`, `over` or a sub-query is known only there. Here is no variable"
        )
        raise unknown(problem, name, [THIS, *scope.names])
    return scope.names[name]
