"""A reading while it is being made: a tree of variables, and what is asked of them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, Literal, NamedTuple, TypeAlias

from reasoner.reading.sorts import Attribute, Link, Path, Sort, Step
from reasoner.reading.tagging.tags import Features, Filter, Period, Tag, Versus

OPEN = -1
"""In place of a variable: a count of something that was not said, or the groups that the columns make."""

SHARES = {"percent": 100, "share": 1}
"""The functions of a column that is a part of a whole, and what the whole comes to."""

Positions: TypeAlias = Iterator[int]
"""Of the words that a check finds unread."""

Join: TypeAlias = Literal["and", "or", "both"]
"""How a condition follows the one before it. With "both", each holds of a different match."""


class Condition(NamedTuple):
    join: Join
    negated: bool
    filter: Filter | None = None
    child: int | None = None  # a variable below this one
    versus: Versus | None = None  # the child is not joined to this variable, but compared with it


class Also(NamedTuple):
    """A further edge, between an ancestor and a variable."""

    ancestor: int
    link: Link
    forward: bool  # from the ancestor
    negated: bool = False


class Var(NamedTuple):
    sort: Sort
    parent: int = -1
    step: Step | None = None  # from the parent
    said: Literal["", "noun", "name"] = ""
    step_said: bool = False
    conditions: tuple[Condition, ...] = ()
    also: tuple[Also, ...] = ()
    is_vague: bool = (
        False  # only "who" or "what" speaks of it, so it may be of any sort that its relation has
    )
    mark: str = ""  # on the step: "chain", "ended" or "ever"
    within: Step | None = None  # it may lie inside what is named, by a chain of these


class Column(NamedTuple):
    var: int
    attribute: Attribute | None = None
    function: str | None = None  # "edges" counts the edges that lead to the variable


class Rank(NamedTuple):
    anchor: Column  # what is ranked
    measure: Column
    descending: bool
    limit: int = 1
    skip: int = 0
    is_local: bool = False  # among all of the anchor's kind, whatever the rest of the question says
    among: Vars = ()  # or among the matches of these


class Test(NamedTuple):
    anchor: Column
    measure: Column
    op: str
    value: Any  # a constant, a `Rival`, or a `Column` that is measured over all of its sort


class Pending(NamedTuple):
    """Operators that wait for their argument."""

    negation: bool = False
    functions: tuple[str, ...] = ()
    counts: bool | str = False  # or "percent" or "share", of those that the noun alone speaks of
    much: bool = False
    test: tuple[str, Any] | None = None
    extreme: tuple[int, str | None] | None = None
    most: int = 0
    mode: int = 0
    by: int = 0
    each: bool = False
    order: int = 0
    limit: int = 0
    skip: int = 0


class Move(NamedTuple):
    """One tag, as it was used."""

    tag: Tag
    role: str
    var: int
    path: Path
    features: Features
    vars: Vars  # as it left them
    previous: Move | None


class Sketch(NamedTuple):
    vars: tuple[Var, ...] = ()
    outputs: tuple[Column, ...] = ()
    groups: tuple[Column, ...] = ()
    ranks: tuple[Rank, ...] = ()
    tests: tuple[Test, ...] = ()
    orders: tuple[tuple[Column, bool], ...] = ()
    pending: Pending = Pending()
    mention: Column | None = None  # an attribute or a count that waits for its condition
    marks: tuple[tuple[str, Any], ...] = ()
    skipped: tuple[int, ...] = ()
    tip: int = -1  # the variable that was last spoken of
    role: str = "start"  # of the last tag
    since: int = 0  # where that tag ended
    keeps_zeros: bool = False  # things that have none of what is counted take part
    excepts: bool = False  # a negation removes the values that any match has, and not only that match
    exists: bool = False
    or_is_loose: bool = False  # "A or B and C" is A, or else both of the others
    whole: Vars = ()  # what a share is of, or what must all match
    difference: str = ""  # "more" for the first figure less the second, "less" for the reverse, or "apart"
    cost: float = 0.0  # as the search expects it. This and what follows are no part of its meaning
    trail: Move | None = None

    @property
    def measured(self) -> list[Rank | Test]:
        return [*self.ranks, *self.tests]

    def moves(self) -> list[Move]:
        moves, move = [], self.trail
        while move:
            moves.append(move)
            move = move.previous
        return moves[::-1]


Vars: TypeAlias = tuple[Var, ...]


def changed(vars_: Vars, i: int, **changes: Any) -> Vars:
    return (*vars_[:i], vars_[i]._replace(**changes), *vars_[i + 1 :])


def with_condition(vars_: Vars, i: int, condition: Condition) -> Vars:
    conditions = vars_[i].conditions
    return changed(
        vars_, i, conditions=(*conditions, condition if conditions else condition._replace(join="and"))
    )


def grown(
    vars_: Vars, at: int, path: Path, join: Join = "and", negated: bool = False, said: bool = False
) -> Vars:
    """With a new variable for each step. The last is the end of the path."""
    for step in path:
        vars_ = (
            *with_condition(vars_, at, Condition(join, negated, None, len(vars_))),
            Var(step.target, at, step, "", said),
        )
        at, join, negated = len(vars_) - 1, "and", False
    return vars_


def ancestors(vars_: Vars, i: int) -> Iterator[int]:
    """From the variable itself up to the root."""
    while i >= 0:
        yield i
        i = vars_[i].parent


def owner(vars_: Vars, i: int) -> int:
    """The nearest ancestor that the question speaks of, or else the root. The root's is `OPEN`."""
    i = vars_[i].parent
    while i > 0 and not vars_[i].said:
        i = vars_[i].parent
    return i


