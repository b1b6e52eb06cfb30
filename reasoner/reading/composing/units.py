"""Units that a question names, and that a whole reading has not kept to."""

from reasoner.reading.composing.sketch import Move, Positions, Sketch
from reasoner.reading.english.lexicon import singular
from reasoner.reading.english.tables import UNIT_SIZES
from reasoner.reading.tagging.fitting import stored_unit
from reasoner.reading.tagging.lattice import Lattice


def other_units(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """A figure that is stored in minutes is no answer "in hours"."""
    question = lattice.question
    shown = (c.attribute for c in sketch.outputs if c.attribute and c.function != "count")
    stored = {UNIT_SIZES[unit] for attribute in shown if (unit := stored_unit(attribute))}
    for i in range(question.size) if stored else ():
        asked = UNIT_SIZES.get(singular(question[i]))
        if asked and question[i - 1] in ("in", "many") and asked not in stored:
            yield from [i] * any(kind == asked[0] for kind, _ in stored)


def split_amounts(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "1 hour 30 minutes" is one amount, and "to the nearest minute" ranks nothing."""
    question = lattice.question
    for move in moves:
        i = move.tag.start
        larger = singular(question[i - 1 - (question[i - 1] == "and")])
        kinds = [UNIT_SIZES[unit] for unit in (larger, singular(question[i + 1])) if unit in UNIT_SIZES]
        if question[i].isdigit() and len(kinds) == 2 and kinds[0][0] == kinds[1][0] and kinds[0] > kinds[1]:
            yield i
        if question.says(i - 2, "to the nearest") and singular(question[i + 1]) in UNIT_SIZES:
            yield i
