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
    ancestors,
    is_one_of_many,
    owner,
)
from reasoner.reading.english.lexicon import is_plural, verbness
from reasoner.reading.english.tables import BE, DO, HAVE, NEGATIONS, POSSESSIVES, PREPOSITIONS, RELATIVES
from reasoner.reading.question import Question
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operators import is_floating
from reasoner.reading.tagging.tags import Rival

AUXILIARIES = BE | DO | HAVE
UNIVERSALS = ("all", "every", "each")
MUTUAL = frozenset({"same", "together", "each", "related", "connected", "linked"})
OPENING = ("verb", "versus", "mention", "operator")  # roles that the next move completes


def wholes(lattice: Lattice, sketch: Sketch) -> Variants:
    if sketch.whole:
        yield sketch, ()
    elif sketch.outputs[0].function in SHARES:
        yield from _share(lattice.question, sketch)
    elif sketch.exists and (subject := universal_subject(lattice.question, sketch)):
        yield _of_every_subject(lattice.question, sketch, subject), ()
    else:
        yield from _of_every_object(lattice.question, sketch)


def _main_verb(question: Question, moves: list[Move], start: int) -> int | None:
    """A participle may only narrow the subject, so "were" comes before it."""
    auxiliaries = [i for i in range(start, question.size) if question[i] in AUXILIARIES]
    verbs = [m.tag.start for m in moves if m.tag.start >= start and verbness(question[m.tag.start]) > 0.6]
    if not RELATIVES.isdisjoint(question.words[start:]):
        auxiliaries = verbs = sorted(auxiliaries + verbs)
    return next((i for i in (*auxiliaries, *verbs) if question[i - 1] not in RELATIVES | AUXILIARIES), None)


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
    is_terse = question[0] not in ("what", "how") and question[end] in RELATIVES  # "share of those that are"
    main = (
        end
        if is_terse
        else _main_verb(question, moves, end) or next((end for m in moves if m.tag.start == end), None)
    )
    if question[subject.tag.start - 1] in POSSESSIVES - {"our", "my"}:
        return  # "what share of their games has Ann won" is not of all games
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


def predicate_start(question: Question, moves: list[Move], end: int) -> int | None:
    """After a subject that ends here or later: its verb, or else the last thing that is said of it."""
    later = [move for move in moves if move.tag.start >= end and move.role != "skip"]
    if (verb := _main_verb(question, moves, end)) is not None or not later:
        return verb
    start = later[-1].tag.start
    for before, move in reversed(list(pairwise(later))):
        is_joined = not {"and", "or"}.isdisjoint(question.words[before.tag.end : move.tag.start])
        is_modifier = before.role == "filter" and move.role == "thing" and before.tag.end == move.tag.start
        if not (is_joined or is_modifier or before.role in OPENING):
            break
        start = before.tag.start
    return start


def _of_every_subject(question: Question, sketch: Sketch, subject: Move) -> Sketch:
    end = subject.tag.end
    start = end if subject.role == "name" else predicate_start(question, sketch.moves(), end)
    if start is None or not MUTUAL.isdisjoint(question.words):
        return sketch
    return _with_whole(question, sketch._replace(outputs=(Column(subject.var),)), subject, start)


def universal_objects(question: Question, sketch: Sketch) -> Iterator[tuple[int, Move | None]]:
    """Each "all" or "every" that is not the subject's, and its noun if that was read as one."""
    moves = sketch.moves()
    is_which = not {"which", "who"}.isdisjoint(question.words[:2]) and len(sketch.groups) < 2
    is_which = is_which and not (sketch.ranks or any(column.function for column in sketch.outputs))
    for i in (i for i, word in enumerate(question.words) if word in ("all", "every") and i > 1):
        noun = _noun_after(question, moves, i)
        before = next((move for move in reversed(moves) if move.tag.end <= i), None)
        if not before or (noun and not noun.var) or question[i - 1] in ("across", "for"):
            continue
        is_object = before.role == "verb" and before.tag.end >= i - 1
        is_object = is_object or (
            is_which
            and question[i - 1] in PREPOSITIONS - {"among", "than", "of"}
            and question.is_content(question.past(i + 1, {"the", "of"})[-1])
        )
        if not noun or noun.role != "thing":
            yield from [(i, None)] * is_object
        elif (
            is_object
            or (before.tag.end == i and verbness(question[i - 1]) > 0.5)
            or question[i - 1] in HAVE
            or (is_which and question[i] == "every")
            or (before.role == "skip" and verbness(question[before.tag.start]) > 0.5 and noun.path)
        ):
            yield i, noun


