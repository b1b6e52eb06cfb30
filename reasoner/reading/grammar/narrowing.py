"""Rules for names, conditions, comparisons with other things, and superlatives."""

from datetime import date, timedelta

from reasoner.reading.composing.sketch import (
    Column,
    Condition,
    Join,
    Test,
    Var,
    changed,
    is_one_of_many,
    negated_branch,
    owner,
    with_condition,
)
from reasoner.reading.english.lexicon import is_plural
from reasoner.reading.english.tables import BE
from reasoner.reading.grammar.use import (
    INSIDE,
    Readings,
    Use,
    bearing,
    continues_a_denial,
    denies_the_verb,
    is_denied_inside,
    with_rank,
)
from reasoner.reading.sorts import Attribute
from reasoner.reading.tagging.tags import Features, Filter, Period, Rival

OPENING = frozenset({"than", "as", "before", "after", "since", "until", "above", "below", "every", "each"})
BOTH = frozenset({"both", "shared"})
DAY = timedelta(1)
NAMING = frozenset({"named", "called", "titled", "entitled"})


def narrow(use: Use) -> Readings:
    """ "Acme", "older than 30", "whose average price is over 5"."""
    sketch, x, gap, tag = use.sketch, use.var, use.gap, use.tag
    var, pending, mention = sketch.vars[x], sketch.pending, sketch.mention
    found: Filter = tag.meaning
    negated, found = pending.negation != found.negated, found._replace(negated=False)
    guesses = tuple((name, -value) for name, value in tag.features if name.startswith("guess:"))
    features = (
        *bearing(use, found.attribute),
        (f"on_named:{bool(guesses)}", var.said == "name" and found.op != "named" and x > 0),
    )
    question = use.lattice.question
    if pending.counts and tag.kind == "name" and "value:inflected" in dict(tag.features):
        features += (("count_past_plural_name", not question.is_content(tag.end)),)
    if not sketch.outputs and "value:inflected" in dict(tag.features) and not question.is_content(tag.end):
        features += (("plural_value_not_shown", is_plural(question[tag.end - 1])),)  # "list the museums with"
    if (
        gap.is_empty
        and sketch.role in ("name", "filter")
        and {tag.start - 1, tag.start} <= use.lattice.question.capitals
    ):
        features += (("one_name_on_two_things", x != sketch.tip),)
    if (
        sketch.role == "verb"
        and gap.preposition == "with"
        and tag.kind == "name"
        and var.step
        and not use.path
    ):
        link = var.step.link  # one who acts with Tom does not act in him
        features += (("with_as_object", "with" not in link.words and link.head is not link.tail),)
    is_comparison = found.op in ("<", "<=", ">", ">=", "between") or isinstance(found.value, int | float)
    function = None
    same = [
        c
        for c in var.conditions
        if c.filter
        and c.filter.op != "is_a"
        and (c.filter.attribute is found.attribute or c.filter.op == found.op == "named")
    ]
    is_each = bool(same) and same[-1].join == "both"  # so the rest of the list must be too
    if is_each and (use.join == "or" or negated):
        return
    if same and continues_a_denial(use):
        either = with_condition(sketch.vars, x, Condition("or", False, found))
        yield sketch._replace(vars=either, pending=pending._replace(negation=False), tip=x), tag.kind, ()
        return
    if any(c.filter == found and c.negated == negated for c in same):  # "female (sex is F)"
        yield sketch._replace(pending=pending._replace(negation=False), tip=x), tag.kind, (("said_twice", 1),)
        return
    if mention and mention[:2] == (x, found.attribute):
        features, function, sketch = (
            (*features, *guesses, ("meets_mention", 1)),
            mention.function,
            sketch._replace(mention=None),
        )
    elif guesses and (
        same
        or any(c.filter and c.filter.attribute is found.attribute for v in sketch.vars for c in v.conditions)
    ):
        features += (*guesses, ("guess_as_before", 1))
    elif guesses and gap.words == ("or",) and sketch.role == "filter":
        features += (("guess_unlike_before", 1),)
    elif "guess:time" in dict(guesses) and gap.kind in ("and", "or") and sketch.trail and not gap.has_verb:
        timed = (
            move for move in sketch.moves() if move.tag.kind == "filter" and move.tag.end == sketch.since
        )
        if any(isinstance(move.tag.meaning.value, Period) for move in timed):
            return  # "in 2023 but not in 2024" are periods of one date
        features += (
            ("guess_unlike_before", any("guess:time" in dict(m.tag.features) for m in sketch.moves())),
        )
    elif (
        guesses
        and found.attribute
        and found.attribute.is_id
        and x == sketch.tip
        and gap.words in ((), ("#",))
        and sketch.trail
    ):
        features += (("number_after_noun", 1),)
    elif guesses and any(column[:2] == (x, found.attribute) for column in sketch.outputs):
        features += (("guess_is_output", 1),)
    if is_comparison and not guesses and (pending.functions or pending.counts) and "many" not in gap.all:
        function, pending = (pending.functions or (None,))[-1], pending._replace(functions=(), counts=False)
        features += (("operator_held", -1),)
    sketch = sketch._replace(pending=pending._replace(negation=False), tip=x)
    if function and is_comparison and not negated:
        test = Test(
            Column(owner(sketch.vars, x)), Column(x, found.attribute, function), found.op, found.value
        )
        yield (
            sketch._replace(tests=(*sketch.tests, test)),
            "test_measure",
            (*features, (f"test_measure:{function}", 1)),
        )
        if function != "sum":
            return
        features += ((f"total_as_plain_filter:{var.step is not None and not var.step.to_one}", 1),)
    vars_ = sketch.vars
    if tag.kind == "name":
        if var.said == "noun" and not negated and not same:
            is_beside = x == use.sketch.tip and (
                gap.words in ((), (",",), ("the",))
                or bool(NAMING & gap.all)
                or (gap.kind == "be" and not gap.preposition)
            )
            is_beside = is_beside or any(name == "attribute_then_value" for name, _ in tag.features)
            features += (("noun_then_name" if is_beside else f"name_for_noun:{gap.words == ('of',)}", 1),)
        if not negated and not (var.said == "noun" and Column(x) in sketch.outputs and NAMING & gap.all):
            vars_ = changed(vars_, x, said="name")
    if (
        tag.kind == "name"
        and negated
        and x != use.sketch.tip
        and gap.kind == "and"
        and gap.all.isdisjoint(BE | {"except", "excluding"})
    ):
        return  # in "border A but not B", the verb carries over
    last = var.conditions[-1].filter if var.conditions else None
    is_apposed = (
        gap.words == (",",) and last is not None and last.attribute is not found.attribute
    )  # "Austin, Texas"
    joins: list[tuple[Join, Features]] = [("and" if is_apposed else use.join, ())]
    if same and same[-1].negated and (use.join == "or" or gap.words in ((",",), ("and",))) and not negated:
        joins, negated = [("and", ())], True  # "not in A or B"
    elif same and not negated and not same[-1].negated and use.join == "and" and not is_apposed:
        is_equality = found.op in ("=", "named", "contains")
        if is_equality and gap.kind != "and":
            return
        closing = next((word for word in question.words[tag.end :] if word in ("and", "or")), "or")
        said = f"{not BOTH.isdisjoint(question.words)}:{x == 0}:{gap.words == (',',) and closing == 'or'}"
        joins = [("both", ((f"and_as_both:{said}", 1),)), ("or", ((f"and_as_or:{said}", 1),))]
        if found.op == "named" and "but" in gap.all:
            return  # "that Ann visited but Bob did not"
        is_shown = found.op == "named" and (x == 0 or any(column.var == x for column in sketch.outputs))
        if is_each:
            joins = [("both", ())]
        elif is_shown or same[-1].join == "or":
            joins = [("or", ())] if len(same) > 1 else joins[1:]  # "the price of A and B"
        if found.op == "=" and (pending.counts or any(column.function for column in sketch.outputs)):
            apart = sketch._replace(  # "how many male and female students"
                vars=with_condition(vars_, x, Condition("or", False, found)),
                groups=(*sketch.groups, Column(x, _grouped_by(use, found))),
            )
            yield apart, tag.kind, (*features, ("and_as_each", 1))
        joins += [("and", ((f"and_as_range:{said}", 1),))] * (
            not is_equality and _overlap(same[-1].filter, found)
        )
    elif same and negated and not same[-1].negated and found.op in ("=", "named") and x:
        return  # "took A but not B" needs a branch of its own
    elif use.join == "or" and not var.conditions:
        return
    if "but" in gap.all and not use.path and is_denied_inside(use.sketch, x, gap):
        return  # nor does "has birds but no female bird" speak of the same bird
    if (
        negated
        and x
        and not var.conditions
        and var.said != "noun"
        and (use.sketch.role == "verb" or "nothing" in gap.all)
    ):  # "make no cow cheese"
        denied = negated_branch(with_condition(vars_, x, Condition("and", False, found)), x)
        yield (
            sketch._replace(vars=denied),
            tag.kind,
            (*features, ("negation_of_verb", 1), (INSIDE, -is_denied_inside(use.sketch, x, gap))),
        )
        if denies_the_verb(use):
            return
    for join, more in joins:
        yield (
            sketch._replace(vars=with_condition(vars_, x, Condition(join, negated, found))),
            tag.kind,
            features + more,
        )


