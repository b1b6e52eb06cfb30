"""What can be settled and judged only once the whole question is read."""

from collections.abc import Iterator
from itertools import pairwise

from reasoner.reading.composing.accounting import account
from reasoner.reading.composing.agency import shared_objects
from reasoner.reading.composing.lists import denied_choices
from reasoner.reading.composing.marks import place_marks
from reasoner.reading.composing.measures import Variants, anchors, open_counts, scopes, zeros
from reasoner.reading.composing.pending import dropped_columns, settle_pending
from reasoner.reading.composing.populations import populations
from reasoner.reading.composing.quantifiers import wholes
from reasoner.reading.composing.shape import are_plain, busy_vars, shape_features
from reasoner.reading.composing.sketch import (
    OPEN,
    Column,
    Condition,
    Sketch,
    Var,
    changed,
    grown,
    is_single,
    with_condition,
)
from reasoner.reading.composing.tenses import tenses
from reasoner.reading.composing.unread import unread_function_words
from reasoner.reading.english.lexicon import singular
from reasoner.reading.english.tables import BE, DO, HAVE, NEGATIONS, REQUESTS
from reasoner.reading.question import Question
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operators import is_broken_down
from reasoner.reading.tagging.tags import Features, Filter

MONEY = frozenset({"sale", "payment", "expense", "donation"})


def is_yes_or_no(question: Question) -> bool:
    is_more_asked = any(question[i - 1] == "?" and word in REQUESTS for i, word in enumerate(question.words))
    is_inverted = question[0] in BE | DO | HAVE and question[1] not in ("you", "i")
    return (is_inverted and not is_more_asked) or question[0] == "whether"


def _offered(question: Question, sketch: Sketch) -> Column | None:
    """ "is Atlas active or closed" asks which, and "yes" would not say."""
    moves = [
        m for m in sketch.moves() if m.role in ("name", "filter") or getattr(m.tag.meaning, "filter", None)
    ]
    *_, first, last = [None, None, *moves]
    if not (first and last and len(moves) > 2) or "either" in question.words:
        return None
    if not is_single(Sketch(moves[0].vars), moves[0].var):
        return None
    found = [c.filter for c in sketch.vars[last.var].conditions[-2:] if c.filter and not c.negated]
    if "or" not in question.words[first.tag.end : last.tag.start] or first.var != last.var or len(found) < 2:
        return None
    if found[0].attribute is not found[1].attribute or not {found[0].op, found[1].op} <= {"=", "named"}:
        return None
    return Column(last.var, None if found[0].op == "named" else found[0].attribute)


def _as_a_whole(question: Question, sketch: Sketch) -> Sketch:
    """ "did the repairs cost over 100 in total" asks for one sum, and not for one of each repairer."""
    if question[1] != "the" or is_single(sketch, 0):
        return sketch
    return sketch._replace(
        tests=tuple(
            t._replace(anchor=Column(OPEN)) if t.measure.attribute and t.anchor.var == 0 else t
            for t in sketch.tests
        )
    )


def _overall(lattice: Lattice, sketch: Sketch) -> Variants:
    """ "the average fuel per voyage" is one figure, and "hosts per zone, with counts" lists no hosts."""
    measures = [column for column in sketch.outputs if column.function]
    own = {Column(column.var) for column in measures}
    if len(own) == 1 and not sketch.ranks:
        is_mean = all(c.function in ("avg", "median") for c in measures) and "per" in lattice.question.words
        groups = tuple(group for group in sketch.groups if not (is_mean and group in own))
        outputs = tuple(column for column in sketch.outputs if column not in own or column in groups)
        sketch = sketch._replace(groups=groups, outputs=outputs)
    yield sketch, ()


