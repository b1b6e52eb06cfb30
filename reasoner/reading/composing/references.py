"""The words that point at another part of the question, where a whole reading has not followed them."""

from itertools import pairwise, takewhile

from reasoner.reading.composing.sketch import Column, Move, Positions, Sketch, ancestors, is_denied
from reasoner.reading.english.lexicon import base, is_plural, singular
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import DO, HAVE, POSSESSIVES, PREPOSITIONS
from reasoner.reading.question import SENTENCE_ENDS
from reasoner.reading.tagging.lattice import Lattice

POINTING = ("it", "this", "that", "these", "those")
CLAUSE_ENDS = SENTENCE_ENDS | {",", "and", "along", "together", "sorted", "ordered"}


def dangling_pronouns(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "played in the cup but won no game in it"."""
    question, end = lattice.question, moves[-1].tag.end
    is_dangling = (
        question[end] in PREPOSITIONS and question[end + 1] in ("it", "them") and "but" in question.words
    )
    if is_dangling and 0 < moves[-1].var < len(sketch.vars) and is_denied(sketch.vars, moves[-1].var):
        yield end + 1
    it, last = end + (question[end] in PREPOSITIONS), sketch.vars[-1]
    if moves[-1].role == "verb" and question[it] == "it" and not (last.conditions or last.also):
        is_named = any(var.said == "name" and var.sort is last.sort for var in sketch.vars[:-1])
        yield from [it] * (is_named and len(moves[-1].vars) > len(moves[-2].vars))  # "and writes to it"


def dropped_owners(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "whose pets" asks for no pets."""
    nouns = [move for move in moves[:2] if move.tag.start == 1 and move.tag.kind == "thing"]
    nouns = [move for move in nouns if "doubt" not in dict(move.tag.features)]
    if lattice.question[0] == "whose" and nouns and sketch.outputs[0] == Column(nouns[0].var):
        yield 0


def lost_antecedents(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "with that dentist" is not with any dentist."""
    question = lattice.question
    nouns = [move for move in moves if move.tag.kind in ("thing", "role") and move.var >= 0]
    for n, move in enumerate(nouns):
        i = move.tag.start - 1
        if question[i] in ("that", "this") and question[i - 1] in PREPOSITIONS and move.path:
            earlier = (m for m in moves if m.tag.end <= i and m.tag.sort is move.tag.sort)
            if any(earlier) and all(other.var != move.var for other in nouns[:n]):
                yield i
    for before, move in pairwise(moves):
        i = move.tag.start - 1
        is_pointed_at = (
            move.role == "skip" and question[i] in ("that", "this") and question[i - 1] in PREPOSITIONS
        )
        if is_pointed_at and 0 < before.var < len(sketch.vars) and is_denied(sketch.vars, before.var):
            line = (sketch.vars[at].sort for at in ancestors(sketch.vars, before.var))
            if all(lattice.terms.echo(question[i + 1], sort) <= SURE for sort in line):
                yield i


def unrelated_rivals(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "above the average for their branch" is not above one average for all."""
    question = lattice.question
    for tag in (move.tag for move in moves if move.tag.kind == "versus"):
        if tag.meaning.function and not (tag.meaning.is_own or tag.meaning.shared):
            rest = takewhile(lambda i: question[i] not in CLAUSE_ENDS, range(tag.end, question.size))
            is_named = False
            for i in rest:
                is_named = is_named or i in lattice.valued
                if not is_named and (
                    question[i] in POSSESSIVES or (question[i] == "same" and "as" not in question.words[i:])
                ):
                    yield i


def ellipses(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "that Ann's friends saw and Ann hasn't" lacks a verb, and "the one who filed" its object."""
    question, last, vars_ = lattice.question, moves[-1], sketch.vars
    i = last.tag.start
    is_again = i - 2 in lattice.valued and question[i - 2] in question.words[: i - 2]
    if question[i] in ("not", "n't") and question[i - 1] in DO | HAVE and is_again:
        yield i
    if last.role == "verb" and question[i - 1] == "who" and question[i - 3] == "the":
        is_back = last.var > 0 and last.tag.meaning[-1].target is vars_[0].sort
        if is_back and not is_plural(question[i - 2]) and len(sketch.measured) == 0:
            yield i
    if "respectively" in question.words and any(c.join == "both" for var in vars_ for c in var.conditions):
        yield question.words.index("respectively")


def unbound_pronouns(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """Each question stands alone, so "who manages this" and "what did she order" speak of nobody known."""
    question = lattice.question
    nouns = [m.tag for m in moves if m.tag.kind in ("thing", "role", "name") or m.role == "group"]
    is_bare = not (any(c.filter for var in sketch.vars for c in var.conditions) or sketch.measured)
    for i, word in enumerate(question.words if is_bare and not sketch.groups else ()):
        earlier = [tag for tag in nouns if tag.end <= i and not question[tag.start].endswith("ed")]
        has_no_one = all(tag.kind in ("thing", "role") and tag.meaning.plural for tag in earlier)
        is_of_one = word in ("he", "she", "him") or (word == "it" and question[i + 1] in HAVE)
        is_last = word in POINTING and question[i + 1] in ("", "?", ".", "one")
        is_shown = word in ("this", "my") or (word == "that" and question[i - 1] in DO)
        is_shown = is_shown and lattice.best_likeness(i + 1) > SURE and not is_plural(question[i + 1])
        is_new = all(singular(other) != question[i + 1] for other in question.words[:i])
        if (has_no_one and (is_of_one or (is_shown and is_new))) or (is_last and not earlier):
            yield i


def unknown_subjects(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """What "did I book", or "that they booked", is not what anyone booked."""
    question = lattice.question
    yield from (move.tag.start - 1 for move in moves if dict(move.features).get("they_ignored"))
    for i in (move.tag.start - 1 for move in moves if lattice.best_likeness(move.tag.start) > SURE):
        is_subject = question[i - 1] in ("did", "do", "does", *HAVE)
        if question[i] in ("i", "everyone", "everybody") and is_subject and base(question[i + 1], "v"):
            yield i


def other_owners(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """Those who "work in their native language" do not work in just anyone's."""
    vars_ = sketch.vars
    for before, move in pairwise(moves):
        is_theirs = lattice.question[move.tag.start - 1] in POSSESSIVES and before.role == "verb"
        added = vars_[len(before.vars) :] if is_theirs and not any(var.also for var in vars_) else ()
        if any(var.sort is vars_[0].sort and var.parent > 0 and not var.said for var in added):
            yield move.tag.start - 1
