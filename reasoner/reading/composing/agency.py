"""The verbs that a whole reading has bent: who did what to whom."""

from collections.abc import Iterator
from itertools import pairwise

from reasoner.reading.composing.measures import Variants
from reasoner.reading.composing.sketch import Column, Move, Positions, Sketch, Vars, changed, link_to
from reasoner.reading.composing.skips import WEAK_ECHO
from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import BE, DO, GIVING, HAVE, NEGATIONS, PREPOSITIONS, TAKING
from reasoner.reading.question import Question
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.tags import Operator

REVERSES = {"to": ("from",), "into": ("from",), "from": ("to", "into"), "by": ("to",)}
LINKING_VERBS = ("connect", "link", "relate", "associate")
CLASHES = {"in": ("to",), "of": ("to", "in", "at", "on")}  # a question's last word, and a relation's


def _coordinated(question: Question, moves: list[Move]) -> Iterator[tuple[Move, Move]]:
    """Two verbs with only "and", "or" or "but not" between them, of which one at least is read as a verb."""
    for first, second in pairwise(move for move in moves if move.tag.meaning != Operator("negation")):
        between = [
            word for word in question.words[first.tag.end : second.tag.start] if word not in PREPOSITIONS
        ]
        between = between[:1] if first.role in ("skip", "verb") and {*between[1:]} <= BE else between
        is_denied = between[:1] == ["but"] and {*between[1:]} - DO - HAVE <= NEGATIONS
        between = ["or"] if is_denied and first.role == second.role == "verb" else between
        words = question[first.tag.start], question[second.tag.start]
        is_read = "verb" in (first.tag.kind, second.tag.kind)
        are_verbs = first.role == second.role == "verb" and is_denied
        are_verbs = are_verbs or all(lexicon.verbness(word) > 0.5 for word in words)
        if between in (["and"], ["or"]) and is_read and are_verbs:
            yield first, second


def shared_objects(lattice: Lattice, sketch: Sketch) -> Variants:
    """In "donated or reserved the sander", the sander is the object of both."""
    for first, second in _coordinated(lattice.question, sketch.moves()):
        if first.role == second.role == "verb" and len(first.vars) < len(second.vars) <= len(sketch.vars):
            bare, given = len(first.vars) - 1, sketch.vars[len(second.vars) - 1]
            is_plain = all(c.filter for c in given.conditions) and not sketch.vars[bare].conditions
            if (
                is_plain
                and given.sort is sketch.vars[bare].sort
                and "and" not in lattice.question.words[first.tag.end : second.tag.start]
            ):
                sketch = sketch._replace(vars=changed(sketch.vars, bare, conditions=given.conditions))
    yield sketch._replace(vars=_shared_names(sketch)), ()


def _shared_names(sketch: Sketch) -> Vars:
    """In "a host or a producer of Atlas", both are of Atlas."""
    vars_, nouns = sketch.vars, {move.var for move in sketch.moves() if move.tag.kind == "thing"}
    for first, second in (pair for var in sketch.vars for pair in pairwise(var.conditions)):
        if second.join != "or" or not (first.child and second.child) or first.negated or second.negated:
            continue
        ends = [_end_of(vars_, top) for top in (first.child, second.child)]
        bare, given = sorted(ends, key=lambda end: len(vars_[end].conditions))
        names = vars_[given].conditions
        is_named = bool(names) and all(c.filter and c.filter.op == "named" for c in names)
        is_open = not vars_[bare].conditions and bare not in nouns and vars_[bare].step_said
        if is_named and is_open and vars_[bare].sort is vars_[given].sort:
            vars_ = changed(vars_, bare, conditions=names)
    return vars_


def _end_of(vars_: Vars, top: int) -> int:
    """Past an edge that has properties."""
    below = [c.child for c in vars_[top].conditions if c.child]
    return below[0] if vars_[top].sort.link and below else top


