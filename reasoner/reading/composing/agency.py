"""The verbs that a whole reading has bent: who did what to whom, and which deed came first."""

from collections.abc import Iterator
from itertools import pairwise

from reasoner.reading.composing.measures import Variants
from reasoner.reading.composing.sketch import Move, Sketch, Vars, changed, link_to
from reasoner.reading.composing.skips import WEAK_ECHO
from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import GIVING, HAVE, PREPOSITIONS, TAKING
from reasoner.reading.question import Question
from reasoner.reading.tagging.lattice import Lattice

Positions = Iterator[int]


def _coordinated(question: Question, moves: list[Move]) -> Iterator[tuple[Move, Move]]:
    """Two verbs with only "and" or "or" between them, of which one at least is read as a verb."""
    for first, second in pairwise(moves):
        between = [
            word for word in question.words[first.tag.end : second.tag.start] if word not in PREPOSITIONS
        ]
        words = question[first.tag.start], question[second.tag.start]
        is_read = "verb" in (first.tag.kind, second.tag.kind)
        if between in (["and"], ["or"]) and is_read and all(lexicon.verbness(word) > 0.5 for word in words):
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
                and "or" in lattice.question.words[first.tag.end : second.tag.start]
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


def misdated_deeds(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "who last repaired it" and "the first to borrow it" go by the date of the deed, and no other."""
    question = lattice.question
    for move in (m for m in moves if m.tag.kind == "extreme" and "extreme:ordinal" in dict(m.tag.features)):
        start, end, attribute = move.tag.start, move.tag.end, move.tag.meaning.attribute
        near = range(start) if question[end] in ("", ".", "?") else (start - 1, end, end + 1, end + 2)
        verbs = [question[i] for i in near if question.is_content(i) and lexicon.verbness(question[i]) > 0.5]
        deeds = {target for var in sketch.vars for target in (var.sort, var.step and var.step.link) if target}
        own = ((attribute,), attribute.sort.link or attribute.sort)
        is_of_a_step = any(lattice.terms.echo(verb, deed) > SURE for verb in verbs for deed in deeds)
        is_named = any(lattice.terms.echo(verb, target) > 0.7 for verb in verbs for target in own)
        events = set(attribute.words) - {"date", "year", "time", *attribute.sort.words}
        is_other = any(lexicon.base(word, "v") for word in events)
        if is_other and is_of_a_step and not is_named and not attribute.sort.link:
            yield start


def misdated_answers(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "when did Ann finish it" asks for the date of that deed, where the graph has one, and for no other."""
    edges = {var.sort for var in sketch.vars if var.sort.link and var.step_said}
    dated = {sort for sort in edges if any(attribute.is_time for attribute in sort.attributes.values())}
    said = dict(moves[0].tag.features)
    if dated and "asked:when" in said and "asked_unheard" in said and moves[0].tag.sort not in dated:
        yield moves[0].tag.start


def deeds_as_columns(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "who reported it" and "what has Ann played" do not ask when."""
    question = lattice.question
    for before, move in zip([None, *moves], moves, strict=False):
        i = move.tag.start
        if move.role == "output_attribute" and move.tag.end == i + 1 and question[i].endswith("ed"):
            is_of_who = question[i - 1 - (question[i - 1] in HAVE)] == "who" and i < 4
            is_of_who = is_of_who and move.tag.meaning[0].field.type != "text"
            is_of_what = before is not None and before.role == "name" and before.tag.start == 2
            is_of_what = is_of_what and question[0] == "what" and question[1] in HAVE
            if (is_of_who and len(sketch.outputs) == 1) or (is_of_what and move.tag.meaning[0].is_time):
                yield i


def mismatched_times(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "the latest release" and "the first episode that Ann played" go by the date that is spoken of."""
    edges = {var.sort for var in sketch.vars if var.sort.link and var.step_said}
    dated = {sort for sort in edges if any(attribute.is_time for attribute in sort.attributes.values())}
    for move, after in pairwise(moves):
        if move.tag.kind == "extreme" and (time := move.tag.meaning.attribute).is_time:
            shown = after.tag.meaning[0] if after.role == "output_attribute" else time
            is_other = after.tag.start == move.tag.end and shown.is_time and shown.sort is time.sort
            is_undone = "extreme:ordinal" in dict(move.tag.features) and moves[-1].role == "verb_back"
            if (is_other and time not in (shown, *shown.formula)) or (
                is_undone and dated and time.sort not in dated
            ):
                yield move.tag.start


def misplaced_days(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "who was on the project on 1 May" is about the time on it, and not the day on which it began."""
    states = [var for var in sketch.vars if var.sort.link and var.sort.link.relation.ended_by]
    for tag in (move.tag for move in moves if "guess:time" in dict(move.tag.features)):
        if states and lattice.question[tag.start - 1] == "on" and tag.sort and not tag.sort.link:
            yield tag.start


def unnamed_deeds(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "how many times was it shared" does not count the times that it was played."""
    question, counted = lattice.question, sketch.vars[sketch.outputs[0].var]
    if question.says(0, "how many times") and counted.step and not (counted.step_said or counted.said):
        link, verbs = counted.step.link, (i for i in sketch.skipped if question[i].endswith("ed"))
        is_named = link.is_specific and not any(var.step_said for var in sketch.vars)
        yield from (i for i in verbs if is_named and lattice.terms.echo(question[i], link) < WEAK_ECHO)


def undated_states(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """That an order is paid does not say when it was paid, or by whom."""
    question, asked = lattice.question, {name for move in moves[:2] for name, _ in move.tag.features}
    for move in (move for move in moves if move.tag.kind == "filter"):
        attribute, i = move.tag.meaning.attribute, move.tag.start
        if not (attribute and attribute.flag) or lexicon.base(question[i], "v") in (None, question[i]):
            continue
        is_when = not {"asked:when", "asked:date", "asked:year"}.isdisjoint(asked) or question.says(
            1, "what date"
        )
        is_dated = any(
            c.attribute and lattice.terms.echo(question[i], (c.attribute,)) > SURE for c in sketch.outputs
        )
        is_deed = question[0] == "who" and i == 1 and question[2] not in PREPOSITIONS and move.var > 0
        if is_deed or (is_when and not is_dated and not question.is_content(move.tag.end)):
            yield i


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
    for move in (m for m in moves if m.role == "verb" and len(m.vars) <= len(sketch.vars)):
        top = len(move.vars) - len(move.tag.meaning)
        if top > 0 and link_to(sketch.vars, top).negated:
            yield from (
                i for i in sketch.skipped if i < move.tag.start and question[i] == question[move.tag.start]
            )