def is_single(sketch: Sketch, i: int, source: int | None = None) -> bool:
    """The rest of the reading leaves one thing for a variable."""
    vars_, var = sketch.vars, sketch.vars[i]
    plain = var.conditions if all(c.join == "and" for c in var.conditions) else ()
    for found in (c.filter for c in plain if c.filter and not c.negated):
        is_one_value = found.op == "=" and not isinstance(found.value, Period)
        if found.op == "named" or (is_one_value and found.attribute and found.attribute.is_unique):
            return True
    if any(rank.anchor == Column(i) and rank.limit == 1 for rank in sketch.ranks):
        return True
    steps = [(c.child, s.back) for c in plain if c.child and not c.negated and (s := vars_[c.child].step)]
    steps += [(var.parent, var.step)] if var.step else []
    fixed = [step for near, step in steps if near != source and is_single(sketch, near, i)]
    return any(step.to_one for step in fixed) or (len(fixed) == 2 and var.sort.link is not None)


def is_one_of_many(vars_: Vars, i: int) -> bool:
    """Its owner may have several of these."""
    line = takewhile(lambda at: at != owner(vars_, i), ancestors(vars_, i))
    return any((step := vars_[at].step) and not step.to_one for at in line)


def link_to(vars_: Vars, i: int) -> Condition:
    return next(condition for condition in vars_[vars_[i].parent].conditions if condition.child == i)


def is_denied(vars_: Vars, i: int) -> bool:
    """It lies in a negated branch."""
    return any(link_to(vars_, at).negated for at in ancestors(vars_, i) if at)


def negated_link(vars_: Vars, i: int) -> Vars:
    parent = vars_[i].parent
    conditions = tuple(c._replace(negated=True) if c.child == i else c for c in vars_[parent].conditions)
    return changed(vars_, parent, conditions=conditions)


def negated_branch(vars_: Vars, i: int) -> Vars:
    """With no way from the variable's owner to it."""
    return negated_link(vars_, next(at for at in ancestors(vars_, i) if vars_[at].parent == owner(vars_, i)))
