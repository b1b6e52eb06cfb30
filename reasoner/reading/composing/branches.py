"""Questions about a sketch's branches that building a query must settle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from reasoner.reading.composing.sketch import (
    Condition,
    Sketch,
    ancestors,
)
from reasoner.reading.sorts import Step


def pivot(sketch: Sketch) -> int | None:
    """The branch that "both" needs twice. It is 0 where the whole match is needed twice."""
    vars_ = sketch.vars
    for i, var in enumerate(vars_):
        if any(
            c.join == "both" and not (c.filter and c.filter.attribute and c.filter.attribute.field.is_list)
            for c in var.conditions
        ):
            many = [at for at in ancestors(vars_, i) if (step := vars_[at].step) and not step.to_one]
            shown = {at for column in sketch.outputs for at in ancestors(vars_, column.var)}
            return next((at for at in reversed(many) if at not in shown), 0)
    return None


def sides(conditions: Sequence[Condition]) -> Iterator[int | None]:
    """Which match each condition is of: 0, 1 and 2 in "has A, B and C", and None if it is of them all."""
    side = 0
    for condition, after in zip_longest(conditions, conditions[1:]):
        side = side + 1 if condition.join == "both" else 0
        yield side if side or (after and after.join == "both") else None


def further_sides(sketch: Sketch) -> range:
    return range(1, 1 + max(side or 0 for var in sketch.vars for side in sides(var.conditions)))


def is_of_any_sort(sketch: Sketch, i: int) -> bool:
    """In "what did she write", books and articles will both do."""
    var = sketch.vars[i]
    steps = [v.step for v in sketch.vars if v.parent == i and v.step] + ([var.step.back] if var.step else [])
    columns = [*sketch.outputs, *sketch.groups, *(column for column, _ in sketch.orders)]
    columns += [item.measure for item in sketch.measured]
    is_read = any(c.filter or c.versus for c in var.conditions) or any(
        c.var == i and c.attribute for c in columns
    )
    if (var.said and not var.is_vague) or not steps or is_read:
        return False

    def has_other_end(step: Step) -> bool:
        far = step.link.tail if step.forward else step.link.head
        alike = [s.link for s in far.steps if s.link.name == step.link.name and s.forward != step.forward]
        return any((link.head if step.forward else link.tail).label != var.sort.label for link in alike)

    return all(map(has_other_end, steps))