def _grouped_by(use: Use, found: Filter) -> Attribute | None:
    """ "in 2024 and 2025" asks for a figure for each year, and not for each day."""
    if found.attribute and found.attribute.field.type == "date" and isinstance(found.value, Period):
        is_day = date.fromisoformat(found.value.stop[:10]) - date.fromisoformat(found.value.start[:10]) <= DAY
        return (
            found.attribute
            if is_day
            else use.lattice.terms.part_of(found.attribute, "year" if found.value.years else "month")
        )
    return found.attribute


def _overlap(first: Filter | None, second: Filter) -> bool:
    """One value can pass both."""
    if (
        first is None
        or {first.op[0], second.op[0]} != {"<", ">"}
        or type(first.value) is not type(second.value)
    ):
        return True
    low, high = (first, second) if first.op[0] == ">" else (second, first)
    return isinstance(low.value, Attribute) or low.value <= high.value


def versus(use: Use) -> Readings:
    """ "older than": what follows describes other things of the same sort."""
    sketch, x = use.sketch, use.var
    if (
        sketch.pending.functions
        and use.tag.meaning.function
        and not (sketch.pending.negation or use.tag.meaning.is_own or use.tag.meaning.shared)
    ):
        attribute, op, function, *_ = use.tag.meaning  # "whose average price is above the average"
        measure = Column(x, attribute, sketch.pending.functions[-1])
        bound: Column | Rival = Column(x, attribute, function)
        if use.lattice.question[use.tag.end - 1] == "than":  # "... is higher than Acme's"
            rivals = (t.meaning.value for t in use.lattice.tags_at(use.tag.end) if t.kind == "tally")
            subject = sketch.vars[max(0, owner(sketch.vars, x))].sort
            if not (rival := next((r for r in rivals if isinstance(r, Rival) and r.sort is subject), None)):
                return
            bound = rival
        test = Test(Column(owner(sketch.vars, x)), measure, op, bound)
        tested = sketch._replace(tests=(*sketch.tests, test), pending=sketch.pending._replace(functions=()))
        mention = None if sketch.mention and sketch.mention[:2] == measure[:2] else sketch.mention
        yield tested._replace(tip=x, mention=mention), "test_measure", (("operator_held", -1),)
        return
    vars_ = with_condition(
        sketch.vars, x, Condition(use.join, sketch.pending.negation, None, len(sketch.vars), use.tag.meaning)
    )
    mention = None if sketch.mention == Column(x, use.tag.meaning.attribute) else sketch.mention
    pending = sketch.pending._replace(negation=False)
    yield (
        sketch._replace(
            vars=(*vars_, Var(vars_[x].sort, x)), tip=len(vars_), mention=mention, pending=pending
        ),
        "versus"
        if use.tag.meaning.is_own or use.lattice.question[use.tag.end - 1] in OPENING
        else "versus_whole",
        (),
    )


