"""What ties the other side of a comparison to the thing that is compared."""

from collections.abc import Callable

from kgstore.query import tree
from kgstore.query.tree import Compare, Follow, Node, Variable
from reasoner.reading.composing.expressions import UnbuildableError, value
from reasoner.reading.composing.sketch import Vars, ancestors
from reasoner.reading.sorts import Attribute, Step
from reasoner.reading.tagging.tags import Versus


def correlation(
    vars_: Vars, others: int, versus: Versus, name: Callable[[int], str]
) -> dict[int, list[tree.Condition]]:
    """Further conditions on the variables of the other side. `name` names a variable outside it."""
    compared, end = vars_[others].parent, _open_end(vars_, others)
    if versus.shared:
        if vars_[compared].sort.link:
            raise UnbuildableError
        return {others: [_sharing(versus.shared, name(compared))]}
    if versus.is_own:  # "more than their manager"
        if end is None or vars_[end].sort is not vars_[compared].sort:
            raise UnbuildableError
        return {end: [_is(name(compared))]}
    above = vars_[compared].parent  # "where the substitute is older than the lead teacher"
    step = vars_[compared].step
    if end is not None and step and step.to_one and vars_[end].sort is vars_[above].sort:
        back = vars_[end].step
        if back and back.back.to_one and back.link is not step.link and not step.source.link:
            return {end: [_is(name(above))]}
    return {}


def _open_end(vars_: Vars, others: int) -> int | None:
    """The end of a role's path, where the question does not say whose role it is."""
    below = [i for i in range(len(vars_)) if others in ancestors(vars_, i)]
    *line, end = (vars_[i] for i in below)
    is_a_path = all(len(var.conditions) == 1 and not var.conditions[0].negated for var in line)
    return below[-1] if line and is_a_path and end.step_said and not (end.said or end.conditions) else None


def _is(name: str) -> tree.Condition:
    return Compare(Variable(), "=", Variable(name))


def _sharing(shared: Attribute | Step, name: str) -> tree.Condition:
    if isinstance(shared, Attribute):
        return Compare(value(shared, tree.THIS), "=", value(shared, name))
    link = shared.link
    back = Follow(link.name, Node(where=(_is(name),)), "in" if shared.forward else "out")
    group = Node((link.tail if shared.forward else link.head).label, where=(back,))
    return Follow(link.name, group, "out" if shared.forward else "in")
