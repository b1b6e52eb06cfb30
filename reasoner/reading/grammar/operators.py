"""Rules for the words that have no variable of their own."""

from reasoner.reading.composing.placing import Gap
from reasoner.reading.composing.sketch import (
    OPEN,
    Column,
    Sketch,
    Test,
    changed,
    owner,
)
from reasoner.reading.english.tables import HAVE
from reasoner.reading.grammar.use import Readings, with_rank
from reasoner.reading.tagging.tags import Tag

RECENT = 3  # moves, within which "in total" may follow its condition


def tally(sketch: Sketch, tag: Tag, gap: Gap) -> Readings:
    """ "most often", "at least twice", "and how many": a count of something that the rest must supply."""
    name, value = tag.meaning
    mention, pending = sketch.mention, sketch.pending
    if name == "order" and sketch.role == "order" and gap.kind != "and":  # "by price, descending"
        orders = (*sketch.orders[:-1], (sketch.orders[-1][0], value < 0))
        yield sketch._replace(orders=orders), sketch.role, ()
    elif name in ("mark", "direction", "order", "per", "difference"):
        yield sketch._replace(marks=(*sketch.marks, (name, value))), sketch.role, ()
    elif name == "rival":  # "than Acme"
        is_fit = bool(sketch.tests) and sketch.tests[-1].value == value and sketch.tests[-1].anchor.var >= 0
        if is_fit and value.sort in (None, sketch.vars[sketch.tests[-1].anchor.var].sort):
            yield sketch, sketch.role, ()
    elif name == "functions":
        yield from _summed(sketch, value)
    elif name == "measure":
        for measure in (*sketch.outputs, *(item.measure for item in sketch.measured)):
            if measure.function == value or (measure.function == "count" and value == "sum"):
                yield sketch._replace(outputs=(*sketch.outputs, measure)), "output_count", ()
    elif name == "counts":
        counted = Column(OPEN, None, "count")
        if pending.order or pending.by:
            ordered = sketch._replace(
                orders=(*sketch.orders, (counted, pending.order < 0)), pending=pending._replace(order=0)
            )
            yield with_rank(sketch, Column(0), counted, pending.by) if pending.by else ordered, "order", ()
        elif gap.is_empty and sketch.role == "output_thing":  # "order counts"
            if {"inside_term"} == dict(tag.features).keys() & {
                "inside_term",
                "count_broken_down",
            }:  # "flight numbers"
                return
            yield (
                sketch._replace(
                    outputs=(*sketch.outputs[:-1], sketch.outputs[-1]._replace(function="count"))
                ),
                "output_count",
                (("count_of_nothing_said", -1),),
            )
        elif gap.kind in ("and", "stop", "with") or not sketch.outputs or gap.asks:
            rest = pending._replace(functions=()) if pending.functions == ("sum",) else pending
            yield sketch._replace(outputs=(*sketch.outputs, counted), pending=rest), "output_count", ()
    elif sketch.vars:
        is_counted = mention is not None and mention.function == "count"
        measure = mention if mention and is_counted else Column(OPEN, None, "count")
        subject = max(0, owner(sketch.vars, sketch.tip)) if sketch.role == "verb" else 0
        anchor = Column(owner(sketch.vars, measure.var) if is_counted else subject)
        sketch = sketch._replace(mention=None) if is_counted else sketch
        features = (("tally_meets_mention", is_counted),)
        has_count = is_counted or any(column.function == "count" for column in sketch.outputs)
        is_had = "there" in gap.all or not HAVE.isdisjoint(gap.all)
        if "test_of_nothing_said" in dict(tag.features) and not (has_count or is_had):
            return
        if name == "most":
            yield with_rank(sketch, anchor, measure, value), "rank_count", features
        else:
            yield (
                sketch._replace(tests=(*sketch.tests, Test(anchor, measure, *value))),
                "test_count",
                features,
            )


def _summed(sketch: Sketch, function: str) -> Readings:
    """ "in total" or "on average", after the column, the rank or the condition that it is of."""
    last = sketch.outputs[-1] if sketch.outputs else None
    if last and last.attribute and last.attribute.is_quantity and last.function in (None, "sum"):
        outputs = (*sketch.outputs[:-1], last._replace(function=function))
        yield sketch._replace(outputs=outputs), sketch.role, ()
    is_thing = last and sketch.outputs == (Column(last.var),) and not sketch.measured
    if last and is_thing and (amount := sketch.vars[last.var].sort.amount):  # "what do the bills add up to"
        summed = (Column(last.var, amount, function),)
        yield sketch._replace(outputs=summed), sketch.role, (("amount_unsaid", 1),)
    for rank in sketch.ranks[-1:]:
        x, attribute, earlier = rank.measure
        if attribute and attribute.is_quantity and not earlier:
            rank = rank._replace(anchor=Column(owner(sketch.vars, x)), measure=Column(x, attribute, function))
            yield sketch._replace(ranks=(*sketch.ranks[:-1], rank)), sketch.role, ()
    for x in [move.var for move in sketch.moves()[-RECENT:] if move.role == "filter"][-1:]:
        conditions = sketch.vars[x].conditions
        if (
            conditions
            and (found := conditions[-1].filter)
            and found.attribute
            and found.attribute.is_quantity
        ):
            measure = Column(x, found.attribute, function)
            tests = (*sketch.tests, Test(Column(owner(sketch.vars, x)), measure, found.op, found.value))
            vars_ = changed(sketch.vars, x, conditions=conditions[:-1])
            yield sketch._replace(vars=vars_, tests=tests), "test_measure", ()


def operator(sketch: Sketch, tag: Tag, gap: Gap) -> Readings:
    """ "not", "how many", "each": it waits for its argument."""
    name, value = tag.meaning
    if name == "functions":
        value = (*sketch.pending.functions, value)
    elif name == "most" and {"max", "min"} & {*sketch.pending.functions}:
        return  # "the maximum and minimum number of rooms" ranks nothing
    elif getattr(sketch.pending, name) and name not in ("negation", "counts", "order"):
        return
    if name == "limit" and sketch.role == "extreme" and gap.words == ():  # "the oldest three"
        yield (
            sketch._replace(ranks=(*sketch.ranks[:-1], sketch.ranks[-1]._replace(limit=value))),
            sketch.role,
            (),
        )
    else:
        features = (("limit_late", name == "limit" and bool(sketch.vars)),)
        yield sketch._replace(pending=sketch.pending._replace(**{name: value})), sketch.role, features
