"""Words such as "indirectly", "only" and "descending", which belong to some part of a whole reading."""

from reasoner.reading.composing.accounting import used_terms
from reasoner.reading.composing.differences import sides
from reasoner.reading.composing.measures import Variants
from reasoner.reading.composing.populations import less_the_subject
from reasoner.reading.composing.sameness import both_ways, has_a_fellow, is_shared, without_the_named
from reasoner.reading.composing.shape import are_plain
from reasoner.reading.composing.sketch import (
    Also,
    Column,
    Sketch,
    ancestors,
    changed,
    grown,
    with_condition,
)
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import POSSESSIVES, SCALES
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.tags import Features, Operator, Rival

ADVERBS = {"day": ["daily"], "year": ["annual"], "annum": ["annual"]}
ENDINGS = frozenset(
    {"end", "to", "until", "left", "termination", "expiry", "discharged", "resolved", "closed", "returned"}
)


def place_marks(lattice: Lattice, sketch: Sketch) -> Variants:
    """ "indirectly", "formerly", "in descending order": each belongs to some part of the whole."""
    features: Features = ()
    for name, value in sketch.marks:
        vars_ = sketch.vars
        steps = [(i, var.step) for i, var in enumerate(vars_) if var.step]
        if name == "per":
            periodic = (
                target for target in used_terms(sketch) if isinstance(target, tuple) and target[0].is_quantity
            )
            said = [str(value), *ADVERBS.get(str(value), ())]
            if not any(lattice.terms.echo(word, target) > SURE for target in periodic for word in said):
                return
        elif name == "difference":
            sketch = sketch._replace(difference=str(value))
            if not sides(sketch):
                return
        elif name != "mark":
            sketch = _directed(lattice, sketch, name, value)
        elif value in ("chain", "ended", "ever"):
            fit = [
                i
                for i, s in steps
                if (s.link.head is s.link.tail if value == "chain" else s.link.relation.ended_by)
            ]
            is_in_its_name = value == "ended" and any(step.link.is_former for _, step in steps)
            if not (fit or is_in_its_name) and value != "ever":
                return
            for i in fit:
                sketch = sketch._replace(vars=changed(sketch.vars, i, mark=value))
        elif value == "only":
            if not (exclusive := _exclusive(lattice, sketch)):
                return
            sketch = exclusive
        elif value == "within":
            sketch = _within(sketch)
        elif value == "own":
            if not (owned := _owned(sketch)):
                return
            sketch = owned
        elif value == "mutual":
            if not (mutual := both_ways(sketch)):
                return
            sketch = mutual
        elif value == "each":
            features += (("each_ignored", not any(column.function for column in sketch.outputs)),)
        elif value == "current":
            sorts = [var.sort for var in vars_ if not (var.sort.link and var.sort.link.relation.ended_by)]
            features += (
                (
                    "current_ignored",
                    any(a.is_time and ENDINGS & {*a.words} for s in sorts for a in s.attributes.values()),
                ),
            )
        elif value == "direct" and ("mark", "chain") in sketch.marks:
            return  # "indirectly but not directly"
        elif value in ("same", "other"):
            is_met = (
                is_shared(lattice.question, sketch)
                if value == "same"
                else has_a_fellow(lattice.question, sketch)
            )
            is_met = is_met or any(c.versus for var in vars_ for c in var.conditions)
            is_met = is_met or any(isinstance(test.value, Rival) for test in sketch.tests)
            features += ((f"{value}_ignored", not is_met),)
            sketch = without_the_named(sketch)
    yield sketch, features


