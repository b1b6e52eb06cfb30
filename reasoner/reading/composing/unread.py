"""The small words that a whole reading has not honoured, such as an "or" that gives no choice."""

import itertools
from collections.abc import Iterator

from reasoner.reading.composing.expectations import wh_unmet
from reasoner.reading.composing.sketch import (
    Move,
    Sketch,
)
from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import HAVE
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operators import is_breakdown
from reasoner.reading.tagging.tags import Operator


def _is_union(lattice: Lattice, sketch: Sketch, before: Move, move: Move) -> bool:
    """ "the phones of customers and suppliers" asks for two lists in one."""
    words = {*lattice.question.words[before.tag.end : move.tag.start]}
    if before.role != "thing" or move.tag.kind != "thing" or not {"and"} <= words <= {"and", "all", "the"}:
        return False
    asked = {c.attribute.words[-1:] for c in sketch.outputs if c.attribute and c.var == before.var}
    has = {a.words[-1:] for a in sketch.vars[move.var].sort.attributes.values()}
    return bool(asked & has) and move.var != before.var and move.role != "thing"


def _is_key(lattice: Lattice, i: int) -> bool:
    """It could be what rows are grouped by, as "channel" can and "cheque" cannot."""
    return i not in lattice.valued and lattice.best_likeness(i) > SURE


def unread_function_words(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Iterator[int]:
    """ "or" must give a choice, and "all" after a verb asks for more than the query can say."""
    question = lattice.question
    if question[0] == "why" or wh_unmet(lattice, sketch, moves) == 1:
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
