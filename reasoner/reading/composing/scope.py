"""A sketch's tree as the nodes and follows of a query."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import Any

from kgstore.query import tree
from kgstore.query.tree import (
    Aggregate,
    Compare,
    Follow,
    Node,
    Not,
    Order,
    Query,
    Variable,
)
from reasoner.reading.composing.branches import further_sides, is_of_any_sort, pivot, sides
from reasoner.reading.composing.correlation import correlation
from reasoner.reading.composing.expressions import (
    UnbuildableError,
    all_of,
    any_of,
    condition_of,
    negation,
    value,
)
from reasoner.reading.composing.sketch import (
    OPEN,
    Column,
    Condition,
    Rank,
    Sketch,
    Test,
    ancestors,
    link_to,
)
from reasoner.reading.sorts import Sort, Step
from reasoner.reading.tagging.tags import Rival

CHAIN = 10  # edges, at most, for "directly or indirectly"


class Scope:
    """One copy of the sketch's tree, with names of its own. Expressions come first, and then the match."""

    def __init__(self, sketch: Sketch, numbers: count[int], top: int = 0, side: int = 0) -> None:
        self.sketch, self.vars, self.numbers, self.top, self.side = sketch, sketch.vars, numbers, top, side
        self.names: dict[object, str] = {}
        self.extra: dict[int, list[tree.Condition]] = {}
        self.tested: dict[int, tree.Condition] = {}  # in place of a branch
        self.dropped: set[int] = set()
        self.root = top

    def copy(self, top: int, *, without: object = None, side: int | None = None) -> Scope:
        """For a sub-query, which must not apply the rank or test that it works out."""
        sketch = self.sketch._replace(
            ranks=tuple(
                r for r in self.sketch.ranks if r is not without and (r.is_local and r.anchor.var >= top)
            ),
            tests=tuple(t for t in self.sketch.tests if t is not without and t.anchor.var >= top),
        )
        return Scope(sketch, self.numbers, top, self.side if side is None else side)

    def name(self, key: object, i: int) -> str:
        if key not in self.names:
            sort = self.vars[i].sort
            word = (
                "edge"
                if key != i
                else "".join(filter(str.isalpha, sort.words[-1] if sort.words else "")) or "thing"
            )
            self.names[key] = f"{word}{next(self.numbers)}"
        return self.names[key]

    def _names_any(self, vars_: set[int]) -> bool:
        return any(i in self.names or ("edge", i) in self.names for i in vars_)

    def reach(self, i: int) -> str:
        """The name by which the rest of the query sees a variable."""
        for at in ancestors(self.vars, i):
            if at == self.top:
                return tree.THIS if i == self.root and not self.vars[i].sort.link else self.name(i, i)
            if not at or not self._is_plain(at):
                break
        raise UnbuildableError

    def _is_plain(self, i: int) -> bool:
        conditions = self.vars[self.vars[i].parent].conditions
        at = conditions.index(link := link_to(self.vars, i))
        return not link.negated and not link.versus and all(c.join != "or" for c in conditions[at : at + 2])

    def expression(self, column: Column) -> tree.Expression:
        if column.function and column.function.endswith("_count"):
            raise UnbuildableError
        of = self.reach(column.var)
        if column.function == "edges" and self.vars[column.var].step:
            if column.var == self.top and self.root >= 0:
                raise UnbuildableError
            is_half = self.vars[column.var].step.source.link  # type: ignore[union-attr]
            of = (
                self.reach(self.vars[column.var].parent)
                if is_half
                else self.name(("edge", column.var), column.var)
            )

        def beside(sort: Sort) -> str:
            near = [i for i, _ in self._neighbours(column.var, None) if self.vars[i].sort is sort]
            if not near:
                raise UnbuildableError
            return self.reach(near[0])

        plain = value(column.attribute, of, beside) if column.attribute else Variable(of)
        if not column.function:
            return plain
        if column.function in ("count", "edges"):
            return Aggregate("count", plain, distinct=column.attribute is not None)
        return Aggregate(column.function, plain)  # type: ignore[arg-type]

    def bound(self, test: Test) -> Any:
        """What a measure is tested against."""
        if isinstance(test.value, Rival):
            return self._rival(test, test.value)
        if not isinstance(test.value, Column):
            return test.value
        _, attribute, function = test.value
        if attribute is None or attribute.sort.link:
            raise UnbuildableError
        return Query(Node(attribute.sort.label), (Aggregate(function, value(attribute, tree.THIS)),))  # type: ignore[arg-type]

    def _rival(self, test: Test, rival: Rival) -> Query:
        if rival.kind == "all":
            others = self.copy(test.measure.var, without=test)
            select = others.expression(test.measure)
            return Query(others.match(), (select,))
        measure, _ = self.own_measure(test.anchor.var, test.measure)
        label = self.vars[test.anchor.var].sort.label
        if rival.name:
            scaled = measure if rival.factor == 1 else tree.Arithmetic("*", rival.factor, measure)
            return Query(_node(label, [condition_of(rival.name, tree.THIS)], None), (scaled,))
        return Query(Node(label), (Aggregate("avg", measure),))

    def own_measure(self, anchor: int, measure: Column) -> tuple[Aggregate, int]:
        """A measure of one item's own neighbours, and the branch that it is taken over."""
        line = list(ancestors(self.vars, measure.var))
        if anchor not in line[1:] or self.vars[anchor].sort.link:
            raise UnbuildableError
        branch = line[line.index(anchor) - 1]
        inner = self.copy(branch, without=None)
        inner.sketch = inner.sketch._replace(
            tests=tuple(t for t in inner.sketch.tests if t.anchor.var != anchor)
        )
        inner.root = -1
        measured = inner.expression(measure)
        assert isinstance(measured, Aggregate)
        return replace(measured, over=inner.follow(anchor, branch)), branch

    def match(self) -> Node:
        root = self.root
        if not self.vars[root].sort.link:
            return self.node(root, None)
        ends = [i for i, _ in self._neighbours(root, None)]
        if plain := [i for i in ends if i < root or self._is_plain(i)]:
            self.root = -1
            return self.node(plain[0], None)
        link = self.vars[root].sort.link
        assert link is not None
        taken = {self.vars[i].step.forward for i in ends}  # type: ignore[union-attr]
        step = link.backward[0] if False in taken else link.forward[0]
        if len(taken) > 1:
            raise UnbuildableError
        return Node(step.source.label, where=(self._edge(root, None, step),))

    def _neighbours(self, i: int, source: int | None) -> list[tuple[int, Condition | None]]:
        below = [
            (c.child, c) for c in self.vars[i].conditions if c.child not in (None, source) and not c.versus
        ]
        above = [(self.vars[i].parent, None)] if i != self.top and self.vars[i].parent != source else []
        return [*above, *below]

    def node(self, i: int, source: int | None, on_edge: Iterable[tree.Condition] = ()) -> Node:
        where = [*on_edge, *self._where(i, source, tree.THIS)]
        label = None if is_of_any_sort(self.sketch, i) else self.vars[i].sort.label
        return _node(label, where, self.names.get(i))

    def _where(self, i: int, source: int | None, of: str, far: int | None = None) -> list[tree.Condition]:
        """`far` is an end of this edge that the caller deals with."""
        var = self.vars[i]
        where = [*self.extra.get(i, ()), *self._restrictions(i, of)]
        terms: list[list[tree.Condition]] = []
        conditions = [
            c for c in var.conditions if c.child is None or c.child not in (source, far, *self.dropped)
        ]
        is_list = any(
            c.filter and c.filter.attribute and c.filter.attribute.field.is_list for c in conditions
        )
        for condition, side in zip(conditions, sides(conditions), strict=True):
            if not is_list and side not in (None, self.side):
                continue
            for part in self._condition(i, condition, of):
                if condition.join == "or" and terms:
                    terms[-1].append(part)
                else:
                    terms.append([part])
        attributes = [c.filter and c.filter.attribute for c in conditions]
        is_parallel = len(attributes) == 4 and all(attributes) and attributes[:2] == attributes[2:]
        choices = [n for n, term in enumerate(terms) if len(term) == 2]
        if len(choices) == 1 and (self.sketch.or_is_loose or is_parallel):  # "A, a or B, b"
            parts = [part for term in terms for part in term]
            terms = [[all_of(parts[: choices[0] + 1]), all_of(parts[choices[0] + 1 :])]]
        where += [any_of(term) for term in terms]
        if i != self.top and var.parent not in (source, far):
            if not self._is_plain(i):
                raise UnbuildableError
            where.append(self.follow(i, var.parent))
        for start, link, forward, negated in var.also:
            same = Compare(Variable(), "=", Variable(self.name(start, start)))
            edge = Follow(link.name, Node(where=(same,)), "in" if forward else "out")
            where.append(Not(edge) if negated else edge)
        return where + self._not_the_topic(i)

    def _not_the_topic(self, i: int) -> list[tree.Condition]:
        """Nobody is their own co-star."""
        for below, var in enumerate(self.vars):
            length = len(var.step.link.forward) if var.step else 0
            line = list(ancestors(self.vars, below))
            if var.said != "name" or not var.step or len(line) <= 2 * length or line[2 * length] != i:
                continue
            first = self.vars[line[2 * length - 1]].step
            is_return = first and first.link.name == var.step.link.name and first.forward != var.step.forward
            if first and is_return and not first.link.relation.symmetric and self.vars[i].said != "name":
                return [
                    negation(condition_of(c.filter, tree.THIS))
                    for c in var.conditions
                    if c.filter
                    and c.filter.op == "named"
                    and c._replace(negated=True) not in self.vars[i].conditions
                ]
        return []

    def _condition(self, i: int, condition: Condition, of: str) -> list[tree.Condition]:
        child = condition.child
        if condition.filter:
            parts = [condition_of(condition.filter, of)]
            if (outwards := self.vars[i].within) and condition.filter.op in ("named", "="):
                outer = _node(self.vars[i].sort.label, [condition_of(condition.filter, tree.THIS)], None)
                parts = [any_of([*parts, _follow(outwards, outer, None, "chain")])]
        elif child in self.tested:
            parts = [self.tested[child]]
        elif condition.versus and child is not None:
            attribute, op, function, *_ = condition.versus
            others = self.copy(child)
            others.root = child
            others.extra = correlation(self.vars, child, condition.versus, lambda at: self.name(at, at))
            select = others.expression(Column(child, attribute, function))
            parts = [Compare(value(attribute, of), op, Query(others.match(), (select,)))]  # type: ignore[arg-type]
            if function is None and self.vars[child].said == "name" and not condition.negated:
                named = [c.filter for c in self.vars[child].conditions if c.filter and c.filter.op == "named"]
                parts = [all_of([*parts, *(negation(condition_of(found, of)) for found in named)])]
        elif self.vars[i].sort.link and child is not None:  # an end that is negated or is one of a choice
            inner = self._where(child, i, tree.THIS)
            if not inner or child in self.names:
                raise UnbuildableError
            parts = [all_of(inner)]
        else:
            assert child is not None
            parts = [self.follow(i, child)]
            if self.side == 0 and pivot(self.sketch) == child:
                for side in further_sides(self.sketch):
                    other = Scope(self.sketch, self.numbers, child, side)
                    other.root = -1
                    parts.append(other.follow(i, child))
                parts = [all_of(parts)] if condition.negated else parts
        return [negation(part) for part in parts] if condition.negated else parts

    def follow(self, source: int, target: int) -> Follow:
        below = max(source, target)
        step = self.vars[below].step
        if step is None:
            raise UnbuildableError
        step = step if below == target else step.back
        if step.target.link:
            return self._edge(target, source, step)
        return _follow(
            step, self.node(target, source), self.names.get(("edge", below)), self.vars[below].mark
        )

    def _edge(self, i: int, source: int | None, step: Step) -> Follow:
        """An edge with properties is a variable of the sketch, and a `Follow` of the query."""
        ends = [end for end, _ in self._neighbours(i, source)]
        far = ends[0] if len(ends) == 1 and (ends[0] < i or self._is_plain(ends[0])) else None
        is_read = any(c.filter or c.versus for c in self.vars[i].conditions) or any(
            r.anchor.var == i for r in self.sketch.ranks
        )
        own = self._where(i, source, self.name(i, i) if is_read else tree.THIS, far)
        end = step.link.tail if step.forward else step.link.head
        to = Node(end.label, where=tuple(own)) if far is None else self.node(far, i, own)
        return _follow(step, to, self.names.get(i), self.vars[i].mark or (self.vars[far].mark if far else ""))

    def _restrictions(self, i: int, of: str) -> list[tree.Condition]:
        where: list[tree.Condition] = []
        for test in self.sketch.tests:
            if test.anchor == Column(i):
                measure, branch = self.own_measure(i, test.measure)
                passes = Compare(measure, test.op, self.bound(test))  # type: ignore[arg-type]
                is_negated = link_to(self.vars, branch).negated
                if not is_negated and not self._is_plain(branch):  # one of a choice
                    self.tested[branch] = passes
                    continue
                where.append(Not(passes) if is_negated else passes)
                if isinstance(test.value, Rival) and test.value.name and "=" in test.op:
                    where.append(negation(condition_of(test.value.name, of)))
                below = {v for v in range(len(self.vars)) if branch in ancestors(self.vars, v)}
                is_low = test.op in ("<", "<=") or test.value in (0, Rival("all"))
                if (
                    not self._names_any(below)
                    and (self.sketch.keeps_zeros or is_negated or not is_low)
                    and self.root not in below
                ):
                    self.dropped.add(branch)
        for rank in self.sketch.ranks:
            if rank.is_local and rank.anchor.var == i:
                where.append(self.among_best(rank, i, of))
        return where

    def among_best(self, rank: Rank, top: int, of: str) -> tree.Condition:
        key = rank.anchor if rank.measure.function else rank.measure
        inner = self.copy(top, without=rank)
        if rank.among:
            inner = Scope(Sketch(rank.among, keeps_zeros=self.sketch.keeps_zeros), self.numbers)
        select = inner.expression(key)
        query = inner.ranked(rank, (select,))
        return Compare(value(key.attribute, of) if key.attribute else Variable(of), "=", query)

    def ranked(
        self, rank: Rank, select: tuple[tree.Expression, ...], having: tuple[tree.Condition, ...] = ()
    ) -> Query:
        group_by: tuple[tree.Expression, ...] = ()
        is_own = (
            rank.measure.function
            and self.sketch.keeps_zeros
            and not rank.descending
            and rank.anchor == Column(self.root)
        )
        if is_own and not any(isinstance(column, Aggregate) for column in select):
            by, branch = self.own_measure(rank.anchor.var, rank.measure)
            self.dropped.add(branch)
            if self._names_any({v for v in range(len(self.vars)) if branch in ancestors(self.vars, v)}):
                raise UnbuildableError
            measure: tree.Expression = by
        else:
            measure = self.expression(rank.measure)
            if rank.anchor.var != OPEN and (
                rank.measure.function or any(isinstance(c, Aggregate) for c in select)
            ):
                group_by = tuple({self.expression(rank.anchor)} - {*select})
        order = (Order(measure, rank.descending),)
        return Query(self.match(), select, group_by, having, order, rank.limit, rank.skip)


def _node(label: str | None, where: list[tree.Condition], var: str | None) -> Node:
    for part in where:
        match part:
            case Compare(Variable(tree.THIS), "=", str() | tuple() as named):
                ids = tuple(map(str, named)) if isinstance(named, tuple) else (named,)
                return Node(label, ids, tuple(c for c in where if c is not part), var)
    return Node(label, None, tuple(where), var)


def _follow(step: Step, to: Node, var: str | None, mark: str) -> Follow:
    if mark == "chain" and var:
        raise UnbuildableError
    when: Any = mark if mark in ("ended", "ever") else "current"
    return Follow(
        step.link.name, to, "out" if step.forward else "in", var, CHAIN if mark == "chain" else 1, when
    )