def unshared_objects(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """One of two such verbs is passed over, or lacks what is said of the other's object."""
    for first, second in _coordinated(lattice.question, moves):
        if "skip" in (first.role, second.role):
            yield (first if first.role == "skip" else second).tag.start
        elif first.vars == second.vars:
            yield second.tag.start
        elif len(first.vars) < len(second.vars) <= len(sketch.vars) and first.tag.kind == "verb":
            one, other = (sketch.vars[len(move.vars) - 1] for move in (first, second))
            if first.role == "verb_back" or (other.conditions and one.conditions != other.conditions):
                yield second.tag.start


def turned_transfers(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "sent to Ivo" and "bought from Acme" do not name the one who sent or bought."""
    question = lattice.question
    for move in (move for move in moves if move.role in ("name", "thing") and move.var >= 0):
        at = move.tag.start - 1 - (question[move.tag.start - 1] in ("the", "a", "an"))
        verbs = {"to": GIVING, "from": TAKING}.get(question[at], frozenset())
        if lexicon.base(question[at - 1], "v") not in verbs or not (step := move.vars[move.var].step):
            continue
        link = step.link
        is_agent = link.is_verb and step.forward != link.head_is_agent and question[at] not in link.words
        if is_agent and lattice.terms.echo(question[at - 1], link) > 0.9:
            yield at


def unnamed_deeds(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "how many times was it shared" does not count the times that it was played."""
    question, counted = lattice.question, sketch.vars[sketch.outputs[0].var]
    if question.says(0, "how many times") and counted.step and not (counted.step_said or counted.said):
        link, verbs = counted.step.link, (i for i in sketch.skipped if question[i].endswith("ed"))
        is_named = link.is_specific and not any(var.step_said for var in sketch.vars)
        yield from (i for i in verbs if is_named and lattice.terms.echo(question[i], link) < WEAK_ECHO)


def dropped_steps(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "the coach of Ann's coach" is two steps away."""
    question = lattice.question
    for i in (i for i in sketch.skipped if not {"'s", "of"}.isdisjoint((question[i - 1], question[i + 1]))):
        roles = [
            move for move in moves if move.tag.kind == "role" and question[move.tag.start] == question[i]
        ]
        for move in (
            move for move in roles if move.tag.meaning.path[0].source is move.tag.meaning.path[-1].target
        ):
            between = question.words[min(i, move.tag.start) : max(i, move.tag.start)]
            if {"and", ",", "?", ".", "each"}.isdisjoint(between):
                yield i


def denied_modifiers(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """In "repaired tools that Ann never repaired", the second verb does not stand for the first."""
    question = lattice.question
    yield from (i for i in sketch.skipped if question.says(i - 2, "but no") and i in lattice.heads)
    for i in (i for i in sketch.skipped if question[i].endswith("ed") and question[i + 1] == "but"):
        if question[i + 2] in ("not", "never") and question[i + 3].isalpha() and question.is_content(i + 3):
            yield i  # "raced but never won"
    for move in (m for m in moves if m.role == "verb" and len(m.vars) <= len(sketch.vars)):
        top = len(move.vars) - len(move.tag.meaning)
        if top > 0 and link_to(sketch.vars, top).negated:
            yield from (
                i for i in sketch.skipped if i < move.tag.start and question[i] == question[move.tag.start]
            )


def displaced_askers(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "who does Acme supply" asks for an end of that relation, and not for those who audit one."""
    vars_, first = sketch.vars, moves[0]
    if first.tag.kind != "wh" or first.tag.start or sketch.outputs != (Column(0),) or len(vars_) < 3:
        return
    middle, step = vars_[1], vars_[1].step
    is_unsaid = step is not None and step.link.is_specific and not (middle.step_said or middle.sort.link)
    is_said_below = any(var.parent == 1 and var.step_said for var in vars_)
    has_verb = any(lexicon.verbness(lattice.question[i]) > 0.5 for i in sketch.skipped)
    if (
        is_unsaid
        and is_said_below
        and not has_verb
        and all(m.var != 1 or m.tag.kind != "thing" for m in moves)
    ):
        yield 0


def reversed_particles(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """The language that one translates into is not the one that one translates from."""
    question = lattice.question
    for move, after in zip(moves, [*moves[1:], None], strict=True):
        i, verb = move.tag.end, question[move.tag.start]
        links = [move.tag.meaning[0].link] if move.tag.kind == "verb" else []
        if move.role == "skip" and after:
            links = [step.link for step in after.path if lattice.terms.echo(verb, step.link) == 1]
        has_object = after is not None and after.tag.kind in ("thing", "name") and after.tag.start < i + 4
        sort = after.tag.sort if after and has_object else sketch.vars[0].sort
        reverses = (link for link in links if link.words[-1] in REVERSES.get(question[i], ()))
        yield from [i] * any(sort is link.tail is not link.head for link in reverses)


def clashing_particles(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """What a thing is "written in" is not what it writes to, nor is what one "died of" a place."""
    question, last = lattice.question, moves[-1].tag
    if last.kind == "verb" and question[last.end + 1] in ("", "?"):
        yield from [last.end] * (last.meaning[0].link.words[-1] in CLASHES.get(question[last.end], ()))


def one_sided_links(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """The services "connected to" one are at either end of its edges."""
    question = lattice.question
    for skip, move in pairwise(moves):
        word = question[skip.tag.start]
        is_mutual = word.endswith("ed") and lexicon.base(word, "v") in LINKING_VERBS
        if skip.role == "skip" and is_mutual and lattice.best_likeness(skip.tag.start) <= SURE:
            loops = (step.link for step in move.path if step.link.head is step.link.tail)
            yield from [skip.tag.start] * any(not link.relation.symmetric for link in loops)
