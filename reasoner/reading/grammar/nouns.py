"""Rules for words that name things: "customers", "who", "the suppliers of"."""

from collections.abc import Iterator

from reasoner.reading.composing.sketch import (
    OPEN,
    Also,
    Column,
    Condition,
    Pending,
    Sketch,
    Test,
    ancestors,
    changed,
    grown,
    negated_branch,
    owner,
    with_condition,
)
from reasoner.reading.english.lexicon import graded
from reasoner.reading.english.tables import BE, DO, POSSESSIVES, PREPOSITIONS
from reasoner.reading.grammar.use import (
    Readings,
    Use,
    bearing,
    continues_a_denial,
    denies_the_verb,
    say_steps,
    with_output,
    with_rank,
)
from reasoner.reading.sorts import reverse
from reasoner.reading.tagging.tags import Features


def noun(use: Use) -> Readings:
    """ "customers", "who", "the suppliers of"."""
    sketch, tag, x, gap = use.sketch, use.tag, use.var, use.gap
    var, vars_, pending = sketch.vars[x], sketch.vars, sketch.pending
    features: Features = ()
    if tag.kind == "wh" and var.said:
        return
    if var.is_vague and sketch.trail and sketch.trail.tag.kind == "wh" and not use.path and DO & gap.all:
        return  # in "what did the author write", the author is not what is asked for
    if var.said and x and pending.negation and "but" in gap.all and not tag.meaning.path:
        return  # "has a funder but no funder from" speaks of other funders
    if tag.meaning.path and use.path and tag.sort is vars_[sketch.tip].sort and _is_said_of_the_last(use):
        return
    if var.said == "name":
        features = (("name_then_noun" if gap.is_empty and x == sketch.tip else "noun_for_name", 1),)
    elif var.said:
        is_echo = (
            pending.each or pending.negation or pending.counts or pending.most or pending.test or gap.asks
        )
        features = ((f"noun_again:{'operator' if is_echo else gap.kind}", 1),)
    elif not use.path and sketch.trail:
        features = (("noun_confirms", 1),)
    if use.path and gap.is_empty and sketch.role in ("filter", "name", "extreme"):
        features += ((f"modifier_of_other:{sketch.role}", 1),)
    if use.path and use.path[-1].link.rivals and not tag.meaning.path:
        features += bearing(use)
    if not var.said and "not_a_noun" not in dict(tag.features):
        vars_ = changed(vars_, x, said="noun", is_vague=tag.kind != "thing")
    if tag.meaning.category:
        vars_ = grown(vars_, x, tag.meaning.category, use.join, pending.negation, said=True)
        vars_ = with_condition(vars_, len(vars_) - 1, Condition("and", False, tag.meaning.filter))
        sketch = sketch._replace(pending=pending._replace(negation=False))
    elif tag.meaning.filter and sketch.role == "verb" and x and denies_the_verb(use):
        vars_ = negated_branch(with_condition(vars_, x, Condition("and", False, tag.meaning.filter)), x)
        sketch = sketch._replace(pending=pending._replace(negation=False))
    elif tag.meaning.filter and continues_a_denial(use):
        vars_ = with_condition(vars_, x, Condition("or", False, tag.meaning.filter))
        sketch = sketch._replace(pending=pending._replace(negation=False))
    elif tag.meaning.filter:
        vars_ = with_condition(vars_, x, Condition(use.join, pending.negation, tag.meaning.filter))
        sketch = sketch._replace(pending=pending._replace(negation=False))
    if pending.negation and not var.said and not use.path and x > 0 and not tag.meaning.filter:
        vars_, sketch = negated_branch(vars_, x), sketch._replace(pending=pending._replace(negation=False))
    tip = x
    if path := tag.meaning.path:
        if use.path and gap.kind == "and" and pending.negation:  # "the author but not the editor of"
            earlier = (m for m in sketch.moves() if m.tag.kind == "role" and m.tag.sort is tag.sort)
            features += (("denied_role_of_another", any(not m.path for m in earlier)),)
        is_anew = var.step_said and use.lattice.question[tag.end] in ("of", "in") and sketch.role == "verb"
        if not is_anew and (said := say_steps(use, vars_, reverse(path))):
            vars_, features = said[0], features + said[1]
            if (
                len(path) == 1
                and path[0].source is path[0].target
                and use.lattice.question[tag.end] == "of"
                and gap.kind != "be"
            ):
                features += (("role_of_earlier", 1),)
        elif (
            var.step is path[0].back and len(path) == 2
        ):  # "the roles of the actors in": the edge is half made
            vars_ = changed(vars_, x, step_said=True)
            if (
                not any(v.parent == var.parent and v.step is path[1] for v in vars_)
                and vars_[var.parent].step is not path[1].back
            ):
                vars_ = grown(vars_, var.parent, path[1:], said=True)
                tip = len(vars_) - 1
        elif (
            var.said
            and not pending.negation
            and any(v.parent == x and v.step is path[0] and v.step_said for v in vars_)
        ):
            features += (("role_again", 1),)  # "for each coach, give the coach's name"
        elif (holder := _possessor(use)) is not None:
            vars_ = changed(vars_, x, also=(*var.also, Also(holder, path[0].link, not path[0].forward)))
        else:
            is_denied = pending.negation and bool(var.said) and not use.path  # "were never the lead of"
            vars_ = grown(vars_, x, path, negated=is_denied, said=True)
            sketch = sketch._replace(
                pending=sketch.pending._replace(negation=sketch.pending.negation and not is_denied)
            )
            tip = len(vars_) - 1
    sketch = sketch._replace(vars=vars_)
    question = use.lattice.question
    is_asked = question[tag.start - 1] in ("which", "what") and (
        tag.start == 1 or sketch.role == "verb" or question[tag.start - 2] in PREPOSITIONS
    )
    if tag.meaning.is_counted:
        sketch = sketch._replace(pending=_counting(sketch.pending))
    waits = pending.counts or pending.most or pending.test or pending.each or pending.mode
    if waits and tag.end in use.lattice.modifiers and not path:  # "how many film ratings" counts no films
        yield sketch._replace(tip=tip), "thing", (*features, ("noun_as_modifier", 1))
        features += (("modifier_takes_operator", 1),)
    for ranked, extra in _role_ranks(use, sketch, tip) if path else ((sketch, ()),):
        for result, role, more in _noun_roles(use, ranked):
            is_rank = var.sort.link and tag.meaning.filter  # "sergeants" are people, and no edges
            if role == "output_thing" and ("not_a_noun" in dict(tag.features) or is_rank):
                continue
            more += (("asked_noun_not_shown", is_asked and role == "thing"),)
            yield result._replace(tip=tip), role, features + extra + more


