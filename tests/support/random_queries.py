"""Random queries for a schema, which use every part of the tree."""

import random
from dataclasses import replace
from itertools import count

from kgstore.query.check import check
from kgstore.query.errors import QueryError
from kgstore.query.tree import (
    THIS,
    Aggregate,
    AllOf,
    AnyOf,
    Arithmetic,
    Compare,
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

CONSTANTS = {
    "number": [0, 1, 2, 3, 0.5, "2", 1999, 2000.5],
    "text": ["red", "RED", "green", "sky", "it's", "ünï", 5, "NULL", "A", "Person 1", "KNOWS", "LIKES"],
    "date": ["1999-12-28", "2000-02-01", "2000-02-13T12:00", "1999-12-13T01:00Z", "2000-12-01T09:30+09:30"],
    "boolean": [True, False, "true"],
}
OPERATORS = {
    "number": ["=", "!=", "<", "<=", ">", ">=", "between"],
    "date": ["=", "!=", "<", "<=", ">", ">=", "between"],
    "text": ["=", "=", "!=", "<", ">=", "contains", "starts_with", "ends_with"],
    "boolean": ["=", "!="],
    "node": ["=", "!="],
}


def random_queries(oracle, seed):
    """Valid queries without end. Most of those that give nothing are passed over, since they test little."""
    maker = _Maker(oracle, random.Random(seed))
    while True:
        try:
            check(query := maker.query({}, depth=maker.rng.choice([1, 2, 2, 3])), oracle.schema)
        except QueryError:
            continue
        if any(any(row) for row in oracle.run(query).rows) or maker.rng.random() < 0.1:
            yield query


class _Maker:
    """A scope maps each variable to whether it is a node, and to its label or relation."""

    def __init__(self, oracle, rng):
        self.schema, self.rng, self.numbers = oracle.schema, rng, count()
        self.ids = {label: sorted(node.id for node in nodes) for label, nodes in oracle.labelled.items()}

    def chance(self, share):
        return self.rng.random() < share

    def several(self, make, *counts):
        return tuple(make() for _ in range(self.rng.choice(counts)))

    def query(self, outer, depth, kind=None):
        """With a kind, a sub-query that gives values of it."""
        label, scope = self.rng.choice(sorted(self.ids)), dict(outer)
        match = self.node(label, scope, depth)
        scope[THIS] = (True, label)
        grouped = self.chance(0.4)

        def column(kind):
            if grouped and kind != "node" and self.chance(0.6):
                measure = self.aggregate(kind, scope, depth - 1)
                return Arithmetic("/", measure, 2) if kind == "number" and self.chance(0.1) else measure
            return self.expression(kind, scope, depth - 1)

        select = (column(kind),) if kind else self.several(lambda: column(self.kind()), 1, 1, 2, 3)
        query = Query(match, select, distinct=self.chance(0.2), exists=not kind and self.chance(0.05))
        if grouped and self.chance(0.3):
            query = replace(query, group_by=(self.expression(self.kind(), scope, 0),))
        if grouped and self.chance(0.3):
            test = Compare(self.aggregate("number", scope, 0), self.rng.choice("<>="), self.rng.randrange(3))
            query = replace(query, having=(Not(test) if self.chance(0.3) else test,))
        if self.chance(0.4):

            def order():
                by = self.rng.choice(select) if self.chance(0.3) else column(self.rng.choice(list(CONSTANTS)))
                return Order(by, self.chance(0.5))

            limit, skip = self.rng.choice([None, 1, 1, 2, 3]), self.rng.choice([0, 0, 0, 1])
            query = replace(query, order_by=self.several(order, 1, 1, 2), limit=limit, skip=skip)
        return query

    def kind(self):
        return self.rng.choice(["number", "number", "text", "text", "date", "boolean", "node", "node"])

    def node(self, label, scope, depth, follows=True):
        """This adds the variables that it declares to the scope."""
        var = f"v{next(self.numbers)}" if self.chance(0.6) else None
        scope |= {var: (True, label)} if var else {}
        entities = self.entities(label) if self.chance(0.2) else None
        where = []
        for _ in range(self.rng.choice([0, 1, 1, 2]) if follows else 0):
            where.append(self.condition(scope | {THIS: (True, label)}, depth, scope))
        self.rng.shuffle(where)  # so that a variable may be used before it is declared
        return Node(label if self.chance(0.75) else None, entities, tuple(where), var)

    def entities(self, label):
        ids = self.ids[label if self.chance(0.9) else self.rng.choice(sorted(self.ids))]
        return (*self.several(lambda: self.rng.choice(ids), 1, 1, 2, 5), *["Nobody"] * self.chance(0.1))

    def follow(self, scope, depth, declared):
        start = self.variable(scope, nodes=True) if self.chance(0.15) else THIS
        label = scope[start][1]
        steps = [
            (name, direction, far)
            for name, relation in self.schema.relations.items()
            for ends in relation.ends
            for direction, near, far in (("out", ends.head, ends.tail), ("in", ends.tail, ends.head))
            if near == label
        ]
        if not steps:
            raise QueryError
        name, direction, far = self.rng.choice(steps)
        name, hops = None if self.chance(0.1) else name, self.rng.choice([1] * 9 + [2, 3])
        var = f"e{next(self.numbers)}" if hops == 1 and self.chance(0.4) else None
        inner = scope | ({var: (False, name)} if var else {})
        to = self.node(far, inner, depth - 1, follows=depth >= 0)
        declared |= {key: value for key, value in inner.items() if key not in scope}
        when = self.rng.choice(["current", "ended", "ever"]) if name in ("WORKS_AT", None) else "current"
        return Follow(name, to, "both" if self.chance(0.15) else direction, var, hops, when, start)

    def condition(self, scope, depth, declared):
        draw = self.rng.random() if depth > 0 else self.rng.uniform(0.6, 1)
        if draw < 0.4:
            return self.follow(scope, depth, declared)
        if draw < 0.48:
            return Not(self.condition(scope, depth - 1 + self.chance(0.5), {}))
        if draw < 0.56:
            return AnyOf(self.several(lambda: self.condition(scope, depth - self.chance(0.6), {}), 2))
        if draw < 0.6:
            return AllOf(
                self.several(
                    lambda: self.condition(scope | declared | {THIS: scope[THIS]}, depth - 1, declared), 2
                )
            )
        if draw < 0.63:
            return IsA(self.rng.choice(sorted(self.ids)), self.variable(scope, nodes=True))
        kind = self.kind()
        left = self.expression(kind, scope, depth - 1)
        if draw < 0.67:
            return Missing(left)
        op = self.rng.choice(OPERATORS[kind])
        constants = self.entities(scope[THIS][1]) if kind == "node" else CONSTANTS[kind]
        if op == "between":
            return Compare(left, op, tuple(sorted(self.rng.sample(constants, 2), key=str)))
        if depth > 0 and self.chance(0.3):
            return Compare(left, op, self.query(scope, depth - 1, kind))
        if self.chance(0.3):
            return Compare(left, op, self.expression(kind, scope, depth - 1))
        if self.chance(0.2):
            return Compare(left, op, self.several(lambda: self.rng.choice(constants), 0, 1, 2, 2, 3))
        constant = self.rng.choice(constants)
        return Compare(constant, op, left) if self.chance(0.1) else Compare(left, op, constant)

    def variable(self, scope, nodes=None):
        names = [name for name, (is_node, _) in scope.items() if nodes in (None, is_node)]
        return THIS if self.chance(0.3) else self.rng.choice(names)

    def expression(self, kind, scope, depth):
        if depth >= 0 and self.chance(0.15):
            inner = {}
            over = self.follow(scope, depth, inner)
            return replace(
                self.aggregate(kind, scope | inner | {THIS: (True, self._far(over))}, depth - 1), over=over
            )
        if depth >= 0 and self.chance(0.06):
            query = self.query(scope, depth, kind)
            return replace(query, exists=True) if kind == "boolean" else query
        if kind == "node":
            return Variable(self.variable(scope, nodes=True))
        if kind == "number" and self.chance(0.25):
            of = self.rng.choice(["number", "number", "date", "text"])
            first = self.expression(of, scope, depth - 1)
            if of != "text" and self.chance(0.6):
                second = (
                    self.rng.choice(CONSTANTS[of]) if self.chance(0.4) else self.expression(of, scope, -1)
                )
                return Arithmetic(self.rng.choice("+-*/%") if of == "number" else "-", first, second)
            names = {"number": ["abs"], "text": ["length"], "date": ["year", "month", "day", "weekday"]}
            return Function(self.rng.choice(names[of]), first)
        name = self.variable(scope)
        is_node, owner = scope[name]
        owners = self.schema.labels if is_node else self.schema.relations
        keys = [key for key, field in owners[owner or "WORKS_AT"].fields.items() if field.type == kind]
        if kind == "text" and (not keys or self.chance(0.15)):
            return Function("name" if is_node else "relation", Variable(name))
        if not keys:
            raise QueryError
        return Property(self.rng.choice(keys), name)

    def _far(self, follow):
        return follow.to.label or self.rng.choice(sorted(self.ids))

    def aggregate(self, kind, scope, depth):
        names = {
            "number": ["count", "count", "sum", "avg", "median", "min", "max", "list"],
            "node": ["list"],
            "boolean": ["list"],
        }
        name = self.rng.choice(names.get(kind, ["min", "max", "list"]))
        if name == "count" and self.chance(0.6):
            of = Variable(self.variable(scope))
        else:
            of = self.expression(self.kind() if name == "count" else kind, scope, depth)
        per = (self.variable(scope),) if self.chance(0.2) else ()
        return Aggregate(name, of, distinct=self.chance(0.2), per=per)
