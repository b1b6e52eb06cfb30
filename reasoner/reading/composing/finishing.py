"""What can be settled and judged only once the whole question is read."""

from collections.abc import Iterator
from itertools import pairwise

from reasoner.reading.composing.accounting import account, used_terms
from reasoner.reading.composing.measures import GUESSES, Variants, anchors, open_counts, scopes, zeros
from reasoner.reading.composing.shape import are_plain, busy_vars, shape_features, unread_function_words
from reasoner.reading.composing.sketch import (
    SHARES,
    Also,
    Column,
    Condition,
    Move,
    Pending,
    Sketch,
    Var,
    ancestors,
    changed,
    grown,
    negated_branch,
    negated_link,
    with_condition,
)
from reasoner.reading.english.lexicon import singular, verbness
from reasoner.reading.english.tables import BE, DO, HAVE, NEGATIONS, RELATIVES, REQUESTS, SCALES
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operators import is_breakdown
from reasoner.reading.tagging.tags import Features, Filter, Operator

MONEY = frozenset({"sale", "payment", "expense", "donation"})
ENDINGS = frozenset({"end", "to", "until", "left", "termination", "expiry"})


def is_yes_or_no(lattice: Lattice) -> bool:
    question = lattice.question
    is_more_asked = any(question[i - 1] == "?" and word in REQUESTS for i, word in enumerate(question.words))
    is_inverted = question[0] in BE | DO | HAVE and question[1] not in ("you", "i")
    return (is_inverted and not is_more_asked) or question[0] == "whether"


def _pending(lattice: Lattice, sketch: Sketch) -> Variants:
    """Operators and mentions that never met their argument."""
    pending, mention = sketch.pending, sketch.mention
    if pending._replace(limit=0, each=False, order=0, negation=False, much=False) != Pending():
        return
    features: Features = (("each_left", pending.each), ("order_left", bool(pending.order)))
    if pending.much and not any(c.attribute and c.attribute.is_quantity for c in sketch.outputs):
        return
    if mention:
        if not mention.attribute or mention.function:
            return
        is_sparse = mention.attribute.field.count < mention.attribute.sort.count
        if mention.attribute.is_quantity and mention.attribute.field.least == 0:  # "loans in arrears"
            some = Condition("and", False, Filter(mention.attribute, ">", 0))
            sketch, is_sparse = sketch._replace(vars=with_condition(sketch.vars, mention.var, some)), True
        elif is_sparse:  # "customers with a phone"
            sketch = sketch._replace(
                vars=with_condition(
                    sketch.vars, mention.var, Condition("and", True, Filter(mention.attribute, "missing"))
                )
            )
        features += ((f"mention_left:{is_sparse}", 1),)
    if not pending.negation:
        yield sketch, features
        return
    tip = sketch.tip  # "services that were never used"
    if any(c.join == "both" for var in sketch.vars for c in var.conditions):
        return  # in "that Ann visited but Bob did not", it is of one of the two
    if (
        tip > 0
        and sketch.role == "verb"
        and not {"nobody", "none", "nothing"}.isdisjoint(lattice.question.words)
    ):
        yield (
            sketch._replace(vars=negated_branch(sketch.vars, tip)),
            features,
        )  # "bands that influenced nobody"
    if tip > 0 and not sketch.vars[tip].step_said:
        top = list(ancestors(sketch.vars, tip))[-2]
        yield sketch._replace(vars=negated_link(sketch.vars, top)), (*features, ("negation_looks_back", 1))
    steps = [step for step in sketch.vars[0].sort.steps if not step.total]
    is_last = sketch.trail is not None and sketch.trail.role == "skip"
    for step in steps[: GUESSES + 1] if len(sketch.vars) == 1 and is_last else ():
        yield (
            sketch._replace(vars=grown(sketch.vars, 0, (step,), negated=True)),
            (*features, ("negation_of_unsaid", len(steps))),
        )


