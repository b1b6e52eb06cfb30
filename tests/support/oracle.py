"""What a query means, worked out in memory in the plainest way. It shares no code with the compiler.

    oracle = Oracle(schema, nodes, edges)    # or read_oracle(database, schema); it can be pickled
    oracle.run(query).rows

It takes queries that `check` passes.
"""

import math
import operator
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import groupby, product
from statistics import median

from kgstore.graph import Entity
from kgstore.neo4j.matching import PROVENANCE, id_of, name_of
from kgstore.query import scope
from kgstore.query.table import MAX_ROWS, Table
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
    Not,
    Property,
    Query,
    Variable,
)
from kgstore.schema import STATE_LABEL

TESTS = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "contains": lambda a, b: b.lower() in a.lower(),
    "starts_with": lambda a, b: a.lower().startswith(b.lower()),
    "ends_with": lambda a, b: a.lower().endswith(b.lower()),
}
COMPUTE = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": math.fmod}
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[-+]\d\d(:?\d\d)?)?)?")


@dataclass(eq=False)
class PlainNode:
    """`labels` and `properties` are as stored, with all that the schema hides."""

    id: str
    name: str
    labels: tuple
    properties: dict = field(default_factory=dict)


@dataclass(eq=False)
class PlainEdge:
    head: str
    type: str
    tail: str
    properties: dict = field(default_factory=dict)


def read_oracle(database, schema):
    """The oracle of the graph that Neo4j holds."""

    def native(value):
        if isinstance(value, list):
            return [native(item) for item in value]
        return value.to_native() if hasattr(value, "to_native") else value

    def plain(properties):
        return {key: native(value) for key, value in properties.items()}

    # Apart, since beside `n.key IS NOT NULL` Neo4j 5.26 may give true as that key's value in `properties(n)`.
    stored = dict(database.read("MATCH (n) RETURN elementId(n), properties(n)"))
    rows = database.read(
        f"MATCH (n) RETURN elementId(n), {id_of(schema, 'n')}, {name_of(schema, 'n')}, labels(n)"
    )
    ids = {element: id_ for element, id_, *_ in rows if id_ is not None}
    nodes = [
        PlainNode(id_, name, tuple(labels), plain(stored[key])) for key, id_, name, labels in rows if id_
    ]
    rows = database.read("MATCH (a)-[r]->(b) RETURN elementId(a), type(r), elementId(b), properties(r)")
    edges = [PlainEdge(ids[a], type_, ids[b], plain(p)) for a, type_, b, p in rows if a in ids and b in ids]
    return Oracle(schema, nodes, edges)


class Oracle:
    def __init__(self, schema, nodes, edges):
        self.schema = schema
        self.nodes = {node.id: node for node in nodes if self._shown(node)}
        self.values = {}  # node or edge -> the typed values of its readable properties
        self.relation = {}  # edge -> the name of its relation
        self.labelled = defaultdict(list)
        self.adjacent = defaultdict(list)  # (node, relation or None, direction, when) -> [(edge, node)]
        for node in self.nodes.values():
            labels = sorted(schema.labels.keys() & node.labels, key=lambda label: schema.labels[label].count)
            fields = {key: f for label in labels for key, f in schema.labels[label].fields.items()}
            self.values[node] = self._typed(node.properties, fields)
            for label in labels:
                self.labelled[label].append(node)
                self.values[node, label] = self._typed(node.properties, schema.labels[label].fields)
        for edge in edges:
            if edge.head in self.nodes and edge.tail in self.nodes:
                self._add(edge, self.nodes[edge.head], self.nodes[edge.tail])

    def run(self, query, limit=MAX_ROWS):
        rows = _Run(self).rows(query, {})
        return Table([tuple(map(_cell, row)) for row in rows[:limit]], len(rows) > limit)

    def _shown(self, node):
        labels, schema = set(node.labels), self.schema
        wanted = not schema.included or labels & set(schema.included)
        return labels and wanted and not labels & {STATE_LABEL, *schema.excluded, *schema.tools}

    def _add(self, edge, head, tail):
        """An edge with a predicate is of two relations: that, and its generic type."""
        accepted = {"accepted_by", "head"} <= edge.properties.keys()
        properties = {k: value for k, value in edge.properties.items() if not (accepted and k in PROVENANCE)}
        self.values[edge], slots = {}, set()
        for name, relation in self.schema.relations.items():
            key, value = relation.predicate or (None, None)
            if relation.type != edge.type or edge.properties.get(key) != value:
                continue
            if relation.predicate or edge not in self.relation:
                self.relation[edge] = name
            self.values[edge, name] = self._typed(properties, relation.fields)
            self.values[edge] |= self.values[edge, name]
            when = "ended" if _is_past(self.values[edge, name].get(relation.ended_by)) else "current"
            ways = {(head, "out", tail), (tail, "in", head), (head, "both", tail), (tail, "both", head)}
            if relation.symmetric:
                ways |= {(tail, "out", head), (head, "in", tail)}
            slots |= set(product(ways, (name, None), (when, "ever")))
        for (start, direction, end), name, when in slots:
            self.adjacent[start, name, direction, when].append((edge, end))

    def _typed(self, properties, fields):
        """A list becomes a tuple."""
        typed = {}
        for key in properties.keys() & fields.keys():
            stored, field = properties[key], fields[key]
            if field.is_list:
                values = (self._read(item, field) for item in (stored if type(stored) is list else [stored]))
                typed[key] = tuple(value for value in values if value is not None) or None
            else:
                typed[key] = None if type(stored) is list else self._read(stored, field)
        return typed

    def _read(self, stored, field):
        if stored is None or stored != stored or _text(stored) in ("", "NaN", *field.nulls):
            return None
        value = _as(field.type, _without_form(stored, field.form))
        if value == "" or (field.form == "tagged" and value in field.nulls):
            return None
        if field.type != "date" or value is None:
            return value
        if not field.clock:
            return _day(value)
        moment = value if isinstance(value, datetime) else datetime(value.year, value.month, value.day)
        return _zoned(moment) if field.clock == "zoned" else moment.replace(tzinfo=None)