def _columns(lattice: Lattice, sketch: Sketch) -> Variants:
    outputs, groups = sketch.outputs, sketch.groups
    if is_yes_or_no(lattice.question):
        is_choice = sketch.ranks and "or" in lattice.question.words  # "do we have more in A or B"
        if offered := _offered(lattice.question, sketch):
            yield sketch._replace(outputs=(offered,)), ()
        elif not is_choice and not any(column.attribute or column.function for column in outputs):
            yield _as_a_whole(lattice.question, sketch._replace(outputs=(Column(0),), exists=True)), ()
        return
    if not outputs:
        return
    measured = {column[:2] for column in outputs if column.function}
    outputs = tuple(  # "the average size of each type? List the type and the size"
        c
        for c in outputs
        if c.function or c in groups or c[:2] not in measured or not (c.attribute and c.attribute.is_quantity)
    )
    is_measured = bool(measured)
    is_subject = (
        next((m.role for m in sketch.moves() if m.role.startswith(("group", "output"))), "") == "group"
    )
    shown = tuple(
        g
        for g in groups
        if not any(
            c.var == g.var
            and not c.function
            and (c.attribute is g.attribute or not (g.attribute or is_subject))
            for c in outputs
        )
    )
    features = (
        ("group_idle", bool(groups) and not is_measured and not sketch.ranks),
        ("output_twice", len(outputs) - len(set(outputs))),
    )
    question = lattice.question
    amounts = [c for c in outputs if c.attribute and c.attribute.is_quantity and c not in groups]
    if amounts and groups and not (is_measured or sketch.ranks) and _are_many(sketch, amounts):
        summed = tuple(c._replace(function="sum") if c in amounts else c for c in outputs)
        is_asked = is_broken_down(question, 0) or question[0] == "how"  # "units sold by shop"
        yield sketch._replace(outputs=tuple(dict.fromkeys(shown + summed))), ((f"sum_of_each:{is_asked}", 1),)
    is_terse = question.is_content(0) and not lattice.free[0]
    is_tallied = (is_terse or is_broken_down(question, 0)) and not lattice.further_questions
    is_tallied = is_tallied and question[0] != "list"
    if sketch.ranks or not (
        groups and len(outputs) == 1 and outputs[0][1:] == (None, None) and is_tallied and shown
    ):
        yield sketch._replace(outputs=tuple(dict.fromkeys(shown + outputs))), features
        return
    counted = outputs[0]._replace(function="count")  # "orders per customer"
    yield sketch._replace(outputs=(*shown, counted)), (("unsaid_count", 1),)
    sort = sketch.vars[counted.var].sort
    for amount in sort.attributes.values() if not MONEY.isdisjoint(map(singular, sort.words)) else ():
        if amount.is_quantity and "amount" in amount.words:  # "sales by region" may be either
            yield (
                sketch._replace(outputs=(*shown, Column(counted.var, amount, "sum"))),
                (("unsaid_count", 1),),
            )


def _are_many(sketch: Sketch, columns: list[Column]) -> bool:
    """A group has several values of each column."""
    fixed = sketch.vars
    for group in sketch.groups:
        if not group.attribute or group.attribute.is_unique:
            fixed = with_condition(fixed, group.var, Condition("and", False, Filter(None, "named")))
    return not any(is_single(sketch._replace(vars=fixed), column.var) for column in columns)


def _leaves(lattice: Lattice, sketch: Sketch) -> Variants:
    """In "heads of departments", the second sort may only say what the first are."""
    yield sketch, ()
    vars_ = sketch.vars
    for move in sketch.moves():
        top = move.var - len(move.path) + 1
        is_last = move.role == "thing" and move.var == len(vars_) - 1 and max(busy_vars(sketch)) < top
        if (
            not is_last
            or all(step.total for step in move.path)
            or lattice.question[move.tag.start - 1] != "of"
        ):
            continue
        parent = vars_[top].parent
        if (
            are_plain(vars_[parent].conditions)
            and vars_[parent].said
            and sum(len(var.conditions) for var in vars_[top:]) == len(move.path) - 1
        ):
            conditions = tuple(c for c in vars_[parent].conditions if c.child != top)
            yield (
                sketch._replace(vars=changed(vars_[:top], parent, conditions=conditions)),
                (("leaf_dropped", 1),),
            )


