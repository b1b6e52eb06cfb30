"""Words such as "indirectly", "only" and "descending", which belong to some part of a whole reading."""

from reasoner.reading.composing.accounting import used_terms
from reasoner.reading.composing.differences import sides
from reasoner.reading.composing.measures import Variants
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
from reasoner.reading.english.tables import SCALES
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.tags import Features, Operator

ADVERBS = {"day": ["daily"], "year": ["annual"], "annum": ["annual"]}
ENDINGS = frozenset({"end", "to", "until", "left", "termination", "expiry"})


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
            if not (exclusive := _exclusive(sketch)):
                return
            sketch = exclusive
        elif value == "own":
            if not (owned := _owned(sketch)):
                return
            sketch = owned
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
        elif value in ("same", "other"):
            is_shared = any(var.also for var in vars_) or any(
                s.link is t.link and s is not t for _, s in steps for _, t in steps
            )
            is_shared = is_shared or any(c.versus for var in vars_ for c in var.conditions)
            is_shared = is_shared or (value == "other" and any(s.link.head is s.link.tail for _, s in steps))
            features += ((f"{value}_ignored", not is_shared),)
            sketch = _without_the_named(sketch)
    yield sketch, features


def _without_the_named(sketch: Sketch) -> Sketch:
    """Nobody is among their own co-workers."""
    x, vars_ = sketch.outputs[0].var, sketch.vars
    for above in list(ancestors(vars_, x))[1:]:
        names = [c for c in vars_[above].conditions if c.filter and c.filter.op == "named" and not c.negated]
        if vars_[above].sort is vars_[x].sort and len(names) == 1:
            return sketch._replace(vars=with_condition(vars_, x, names[0]._replace(join="and", negated=True)))
    return sketch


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


def _exclusive(sketch: Sketch) -> Sketch | None:
    """ "who ordered only Chai" has no order of anything else."""
    vars_, moves = sketch.vars, sketch.moves()
    at = next(n for n, move in enumerate(moves) if move.tag.meaning == Operator("mark", "only"))
    later = [move for move in moves[at + 1 :] if move.role != "skip"]
    named = [move for move in later if move.role in ("name", "filter")]
    if len(named) != 1 or at == 0 or sketch.measured or any(m.role.startswith("output") for m in later):
        return None
    line = list(ancestors(vars_, named[0].var))[-2::-1]
    steps = tuple(step for i in line if (step := vars_[i].step))
    conditions = [c for i in line for c in vars_[i].conditions]
    is_plain = len(conditions) == len(line) and are_plain((*conditions, *vars_[0].conditions))
    if not is_plain or len(steps) < len(line) or all(step.to_one for step in steps):
        return None
    vars_ = grown(vars_, 0, steps, negated=True, said=vars_[line[0]].step_said)
    return sketch._replace(vars=with_condition(vars_, len(vars_) - 1, conditions[-1]._replace(negated=True)))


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
