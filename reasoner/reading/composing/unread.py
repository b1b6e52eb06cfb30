"""The small words that a whole reading has not honoured, such as an "or" that gives no choice."""

from collections.abc import Iterator
from itertools import pairwise

from reasoner.reading.composing.expectations import wh_unmet
from reasoner.reading.composing.quantifiers import unread_universals
from reasoner.reading.composing.sketch import Move, Sketch
from reasoner.reading.english.likeness import SURE
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operators import is_breakdown
from reasoner.reading.tagging.tags import Operator

Positions = Iterator[int]
COMPARING = ("than", "before", "after", "since", "until", "as")


def _covered(moves: list[Move]) -> set[int]:
    return {i for move in moves for i in range(move.tag.start, move.tag.end)}


def _question_words(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "why", a "who" that gets a date, and a second question that gets no column: "and who makes it?"."""
    question = lattice.question
    if (question[0] == "why" and moves[0].tag.start) or wh_unmet(lattice, sketch, moves) == 1:
        yield 0
    last = max((move.tag.end for move in moves if move.role.startswith("output")), default=0)
    yield from (i for i in lattice.further_questions if i >= last)


def _unlabelled_nouns(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """A noun that no label has means something only beside a relation that is said."""
    for move in moves:
        beside = (var for i, var in enumerate(sketch.vars) if move.var in (i, var.parent))
        if "unlabelled_noun" in dict(move.tag.features) and not any(var.step_said for var in beside):
            yield move.tag.start


def _comparisons(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "older than", and then nobody."""
    question = lattice.question
    for move in moves:
        if move.role == "versus" and question[move.tag.end - 1] in COMPARING:
            others = [sketch.vars[c.child] for c in sketch.vars[move.var].conditions if c.versus and c.child]
            if any(not other.conditions and not other.said for other in others):
                yield move.tag.end - 1


def _choices(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """An "or" that gives no choice."""
    if not any(c.join == "or" or c.negated for var in sketch.vars for c in var.conditions):
        yield from {i for i, word in enumerate(lattice.question.words) if word == "or"} - _covered(moves)


def _alternatives(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "which has more, A or B" is answered by one of the two."""
    question = lattice.question
    offered = [m for m in moves if m.role in ("name", "filter") and question[m.tag.end] == "or"]
    if offered and question[0] in ("which", "who") and question[offered[0].tag.start - 1] in (",", ":", "-"):
        first = sketch.outputs[0]
        if (
            first.function
            or first.var != offered[0].var
            or (offered[0].role == "filter" and not first.attribute)
        ):
            yield offered[0].tag.end


def _groupings(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "by channel" and "for each", with no groups. "by cheque" names a value, and asks for none."""
    for i in (i for i, word in enumerate(lattice.question.words) if word == "by"):
        is_key = i + 1 not in lattice.valued and lattice.best_likeness(i + 1) > SURE
        if is_key and is_breakdown(lattice.question, i) and i not in _covered(moves):
            yield i
    if sketch.pending.each and not sketch.groups and all(column.function for column in sketch.outputs):
        yield from (move.tag.start for move in moves if move.tag.meaning == Operator("each"))


def _companions(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "worked together with" goes along a relation and back, unless it joins two of a kind."""
    question = lattice.question
    steps = [var.step for var in sketch.vars if var.step]
    is_shared = any(
        a.link.head is a.link.tail or (a.link.name == b.link.name and a.forward != b.forward)
        for a in steps
        for b in steps
    )
    if steps and not is_shared and len(sketch.outputs) == 1:
        yield from (i for i in range(question.size) if question.says(i, "together with"))


def _totals(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "in total" or "the sales total", where nothing is summed or counted."""
    columns = (*sketch.outputs, *(item.measure for item in sketch.measured))
    if not any(c.function or (c.attribute and "total" in c.attribute.words) for c in columns):
        question, has_figure = lattice.question, any(column.attribute for column in columns)
        totals = (i for i in sketch.skipped if question[i] == "total")
        yield from (i for i in totals if question[i - 1] == "in" or not has_figure)


def _unions(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "the phones of customers and suppliers" asks for two lists in one."""
    for before, move in pairwise(move for move in moves if move.role != "skip"):
        is_second = before.role == move.tag.kind == "thing" != move.role and move.var != before.var
        words = {*lattice.question.words[before.tag.end : move.tag.start]}
        if is_second and {"and"} <= words <= {"and", "all", "the"}:
            asked = {c.attribute.words[-1:] for c in sketch.outputs if c.attribute and c.var == before.var}
            if any(a.words[-1:] in asked for a in sketch.vars[move.var].sort.attributes.values()):
                yield before.tag.end


CHECKS = (
    _question_words,
    _unlabelled_nouns,
    _comparisons,
    _choices,
    _alternatives,
    _groupings,
    _companions,
    _totals,
    _unions,
    unread_universals,
)


def unread_function_words(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> list[int]:
    return [i for check in CHECKS for i in check(lattice, sketch, moves)]
