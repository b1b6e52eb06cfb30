"""The kind and number of answers that a question expects, against those that a reading gives."""

from collections.abc import Iterator

from reasoner.reading.composing.sketch import (
    Column,
    Move,
    Sketch,
    is_single,
)
from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import BE, PREPOSITIONS
from reasoner.reading.tagging.lattice import Lattice

MAYBE = 0.7  # the answer is not of the kind asked for, though it could be


def number_features(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Iterator[tuple[str, float]]:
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
            is_list = is_table or sketch.orders or sketch.ranks or {"are", "list"} & {*question.words}
            yield "one_total_of_many", is_plain and not is_list and question[move.tag.start] == "total"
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


def is_focus_unmet(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> bool:
    """The noun after "which" is not what is shown, nor is any of its properties."""
    for move in moves:
        is_asked = lattice.question[move.tag.start - 1] in ("which", "what") and move.tag.start <= 2
        if is_asked and move.tag.kind in ("thing", "attribute") and "?" not in lattice.question.words[:-1]:
            after = lattice.question[move.tag.end]
            wanted = move.tag.meaning[0] if move.tag.kind == "attribute" else None
            is_head = not lattice.question.is_content(move.tag.end) or lexicon.verbness(after) > 0.5
            return is_head and after != "'s" and Column(move.var, wanted) not in sketch.outputs
    return False


def is_who_displaced(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> bool:
    """The answer to "who sent the transfer" is neither that transfer, nor a thing that no verb leads from."""
    question, column = lattice.question, sketch.outputs[0]
    if question[0] != "who" or column.attribute or column.function or question[1] in ("among", "of", "else"):
        return False
    if question[1] in BE | {"'s"} and question[2] not in PREPOSITIONS:
        return False
    var = sketch.vars[column.var]
    own = [move for move in moves if move.var == column.var]
    names = [c for c in var.conditions if c.filter and c.filter.op == "named" and not c.negated]
    is_object = (
        any(move.tag.kind == "thing" and not move.tag.meaning.filter for move in own) or len(names) == 1
    )
    has_deed = question[1].endswith("ed") or any(
        lexicon.verbness(question[i]) > 0.5 for i in sketch.skipped if i < 3
    )
    is_guess = var.sort.humanity < 0.9 and len(sketch.vars) == 1 and has_deed
    return (is_object and var.sort.humanity < 1) or (len(names) == 1 and len(sketch.outputs) == 1) or is_guess


def wh_unmet(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> float:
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
    if first == "who" and sort.link and not attribute:
        return 1 - sort.humanity
    if first == "how":
        return MAYBE if attribute else 1
    if first == "when":
        return 0 if attribute and (attribute.is_time or "time" in kinds) else 1
    if attribute and attribute.is_time:
        return 1
    if ("place" if first == "where" else "person") in kinds and not (attribute and attribute.is_quantity):
        return 0
    if first == "where":
        return 1 if attribute and attribute.field.type != "text" else MAYBE
    if attribute and attribute.is_reference:
        return 1
    if attribute is None or attribute in sort.naming or attribute is sort.display or attribute.is_id:
        return 1 - sort.humanity
    return MAYBE if attribute.field.type == "text" and not attribute.flag else 1
