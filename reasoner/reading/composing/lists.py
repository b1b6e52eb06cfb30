"""Lists of values and exceptions to them: how far an "and", an "or" or a negation reaches."""

from collections.abc import Iterator
from itertools import pairwise

from reasoner.reading.composing.measures import Variants
from reasoner.reading.composing.sketch import Move, Positions, Sketch, changed, link_to
from reasoner.reading.question import Question
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.tags import Operator

NOUNS, VALUES = ("thing", "role"), ("name", "filter")
RANGES = ("and", "to", "through", "-")
SOMETHING = ("anything", "something", "someone", "somebody")


def _neighbours(question: Question, moves: list[Move]) -> Iterator[tuple[Move, list[str], Move]]:
    """Values of one kind that follow each other, with the words between them."""
    for first, second in pairwise(moves):
        are_values = first.tag.kind == second.tag.kind in VALUES
        is_one_sort = are_values and first.tag.sort is second.tag.sort
        if is_one_sort and first.tag.meaning.attribute is second.tag.meaning.attribute:
            yield first, question.words[first.tag.end : second.tag.start], second


def denied_choices(lattice: Lattice, sketch: Sketch) -> Variants:
    """What is "without a venue or a menu" has neither."""
    vars_ = sketch.vars
    for first, second in pairwise(sketch.moves()):
        between = {*lattice.question.words[first.tag.end : second.tag.start]} - {"a", "an", "any"}
        top = second.var - len(second.path) + 1
        if between == {"or"} and second.tag.kind in NOUNS and second.path and top < len(vars_):
            own = vars_[vars_[top].parent].conditions
            at = own.index(link_to(vars_, top))
            if at and own[at - 1].negated and own[at - 1].child and own[at][:2] == ("or", False):
                denied = own[at]._replace(join="and", negated=True)
                vars_ = changed(vars_, vars_[top].parent, conditions=(*own[:at], denied, *own[at + 1 :]))
    yield sketch._replace(vars=vars_), ()


def uneven_lists(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "A, B and C" asks for all three or for any, and never for one of two and the third."""
    pairs = list(_neighbours(lattice.question, moves))
    for (first, before, second), (middle, after, third) in pairwise(pairs):
        is_list = second is middle and before == [","] and after in ([","], ["and"], [",", "and"])
        if is_list and (first.var == second.var) != (second.var == third.var):
            yield third.tag.start - 1
    yield from (
        first.tag.end for first, between, second in pairs if between == ["/"] and first.var != second.var
    )


def dropped_exceptions(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "customers but Acme" are not Acme."""
    question = lattice.question
    for before, move in pairwise(moves):
        between = question.words[before.tag.end : move.tag.start]
        is_noun = before.tag.kind == "thing" and before.var == move.var
        if is_noun and move.tag.kind in VALUES and between in (["but"], ["but", "the"]):
            yield before.tag.end


def misplaced_negations(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """To have "non-Acme parts", or "something other than Chai", is not to have none of them."""
    question = lattice.question
    for operator, move in pairwise(moves):
        i = operator.tag.start
        if operator.tag.meaning != Operator("negation") or move.tag.kind not in VALUES:
            continue
        if question[i] == "non" or question[i - 1] in SOMETHING:
            own = sketch.vars[move.var].conditions if move.var < len(sketch.vars) else ()
            yield from [i] * (not any(c.filter and c.negated != move.tag.meaning.negated for c in own))
        elif question[i] == "except" and question[i - 2] == "every" and move.var > 0:
            yield i - 2  # "has every badge except Gold"


def open_denials(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "not urgent or cancelled" may deny one of the two, or both."""
    for first, second in pairwise(move for move in moves if move.tag.kind != "operator"):
        i = first.tag.end
        is_choice = first.tag.kind == second.tag.kind == "filter" and second.tag.start == i + 1
        if is_choice and lattice.question[i] == "or" and first.var == second.var:
            own = second.vars[second.var].conditions[-2:]
            is_said = lattice.question[first.tag.start - 1] in ("not", "n't")
            yield from [i] * (is_said and [c[:2] for c in own] == [("and", True), ("or", False)])


def clashing_names(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """Nothing is both A-12 and A-14, and A-12-B is not A-12."""
    question, starts = lattice.question, {move.tag.start for move in moves}
    for move in (move for move in moves if move.tag.kind in VALUES):
        end, var = move.tag.end, move.vars[move.var]
        found = {c.filter.op: c.filter for c in var.conditions[-2:] if c.filter and c[:2] == ("and", False)}
        code = found["="].attribute if found.keys() == {"=", "named"} else None
        if code and code.is_unique and len(var.sort.naming) < 2 and question[move.tag.start - 1] in RANGES:
            yield move.tag.start
        is_glued = (
            question[end] == "-" and end + 1 < question.size and " " not in question.typed(end - 1, end + 2)
        )
        if is_glued and end + 1 not in starts and question.is_marked(end + 1):
            yield end + 1
