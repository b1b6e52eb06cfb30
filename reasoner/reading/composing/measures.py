"""What is counted, for what, and among which: the choices that a rank or a test leaves open."""

from collections.abc import Iterator
from typing import TypeAlias

from reasoner.reading.composing.sketch import (
    OPEN,
    Column,
    Sketch,
    Vars,
    ancestors,
    grown,
)
from reasoner.reading.english.lexicon import verbness
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.tags import Features

Variants: TypeAlias = Iterator[tuple[Sketch, Features]]
GUESSES = 2  # steps to count along, where the question names none


def open_counts(lattice: Lattice, sketch: Sketch) -> Variants:
    """ "the most common", "twice": of what."""
    measures = [
        *sketch.outputs,
        *(m.measure for m in sketch.measured),
        *(c for c, _ in sketch.orders),
    ]
    if all(column.var != OPEN for column in measures):
        yield sketch, ()
        return
    vars_ = sketch.vars
    options: list[tuple[Vars, Column, Features]] = [
        (vars_, c, ()) for c in measures if c.var != OPEN and c.function in ("count", "edges")
    ]
    del options[1:]
    many = [i for i, var in enumerate(vars_) if var.step and not var.step.to_one]
    subjects = [*(r.anchor for r in sketch.ranks if r.measure.var == OPEN), *sketch.groups, *sketch.outputs]
    subject = next((column for column in subjects if column.var != OPEN), Column(0))
    if not options and many:
        options.append((vars_, Column(many[-1], None, "count" if vars_[many[-1]].sort.link else "edges"), ()))
    if not options or (many and subject.attribute and not subject.attribute.is_unique):
        is_grouped = (subject.attribute is not None and not subject.attribute.is_unique) or subject.var > 0
        own: Features = (
            ("count_subject", 1),
            ("count_subject_alone", not is_grouped and not vars_[0].sort.link),
        )
        has_verb = any(verbness(lattice.question[i]) > 0.5 for i in sketch.skipped)
        own += (("count_subject_beside_verb", has_verb and bool(vars_[0].sort.steps)),)
        options.append((vars_, Column(subject.var if subject.attribute else 0, None, "count"), own))
    if not many and len(options) == 1 and options[0][2]:
        steps = sorted(
            (s for s in vars_[subject.var].sort.steps if not s.to_one), key=lambda s: -s.link.edges
        )
        for step in steps[:GUESSES]:
            counted = Column(len(vars_), None, "count" if step.target.link else "edges")
            options.append(
                (
                    grown(vars_, subject.var, (step,)),
                    counted,
                    (("count_along_unsaid", 1), ("count_along_one_of_many", len(steps) > 1)),
                )
            )
    for grown_vars, counted, features in options:

        def closed(column: Column, counted: Column = counted) -> Column:
            return counted if column.var == OPEN else column

        yield sketch._replace(
            vars=grown_vars,
            outputs=tuple(map(closed, sketch.outputs)),
            ranks=tuple(rank._replace(measure=closed(rank.measure)) for rank in sketch.ranks),
            tests=tuple(test._replace(measure=closed(test.measure)) for test in sketch.tests),
            orders=tuple((closed(column), descending) for column, descending in sketch.orders),
        ), features  # fmt: skip


def anchors(lattice: Lattice, sketch: Sketch) -> Variants:
    """In "the city with the most customers", each address may be counted for, or each city that they name."""
    measured = [m for m in sketch.measured if m.measure.function and not m.anchor.attribute]
    plain = [column for column in sketch.outputs if not column.function]
    anchor = measured[-1].anchor if measured else None
    if (
        anchor is None
        or anchor.var == OPEN
        or not plain
        or (anchor.var > 0 and all(c.var != anchor.var for c in plain))
    ):
        yield sketch, ()
        return
    is_own = measured[-1].measure.var == anchor.var
    said = bool(sketch.vars[anchor.var].said)
    is_same = any(c.var == anchor.var and (not c.attribute or c.attribute.is_unique) for c in plain)
    if not is_own:
        yield sketch, () if is_same else ((f"per_thing:{said}", 1),)
    if is_own or not is_same:
        ranks = tuple(
            r._replace(anchor=Column(OPEN)) if r in measured and r.anchor == anchor else r
            for r in sketch.ranks
        )
        tests = tuple(
            t._replace(anchor=Column(OPEN)) if t in measured and t.anchor == anchor else t
            for t in sketch.tests
        )
        yield sketch._replace(ranks=ranks, tests=tests), ((f"per_value:{said}", 1),)


def scopes(lattice: Lattice, sketch: Sketch) -> Variants:
    """ "the largest state" is of all states, but "with the largest sale" is of those that the rest allows."""
    inner = [rank for rank in sketch.ranks if rank.anchor.var > 0]
    if not inner:
        yield sketch, ()
        return
    said = bool(sketch.vars[inner[-1].anchor.var].said)
    is_narrowed = any(
        c.filter
        for i, v in enumerate(sketch.vars)
        for c in v.conditions
        if inner[-1].anchor.var not in ancestors(sketch.vars, i)
    )
    if sketch.groups and len(sketch.ranks) == 1 and not any(c.function for c in sketch.outputs):
        yield sketch, ()  # "the oldest of each"
        return
    yield (
        sketch._replace(ranks=tuple(r._replace(is_local=r in inner) for r in sketch.ranks)),
        ((f"rank_local:{said}:{is_narrowed}", 1),),
    )
    if len(sketch.ranks) == 1:
        yield sketch, ((f"rank_whole:{said}:{is_narrowed}", 1),)


def zeros(lattice: Lattice, sketch: Sketch) -> Variants:
    """Whether one with no orders is among those with the fewest. No words say, so the readings tie."""
    lowest = [r for r in sketch.ranks if not r.descending]
    lowest += [t for t in sketch.tests if t.op in ("<", "<=") or t.value == 0]  # type: ignore[misc]
    if any(
        m.measure.function in ("count", "edges") and m.anchor.var not in (OPEN, m.measure.var) for m in lowest
    ):
        yield sketch._replace(keeps_zeros=True), ()
        yield sketch, ()
    else:
        yield sketch, ()