def _possessor(use: Use) -> int | None:
    """Whose it is, in "who restored a work that their employer owns"."""
    question, vars_, start = use.lattice.question, use.sketch.vars, use.tag.start
    if question[start - 1 - (question[start - 1] == "own")] not in POSSESSIVES or use.sketch.role == "versus":
        return None
    line = list(ancestors(vars_, use.var))[1:] if use.path and not use.gap.is_theirs else []
    return next((i for i in reversed(line) if vars_[i].sort is use.tag.meaning.path[-1].target), None)


def _is_said_of_the_last(use: Use) -> bool:
    """In "Leeds is a part of" and "people who are parents", the role is the subject's own."""
    gap, question = use.gap, use.lattice.question
    is_inverted = question[0] in BE and use.sketch.role == "name" and gap.words in (("a",), ("an",), ("the",))
    is_copula = not BE.isdisjoint(gap.words) and not gap.preposition and gap.kind in ("be", "relative")
    is_whole = question[use.tag.end] == "of" or not question.is_content(use.tag.end)
    return is_whole and (
        is_inverted or (is_copula and POSSESSIVES.isdisjoint(gap.words) and use.sketch.role != "verb")
    )


def _counting(pending: Pending) -> Pending:
    """ "the highest order count" is the highest number of orders."""
    if pending.extreme and not pending.by:
        return pending._replace(extreme=None, most=pending.extreme[0])
    return pending if pending.most or pending.test else pending._replace(counts=True)


def _role_ranks(use: Use, sketch: Sketch, far: int) -> Iterator[tuple[Sketch, Features]]:
    """ "the top scorer" has the most such edges, and "the highest point" of states is the highest of all."""
    question, x = use.lattice.question, use.var
    yield sketch, ()
    if (
        sketch.pending.limit
        and "top" in use.gap.all
        and not sketch.ranks
        and not sketch.pending.extreme
        and far != x
        and "by" not in question.words[use.tag.end :]
    ):
        yield with_rank(sketch, Column(x), Column(far, None, "edges"), 1), (("top_role", 1),)
    grade = graded(question[use.tag.start])
    if grade and grade[0] == "est" and not use.tag.meaning.plural and "each" not in question.words:
        for named, (fit, sign) in use.lattice.terms.measures(grade[1]).items():
            if named.sort is use.tag.sort and fit > 0.9:
                yield with_rank(sketch, Column(x), Column(x, named), sign), (("role_is_extreme", 1),)


def _by_sign(sketch: Sketch) -> int:
    """ "the smallest team by number of people" has the fewest."""
    return sketch.pending.extreme[0] if sketch.pending.extreme else sketch.pending.by


