"""What a question says of a thing, and a whole reading has taken for a column or has dropped."""

from reasoner.reading.composing.sketch import Move, Positions, Sketch
from reasoner.reading.english.lexicon import base, is_plural
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import BE
from reasoner.reading.tagging.lattice import Lattice

BIRTH = frozenset({"birth", "born", "birthday", "birthdate", "dob"})


def bare_existence(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "is Atlas critical" does not ask whether there is an Atlas."""
    question, last = lattice.question, moves[-1]
    is_bare = (
        sketch.exists and len(sketch.vars) == len(sketch.vars[0].conditions) == 1 and not sketch.measured
    )
    if is_bare and sketch.vars[0].said == "name" and question[0] in BE and question[1] != "there":
        is_guess = "value_then_attribute" in dict(last.tag.features) and "doubt" in dict(last.tag.features)
        yield from [last.tag.end - 1] * (last.role in ("mention", "skip") or is_guess)


def modifiers_as_columns(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "critical applications" are no criticalities, and "the oldest open incident" must be open."""
    question = lattice.question
    for before, move, noun in zip([None, *moves], moves, moves[1:], strict=False):
        if move.tag.kind != "attribute" or move.tag.end != noun.tag.start:
            continue
        i, attribute, said = move.tag.start, move.tag.meaning[0], dict(move.tag.features)
        word = question[noun.tag.start]
        is_owner = is_plural(word) and lattice.terms.echo(word, attribute.sort) > SURE
        if move.role == "output_attribute" and is_owner and noun.role in ("thing", "skip"):
            yield from [i] * bool(said.keys() & {"doubt", "missing"})
        elif before and (move.role, noun.tag.kind) == ("rank", "thing") and attribute.is_time:
            is_state = base(question[i], "v") == question[i] and question[i] not in attribute.words
            is_of_age = question[before.tag.start] == "youngest" and sketch.vars[noun.var].sort.humanity > 0.9
            yield from [i] * ((is_state or is_of_age) and BIRTH.isdisjoint(attribute.words))


def states_as_events(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """What was "open on 5 March" need not have opened on that day."""
    question = lattice.question
    for tag in (move.tag for move in moves if move.tag.kind == "filter" and "did" not in question.words):
        time = tag.meaning.attribute
        if time and "opened" in time.words and tag.meaning.op == "=":
            near = range(tag.start - 2, tag.start + 1)
            yield from (
                i for i in near if question[i] == "open" and question[i + 1] in ("on", "in", "during")
            )