class _Run:
    """A binding maps a variable to a node or an edge, and (variable, "label") to its label or relation."""

    def __init__(self, graph):
        self.graph = graph
        self.memo = {}

    def rows(self, query, outer):
        bindings = self._matches(query.match, outer)
        own = {THIS, *scope.declared(query.match)}
        columns = (*query.select, *(order.by for order in query.order_by))
        if _is_grouped(query):
            kept = [
                (binding, group)
                for binding, group in self._groups(query, bindings, outer)
                if all(self.holds(condition, binding, group) for condition in query.having)
            ]
        else:
            used = own & {name for column in columns for name in _free(column)}
            kept = [(binding, None) for binding in _one_each(bindings, used)]
        rows = [tuple(self.value(column, *row) for column in columns) for row in kept]
        rows = _ranked(query, rows)
        return [(bool(rows),)] if query.exists else rows

    def _groups(self, query, bindings, outer):
        """For each group, one of its bindings, and the values of its keys beside all its bindings."""
        keys = _group_keys(query)
        groups = defaultdict(list, {} if keys else {(): []})
        for binding in bindings:
            combinations = [()]
            for key in keys:
                values = _several(self.value(key, binding)) or [None]
                combinations = [(*start, value) for start in combinations for value in set(values)]
            for combination in combinations:
                groups[combination].append(binding)
        return [
            ({**outer, **(members or [{}])[0]}, (dict(zip(keys, values, strict=True)), members))
            for values, members in groups.items()
        ]

    def _matches(self, node, outer):
        start, *rest = _steps(node)
        if node.entities is not None:
            nodes = [self.graph.nodes[id_] for id_ in set(node.entities) if id_ in self.graph.nodes]
        else:
            nodes = self.graph.labelled.get(node.label, ()) if node.label else self.graph.nodes.values()
        bindings = [_bound(outer, start[0], node, found) for found in nodes if _fits(found, node)]
        return [_at(binding, start[0]) for binding in self._solve(rest, bindings)]

    def _solve(self, steps, bindings):
        """Extend the bindings by each follow, and keep those that pass each other condition."""
        for this, step, target in steps:
            if target is None:
                bindings = [binding for binding in bindings if self.holds(step, _at(binding, this))]
                continue
            start = this if step.start == THIS else step.start
            bindings = [
                _bound(_crossed(binding, step, edge), target, step.to, node)
                for binding in bindings
                for edge, node in self._reached(binding[start], step)
                if _fits(node, step.to)
            ]
        return bindings

    def _branch(self, condition, binding):
        """The ways in which a condition with variables of its own holds."""
        here = object()
        steps = _ordered(list(_flat((condition,), here)))
        bound = {**binding, here: binding.get(THIS), (here, "label"): binding.get((THIS, "label"))}
        return steps, self._solve(steps, [bound])

    def _reached(self, start, follow):
        def edges(node):
            return self.graph.adjacent.get((node, follow.follow, follow.direction, follow.when), ())

        if follow.hops == 1:
            return edges(start)
        seen, frontier = {start}, {start}
        for _ in range(follow.hops):
            frontier = {end for node in frontier for _, end in edges(node)} - seen
            seen |= frontier
        return [(None, node) for node in seen - {start}]

    def holds(self, condition, binding, group=None):
        match condition:
            case Compare(left, op, right):
                lefts, rights = self._values(left, binding, group), self._values(right, binding, group)
                return _compare(lefts, op, rights, _is_constant(left), _is_constant(right))
            case Missing(of):
                return not self._values(of, binding, group)
            case IsA(label, of):
                return label in binding[of].labels
            case AnyOf(conditions):
                return any(self.holds(each, binding, group) for each in conditions)
            case Not(negated):
                return not self.holds(negated, binding, group)
            case AllOf(conditions) if group:
                return all(self.holds(each, binding, group) for each in conditions)
        return bool(self._branch(condition, binding)[1])

    def _values(self, expression, binding, group):
        """Each value of something that may have none, one or several."""
        if isinstance(expression, tuple):
            return expression
        if isinstance(expression, Query) and not (group and expression in group[0]):
            return self._column(expression, binding)
        return _several(self.value(expression, binding, group))

    def _column(self, query, binding):
        key = (id(query), *(binding[name] for name in _free(query)))
        if key not in self.memo:
            rows = self.rows(query, binding)
            self.memo[key] = tuple({value: None for (cell,) in rows for value in _several(cell)})
        return self.memo[key]

    def value(self, expression, binding, group=None):
        if group and expression in group[0]:
            return group[0][expression]
        match expression:
            case Variable(name):
                return binding[name]
            case Property(key, of):
                owner, label = binding[of], binding.get((of, "label"))
                if label and (type(owner) is PlainEdge or key in self.graph.schema.labels[label].fields):
                    return self.graph.values[owner, label].get(key)
                return self.graph.values[owner].get(key)
            case Arithmetic(op, left, right):
                return _compute(op, self.value(left, binding, group), self.value(right, binding, group))
            case Function(name, of):
                if name == "relation" and (declared := binding.get((of.var, "label"))):
                    return declared
                return self._function(name, self.value(of, binding, group))
            case Aggregate(over=None):
                return self._aggregate(expression, group[1])
            case Aggregate():
                steps, bindings = self._branch(expression.over, binding)
                target = next(target for _, step, target in steps if step is expression.over)
                return self._aggregate(expression, [_at(each, target) for each in bindings])
            case Query():
                values = self._column(expression, binding)
                return values[0] if len(values) == 1 else None
        return expression

    def _function(self, name, value):
        if value is None:
            return None
        match name:
            case "year" | "month" | "day" | "name":
                return getattr(_as("date", value) if isinstance(value, str) else value, name)
            case "weekday":
                return _as("date", value).isoweekday()
            case "relation":
                return self.graph.relation[value]
        return len(value) if name == "length" else abs(value)

    def _aggregate(self, aggregate, bindings):
        bindings = _one_each(bindings, {*_free(aggregate.of), *aggregate.per})
        values = [value for binding in bindings for value in _several(self.value(aggregate.of, binding))]
        values = list(dict.fromkeys(values)) if aggregate.distinct else values
        match aggregate.aggregate:
            case "count":
                return len(values)
            case "sum":
                return sum(values)
            case "list":
                return tuple(values)
            case "avg":
                return sum(values) / len(values) if values else None
            case "median":
                return float(median(values)) if values else None
        return (min if aggregate.aggregate == "min" else max)(values, default=None)


