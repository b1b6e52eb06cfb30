"""Rules for words that name a property."""

from collections.abc import Iterator

from reasoner.reading.composing.sketch import (
    OPEN,
    Column,
    Condition,
    Pending,
    Sketch,
    Test,
    changed,
    is_one_of_many,
    owner,
    with_condition,
)
from reasoner.reading.english import lexicon
from reasoner.reading.english.lexicon import verbness
from reasoner.reading.english.tables import BE, DO, GENERIC, HAVE, SCALES
from reasoner.reading.grammar.use import LISTED, Readings, Use, with_output, with_rank
from reasoner.reading.sorts import Attribute
from reasoner.reading.tagging.operator_words import DISTINCT
from reasoner.reading.tagging.tags import Features, Filter

SUMMED = frozenset({"amount", "cost", "spend", "value", "revenue", "total"})  # "what did we spend on"
LISTING = DISTINCT | {"are", "list", "each", "all"}


def attribute(use: Use) -> Readings:
    """ "price": a column, a measure to rank, order or group by, or the start of a condition."""
    sketch, gap = use.sketch._replace(tip=use.var), use.gap
    pending, outputs = sketch.pending, sketch.outputs
    named: Attribute = use.tag.meaning[0]
    features: Features = ()
    yield from _as_thing(use, sketch, named)
    is_after_noun = (
        sketch.role == "output_thing" and sketch.trail is not None and sketch.trail.tag.kind != "wh"
    )
    if is_after_noun and (gap.is_empty or gap.kind == "possessive"):  # "stadium name"
        sketch = sketch._replace(outputs=outputs[:-1], role="output_attribute" if outputs[:-1] else "start")
        features = (
            ("compound", 1),
            ("compound_of_other", bool(use.path)),
            (f"output:glued:{True}", -bool(outputs[:-1])),
        )
    elif use.path and gap.is_empty and sketch.role in ("thing", "filter", "name", "group"):
        features = ((f"modifier_of_other:{sketch.role}", 1),)
    if pending.functions and not named.is_quantity:
        if (
            {"sum", "avg", "median"} & {*pending.functions}
            and (named.is_id or named.field.type != "number")
            and not pending.counts
        ):
            return
        features += (("measure_is_no_quantity", 1),)
    first, last = (use.lattice.question[i] for i in (use.tag.start, use.tag.end - 1))
    is_verb = verbness(last) > 0.5 and not last.endswith("s")
    is_participle = is_verb and lexicon.base(last, "v") != last and gap.is_empty
    if use.sketch.role == "output_thing" and gap.is_empty and verbness(first) > 0.5 and first != last:
        features += (("compound_with_verb", 1),)
    is_one_word = use.tag.end == use.tag.start + 1 and last not in named.words[1:]
    if (is_participle and is_one_word and use.sketch.role == "output_thing") or _is_its_label(use, named):
        return  # in "films released", the films are what is asked for
    for result, role, more in _attribute_roles(use, sketch, named):
        if role == "output_attribute":
            if (
                use.tag.start in use.lattice.valued
                and use.tag.end == use.tag.start + 1
                and last not in named.words[-1:]
            ):
                if any(tag.kind == "thing" for tag in use.lattice.tags_at(use.tag.end)):
                    continue  # "open matters" are not the days on which they were opened
                more += (("value_as_output", 1),)
            if named.flag and use.gap.words[-1:] in (("are",), ("is",), ("were",), ("was",)):
                continue
            if is_participle and use.sketch.role == "name" and outputs:
                continue  # "where was Ann born" does not ask when
            more += ((f"verb_as_output:{use.sketch.role}", is_verb), ("flag_as_output", bool(named.flag)))
        yield result, role, features + more


def _is_its_label(use: Use, named: Attribute) -> bool:
    """The word is for things, and not for their amount: "how many claims" is not the amount claimed."""
    pending, features = use.sketch.pending, dict(use.tag.features)
    is_amount = named.is_quantity and {"quantity", "number", "count"}.isdisjoint(named.words)
    if is_amount and "label_is_exact" in features and (pending.counts or pending.most or pending.test):
        return True
    question, i = use.lattice.question, use.tag.start
    is_counted = question[i] == "number" or question[i - 2] == "number"
    if "alias:amount" in features and is_counted and "quantity" not in named.words:
        return True
    is_measured = pending.functions or pending.extreme or pending.much or pending.by or pending.order
    return "alias:amount" in features and bool((is_amount and pending.counts) or not is_measured)


