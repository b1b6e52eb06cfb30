"""The evidence that only a whole reading gives: is its shape one that a question would have?"""

import math
from collections.abc import Iterator

from reasoner.reading.composing.expectations import is_focus_unmet, number_features, wh_unmet
from reasoner.reading.composing.sketch import (
    OPEN,
    Column,
    Condition,
    Move,
    Sketch,
    ancestors,
    is_one_of_many,
    link_to,
    owner,
)
from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import BE, FORMER, MEANS
from reasoner.reading.sorts import Step
from reasoner.reading.tagging.lattice import Lattice


def busy_vars(sketch: Sketch) -> set[int]:
    measured = [column for m in sketch.measured for column in (m.measure, m.anchor)]
    return {
        column.var for column in (*sketch.outputs, *measured, *sketch.groups, *(c for c, _ in sketch.orders))
    }


SHARING = frozenset(
    {"same", "other", "also", "co", "together", "share", "shared", "else", "alongside", "with"}
)
RAREST = 2.5  # the logarithm of a ratio of edges, past which a rarer relation is no less likely
AS_COMMON = 1.4  # and within which the commoner of two verbs is no likelier


def shape_features(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Iterator[tuple[str, float]]:
    vars_, outputs = sketch.vars, sketch.outputs
    compared = {c.child for var in vars_ for c in var.conditions if c.versus and c.versus.is_own}
    held = {i for i in range(len(vars_)) if not compared.isdisjoint(ancestors(vars_, i))} - compared
    busy = busy_vars(sketch) | held
    for i, var in enumerate(vars_):
        step, filters = var.step, [c.filter for c in var.conditions if c.filter]
        if step and not var.conditions and i not in busy and not link_to(vars_, i).negated:
            is_implied = var.step_said or step.source.link  # "actors" have acted in something
            yield f"{'implied' if is_implied and not var.said else 'idle'}_leaf:{var.said}:{step.total}", 1
            yield "idle_twin", any(v is not var and v.parent == var.parent and v.step is step for v in vars_)
        if (
            not var.said
            and not var.sort.link
            and len(vars_) > 1
            and not var.step_said
            and (i in busy or filters)
        ):
            near = step or (vars_[1].step.back if vars_[1].step else None)
            use = "value" if any(f.op == "=" for f in filters) else "output" if i in busy else "condition"
            yield (
                f"unsaid_owner:{use}:{near is not None and near.to_one}:{var.sort in lattice.heard_sorts}",
                1,
            )
        if step and i in busy and not var.conditions and not link_to(vars_, i).negated:
            yield "shown_twin", any(v.parent == var.parent and v.step is step and v.conditions for v in vars_)
        if step and step.link.is_former and ("mark", "ended") not in sketch.marks:
            yield "former_unasked", not step.source.link and FORMER.isdisjoint(lattice.question.words)
        if step and step.total and var.step_said and not var.conditions and link_to(vars_, i).negated:
            yield "denied_of_none", 1  # every thing has such an edge
        if step and not var.said and not var.sort.link:
            is_denied = any(c.negated for c in var.conditions) and is_one_of_many(vars_, i)
            yield "negation_below_unsaid", is_denied
            is_timed = any(m.var == i and "guess:time" in dict(m.features) for m in moves)
            own = vars_[owner(vars_, i)].sort.attributes.values()
            yield "time_of_unsaid", is_timed and any(attribute.is_time for attribute in own)
        if step and (not step.source.link or var.parent == 0):
            yield from _unsaid_step_features(lattice, sketch, i, step)
        for found in filters:
            if found.op in ("=", "named") and len(filters) == 1 and are_plain(var.conditions):
                is_output = any(
                    c.var == i
                    and not c.function
                    and (c.attribute is found.attribute or (not c.attribute and found.op == "named"))
                    for c in outputs
                )
                yield f"output_is_given:{len(outputs) == 1}", is_output and not sketch.exists
            else:
                yield (
                    "only_output_is_filtered",
                    outputs == (Column(i, found.attribute),)
                    and found.attribute is not None
                    and found.op in ("=", "<", ">", "<=", ">=", "between"),
                )
    for rank in sketch.ranks:
        named = [
            i
            for i, var in enumerate(vars_)
            if var.said == "name" and len(var.conditions) == 1 and var.step and var.step.back.to_one
        ]
        yield (
            "rank_of_one",
            any(vars_[i].parent == rank.anchor.var for i in named)
            or (vars_[rank.anchor.var].said == "name" and len(vars_[rank.anchor.var].conditions) == 1),
        )
    plain = [column for column in outputs if not column.function]
    if len(plain) < len(outputs) and plain and not sketch.groups:
        yield "measure_beside_plain", 1
    measured = {column.var for column in outputs if column.function and column.attribute}
    for column in (c for c in plain if c.attribute and c.attribute.is_quantity and c not in sketch.groups):
        yield "quantity_beside_measure", column.var in measured and not sketch.ranks
    yield from _return_features(lattice, sketch)
    if any("count_rows:False" in dict(move.features) for move in moves):
        yield "count_of_all_rows", len(vars_) == 1 and len(outputs) == 1 and not vars_[0].conditions
    for column in outputs:
        if column.function in ("count", "edges") and any(
            c.var == column.var and (not c.attribute or c.attribute.is_unique) for c in plain
        ):
            yield "count_of_one", 1
        is_best = any(rank.anchor == Column(column.var) and rank.limit == 1 for rank in sketch.ranks)
        is_one = any(
            m.var == column.var
            and m.role == "output_count"
            and m.tag.kind == "thing"
            and not m.tag.meaning.plural
            for m in moves
        )
        yield "count_of_one", is_best and is_one  # "the number of the largest order"
        var = vars_[column.var]
        yield (
            "count_of_given",
            column.function == "count"
            and not column.attribute
            and var.said == "name"
            and len(var.conditions) == 1,
        )
    for item in sketch.measured:
        if item.measure.function and item.anchor.var != item.measure.var:
            line = [i for i in ancestors(vars_, item.measure.var) if i > max(item.anchor.var, 0)]
            is_single = all((s := vars_[i].step) and s.to_one for i in line)
            is_single = is_single and (
                item.anchor.var != OPEN
                or any(not c.attribute or c.attribute.is_unique for c in plain if c.var == 0)
            )
            yield (
                "measure_of_one",
                is_single and not (item.measure.attribute and item.measure.attribute.field.is_list),
            )
    if sketch.pending.limit and not sketch.orders:
        said = {name for move in moves for name, _ in move.features}
        yield (
            "limit_of_any:"
            + ("top" if "limit:top" in said else "first" if "limit:first" in said else "bare"),
            1,
        )
        yield (
            "limit_idle",
            sketch.pending.limit == 1 or any(c.function for c in outputs) or bool(sketch.ranks),
        )
    yield from number_features(lattice, sketch, moves)
    yield from _particle_features(lattice, sketch)
    if moves[0].tag.kind == "wh" and any(
        var.step_said and not var.said and not var.conditions and i not in held for i, var in enumerate(vars_)
    ):
        is_subject = lattice.question[0] != "where" and any(v.step_said for v in vars_ if v.parent == 0)
        yield "wh_beside_open_verb", not is_subject
    yield "focus_unmet", is_focus_unmet(lattice, sketch, moves)
    if unmet := wh_unmet(lattice, sketch, moves):
        yield f"wh_unmet:{lattice.question[0][:4]}", unmet
    if (
        lattice.question[0] == "who"
        and lattice.question[1] not in BE | {"'s"}
        and moves[0].tag.start
        and not outputs[0].attribute
    ):
        yield "who_is_not_the_answer", 1
    if (
        moves[0].tag.start == 1
        and lattice.question[0] == "which"
        and not any(m.role.startswith(("output", "mode")) or m.tag.kind == "thing" for m in moves[:4])
    ):
        yield "which_unmet", 1


def _return_features(lattice: Lattice, sketch: Sketch) -> Iterator[tuple[str, float]]:
    """To go along a relation and back, through a thing that is not spoken of, takes a word such as "with"."""
    vars_ = sketch.vars
    for var in vars_ if SHARING.isdisjoint(lattice.question.words) else ():
        middle = vars_[var.parent]
        if var.step and middle.step and var.step is middle.step.back and not var.step.link.relation.symmetric:
            yield "return_uncued", not middle.said


def _unsaid_step_features(
    lattice: Lattice, sketch: Sketch, i: int, step: Step
) -> Iterator[tuple[str, float]]:
    var, link = sketch.vars[i], step.link
    if var.step_said or (var.sort.link and any(v.step_said and v.parent == i for v in sketch.vars)):
        return
    is_loop = link.head is link.tail and not step.source.link
    is_by = not {"by", "whose", "'s"}.isdisjoint(lattice.question.words)
    yield "unsaid_verb", bool(link.own_words) and link.is_verb
    yield "unsaid_specific_verb", link.is_specific
    yield "unsaid_loop", is_loop and bool(var.conditions or not var.sort.link)
    yield "unsaid_among_rivals", bool(link.rivals)
    yield "unsaid_authorship", is_by and link.is_authorship and bool(link.rivals)
    rarity = math.log(max(1, *(rival.edges for rival in (link, *link.rivals))) / max(1, link.edges))
    is_among_verbs = link.is_specific and any(rival.is_specific for rival in link.rivals)
    yield "unsaid_among_verbs", is_among_verbs
    yield "unsaid_rarer", min(RAREST, max(0.0, rarity - AS_COMMON * is_among_verbs))


def _particle_features(lattice: Lattice, sketch: Sketch) -> Iterator[tuple[str, float]]:
    """ "where does it ship to"."""
    last = next((word for word in reversed(lattice.question.words) if word.isalpha()), "")
    words = {word for var in sketch.vars if var.step for word in var.step.link.words}
    verbs = {lexicon.base(lattice.question[i], "v") or lattice.question[i] for i in sketch.skipped}
    for particle, other in (("from", "to"), ("to", "from")):  # "sent", "received"
        is_alone = (
            verbs & {*MEANS[particle]} and not verbs & {*MEANS[other]} and other not in lattice.question.words
        )
        if is_alone and words & {particle, other}:
            yield "preposition_fits" if particle in words else "preposition_clashes", 1
    for particle in ("from", "to") if last in ("from", "to") else ():
        if words & {particle, *MEANS[particle]}:
            yield "preposition_fits" if particle == last else "preposition_clashes", 1


def are_plain(conditions: tuple[Condition, ...]) -> bool:
    return all(c.join == "and" and not c.negated for c in conditions)