def _owned(sketch: Sketch) -> Sketch | None:
    """ "who liked their own post": the thing is the asked one's by another relation too."""
    vars_, moves = sketch.vars, sketch.moves()
    at = next(n for n, move in enumerate(moves) if move.tag.meaning == Operator("mark", "own"))
    x = next((move.var for move in moves[at + 1 :] if move.role == "thing"), 0)
    used = {step.link for i in ancestors(vars_, x) if (step := vars_[i].step) and vars_[i].parent == 0}
    ends = {vars_[0].sort, vars_[x].sort}
    links = {s.link for s in vars_[x].sort.steps if {s.link.head, s.link.tail} == ends} - used
    links = {link for link in links if link.is_authorship} or links
    if not x or len(links) != 1 or len(ends) != 2:
        return None
    link = links.pop()
    return sketch._replace(vars=changed(vars_, x, also=(Also(0, link, link.head is vars_[0].sort),)))


def _exclusive(lattice: Lattice, sketch: Sketch) -> Sketch | None:
    """ "who ordered only Chai" has no order of anything else, and "the only supplier" has no fellow."""
    question, vars_, moves = lattice.question, sketch.vars, sketch.moves()
    at = next(n for n, move in enumerate(moves) if move.tag.meaning == Operator("mark", "only"))
    start = moves[at].tag.start
    if question[start - 1] == "the":
        whole = less_the_subject(sketch) if sketch.exists and not sketch.measured else ()
        return sketch._replace(whole=whole) if whole else None
    is_of_all = question[start] == "always" or question[moves[at].tag.end] in (*POSSESSIVES, "", ".", "?")
    earlier = () if is_of_all else moves[at].vars
    added = [
        (i, condition)
        for i, var in enumerate(vars_[1:], 1)
        for condition in var.conditions
        if condition.filter and (i >= len(earlier) or condition not in earlier[i].conditions)
    ]
    if (
        len(added) != 1
        or not at
        or sketch.measured
        or any(m.role.startswith("output") for m in moves[at + 1 :])
    ):
        return None
    x, condition = added[0]
    line = list(ancestors(vars_, x))[-2::-1]
    steps = tuple(step for i in line if (step := vars_[i].step))
    others = [c for i, var in enumerate(vars_) if line[0] in ancestors(vars_, i) for c in var.conditions]
    others.remove(condition)
    is_plain = are_plain((*others, *vars_[0].conditions)) and not any(c.filter or c.versus for c in others)
    if not is_plain or len(steps) < len(line) or all(step.to_one for step in steps):
        return None
    vars_ = grown(vars_, 0, steps, negated=True, said=vars_[line[0]].step_said)
    opposite = condition._replace(negated=not condition.negated)
    for old, new in zip(line, range(len(vars_) - len(line), len(vars_)), strict=True):
        vars_ = changed(vars_, new, mark=vars_[old].mark)
    return sketch._replace(vars=with_condition(vars_, len(vars_) - 1, opposite))


def _within(sketch: Sketch) -> Sketch:
    """ "anywhere in Norland" takes in the regions that lie inside it."""
    vars_ = sketch.vars
    for i, var in enumerate(vars_):
        step = next((step for step in var.sort.steps if step.leads_out), None)
        is_named = any(c.filter and c.filter.op == "named" for c in var.conditions)
        if step and is_named and var.step:
            is_inside = var.step.link is step.link
            vars_ = changed(vars_, i, mark="chain") if is_inside else changed(vars_, i, within=step)
    return sketch._replace(vars=vars_)


def _directed(lattice: Lattice, sketch: Sketch, name: str, value: object) -> Sketch:
    orders = sketch.orders or tuple((column, False) for column in sketch.outputs[:1])
    if not orders:
        return sketch
    column, descending = orders[-1][0], value == -1
    if isinstance(value, tuple):
        adjective, sign = value
        fits = {
            a: fit
            for a, fit in lattice.terms.measures(adjective).items()
            if a.sort is sketch.vars[column.var].sort and fit[0] > 0.5
        }
        if not sketch.orders and fits:
            column = Column(column.var, max(fits, key=fits.__getitem__))
        descending = (
            sign * (fits[column.attribute][1] if column.attribute in fits else SCALES[adjective].sign) > 0
        )
    return sketch._replace(orders=(*orders[:-1], (column, descending)))
