"""The evidence that only a whole reading gives: is its shape one that a question would have?"""

import itertools
import math
from collections.abc import Iterator

from reasoner.reading.atlas import Step
from reasoner.reading.composing.sketch import (
    OPEN,
    Column,
    Condition,
    Move,
    Sketch,
    ancestors,
    is_single,
    link_to,
)
from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import BE, HAVE, MEANS
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operators import is_breakdown
from reasoner.reading.tagging.tags import Operator


def busy_vars(sketch: Sketch) -> set[int]:
    measured = [column for m in sketch.measured for column in (m.measure, m.anchor)]
    return {
        column.var for column in (*sketch.outputs, *measured, *sketch.groups, *(c for c, _ in sketch.orders))
    }


RAREST = 2.5  # the logarithm of a ratio of edges, past which a rarer relation is no less likely
AS_COMMON = 1.4  # and within which the commoner of two verbs is no likelier
MAYBE = 0.7  # the answer is not of the kind asked for, though it could be


def shape_features(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Iterator[tuple[str, float]]:
    vars_, outputs = sketch.vars, sketch.outputs
    busy = busy_vars(sketch)
    for i, var in enumerate(vars_):
        step, filters = var.step, [c.filter for c in var.conditions if c.filter]
        if step and not var.conditions and i not in busy and not link_to(vars_, i).negated:
            yield f"idle_leaf:{var.said}:{step.total}", 1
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
    for column in outputs:
        if column.function in ("count", "edges") and any(
            c.var == column.var and (not c.attribute or c.attribute.is_unique) for c in plain
        ):
            yield "count_of_one", 1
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
    yield from _number_features(lattice, sketch, moves)
    yield from _particle_features(lattice, sketch)
    if moves[0].tag.kind == "wh" and any(
        var.step_said and not var.said and not var.conditions for var in vars_
    ):
        yield "wh_beside_open_verb", not any(v.step_said for v in vars_ if v.parent == 0)
    yield "focus_unmet", _is_focus_unmet(lattice, sketch, moves)
    if unmet := _wh_unmet(lattice, sketch, moves):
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


def _unsaid_step_features(
    lattice: Lattice, sketch: Sketch, i: int, step: Step
) -> Iterator[tuple[str, float]]:
    var, link = sketch.vars[i], step.link
    if var.step_said or (var.sort.link and any(v.step_said and v.parent == i for v in sketch.vars)):
        return
    is_loop = link.head is link.tail and not step.source.link
    is_by = not {"by", "whose", "'s"}.isdisjoint(lattice.question.words)
    yield "unsaid_verb", bool(link.own_words) and link.is_verb
    yield "unsaid_loop", is_loop and bool(var.conditions or not var.sort.link)
    yield "unsaid_among_rivals", bool(link.rivals)
    yield "unsaid_authorship", is_by and link.is_authorship and bool(link.rivals)
    rarity = math.log(max(1, *(rival.edges for rival in (link, *link.rivals))) / max(1, link.edges))
    is_among_verbs = link.is_specific and any(rival.is_specific for rival in link.rivals)
    yield "unsaid_among_verbs", is_among_verbs
    yield "unsaid_rarer", min(RAREST, max(0.0, rarity - AS_COMMON * is_among_verbs))


def _number_features(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Iterator[tuple[str, float]]:
    """Whether one figure is asked for, and whether one is given."""
    question = lattice.question
    is_table = bool(sketch.groups) or sum(not column.function for column in sketch.outputs) > 1
    for move in (move for move in moves if move.role == "output_attribute" and move.var >= 0):
        said, single = {name for name, value in move.features if value}, is_single(sketch, move.var)
        if "sum_is_unsaid" in said:
            has_plain = any(not column.function for column in sketch.outputs)
            is_own = any(not c.function and c.var == move.var for c in sketch.outputs)
            kind = "single" if single else "own" if is_own else "beside" if has_plain else "many"
            yield f"unsaid_sum:{kind}", 1
        elif "total_as_plain" in said:
            yield f"total_as_plain:{single}:{'total' in move.tag.meaning[0].words}", 1
        elif not single and (
            "count_is_attribute" in said
            or {"number", "total", "much"} & {*question.words[move.tag.start : move.tag.end]}
        ):
            is_plain = Column(move.var, move.tag.meaning[0]) in sketch.outputs
            yield f"figure_of_many:{is_table}:{question[0] == 'how'}", is_plain
    for column in sketch.outputs:
        if column.function and column.attribute:
            yield "measure_of_own_group", Column(column.var) in sketch.groups
            yield "measure_of_single", column.function != "count" and is_single(sketch, column.var)
    first = next((move for move in moves if move.role.startswith("output") and move.var >= 0), None)
    if first and not any(column.function for column in sketch.outputs) and not sketch.groups:
        nouns = [
            m.tag.meaning.plural for m in moves if m.var == first.var and m.tag.kind in ("thing", "role")
        ]
        is_one = not any(nouns) and not lexicon.is_plural(question[first.tag.end - 1])
        yield "asks_one", is_one and not {"all", "each", "every", "list", "who"} & {*question.words}


def _particle_features(lattice: Lattice, sketch: Sketch) -> Iterator[tuple[str, float]]:
    """ "where does it ship to"."""
    last = next((word for word in reversed(lattice.question.words) if word.isalpha()), "")
    words = {word for var in sketch.vars if var.step for word in var.step.link.words}
    for particle in ("from", "to") if last in ("from", "to") else ():
        if words & {particle, *MEANS[particle]}:
            yield "preposition_fits" if particle == last else "preposition_clashes", 1


def _is_focus_unmet(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> bool:
    """The noun after "which" is not what is shown, nor is any of its properties."""
    for move in moves:
        is_asked = lattice.question[move.tag.start - 1] in ("which", "what") and move.tag.start <= 2
        if is_asked and move.tag.kind in ("thing", "attribute") and "?" not in lattice.question.words[:-1]:
            after = lattice.question[move.tag.end]
            wanted = move.tag.meaning[0] if move.tag.kind == "attribute" else None
            is_head = not lattice.question.is_content(move.tag.end) or lexicon.verbness(after) > 0.5
            return is_head and after != "'s" and Column(move.var, wanted) not in sketch.outputs
    return False


def _is_union(lattice: Lattice, sketch: Sketch, before: Move, move: Move) -> bool:
    """ "the phones of customers and suppliers" asks for two lists in one."""
    words = {*lattice.question.words[before.tag.end : move.tag.start]}
    if before.role != "thing" or move.tag.kind != "thing" or not {"and"} <= words <= {"and", "all", "the"}:
        return False
    asked = {c.attribute.words[-1:] for c in sketch.outputs if c.attribute and c.var == before.var}
    has = {a.words[-1:] for a in sketch.vars[move.var].sort.attributes.values()}
    return bool(asked & has) and move.var != before.var and move.role != "thing"


def _wh_unmet(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> float:
    """From 0 to 1: how far the answer is from what a first "who", "where", "when" or "how" asks for."""
    first, column = lattice.question[0], sketch.outputs[0]
    is_read = moves[0].tag.start == 0 and (moves[0].var, moves[0].tag.kind == "wh") == (
        column.var,
        not column.attribute,
    )
    if first not in ("who", "whom", "whose", "where", "when", "how") or is_read:
        return 0
    if moves[0].tag.start == 0 and (first == "how" or len(sketch.outputs) > 1 or not column.attribute):
        return 0
    sort, attribute = sketch.vars[column.var].sort, column.attribute
    kinds = {kind for word in (attribute or sort).words for kind in lexicon.categories(word)}
    if first == "how":
        return MAYBE if attribute else 1
    if first == "when":
        return 0 if attribute and (attribute.is_time or "time" in kinds) else 1
    if ("place" if first == "where" else "person") in kinds:
        return 0
    if first == "where":
        return 1 if attribute and attribute.field.type != "text" else MAYBE
    if attribute is None or attribute in sort.naming or attribute is sort.display or attribute.is_id:
        return 1 - sort.humanity
    return MAYBE if attribute.field.type == "text" and not attribute.flag else 1


def _is_key(lattice: Lattice, i: int) -> bool:
    """It could be what rows are grouped by, as "channel" can and "cheque" cannot."""
    return i not in lattice.valued and lattice.best_likeness(i) > SURE


def are_plain(conditions: tuple[Condition, ...]) -> bool:
    return all(c.join == "and" and not c.negated for c in conditions)


def unread_function_words(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Iterator[int]:
    """ "or" must give a choice, and "all" after a verb asks for more than the query can say."""
    question = lattice.question
    if question[0] == "why" or _wh_unmet(lattice, sketch, moves) == 1:
        yield 0
    covered = {i for move in moves for i in range(move.tag.start, move.tag.end)}
    conditions = [condition for var in sketch.vars for condition in var.conditions]
    for move in moves:  # a noun that no label has means something only beside a relation that is said
        if any(name == "unlabelled_noun" for name, _ in move.tag.features):
            beside = [var for i, var in enumerate(sketch.vars) if move.var in (i, var.parent)]
            yield from [move.tag.start] * (not any(var.step_said for var in beside))
    for move in moves:  # "older than", and then nobody
        if move.role == "versus" and question[move.tag.end - 1] in (
            "than",
            "before",
            "after",
            "since",
            "until",
            "as",
        ):
            others = [sketch.vars[c.child] for c in sketch.vars[move.var].conditions if c.versus and c.child]
            yield from [move.tag.end - 1] * any(not other.conditions and not other.said for other in others)
            yield from [move.tag.end] * (
                question[move.tag.end] in ("their", "its", "his", "her")
            )  # each has its own
    if not any(c.join == "or" or c.negated for c in conditions):
        choices = [i for i, word in enumerate(question.words) if word == "or" and i not in covered]
        yield from choices
    yield from (
        i
        for i in range(question.size)
        if is_breakdown(question, i) and i not in covered and _is_key(lattice, i + 1)
    )
    last = max((move.tag.start for move in moves if move.role.startswith("output")), default=0)
    for i in range(last + 1, question.size):  # "and who makes it?"
        is_asked = question[i] in ("who", "where", "when") or question.says(i, "how much")
        yield from [i] * (
            is_asked
            and question[i - 1] in ("and", ":")
            and bool({"it", "them"} & {*question.words[i : i + 4]})
        )
    measures = [*sketch.outputs, *(m.measure for m in sketch.measured)]
    if not any(
        column.function or (column.attribute and "total" in column.attribute.words) for column in measures
    ):
        yield from (i for i in sketch.skipped if question.says(i - 1, "in total"))
    if sketch.pending.each and any(column.function for column in sketch.outputs) and not sketch.groups:
        plain = any(not column.function for column in sketch.outputs)
        yield from (m.tag.start for m in moves if not plain and m.tag.meaning == Operator("each"))
    for before, move in itertools.pairwise(move for move in moves if move.role != "skip"):
        yield from [before.tag.end] * _is_union(lattice, sketch, before, move)
    for before, move in itertools.pairwise(moves):
        i = move.tag.start - 1 - (question[move.tag.start - 1] == "the")
        is_object = (
            before.role == "verb"
            or (before.tag.end == i and lexicon.verbness(question[i - 1]) > 0.5)
            or question[i - 1] in HAVE
            or (before.role == "skip" and lexicon.verbness(question[before.tag.start]) > 0.5 and move.path)
        )
        if (
            question[i] == "all"
            and is_object
            and move.role == "thing"
            and move.var > 0
            and not any(c.function for c in sketch.outputs)
        ):
            yield i
        if (
            question[move.tag.start] == "every"
            and before.role == "verb"
            and not any(c.function for c in sketch.outputs)
        ):
            yield move.tag.start