_free = lru_cache(10_000)(scope.free)
_is_grouped = lru_cache(1_000)(scope.is_grouped)
_group_keys = lru_cache(1_000)(scope.group_keys)


def _steps(node):
    root = object()
    return [(root, node, None), *_ordered(list(_flat(node.where, root)))]


def _flat(conditions, this):
    """Each condition that must hold, as (its `THIS`, itself, a new variable for the node that it reaches)."""
    for condition in conditions:
        if isinstance(condition, AllOf):
            yield from _flat(condition.all_of, this)
        elif isinstance(condition, Follow):
            yield this, condition, (target := object())
            yield from _flat(condition.to.where, target)
        else:
            yield this, condition, None


def _ordered(steps):
    """The steps, each after the follows that bind its variables."""

    def binds(step):
        return {step[2], step[1].var, step[1].to.var} if step[2] else set()

    def needs(step):
        names = {step[1].start} if step[2] else _free(step[1])
        return {step[0], *names}

    ordered = []
    while steps:
        unbound = {name for step in steps for name in binds(step)}
        ready = [step for step in steps if not needs(step) & unbound]
        ordered.append(first := min(ready, key=lambda step: step[2] is not None))
        steps = [step for step in steps if step is not first]
    return ordered


def _fits(found, node):
    labelled = node.label is None or node.label in found.labels
    return labelled and (node.entities is None or found.id in node.entities)


def _bound(binding, target, node, found):
    binding = {**binding, target: found, (target, "label"): node.label}
    if node.var:
        binding[node.var], binding[node.var, "label"] = found, node.label
    return binding


def _crossed(binding, follow, edge):
    return {**binding, follow.var: edge, (follow.var, "label"): follow.follow} if follow.var else binding


