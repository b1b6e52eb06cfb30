"""What every rule is given, and the moves that several rules share."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from reasoner.reading.composing.placing import Gap, Placer
from reasoner.reading.composing.sketch import (
    Column,
    Join,
    Rank,
    Sketch,
    Vars,
    ancestors,
    changed,
    is_denied,
)
from reasoner.reading.english.lexicon import lemmas
from reasoner.reading.english.tables import MEANS, POSSESSIVES, RELATIVES
from reasoner.reading.ranking import GATE
from reasoner.reading.sorts import Attribute, Path
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.tags import Features, Tag

STRONG = frozenset({"never", "no", "none"})
TOTAL = frozenset({"no", "neither", "nothing", "nobody"})
LISTED = f"{GATE}mention in place of a column"
INSIDE = "negation_inside"
Readings: TypeAlias = Iterator[tuple[Sketch, str, Features]]


class Use(NamedTuple):
    """A tag and its variable, in a sketch that already has that variable."""

    sketch: Sketch
    tag: Tag
    var: int
    path: Path  # that was made to reach the variable
    gap: Gap
    lattice: Lattice
    placer: Placer

    @property
    def join(self) -> Join:
        return "or" if self.gap.kind == "or" and not self.path else "and"


def is_denied_inside(sketch: Sketch, i: int, gap: Gap) -> bool:
    """A "never" or "no" would hold of one of the subject's many things, and not of the subject."""
    is_strong = sketch.pending.negation and not STRONG.isdisjoint(gap.all) and RELATIVES.isdisjoint(gap.all)
    is_many = any((step := sketch.vars[at].step) and not step.to_one for at in ancestors(sketch.vars, i))
    return is_strong and is_many and gap.kind not in ("with", "have")


def denies_the_verb(use: Use) -> bool:
    """ "drives no vans" is not "drives what is no van"."""
    is_strong = use.sketch.pending.negation and not TOTAL.isdisjoint(use.gap.all)
    return is_strong and not use.path and not use.sketch.vars[use.var].conditions


def continues_a_denial(use: Use) -> bool:
    """In "owns neither a van nor a bus", one negation covers a choice of the two."""
    conditions = use.sketch.vars[use.var].conditions
    is_open = bool(conditions) and not conditions[-1].negated and is_denied(use.sketch.vars, use.var)
    return "nor" in use.gap.all and is_open


def bearing(use: Use, attribute: Attribute | None = None) -> Features:
    """ "from" and "leave" suit an origin, and "to" and "arrive" a destination."""
    said = {lemma for word in use.gap.all for lemma in lemmas(word)}
    word = "from" if {"out", "of"} <= said else "to" if "into" in said else use.gap.preposition
    word = word if word in MEANS else next((w for w in ("from", "to") if said & {*MEANS[w]}), "")
    if word not in ("from", "to"):
        return ()
    words = {*(attribute.words if attribute else ()), *(use.path[-1].link.words if use.path else ())}
    words = {lemma for word_ in words for lemma in lemmas(word_)}
    other = "to" if word == "from" else "from"
    fits, clashes = (bool(words & {w, *MEANS[w]}) for w in (word, other))
    if use.path and use.path[-1].source.link and use.path[-1].link.head is use.path[-1].link.tail:
        fits = use.path[-1].forward == (word == "to")
        clashes = not fits
    return (("preposition_fits", fits), ("preposition_clashes", clashes and not fits))


def with_rank(sketch: Sketch, anchor: Column, measure: Column, sign: int) -> Sketch:
    pending = sketch.pending
    rank = Rank(anchor, measure, sign > 0, pending.limit or 1, pending.skip)
    rest = pending._replace(limit=0, skip=0, most=0, mode=0, by=0, extreme=None, functions=(), counts=False)
    return sketch._replace(ranks=(*sketch.ranks, rank), pending=rest)


def with_output(use: Use, sketch: Sketch, *columns: Column) -> tuple[Sketch, Features]:
    """A column is expected at the start, after "and", and where a new request begins."""
    gap, outputs = use.gap, sketch.outputs
    subject = next(iter((*sketch.groups, *outputs, *columns)))
    is_theirs = bool(gap.words) and gap.words[-1] in POSSESSIVES and (gap.is_theirs or gap.asks)
    of_other = (
        "their_of_other",
        is_theirs
        and bool(columns[0].attribute)
        and not columns[0].function
        and columns[0].var != subject.var,
    )
    if not outputs:
        is_late = len(sketch.vars) > 1 + len(use.path) and not gap.asks
        return sketch._replace(outputs=columns), (("first_output_late", is_late), of_other)
    after = sketch.role.startswith("output")
    after_it = use.lattice.question[use.tag.end]
    zone = (
        "asked"
        if gap.asks
        else "listed"
        if gap.kind in ("and", "stop") or ("with" in gap.all and not POSSESSIVES.isdisjoint(gap.all))
        else "beside"
        if "with" in gap.words[-2:] and not use.path and ("the" in gap.words or after_it in (",", "and"))
        else "glued"
        if gap.is_empty
        else "late"
    )
    features = (
        (f"output:{zone}:{after}", 1.0),
        ("output_of_other", float(outputs[-1].var != columns[0].var)),
        ("listed_twice", after and gap.kind == "and" and not gap.asks and columns[0] in outputs),
        of_other,
    )
    return sketch._replace(outputs=outputs + columns), features


def say_steps(use: Use, vars_: Vars, path: Path) -> tuple[Vars, Features] | None:
    """Marks the steps that lead to the variable as said, if they are this path."""
    features: Features = ()
    line = list(ancestors(vars_, use.var))[: len(path)]
    if tuple(vars_[i].step for i in reversed(line)) != path:
        return None
    if vars_[use.var].step_said:
        return None if path[0].source is path[-1].target else (vars_, (("step_said_twice", 1),))
    features = (("hop", -sum(step.hops for step in path)),)
    for i in line:
        vars_ = changed(vars_, i, step_said=True)
    return vars_, features
