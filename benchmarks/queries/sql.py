"""Spider's gold SQL as a query on the graph that was made of its tables.

A table became a label, or with two foreign keys a relation. A foreign key became a relation that is named
after its column. Whatever else the SQL needs raises `Unconverted`.
"""

import re
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import count
from typing import Any

import sqlglot
from sqlglot import exp

from kgstore.query import tree
from kgstore.query.scope import declared, free
from kgstore.schema import Schema

OPERATORS = {exp.EQ: "=", exp.NEQ: "!=", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">="}
COMPUTED = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
AGGREGATES = {exp.Count: "count", exp.Sum: "sum", exp.Avg: "avg", exp.Min: "min", exp.Max: "max"}
_numbers = count()


class Unconverted(Exception):
    pass


def convert(sql: str, schema: Schema) -> tree.Query:
    return _query(sqlglot.parse_one(sql, dialect="mysql"), schema, None)


def _query(sql: Any, schema: Schema, outer: "_Select | None", joining: bool = False) -> tree.Query:
    if isinstance(sql, exp.Subquery):
        return _query(sql.this, schema, outer, joining)
    if isinstance(sql, exp.Select):
        return _Select(sql, schema, outer, joining).query()
    left, right = (
        _query(side, schema, outer, isinstance(sql, exp.Union)) for side in (sql.this, sql.expression)
    )
    if isinstance(sql, exp.Union):
        return _union(left, right)
    if len(left.select) == 1:
        test: Any = tree.Compare(left.select[0], "=", right)
    else:
        equal = tuple(tree.Compare(a, "=", b) for a, b in zip(right.select, left.select, strict=True))
        test = tree.Compare(replace(_narrowed(right, equal), exists=True), "=", True)
    return replace(_narrowed(left, (tree.Not(test) if isinstance(sql, exp.Except) else test,)), distinct=True)


def _narrowed(query: tree.Query, tests: tuple[Any, ...]) -> tree.Query:
    return replace(query, match=replace(query.match, where=query.match.where + tests))


def _union(*sides: tree.Query) -> tree.Query:
    """The nodes of either side, if both read the same properties of one node."""
    if not all(isinstance(column, tree.Property) for side in sides for column in side.select):
        raise Unconverted("a union of more than properties")
    keys = {tuple(column.property for column in side.select) for side in sides}
    if len(keys) > 1 or any(len({column.of for column in side.select}) > 1 for side in sides):
        raise Unconverted("a union of different properties")
    nodes = (replace(side, select=(tree.Variable(side.select[0].of),)) for side in sides)
    either = tree.AnyOf(tuple(tree.Compare(tree.Variable(), "=", side) for side in nodes))
    return tree.Query(tree.Node(where=(either,)), tuple(map(tree.Property, keys.pop())), distinct=True)