def _noun_roles(use: Use, sketch: Sketch) -> Readings:
    x, gap, pending, outputs = use.var, use.gap, sketch.pending, sketch.outputs
    counted, anchor = Column(x, None, "count"), Column(owner(sketch.vars, x))
    is_name = sketch.vars[x].said == "name"
    if pending.each:
        if not (pending.counts or pending.most or pending.test):
            yield (
                sketch._replace(groups=(*sketch.groups, Column(x)), pending=pending._replace(each=False)),
                "group",
                (),
            )
    elif pending.most or (pending.by and not pending.functions):
        yield (
            with_rank(sketch, anchor, counted, pending.most or _by_sign(sketch)),
            "rank_count",
            (("count_own_rows", anchor.var == OPEN),),
        )
        if pending.by and not pending.counts:
            yield sketch, "thing", ()
    elif pending.mode:
        ranked = with_rank(sketch, Column(x), Column(OPEN, None, "count"), pending.mode)
        yield ranked._replace(outputs=outputs or (Column(x),)), "mode", ()
    elif pending.test:
        tested = sketch._replace(
            tests=(*sketch.tests, Test(anchor, counted, *pending.test)), pending=pending._replace(test=None)
        )
        yield tested, "test_count", (("count_own_rows", anchor.var == OPEN),)
    elif isinstance(pending.counts, str):
        if not outputs and not pending.functions:
            share = (Column(x, None, pending.counts),)
            yield sketch._replace(outputs=share, pending=pending._replace(counts=False)), "output_count", ()
    elif pending.counts and pending.functions in ((), ("sum",)):
        sketch = sketch._replace(pending=pending._replace(counts=False, functions=(), order=0))
        if pending.order:
            yield sketch._replace(orders=(*sketch.orders, (counted, pending.order < 0))), "order", ()
            return
        result, features = with_output(use, sketch, counted)
        yield result, "output_count", (*features, ("count_of_name", is_name))
        if outputs and not sketch.mention:
            yield sketch._replace(mention=counted), "mention", ()
    elif pending.counts:
        sketch = sketch._replace(pending=pending._replace(counts=False, functions=()))
        result, features = with_output(
            use, sketch, *(Column(x, None, f"{f}_count") for f in pending.functions)
        )
        yield result, "output_count_each", features
    elif pending.order and not pending.functions and not sketch.vars[x].sort.link:  # "sorted by supplier"
        orders = (*sketch.orders, (Column(x), pending.order < 0))
        yield (
            sketch._replace(orders=orders, pending=pending._replace(order=0)),
            "order",
            (("order_by_thing", 1),),
        )
        yield sketch, "thing", ()
    elif is_name or pending.functions or pending.order or pending.much:
        yield sketch, "thing", ()
    elif not outputs:
        result, features = with_output(use, sketch, Column(x))
        yield result, "output_thing", features
        if (
            gap.words[:1] and gap.words[0] in PREPOSITIONS and not {"which", "what"} & gap.all
        ) or use.lattice.question[0] in BE | {"does", "do", "did", "has", "have"}:
            yield sketch, "thing", ()
    else:
        if use.tag.kind != "wh":
            yield (
                sketch,
                "thing",
                (
                    (
                        "thing_after_and",
                        gap.kind == "and" and sketch.role.startswith("output") and bool(use.path),
                    ),
                    ("their_thing_not_shown", sketch.role.startswith("output") and gap.is_theirs),
                    ("thing_after_possessive", gap.kind == "possessive" and sketch.role == "output_thing"),
                ),
            )
        if Column(x) in outputs:
            return
        is_lone = len(outputs) == 1 and outputs[0][1:] == (None, None)
        is_asked = use.lattice.question[0] in ("which", "what") and use.lattice.question[1] not in BE
        is_owner = gap.kind == "possessive" and not is_asked  # but "which supplier's products" asks for one
        is_head = sketch.role == "output_thing" and (gap.is_empty or is_owner)
        if is_lone and (
            is_head
            or (
                (use.tag.kind == "wh" or gap.words[-1:] in (("which",), ("what",)))
                and gap.kind != "and"
                and "with" not in gap.all
                and not {"which", "what", "who"} & {*use.lattice.question.words[:2]}
            )
        ):
            yield sketch._replace(outputs=(Column(x),)), "output_thing", (("refocus", 1),)
        elif gap.asks or gap.kind in ("and", "stop", "with") or gap.words[-1:] == ("which",):
            result, features = with_output(use, sketch, Column(x))
            yield result, "output_thing", (*features, ("further_thing", 1))