def _marks(lattice: Lattice, sketch: Sketch) -> Variants:
    """ "indirectly", "formerly", "in descending order": each belongs to some part of the whole."""
    features: Features = ()
    for name, value in sketch.marks:
        vars_ = sketch.vars
        steps = [(i, var.step) for i, var in enumerate(vars_) if var.step]
        if name != "mark":
            sketch = _directed(lattice, sketch, name, value)
        elif value in ("chain", "ended", "ever"):
            fit = [
                i
                for i, s in steps
                if (s.link.head is s.link.tail if value == "chain" else s.link.relation.ended_by)
            ]
            if not fit and value != "ever":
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


def _columns(lattice: Lattice, sketch: Sketch) -> Variants:
    outputs, groups = sketch.outputs, sketch.groups
    if is_yes_or_no(lattice):
        is_choice = sketch.ranks and "or" in lattice.question.words  # "do we have more in A or B"
        if not is_choice and not any(column.attribute or column.function for column in outputs):
            yield sketch._replace(outputs=(Column(0),), exists=True), ()
        return
    if not outputs:
        return
    is_measured = any(column.function for column in outputs)
    shown = tuple(
        g
        for g in groups
        if not any(
            c.var == g.var and not c.function and (c.attribute is g.attribute or not g.attribute)
            for c in outputs
        )
    )
    features = (
        ("group_idle", bool(groups) and not is_measured and not sketch.ranks),
        ("output_twice", len(outputs) - len(set(outputs))),
    )
    question = lattice.question
    is_terse = question.is_content(0) and not lattice.free[0]
    is_tallied = (
        "per" in question.words or is_terse or any(is_breakdown(question, i) for i in range(question.size))
    )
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


def _shares(lattice: Lattice, sketch: Sketch) -> Variants:
    """In "what percentage of French customers have ordered", the whole is what is said before the verb."""
    if sketch.outputs[0].function not in SHARES:
        yield sketch, ()
        return
    question, moves = lattice.question, sketch.moves()
    noun = next(move.tag.end for move in moves if move.role == "output_count")
    verbs = [i for i in range(noun, question.size) if question[i] in BE | DO | HAVE]
    verbs += [m.tag.start for m in moves if m.tag.start >= noun and verbness(question[m.tag.start]) > 0.6]
    main = sorted(i for i in verbs if question[i - 1] not in RELATIVES | BE | DO | HAVE)
    main = main or [move.tag.start for move in moves if move.tag.start == noun]
    if main and len(sketch.outputs) == 1 and not (sketch.groups or sketch.ranks):
        whole = [move.vars for move in moves if move.tag.end <= main[0]][-1]
        if whole != sketch.vars and not RELATIVES.intersection(question.words[noun : main[0]]):
            yield sketch._replace(whole=whole), ()


STAGES = (
    _pending,
    _columns,
    open_counts,
    anchors,
    scopes,
    zeros,
    _marks,
    _leaves,
    _operands,
    _exceptions,
    _choices,
    _shares,
)


def _dropped_columns(sketch: Sketch, moves: list[Move], features: Features) -> list[int]:
    """An attribute that stands where a column would, and that met no condition."""
    mention = next((move for move in reversed(moves) if move.role == "mention"), None)
    is_left = mention is not None and any(name.startswith("mention_left") for name, _ in features)
    if not (mention and is_left and dict(mention.features).get("mention_listed")):
        return []
    return (
        []
        if mention.tag.meaning[:1] in set(used_terms(sketch._replace(vars=mention.vars)))
        else [mention.tag.start]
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
        joiners = list(unread_function_words(lattice, variant, moves))
        ignored = {
            name.removesuffix("_ignored") for name, value in features if value and name.endswith("_ignored")
        }
        joiners += [m.tag.start for m in moves if m.tag.kind == "tally" and m.tag.meaning.value in ignored]
        joiners += _dropped_columns(variant, moves, features)
        features += (
            *skipped,
            *shape_features(lattice, variant, moves),
            ("unread_joiner", len(joiners)),
            ("unread", len(unread)),
        )
        yield variant, features, sorted(unread + joiners)
