"""The dates that a whole reading has taken for others, or for what was asked."""

from datetime import date
from itertools import pairwise

from reasoner.reading.composing.sketch import Move, Positions, Sketch
from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import BE, DO, HAVE, NUMBERS, PREPOSITIONS
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.literals import period, written_days

SPANS = ("day", "week", "month", "year")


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
    """ "who reported it", "what has Ann played" and "what did he die of" do not ask when."""
    question = lattice.question
    shown = (move for move in moves if move.role == "output_attribute" and move.tag.kind == "attribute")
    for move in shown if len(sketch.outputs) == 1 else ():
        i, attribute = move.tag.start, move.tag.meaning[0]
        if move.tag.end > i + 1 or attribute.field.type == "text":
            continue
        is_past = question[i].endswith("ed")
        is_of_who = is_past and question[i - 1 - (question[i - 1] in HAVE)] == "who" and i < 4
        is_of_what = question[0] == "what" and question[1] in HAVE | DO and i - 1 in lattice.valued
        is_passive = is_past and question[i + 1] == "by"
        if is_of_who or (attribute.is_time and (is_of_what or is_passive)):
            yield i


def unasked_dates(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "how was it delivered" and "by whom was it delivered" do not ask when."""
    question, first = lattice.question, sketch.outputs[0]
    is_manner = question[0] == "how" and question[1] in BE | DO
    if (is_manner or question[1] == "whom") and len(sketch.outputs) == 1 and not first.function:
        yield from [int(not is_manner)] * bool(first.attribute and first.attribute.is_time)


def mismatched_times(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "the latest release" and "the first episode that Ann played" go by the date that is spoken of."""
    edges = {var.sort for var in sketch.vars if var.sort.link and var.step_said}
    dated = {sort for sort in edges if any(attribute.is_time for attribute in sort.attributes.values())}
    for move, after in pairwise(moves):
        if move.tag.kind == "extreme" and (time := move.tag.meaning.attribute).is_time:
            shown = (
                after.tag.meaning[0]
                if (after.role, after.tag.kind) == ("output_attribute", "attribute")
                else time
            )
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


def dropped_days(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "today" where the answers have dates, and 03/04/2024, which may be two days."""
    question = lattice.question
    read = {i for move in moves for i in range(move.tag.start, move.tag.end)}
    is_dated = any(a.field.type == "date" for var in sketch.vars for a in var.sort.attributes.values())
    for i, word in enumerate(question.words):
        is_state = question[i - 1] in HAVE or question[i - 1] == "of" or question[i + 1] in ("is", ",")
        if word == "today" and is_dated and i not in read and not is_state:
            yield i
        if len(written_days(question, i)) > 1 and i not in lattice.valued:
            yield i


def dropped_margins(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "the day after", "2 years before" and "right after" are not any time before or after."""
    question = lattice.question
    for i in (i for i, word in enumerate(question.words) if word in ("before", "after")):
        amount, unit = question[i - 2], question[i - 1]
        is_of_a_year = question[i + 1].isdigit() and not period(question, i + 1, date.today())
        is_one = amount in ("a", "the") and unit in SPANS and not is_of_a_year  # not "with a year after 2019"
        is_counted = (amount in NUMBERS or amount.isdigit()) and lexicon.singular(unit) in SPANS
        is_read = is_counted and any(move.tag.start <= i - 2 and i < move.tag.end for move in moves)
        if (is_one or is_counted or unit in ("just", "right")) and not is_read:
            yield i - 1


def dropped_sequences(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "failed and then passed" says which came first, and "the job after A-12" is the next one."""
    question = lattice.question
    for i in (i for i, word in enumerate(question.words) if word == "then"):
        before = question[i - 1 - (question[i - 1] in ("and", ","))]
        if (before.endswith("ed") and question[i + 1].endswith("ed")) or {i - 2, i + 1} <= lattice.hinted:
            yield i
    for noun, move in pairwise(moves):
        i, tag = move.tag.start, noun.tag
        is_one = tag.kind == "thing" and not tag.meaning.plural and question[tag.start - 1] == "the"
        if is_one and move.role == "versus" and tag.end == i and question[i] in ("before", "after"):
            yield i


def misdated_comparisons(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "shipped before the due date" and "died before Ann was born" each compare two different dates."""
    question = lattice.question
    for versus, name in pairwise(moves):
        if versus.role == "versus" and name.role == "name" and versus.tag.meaning.attribute.is_time:
            i = name.tag.end + (question[name.tag.end] in BE)
            is_deed = question[i].endswith("ed") or question[i] == "born"
            is_other = lattice.terms.echo(question[i], (versus.tag.meaning.attribute,)) <= SURE
            times = (a for a in name.tag.sort.attributes.values() if a.is_time) if name.tag.sort else ()
            is_timed = any(lattice.terms.echo(question[i], (time,)) > SURE for time in times)
            yield from [i] * (is_deed and is_other and is_timed)
    for tag in (move.tag for move in moves if move.tag.kind == "filter"):
        verb, said = lattice.question[tag.start - 1], dict(tag.features)
        if "two_attributes" in said and "unfit" in said and verb.endswith("ed"):
            yield from [tag.start - 1] * (lattice.terms.echo(verb, (tag.meaning.attribute,)) <= SURE)


def lapsed_states(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """Those who "no longer" supply a thing once did, which a missing edge does not show."""
    is_edge_denied = any(c.negated and c.child for var in sketch.vars for c in var.conditions)
    lapsed = (move.tag.start + 1 for move in moves if "no_longer_as_not" in dict(move.tag.features))
    yield from (i for i in lapsed if is_edge_denied)


def misplaced_periods(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "trips per driver in 2024" are not of those hired then, nor is "paid in May" issued in May."""
    question = lattice.question
    for before, move in pairwise(moves):
        if "guess:time" not in dict(move.tag.features) or not (time := move.tag.meaning.attribute):
            continue
        verb, events = question[before.tag.end - 1], set(time.words) - {*time.sort.words}
        is_state = bool(before.tag.kind == "filter" or getattr(before.tag.meaning, "filter", None))
        is_state = is_state and lexicon.base(verb, "v") not in (None, verb)
        is_other = any(word.endswith("ed") for word in events) and lattice.terms.echo(verb, (time,)) <= SURE
        is_of_group = before.role == "group" and before.var == move.var and time.sort.humanity > 0.9
        if is_of_group or (is_state and is_other and not question.is_marked(before.tag.start)):
            yield move.tag.start


def last_deeds(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "vessels last inspected before 2024" are all such vessels, and not the latest of them."""
    question = lattice.question
    for move in (move for move in moves if "extreme:ordinal" in dict(move.tag.features)):
        i = move.tag.start
        is_of_each = lexicon.is_plural(question[i - 1 - (question[i - 1] in BE | {"who", "that"})])
        timed = (m for m in moves if m.tag.kind == "filter" and i < m.tag.start <= i + 3)
        is_timed = any(m.tag.meaning.attribute and m.tag.meaning.attribute.is_time for m in timed)
        yield from [i] * (is_of_each and is_timed and question[i + 1].endswith("ed"))