def _as_thing(use: Use, sketch: Sketch, named: Attribute) -> Readings:
    """ "the positions of players", where a player is only a value that each row has."""
    word = use.lattice.question[use.tag.end - 1]
    waits = sketch.pending._replace(negation=False, limit=0) != Pending()
    if named.field.type != "text" or named.is_id or waits or not sketch.outputs or verbness(word) > 0.5:
        return
    if use.gap.asks or (use.gap.kind == "and" and sketch.role.startswith("output")):
        return
    is_name = named in (*named.sort.naming, named.sort.display) or named.is_unique
    if "name" not in word and (is_name or lexicon.categories(word)[:1] == ["person"]):
        vars_ = changed(sketch.vars, use.var, said=sketch.vars[use.var].said or "noun")
        yield sketch._replace(vars=vars_), "thing", ((f"attribute_as_thing:{is_name}", 1),)


def _attribute_roles(use: Use, sketch: Sketch, named: Attribute) -> Readings:
    x, pending = use.var, sketch.pending
    function = pending.functions[-1] if pending.functions else None
    column, anchor = Column(x, named), Column(owner(sketch.vars, x))
    done = pending._replace(functions=(), counts=False, much=False)
    if sketch.role == "order" and not pending.order and use.gap.kind == "and" and not use.gap.asks:
        ordered = (*sketch.orders, (Column(x, named, function), False))  # "by city, then by name"
        yield sketch._replace(orders=ordered, pending=done), "order", (("further_order", 1),)
    if pending.order:
        ordered = (*sketch.orders, (Column(x, named, function), pending.order < 0))
        yield sketch._replace(orders=ordered, pending=done._replace(order=0)), "order", ()
    elif pending.extreme or (pending.by and named.is_ordered):
        yield from _measured(use, sketch, named)
    elif pending.each:
        is_rate = named.is_quantity and "unsaid_head:attribute" in dict(use.tag.features)  # "per month"
        last = sketch.trail.previous if sketch.trail else None
        if named.is_quantity and "per" in use.gap.all and last and last.tag.kind == "attribute":
            is_rate = is_rate or last.tag.meaning[0].is_quantity  # "the fee per day"
        if not (pending.counts or pending.functions or is_rate):
            groups = (*sketch.groups, *(Column(x, part) for part in use.tag.meaning))
            yield sketch._replace(groups=groups, pending=pending._replace(each=False)), "group", ()
    elif pending.mode:
        ranked = with_rank(sketch, column, Column(OPEN, None, "count"), pending.mode)
        if use.gap.asks or not sketch.outputs or use.gap.kind == "and":
            ranked = ranked._replace(outputs=(*sketch.outputs, column))
        yield ranked, "mode", ()
    elif pending.most or pending.by or pending.test:
        if named.is_quantity:
            if pending.most:  # "the largest number of rooms"
                yield from _measured(
                    use,
                    sketch._replace(pending=pending._replace(most=0, extreme=(pending.most, None))),
                    named,
                )
            return
        for measure, features in _counts(use, named):
            if pending.test:
                tests = (*sketch.tests, Test(anchor, measure, *pending.test))
                yield (
                    sketch._replace(tests=tests, pending=pending._replace(test=None)),
                    "test_attribute",
                    features,
                )
            else:
                yield (
                    with_rank(sketch, anchor, measure, pending.most or pending.by),
                    "rank_attribute",
                    features,
                )
    elif pending.negation and not pending.counts:
        lacking = _lacking(named)
        vars_ = with_condition(sketch.vars, x, Condition(use.join, False, lacking))
        yield (
            sketch._replace(vars=vars_, pending=pending._replace(negation=False)),
            "missing",
            (
                ("missing_event", named.is_time and verbness(use.lattice.question[use.tag.start]) > 0.5),
                ("never_missing", lacking.op == "missing" and named.field.count >= named.sort.count),
            ),
        )
    else:
        yield from _shown(use, sketch._replace(pending=done), named)


