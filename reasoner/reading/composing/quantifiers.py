"""Readings that speak of a whole: "all", "every", and "what percentage of"."""

from collections.abc import Iterator
from itertools import pairwise

from reasoner.reading.composing.measures import Variants
from reasoner.reading.composing.sketch import (
    SHARES,
    Column,
    Move,
    Sketch,
    Test,
    is_one_of_many,
    owner,
)
from reasoner.reading.english.lexicon import verbness
from reasoner.reading.english.tables import BE, DO, HAVE, PREPOSITIONS, RELATIVES
from reasoner.reading.question import Question
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operators import is_floating
from reasoner.reading.tagging.tags import Rival

AUXILIARIES = BE | DO | HAVE
UNIVERSALS = ("all", "every", "each")
OPENING = ("verb", "versus", "mention")  # roles that the next move completes


def wholes(lattice: Lattice, sketch: Sketch) -> Variants:
    if sketch.outputs[0].function in SHARES:
        yield from _share(lattice.question, sketch)
    elif sketch.exists and (subject := universal_subject(lattice.question, sketch)):
        yield _of_every_subject(lattice.question, sketch, subject), ()
    else:
        yield from _of_every_object(lattice.question, sketch)


def _main_verb(question: Question, moves: list[Move], start: int) -> int | None:
    verbs = [i for i in range(start, question.size) if question[i] in AUXILIARIES]
    verbs += [m.tag.start for m in moves if m.tag.start >= start and verbness(question[m.tag.start]) > 0.6]
    return min((i for i in verbs if question[i - 1] not in RELATIVES | AUXILIARIES), default=None)


def _with_whole(question: Question, sketch: Sketch, subject: Move, predicate: int) -> Sketch:
    """The whole is what is said before the predicate. Where that is not clear, there is none."""
    before = [move for move in sketch.moves() if move.tag.end <= predicate]
    is_clear = RELATIVES.isdisjoint(question.words[subject.tag.end : predicate]) and not (
        sketch.groups or sketch.ranks or any(move.role.startswith("test") for move in before)
    )
    is_narrowed = before[-1].vars != sketch.vars or bool(sketch.tests)
    return sketch._replace(whole=before[-1].vars) if is_clear and is_narrowed else sketch


def _share(question: Question, sketch: Sketch) -> Variants:
    """ "what percentage of French customers have ordered"."""
    moves = sketch.moves()
    subject = next(move for move in moves if move.role == "output_count")
    end = subject.tag.end
    main = _main_verb(question, moves, end) or next((end for m in moves if m.tag.start == end), None)
    if main and len(sketch.outputs) == 1 and (found := _with_whole(question, sketch, subject, main)).whole:
        yield found, ()


def _noun_after(question: Question, moves: list[Move], i: int) -> Move | None:
    """The head of the phrase that a word such as "all" begins."""
    start, head = question.past(i + 1, {"of", "the", "our"})[-1], None
    for move in (move for move in moves if move.tag.start >= start and move.role != "skip"):
        between = question.words[start : move.tag.start]
        is_noun = move.tag.kind in ("thing", "role")
        if not (PREPOSITIONS | RELATIVES | AUXILIARIES).isdisjoint(between) or (head and not is_noun):
            break
        if head and (head.tag.meaning.plural or head.tag.end < move.tag.start):
            break
        head = move if is_noun else head
    return head


def universal_subject(question: Question, sketch: Sketch) -> Move | None:
    """The last move of the subject of "are all projects active" or "are Atlas and Comet active"."""
    moves = sketch.moves()
    if question[1] == "all":
        return _noun_after(question, moves, 1)
    names = [move for move in moves if move.role != "skip"][:2]
    is_pair = len(names) == 2 and all(move.role == "name" and move.var == 0 for move in names)
    return names[1] if is_pair and "and" in question.words[names[0].tag.end : names[1].tag.start] else None


def _of_every_subject(question: Question, sketch: Sketch, subject: Move) -> Sketch:
    later = [m for m in sketch.moves() if m.tag.start >= subject.tag.end and m.role != "skip"]
    if not later:
        return sketch
    start = (
        subject.tag.end if subject.role == "name" else _main_verb(question, sketch.moves(), subject.tag.end)
    )
    if start is None:  # the last thing that is said of them
        start = later[-1].tag.start
        for before, move in reversed(list(pairwise(later))):
            is_joined = not {"and", "or"}.isdisjoint(question.words[before.tag.end : move.tag.start])
            if not (is_joined or before.role in (*OPENING, "operator")):
                break
            start = before.tag.start
    return _with_whole(question, sketch._replace(outputs=(Column(subject.var),)), subject, start)


def universal_objects(question: Question, sketch: Sketch) -> Iterator[tuple[int, Move | None]]:
    """Each "all" or "every" after a verb, and its noun if that was read as one."""
    moves = sketch.moves()
    for i in (i for i, word in enumerate(question.words) if word in UNIVERSALS and i > 1):
        noun = _noun_after(question, moves, i)
        before = next((move for move in reversed(moves) if move.tag.end <= i), None)
        if not before or (noun and not noun.var) or question[i - 1] in ("across", "for"):
            continue
        if not noun or noun.role != "thing":
            is_object = before.role == "verb" and before.tag.end >= i - 1 and question[i] != "each"
            yield from [(i, None)] * (is_object)
            continue
        is_verb = verbness(question[before.tag.start]) > 0.5
        is_object = (
            before.role == "verb"
            or (before.tag.end == i and verbness(question[i - 1]) > 0.5)
            or question[i - 1] in HAVE
            or (before.role == "skip" and is_verb and bool(noun.path))
        )
        if is_object and question[i] != "each":
            yield i, noun


def _of_every_object(question: Question, sketch: Sketch) -> Variants:
    """One who works on all active projects works on as many as there are."""
    found = [(i, noun) for i, noun in universal_objects(question, sketch) if noun]
    if len(found) != 1 or sketch.measured:
        yield sketch, ()
        return
    i, x = found[0][0], found[0][1].var
    subject = owner(sketch.vars, x)
    is_able = is_one_of_many(sketch.vars, x) and not sketch.vars[x].sort.link and not sketch.vars[x].also
    is_able = is_able and all(column.var <= subject for column in sketch.outputs)
    if is_able:
        test = Test(Column(subject), Column(x, None, "count"), "=", Rival("all"))
        yield sketch._replace(tests=(test,)), ()
    if not is_able or (question[i - 1] in PREPOSITIONS and any(c.function for c in sketch.outputs)):
        yield sketch, ()  # "how many work in all branches" may ask for a total


def unread_universals(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Iterator[int]:
    """An "all" that the reading takes for "any"."""
    question = lattice.question
    is_met = bool(sketch.whole) or any(test.value == Rival("all") for test in sketch.tests)
    marked = {move.tag.start for move in moves if move.tag.kind == "tally"}
    said = [i for i, word in enumerate(question.words) if word in UNIVERSALS and i not in marked]
    said = [i for i in said if i not in lattice.valued and question[i - 1] not in ("at", "than")]
    if sketch.exists and not is_met:
        yield from said
        yield from [subject.tag.start - 1] if (subject := universal_subject(question, sketch)) else ()
    elif not is_met:
        if not any(column.function for column in sketch.outputs):
            yield from (i for i, _ in universal_objects(question, sketch))
        yield from (i for i in said if is_floating(question, i))