def extreme(use: Use) -> Readings:
    """ "the oldest"."""
    sketch, x = use.sketch, use.var
    attribute, descending, before_noun, skip = use.tag.meaning
    if skip:
        sketch = sketch._replace(pending=sketch.pending._replace(skip=skip))
    if any(rank.anchor.var == x and rank.limit == 1 for rank in sketch.ranks):
        return
    said = bool(sketch.vars[x].said)
    features = ((f"extreme:{'before' if before_noun else 'after'}:{said}:{use.gap.kind == 'be'}", 1.0),)
    waiting = sketch.pending
    if waiting.functions and not before_noun and sketch.outputs:  # "whose average price is the highest"
        measure = Column(x, attribute, waiting.functions[-1])
        ranked = with_rank(sketch, Column(owner(sketch.vars, x)), measure, 1 if descending else -1)
        yield ranked._replace(tip=x), "rank", (("operator_held", -1),)
    if (
        attribute.is_quantity
        and not (before_noun or said or waiting.functions)
        and is_one_of_many(sketch.vars, x)
    ):
        summed = Column(x, attribute, "sum")  # "who spent the most"
        ranked = with_rank(sketch, Column(owner(sketch.vars, x)), summed, 1 if descending else -1)
        yield ranked._replace(tip=x), "extreme", (*features, ("extreme_of_sum", 1))
    ranked = with_rank(sketch, Column(x), Column(x, attribute), 1 if descending else -1)
    ranked = ranked._replace(
        pending=ranked.pending._replace(functions=waiting.functions, counts=waiting.counts)
    )
    mention = None if sketch.mention == Column(x, attribute) else sketch.mention
    yield ranked._replace(tip=x, mention=mention), "extreme", features