def _lacking(named: Attribute) -> Filter:
    """Where every thing has a value, one with "no children" has 0, and one with "no wifi" has "None"."""
    field = named.field
    nothing = tuple(value for value in field.examples if str(value).lower() in ("no", "none"))
    if field.count < named.sort.count or named.flag:
        return Filter(named, "missing")
    if named.is_quantity and field.least == 0:
        return Filter(named, "=", 0)
    return Filter(named, "=", nothing) if nothing else Filter(named, "missing")


def _counts(use: Use, named: Attribute) -> Iterator[tuple[Column, Features]]:
    """ "how many authors", where each book has one: the different ones, or the books."""
    said = f"{not DISTINCT.isdisjoint(use.gap.all)}"
    if any(c.filter and c.filter.attribute is named for c in use.sketch.vars[use.var].conditions):
        said = "given"
    yield (
        Column(use.var, named, "count"),
        (
            (f"count_values:{said}", 1),
            ("count_quantity", (named.is_quantity or named.is_time or bool(named.flag)) and said == "False"),
        ),
    )
    if not named.is_unique and not named.is_quantity and not named.field.is_list:
        yield Column(use.var, None, "count"), ((f"count_rows:{said}", 1),)


def _shown(use: Use, sketch: Sketch, named: Attribute) -> Readings:
    x, pending = use.var, use.sketch.pending
    options: list[tuple[tuple[Column, ...], Features]] = []
    if isinstance(pending.counts, str):  # "what share of the revenue"
        if named.is_quantity and not sketch.outputs and pending.functions in ((), ("sum",)):
            is_each = lexicon.is_plural(use.lattice.question[use.tag.end - 1]) and named.words[-1:] != (
                use.lattice.question[use.tag.end - 1],
            )
            yield (
                sketch._replace(outputs=(Column(x, None if is_each else named, pending.counts),)),
                "output_count",
                (("share_of_sum", 1),),
            )
        return
    if pending.much and not named.is_quantity:
        return
    if pending.counts and pending.functions in ((), ("sum",)):
        options += [((column,), features) for column, features in _counts(use, named)]
    if not pending.counts or named.is_quantity:
        functions = pending.functions or (None,)
        is_counted = (pending.counts or pending.much) and not pending.functions
        columns = tuple(Column(x, part, f) for f in functions for part in use.tag.meaning)
        options.append((columns, (("count_is_attribute", is_counted),)))
    before = (
        sketch.outputs[-1] if sketch.outputs and use.gap.words in (("and",), (",",), (",", "and")) else None
    )
    if (
        before
        and before.attribute
        and before.function
        and not pending.functions
        and (not pending.counts or (named.is_quantity and before.function != "count"))
        and sketch.role == "output_attribute"
    ):
        shared = [
            c.function for c in sketch.outputs if c.attribute is before.attribute
        ]  # "average height and weight"
        if named.is_ordered or before.function == "count":
            options.append(
                (
                    tuple(Column(x, named, function) for function in shared),
                    ((f"function_carries_over:{named.is_quantity}:{before.function == 'count'}", 1),),
                )
            )
    question = use.lattice.question
    is_many = question[use.tag.start] in ("number", "amount") or question[use.tag.end - 1] in ("much", "many")
    is_listing = lexicon.is_plural(question[use.tag.end - 1]) or not LISTING.isdisjoint(use.gap.all)
    is_many = is_many or not (sketch.outputs or is_listing or SUMMED.isdisjoint(named.words))
    if named.is_quantity and not pending.functions and (pending.counts or pending.much or is_many):
        options.append(((Column(x, named, "sum"),), (("unsaid_sum", 1), ("sum_is_unsaid", 1))))
    if named.is_quantity and pending.functions == ("sum",):
        options.append(((Column(x, named),), (("total_as_plain", 1),)))
    for columns, features in options:
        result, more = with_output(use, sketch, *columns)
        yield result, "output_attribute", features + more
    if not sketch.mention and (named.is_quantity or not pending.counts):
        is_listed = bool(pending.counts) or use.gap.asks or "their" in use.gap.all
        is_listed = is_listed or not (sketch.outputs or question[0] in BE | DO | HAVE)
        is_listed = is_listed or (
            verbness(question[use.tag.end - 1]) > 0.5
            and named.field.count >= named.sort.count
            and named.field.least != 0
        )
        is_listed = is_listed or (use.gap.kind == "and" and sketch.role.startswith("output"))
        is_constant = named.field.count >= named.sort.count and named.field.least != 0
        is_listed = is_listed or (is_constant and (use.gap.preposition in ("with", "by")))
        yield (
            sketch._replace(mention=Column(x, named, (pending.functions or (None,))[-1])),
            "mention",
            (("mention_first", not sketch.outputs), (LISTED, is_listed)),
        )