def _fold(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _likeness(column: str, *names: str) -> float:
    stems = {_fold(column), re.sub(r"(id|code|num|no|name)$", "", _fold(column))}
    return max(SequenceMatcher(None, stem, _fold(name)).ratio() for stem in stems for name in names)


class _Select:
    def __init__(self, sql: Any, schema: Schema, outer: "_Select | None", joining: bool) -> None:
        self.joining = joining  # rows whose foreign key is null may be lost
        self.sql, self.schema, self.outer = sql, schema, outer
        self.labels: dict[str, str] = {}  # of each node's variable
        self.edges: dict[str, tuple[str, str, str]] = {}  # the head, the relation and the tail
        self.same: dict[str, str] = {}  # nodes that a join made one
        self.tables: dict[str, str] = {}  # the variable of each alias
        joins = sql.args.get("joins") or []
        for table in (sql.find(exp.From).this, *(join.this for join in joins)):
            if not isinstance(table, exp.Table):
                raise Unconverted("a sub-query in FROM")
            self.tables[table.alias_or_name.lower()] = self._table(table.name)
        clauses = [*(join.args.get("on") for join in joins), (sql.args.get("where") or exp.Where()).this]
        tests = [test for c in clauses if c for test in (c.flatten() if isinstance(c, exp.And) else [c])]
        self.tests = [test for test in tests if not self._join(test)]

    def query(self) -> tree.Query:
        args = self.sql.args
        columns = [self._value(each.unalias()) for each in self.sql.expressions if not each.is_star]
        select = tuple(columns) or self._every_column()
        orders = args["order"].expressions if args.get("order") else []
        query = tree.Query(
            tree.Node(),
            select,
            tuple(map(self._value, args["group"].expressions)) if args.get("group") else (),
            (self._test(args["having"].this),) if args.get("having") else (),
            tuple(tree.Order(self._value(each.this), bool(each.args.get("desc"))) for each in orders),
            int(args["limit"].expression.name) if args.get("limit") else None,
            distinct=bool(args.get("distinct")),
        )
        used = (*query.select, *query.group_by, *query.having, *query.order_by)
        return replace(query, match=self._match([self._test(test) for test in self.tests], used))

    def _node(self, label: str) -> str:
        self.labels[name := f"v{next(_numbers)}"] = label
        return name

    def _edge(self, head: str, relation: str, tail: str) -> str:
        self.edges[name := f"e{next(_numbers)}"] = (head, relation, tail)
        return name

    def _table(self, table: str) -> str:
        for label in self.schema.labels:
            if _fold(label) == _fold(table):
                return self._node(label)
        for name, relation in self.schema.relations.items():
            if _fold(name) == _fold(table):
                return self._edge(self._node(relation.ends[0].head), name, self._node(relation.ends[0].tail))
        raise Unconverted(f"the graph has no table {table}")

    def _one(self, name: str) -> str:
        return self._one(self.same[name]) if name in self.same else name

    def _join(self, test: Any) -> bool:
        """Make two nodes one, if the test equates their keys."""
        if not isinstance(test, exp.EQ) or not all(
            isinstance(s, exp.Column) for s in (test.left, test.right)
        ):
            return False
        if any(side.table and side.table.lower() not in self.tables for side in (test.left, test.right)):
            return False
        sides = [self._column(side, joining=True) for side in (test.left, test.right)]
        a, b = (side.of for side in sides)
        label = self.labels.get(a)
        if not label or label != self.labels.get(b) or sides[0].property != sides[1].property:
            return False
        if self.schema.labels[label].fields[sides[0].property].distinct < self.schema.labels[label].count:
            return False
        self.same |= {a: b} if a != b else {}
        return True

    def _column(self, column: Any, joining: bool = False) -> Any:
        if column.table and column.table.lower() not in self.tables and self.outer:
            return self.outer._column(column)
        owners = [self.tables[column.table.lower()]] if column.table else list(self.tables.values())
        for owner in owners:
            for key in self._fields(owner):
                if _fold(key) == _fold(column.name):
                    return tree.Property(key, self._one(owner))
        for alias in (each for each in self.sql.expressions if each.alias.lower() == column.name.lower()):
            return self._value(alias.this)
        options = [option for owner in owners for option in self._foreign_keys(owner, column.name)]
        if not options:
            raise Unconverted(f"the graph has no column {column.name}")
        _, owner, relation, far = max(options, key=lambda option: option[0])
        if not relation:
            return tree.Property(self._key(self.labels[far], column.name), self._one(far))
        key = self._key(far, column.name)
        known = [tail for head, name, tail in self.edges.values() if (head, name) == (owner, relation)]
        if not (known or joining or self.joining):  # the key may be null, and the row must stay
            follow = tree.Follow(relation, tree.Node(far), start=self._one(owner))
            return tree.Aggregate("min", tree.Property(key), follow)
        known = known or [self.edges[self._edge(owner, relation, self._node(far))][2]]
        return tree.Property(key, self._one(known[0]))

    def _foreign_keys(self, owner: str, column: str) -> list[tuple[float, str, str, str]]:
        """Each with its likeness, and its relation and far label, or for an edge no relation and an end."""
        if owner in self.edges:
            ends = self.edges[owner][::2]
            names = [(self.labels[end], *self.schema.labels[self.labels[end]].key) for end in ends]
            return [(_likeness(column, *own), owner, "", end) for end, own in zip(ends, names, strict=True)]
        return [
            (_likeness(column, name) + _likeness(column, ends.tail) / 2, owner, name, ends.tail)
            for name, relation in self.schema.relations.items()
            for ends in relation.ends
            if ends.head == self.labels[owner]
        ]

    def _key(self, label: str, column: str) -> str:
        own = self.schema.labels[label]
        same = [key for key in own.fields if _fold(key) == _fold(column)]
        return next(iter((*(own.key if own.key != own.name else ()), *same, *own.key, *own.fields)))

    def _fields(self, owner: str) -> dict[str, Any]:
        if owner in self.edges:
            return self.schema.relations[self.edges[owner][1]].fields
        return self.schema.labels[self.labels[owner]].fields

    def _every_column(self) -> tuple[Any, ...]:
        return tuple(
            tree.Property(key, self._one(t)) for t in self.tables.values() for key in self._fields(t)
        )

    def _value(self, sql: Any) -> Any:
        match sql := sql.unnest() if isinstance(sql, exp.Paren) else sql:
            case exp.Column():
                return self._column(sql)
            case exp.Literal():
                return sql.name if sql.is_string else int(sql.name) if sql.is_int else float(sql.name)
            case exp.Neg():
                return -self._value(sql.this)
            case exp.Subquery():
                return _query(sql, self.schema, self)
            case exp.Year():
                return tree.Function("year", self._value(sql.find(exp.Column)))
            case _ if type(sql) in COMPUTED:
                return tree.Arithmetic(COMPUTED[type(sql)], self._value(sql.left), self._value(sql.right))
            case _ if type(sql) in AGGREGATES:
                rows = tuple(dict.fromkeys(map(self._one, self.tables.values())))
                distinct = isinstance(sql.this, exp.Distinct)
                of = sql.this.expressions[0] if distinct else sql.this
                value = tree.Variable(rows[0]) if of.is_star else self._value(of)
                return tree.Aggregate(AGGREGATES[type(sql)], value, distinct=distinct, per=rows)
        raise Unconverted(f"SQL's {type(sql).__name__}")

    def _test(self, sql: Any) -> Any:
        match sql := sql.unnest():
            case exp.And() | exp.Or():
                joined = tree.AllOf if isinstance(sql, exp.And) else tree.AnyOf
                return joined((self._test(sql.left), self._test(sql.right)))
            case exp.Not():
                return tree.Not(self._test(sql.this))
            case exp.Is():
                return tree.Missing(self._value(sql.this))
            case exp.Between():
                ends = (self._value(sql.args["low"]), self._value(sql.args["high"]))
                if any(isinstance(end, tree.Query) for end in ends):
                    return tree.AllOf(
                        tuple(map(tree.Compare, [self._value(sql.this)] * 2, (">=", "<="), ends))
                    )
                return tree.Compare(self._value(sql.this), "between", ends)
            case exp.In():
                inner = sql.args.get("query")
                right = self._value(inner) if inner else tuple(map(self._value, sql.expressions))
                return tree.Compare(self._value(sql.this), "=", right)
            case exp.Like():
                text = sql.right.name
                op = "ends_with" if text[-1] != "%" else "contains" if text[0] == "%" else "starts_with"
                test = tree.Compare(self._value(sql.left), op if "%" in text else "=", text.strip("%"))
                return tree.Not(test) if sql.args.get("negate") else test
            case _ if type(sql) in OPERATORS:
                return tree.Compare(self._value(sql.left), OPERATORS[type(sql)], self._value(sql.right))
        raise Unconverted(f"SQL's {type(sql).__name__}")

    def _match(self, tests: list[Any], used: tuple[Any, ...]) -> tree.Node:
        """The tree of the joins. What only equal values join to it becomes a sub-query."""
        nodes = list(dict.fromkeys(map(self._one, self.labels)))
        edges = {
            name: (self._one(a), relation, self._one(b)) for name, (a, relation, b) in self.edges.items()
        }

        def grow(name: str) -> tree.Node:
            nodes.remove(name)
            where = []
            while edge := next((edge for edge, ends in edges.items() if name in ends[::2]), None):
                head, relation, tail = edges.pop(edge)
                far = tail if head == name else head
                again = tree.Node(where=(tree.Compare(tree.Variable(), "=", tree.Variable(far)),))
                to = grow(far) if far in nodes else again
                where.append(tree.Follow(relation, to, "out" if head == name else "in", edge))
            return tree.Node(self.labels[name], where=tuple(where), var=name)

        wanted = {name for part in used for name in free(part)}
        root = grow(next((name for name in nodes if name in wanted), nodes[0]))
        while nodes:
            other = grow(nodes[0])
            if wanted & set(declared(other)):
                raise Unconverted("columns from tables that no edge joins")
            own = [test for test in tests if free(test) & set(declared(other))]
            inner = tree.Query(replace(other, where=(*other.where, *own)), exists=True)
            tests = [*(test for test in tests if test not in own), tree.Compare(inner, "=", True)]
        return replace(root, where=(*root.where, *tests))