def _of_every_object(question: Question, sketch: Sketch) -> Variants:
    """One who works on all active projects works on as many as there are."""
    found = [(i, noun) for i, noun in universal_objects(question, sketch) if noun]
    if len(found) != 1 or sketch.measured or _is_of_their_own(question, found[0][0]):
        yield sketch, ()
        return
    i, noun = found[0]
    x, subject = noun.var, owner(sketch.vars, noun.var)
    is_able = is_one_of_many(sketch.vars, x) and not sketch.vars[x].sort.link and not sketch.vars[x].also
    is_able = is_able and all(column.var <= subject for column in sketch.outputs)
    is_able = is_able and question[i - 1] != "not" and (sketch.exists or sketch.vars[subject].said != "name")
    has_verb = question.is_content(noun.tag.end) or question[noun.tag.end] in HAVE
    is_clause = question[i - 1] in AUXILIARIES and has_verb  # "has every member won"
    if is_able and not is_clause:
        test = Test(Column(subject), Column(x, None, "count"), "=", Rival("all"))
        yield sketch._replace(tests=(test,)), ()
    if not is_able or is_clause or _may_be_a_total(question, sketch, i):
        yield sketch, ()


def _is_of_their_own(question: Question, i: int) -> bool:
    """ "all their tests", "all the tests that they took"."""
    has_subject = not {"they", "he", "she"}.isdisjoint(question.words[i + 2 : i + 7])
    return has_subject or question[i + 1 + (question[i + 1] == "of")] in POSSESSIVES


def unread_universals(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Iterator[int]:
    """An "all" or a "both" that the reading takes for "any", and a "none" that it takes for "some not"."""
    question, words = lattice.question, lattice.question.words
    read = (move.tag for move in moves if move.tag.kind not in ("skip", "operator"))
    covered = {i for tag in read for i in range(tag.start, tag.end)}
    said = {i for i, word in enumerate(words) if word in UNIVERSALS and question[i - 1] not in ("at", "than")}
    said -= covered
    yield from (i for i in said if question[i - 1] == "not")
    yield from (
        i
        for i, word in enumerate(words)
        if word in ("everyone", "everybody") and question[i - 1] in ("not", "n't")
    )
    for i in (i for i, word in enumerate(words) if word == "everything" and i > 1):
        if any(move.tag.end == i and move.role in ("verb", "filter") for move in moves):
            yield i  # "finished everything"
    if "both" in words and "and" not in words and is_plural(question[words.index("both") + 1]):
        yield words.index("both")
    if sketch.exists:
        yield from (i for i in (1, 1 + (question[1] == "there")) if question[i] in NEGATIONS)
    if sketch.whole or any(test.value == Rival("all") for test in sketch.tests):
        return
    yield from (i for i in said if question[i] == "all" and question[i - 2] in ("not", "n't"))
    if sketch.exists:
        yield from (i for i in said if question[i - 1] != "across")
        if subject := universal_subject(question, sketch):
            yield subject.tag.start - 1
    else:
        objects = {
            i for i, _ in universal_objects(question, sketch) if not _may_be_a_total(question, sketch, i)
        }
        is_which = "which" in words[:2] or question[0] == "who"  # "on which routes does every stop have"
        subjects = {i for i in said if is_which and question[i - 1] in DO and question[i] != "each"}
        yield from (i for i in said if i in objects | subjects or is_floating(question, i))


def _may_be_a_total(question: Question, sketch: Sketch, i: int) -> bool:
    """ "how many work in all branches", "the cost of shipping all orders"."""
    measures = [column for column in sketch.outputs if column.function]
    return bool(measures) and (question[i - 1] in PREPOSITIONS or measures != [Column(0, None, "count")])


def overreaching_universals(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Iterator[int]:
    """Dishes that "all contain eggs" may contain more than eggs."""
    vars_ = sketch.vars
    noun = next((i for i, var in enumerate(vars_) if i and var.said == "noun"), None)
    below = (var for i, var in enumerate(vars_) if noun in list(ancestors(vars_, i))[1:])
    if any(var.step and not var.step.to_one and var.conditions for var in below):
        yield from (move.tag.start for move in moves if "all_as_only" in dict(move.tag.features))