def _measured(use: Use, sketch: Sketch, named: Attribute) -> Readings:
    """ "the highest price": what has it, or the price itself."""
    x, pending = use.var, sketch.pending
    sign, adjective = pending.extreme or (pending.by, None)
    if named.field.type == "text" and adjective in ("long", "short") and not named.field.is_list:
        named, adjective = use.lattice.terms.part_of(named, "length"), "large"
    if not named.is_ordered:
        return
    features: Features = (
        ("measure_is_id", named.is_id),
        ("most_of_time", adjective is None and named.is_time),
    )
    if adjective and adjective not in GENERIC:
        fit, direction = use.lattice.terms.measures(adjective).get(named, (0.0, 0))
        sign *= direction * SCALES[adjective].sign if fit > 0.5 else 1
        features += (("unfit", (1 - fit) / 2),)
    if adjective in ("high", "low") and named.is_rank:
        sign = -sign
    function = pending.functions[-1] if pending.functions else None
    is_modifier = any(
        t.kind == "thing" and not dict(t.features).get("doubt") for t in use.lattice.tags_at(use.tag.end)
    )
    is_of_many = is_one_of_many(sketch.vars, x) and named.is_quantity and not function
    manner = "said" if sketch.vars[x].said else "by" if pending.by else adjective is None
    options = [(function, "")]
    if named.is_quantity and (function == "sum" or (function is None and x > 0)):
        options.append((None, "total_as_plain") if function else ("sum", "unsaid_sum"))
    for chosen, feature in options:
        anchor = Column(owner(sketch.vars, x) if chosen else x)
        if not any(rank.anchor == anchor and rank.limit == 1 for rank in sketch.ranks):
            is_early = (
                not sketch.outputs
                or (sketch.role.startswith("output") and use.gap.kind == "and")
                or use.gap.asks
            )
            more: Features = (
                (f"rank_of_many:{manner}:{chosen}", is_of_many),
                ("rank_as_if_output", is_early and not is_modifier),
                (feature or "rank_by_attribute", 1),
            )
            yield with_rank(sketch, anchor, Column(x, named, chosen), sign), "rank", features + more
    if pending.extreme and pending.limit and not sketch.outputs and not is_modifier:  # "the 3 highest prices"
        ranked = with_rank(sketch, Column(x), Column(x, named), sign)
        yield (
            ranked._replace(outputs=(Column(x, named),)),
            "output_attribute",
            (*features, ("best_values", 1)),
        )
    question = use.lattice.question
    is_of_who = not sketch.outputs and question[0] in ("which", "who") and question[1] in HAVE
    if pending.extreme and not (pending.limit or pending.skip or is_of_who) and use.gap.preposition != "by":
        features += (("extreme_as_output_before_noun", is_modifier),)  # "the highest revenue company"
        columns = [Column(x, named, f) for f in (*pending.functions, "max" if sign > 0 else "min")]
        result, more = with_output(
            use, sketch._replace(pending=pending._replace(extreme=None, functions=(), counts=False)), *columns
        )
        is_thing = any(column[1:] == (None, None) for column in sketch.outputs)
        more += (
            ("extreme_as_output", 1),
            (f"extreme_as_output:{use.gap.kind}:{'which' in use.gap.all}", 1),
            ("extreme_as_output_of_thing", is_thing and not use.gap.asks),
        )
        yield result, "output_attribute", features + more