def _operands(lattice: Lattice, sketch: Sketch) -> Variants:
    """A formula's other attribute needs a variable."""
    vars_ = sketch.vars
    for column in (*sketch.outputs, *(m.measure for m in sketch.measured)):
        var = vars_[column.var]
        for part in column.attribute.formula[1:] if column.attribute else ():
            near = [var, *(v for i, v in enumerate(vars_) if v.parent == column.var or i == var.parent)]
            if all(v.sort is not part.sort for v in near):
                vars_ = grown(
                    vars_,
                    column.var,
                    (next(s for s in var.sort.steps if s.to_one and s.target is part.sort),),
                )
    yield sketch._replace(vars=vars_), ()


def _is_denied_twice(var: Var) -> bool:
    """ "in 2021 but not in 2023" is not about one thing, which could not be in both."""
    equal = [
        (c.filter.attribute, c.negated) for c in var.conditions if c.filter and c.filter.op in ("=", "named")
    ]
    return any(not (key and key.field.is_list) and (key, False) in equal for key, negated in equal if negated)


def _exceptions(lattice: Lattice, sketch: Sketch) -> Variants:
    """ "cities that have no member under 20", where a city is only a value that members have."""
    yield sketch, (("negation_redundant", any(map(_is_denied_twice, sketch.vars))),)
    first, root = sketch.outputs[0], sketch.vars[0]
    if (
        len(sketch.outputs) == 1
        and first.var == 0
        and first.attribute
        and not first.attribute.is_unique
        and not first.function
    ) and sum(c.negated for c in root.conditions) == 1:
        words = lattice.question.words
        denied = next((i for i, word in enumerate(words) if word in NEGATIONS), len(words))
        is_had = not {"no", "any", "never", "without"}.isdisjoint(words)
        is_after = any(m.var == 0 and m.role == "thing" and m.tag.start > denied for m in sketch.moves())
        yield sketch._replace(excepts=True), ((f"excepts:{is_had}", 1), (f"excepts_noun:{is_after}", 1))


def _choices(lattice: Lattice, sketch: Sketch) -> Variants:
    """Whether "A or B and C" asks C of both."""
    yield sketch, ()
    joins = [[c.join for c in var.conditions if c.filter] for var in sketch.vars]
    words = lattice.question.words
    if any(("or", "and") in pairwise(own) for own in joins) and "or" in words:
        later = words[words.index("or") :]
        is_set_off = words[words.index("or") - 1] == "," or "either" in words
        if "and" in later or "but" in later:
            yield sketch._replace(or_is_loose=True), ((f"or_is_loose:{is_set_off}", 1),)


STAGES = (
    settle_pending,
    _overall,
    _columns,
    open_counts,
    _overall,
    anchors,
    scopes,
    zeros,
    populations,
    shared_objects,
    denied_choices,
    tenses,
    place_marks,
    wholes,
    _leaves,
    _operands,
    _exceptions,
    _choices,
)


def finish(lattice: Lattice, sketch: Sketch) -> Iterator[tuple[Sketch, Features, list[int]]]:
    """Each whole reading that a sketch gives, with its further features and where its unread words are."""
    if not sketch.vars:
        return
    variants: list[tuple[Sketch, Features]] = [(sketch, ())]
    for stage in STAGES:
        variants = [(new, features + more) for old, features in variants for new, more in stage(lattice, old)]
    moves = sketch.moves()
    for variant, features in variants:
        skipped, unread = account(lattice, variant, moves)
        joiners = unread_function_words(lattice, variant, moves)
        ignored = {
            name.removesuffix("_ignored") for name, value in features if value and name.endswith("_ignored")
        }
        joiners += [m.tag.start for m in moves if m.tag.kind == "tally" and m.tag.meaning.value in ignored]
        joiners += dropped_columns(variant, moves, features)
        features += (
            *skipped,
            *shape_features(lattice, variant, moves),
            ("unread_joiner", len(joiners)),
            ("unread", len(unread)),
        )
        yield variant, features, sorted(unread + joiners)
