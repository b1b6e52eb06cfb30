"""Counts and measures that a whole reading has taken for other figures."""

from itertools import pairwise

from reasoner.reading.composing.sketch import Move, Positions, Sketch
from reasoner.reading.english.lexicon import is_plural, singular
from reasoner.reading.tagging.lattice import Lattice

HEADCOUNTS = frozenset(
    {"guest", "participant", "attendance", "enrollment", "enrolment", "passenger", "visitor"}
)


def counts_as_values(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """The 50 of "are there more than 50 events" is no event's size."""
    for move, after in pairwise(moves):
        is_counted = after.tag.kind == "thing" and after.tag.start == move.tag.end and after.var == move.var
        if is_counted and {"guess:any", "number_before_thing"} <= dict(move.tag.features).keys():
            yield move.tag.start
    if sketch.exists and sketch.pending.limit:
        yield from (move.tag.start for move in moves if "limit:bare" in dict(move.tag.features))


def nested_measures(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "the average total per client" is one measure of another, and not two side by side."""
    question, shown = lattice.question, {column.function for column in sketch.outputs}
    for first, second in pairwise(moves):
        functions = {m.tag.meaning.value for m in (first, second) if m.tag.kind == "operator"}
        between = {*question.words[first.tag.end : second.tag.start]}
        if len(functions) == 2 and functions <= shown and between <= {"of", "the"}:
            yield second.tag.start


def uncounted_nouns(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "the number of clients and venues" asks for two counts."""
    question = lattice.question
    for first, second in pairwise(moves):
        is_joined = question.words[first.tag.end : second.tag.start] in (["and"], ["plus"])
        is_listed = first.role == "output_count" and second.role in ("output_thing", "output_attribute")
        is_listed = is_listed and not any(column.var == second.var for column in sketch.groups)
        if is_listed and is_joined and is_plural(question[second.tag.end - 1]):
            yield first.tag.end


def borrowed_properties(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "Acme's age" is not that of those who founded it."""
    question = lattice.question
    for name, move in pairwise(move for move in moves if move.tag.kind != "operator"):
        is_owned = name.role == "name" and question[name.tag.end] == "'s" and move.role == "output_attribute"
        if is_owned and move.path and move.var < len(sketch.vars):
            var = sketch.vars[move.var]
            is_far = any(step.link.is_specific and not step.to_one for step in move.path)
            yield from [move.tag.start] * (is_far and not (var.said or var.step_said or var.sort.link))


def recorded_headcounts(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """The people at an event with a `guest_count` are not those who booked it."""
    counted = [m for m in moves if m.role == "output_count" and "people" in dict(m.tag.features)]
    for var in sketch.vars[1:] if counted else ():
        if var.step and var.step.link.is_specific and not var.step_said and var.said:
            words = (w for a in var.sort.attributes.values() if a.is_quantity for w in a.words)
            yield from [counted[0].tag.start] * (not HEADCOUNTS.isdisjoint(map(singular, words)))


def joined_counts(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "how many servers and how many databases" counts also the servers that have no database."""
    counts = [move for move in moves if move.role == "output_count" and move.var >= 0]
    for first, second in pairwise(counts) if not sketch.groups else ():
        is_asked = lattice.question.says(second.tag.start - 3, "and how many") and second.path
        if is_asked and first.tag.end == second.tag.start - 3 and not all(step.total for step in second.path):
            yield first.tag.end