def _at(binding, this):
    return {**binding, THIS: binding[this], (THIS, "label"): binding[this, "label"]}


def _one_each(bindings, names):
    return list({tuple(binding[name] for name in names): binding for binding in bindings}.values())


def _ranked(query, rows):
    """Order, skip and limit rows that hold the values of their order after their cells."""
    width = len(query.select)
    if query.limit is not None or query.skip:
        rows = [row for row in rows if None not in row[width:]]
    for at, order in reversed(list(enumerate(query.order_by, width))):
        known = sorted((r for r in rows if r[at] is not None), key=lambda r: r[at], reverse=order.descending)
        rows = known + [row for row in rows if row[at] is None]
    if query.distinct:
        firsts = {}
        for row in rows:
            firsts.setdefault(row[:width], row)
        rows = list(firsts.values())
    if not query.order_by:
        return rows[: query.limit]
    kept = []
    for _, tied in [(key, list(tied)) for key, tied in groupby(rows, lambda row: row[width:])][query.skip :]:
        if query.limit is None or len(kept) < query.limit:
            kept += tied
    return [row[:width] for row in kept]


def _is_constant(expression):
    return isinstance(expression, bool | int | float | str | tuple)


def _several(value):
    return () if value is None else value if isinstance(value, tuple) else (value,)


def _compare(lefts, op, rights, left_is_constant, right_is_constant):
    if not lefts or not rights:
        return False
    if right_is_constant:
        lefts, rights = _like(lefts, rights)
    elif left_is_constant:
        rights, lefts = _like(rights, lefts)
    if op == "between":
        return any(_test(">=", value, rights[0]) and _test("<=", value, rights[1]) for value in lefts)
    if op in ("=", "!=") and not isinstance(lefts[0], date):
        return any(value in rights for value in lefts) == (op == "=")
    return any(_test(op.strip("!"), a, b) for a in lefts for b in rights) != (op == "!=")


def _like(values, constants):
    """The values, and the constants in their type."""
    match values[0]:
        case PlainNode():
            return [node.id for node in values], constants
        case bool():
            type_ = "boolean"
        case date():
            type_ = "date"
        case str():
            type_ = "text"
        case _:
            type_ = "number"
    return values, [_as(type_, constant) for constant in constants]


def _test(op, a, b):
    if isinstance(a, datetime) and isinstance(b, datetime):
        a, b = _zoned(a), _zoned(b)
    elif isinstance(a, date):
        a, b = _day(a), _day(b)
    return TESTS[op](a, b)


def _compute(op, a, b):
    if a is None or b is None or (op in "/%" and b == 0):
        return None
    if isinstance(a, date | str):
        return (_day(_as("date", a)) - _day(_as("date", b))).days
    return COMPUTE[op](a, b)


def _without_form(stored, form):
    if not form or type(stored) is not str:
        return stored
    if form == "grouped":
        return re.sub("[,$€£]", "", stored)
    if form == "tagged":
        return re.sub(r"@[a-z]{2,3}(-[A-Za-z0-9]+)*$", "", stored)
    parts = dict(zip(form, re.split("[-/.]", stored.strip().split(" ")[0]), strict=False))
    return "-".join(parts.get(part, "").zfill(2) for part in "ymd")


def _as(type_, value):
    """A stored value or a constant in one type, or None."""
    text = _text(value)
    match type_:
        case "text":
            return text
        case "boolean":
            return {"true": True, "false": False}.get(text.strip().lower())
        case "number" if type(value) in (int, float):
            return value
        case "number" if NUMBER.fullmatch(text := text.strip()):
            return int(text) if text.lstrip("+-").isdigit() else float(text)
        case "date" if isinstance(value, date):
            return value
        case "date" if DATE.fullmatch(text := text.strip()):
            try:
                return (date if len(text) == len("2000-01-01") else datetime).fromisoformat(text)
            except ValueError:
                return None
    return None


def _text(value):
    if isinstance(value, date):
        return re.sub(r"(\.\d*?)0+\b", r"\1", value.isoformat()).replace("+00:00", "Z")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _day(value):
    return value.date() if isinstance(value, datetime) else value


def _zoned(moment):
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _is_past(end):
    now = datetime.now(UTC)
    if isinstance(end, date):
        return _test("<=", end, now) if isinstance(end, datetime) else end < now.date()
    if type(end) in (int, float):
        return end < (now.year if end < 10_000 else now.timestamp() * (1 if end < 1e11 else 1000))
    return end not in (None, False)


def _cell(value):
    match value:
        case PlainNode():
            return Entity(value.id, value.name)
        case tuple():
            return list(map(_cell, value))
        case date():
            return _text(value)
        case float() if math.isnan(value):
            return None
    return value
