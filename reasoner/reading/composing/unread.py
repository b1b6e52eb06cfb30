"""The small words that a whole reading has not honoured, such as an "or" that gives no choice."""

from itertools import pairwise

from reasoner.reading.composing import agency, dating, figures, lists, predicates, references, units
from reasoner.reading.composing.expectations import is_who_displaced, wh_unmet
from reasoner.reading.composing.quantifiers import overreaching_universals, unread_universals
from reasoner.reading.composing.sketch import Move, Positions, Sketch
from reasoner.reading.english.lexicon import base, graded, is_plural
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import NEGATIONS, PEOPLE
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operators import is_breakdown
from reasoner.reading.tagging.tags import Operator, Rival

ASKING = ("who", "whom", "where", "when")
COMPARING = ("than", "before", "after", "since", "until", "as")


def _covered(moves: list[Move]) -> set[int]:
    return {i for move in moves for i in range(move.tag.start, move.tag.end)}


def _question_words(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "why", a "who" that gets a date, and a second question that gets no column: "and who makes it?"."""
    question = lattice.question
    if (question[0] == "why" and moves[0].tag.start) or wh_unmet(lattice, sketch, moves) == 1:
        yield 0
    first = sketch.outputs[0]
    is_given = not first.attribute and sketch.vars[first.var].said == "name"
    if is_who_displaced(lattice, sketch, moves) or (
        question[0] == "where" and moves[0].tag.start and is_given
    ):
        yield 0
    ends = (i for i, word in enumerate(question.words) if word in ASKING and question[i + 1] in ("", "?"))
    is_dated = any(column.attribute and column.attribute.is_time for column in sketch.outputs)
    yield from (i for i in set(ends) - _covered(moves) if not (question[i] == "when" and is_dated))
    shown = [move.tag for move in moves if move.role.startswith("output")]
    last = max((tag.end for tag in shown), default=0)
    if question[0] in ASKING and shown and any(i <= shown[0].start for i in lattice.further_questions):
        yield 0
    yield from (i for i in lattice.further_questions if i >= last)


def _unlabelled_nouns(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """A noun that no label has means something only beside a relation that is said."""
    for move in moves:
        beside = (var for i, var in enumerate(sketch.vars) if move.var in (i, var.parent))
        if "unlabelled_noun" in dict(move.tag.features) and not any(var.step_said for var in beside):
            yield move.tag.start


def _comparisons(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "older than", and then nobody."""
    question = lattice.question
    for move in moves:
        if move.role == "versus" and question[move.tag.end - 1] in COMPARING:
            others = [sketch.vars[c.child] for c in sketch.vars[move.var].conditions if c.versus and c.child]
            if any(not other.conditions and not other.said for other in others):
                yield move.tag.end - 1


def _choices(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """An "or" that gives no choice, or that rules out both."""
    yield from (i + 1 for i in range(lattice.question.size) if lattice.question.says(i, "not both"))
    if not any(c.join == "or" or c.negated for var in sketch.vars for c in var.conditions):
        yield from {i for i, word in enumerate(lattice.question.words) if word == "or"} - _covered(moves)


def _alternatives(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "which has more, A or B" is answered by one of the two."""
    question = lattice.question
    offered = [m for m in moves if m.role in ("name", "filter") and question[m.tag.end] == "or"]
    if offered and question[0] in ("which", "who") and question[offered[0].tag.start - 1] in (",", ":", "-"):
        first = sketch.outputs[0]
        if (
            first.function
            or first.var != offered[0].var
            or (offered[0].role == "filter" and not first.attribute)
        ):
            yield offered[0].tag.end


def _groupings(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "by channel" and "for each", with no groups. "by cheque" names a value, and asks for none."""
    for i in (i for i, word in enumerate(lattice.question.words) if word == "by"):
        is_key = (
            i + 1 not in lattice.valued
            and lattice.question[i + 1] not in PEOPLE
            and lattice.best_likeness(i + 1) > SURE
        )
        if is_key and is_breakdown(lattice.question, i) and i not in _covered(moves):
            yield i
    for before, move in pairwise(moves):
        is_key = move.role == "mention" and lattice.question.words[before.tag.end : move.tag.start] == ["by"]
        if is_key and before.role.startswith("output") and lattice.question[move.tag.end] in NEGATIONS:
            yield before.tag.end  # "by type except weddings"
    if sketch.pending.each and not sketch.groups:
        left = (move.tag.start for move in moves if move.tag.meaning == Operator("each"))
        is_measured = all(column.function for column in sketch.outputs)
        yield from (
            i for i in left if is_measured or (lattice.question[i] == "per" and len(sketch.outputs) == 1)
        )


def _companions(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "worked together with" goes along a relation and back, unless it joins two of a kind."""
    question = lattice.question
    steps = [var.step for var in sketch.vars if var.step]
    is_shared = any(
        a.link.head is a.link.tail or (a.link.name == b.link.name and a.forward != b.forward)
        for a in steps
        for b in steps
    )
    if steps and not is_shared and len(sketch.outputs) == 1:
        yield from (i for i in range(question.size) if question.says(i, "together with"))


def _totals(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "in total" or "the sales total", where nothing is summed or counted."""
    columns = (*sketch.outputs, *(item.measure for item in sketch.measured))
    if not any(c.function or (c.attribute and "total" in c.attribute.words) for c in columns):
        question, has_figure = lattice.question, any(column.attribute for column in columns)
        totals = (i for i in sketch.skipped if question[i] == "total")
        yield from (i for i in totals if question[i - 1] == "in" or not has_figure)
        yield from (i for i in sketch.skipped if question[i] == "combined" and not question.is_content(i + 1))


def _unions(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "the phones of customers and suppliers" asks for two lists in one."""
    for before, move in pairwise(move for move in moves if move.role != "skip"):
        is_second = before.role == move.tag.kind == "thing" != move.role and move.var != before.var
        words = {*lattice.question.words[before.tag.end : move.tag.start]}
        if is_second and {"and"} <= words <= {"and", "all", "the"}:
            asked = {c.attribute.words[-1:] for c in sketch.outputs if c.attribute and c.var == before.var}
            if any(a.words[-1:] in asked for a in sketch.vars[move.var].sort.attributes.values()):
                yield before.tag.end


def _idle_conditions(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "the budget of Atlas in 2021" is not its budget if someone on it was hired then."""
    vars_ = sketch.vars
    is_own = all(column.var == 0 and column.attribute and not column.function for column in sketch.outputs)
    if is_own and vars_[0].said == "name" and not sketch.exists:
        for move in (move for move in moves if move.tag.kind == "filter" and 0 < move.var < len(vars_)):
            attribute = move.tag.meaning.attribute
            is_guess = "guess:time" in dict(move.features) or (attribute and attribute.flag)
            if is_guess and not (vars_[move.var].said or vars_[move.var].step_said):
                yield move.tag.start


def _rivals(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "as many as Acme", where Acme was read as something else."""
    met = [move.tag.meaning.value for move in moves if move.tag.kind == "tally"]
    if any(
        isinstance(test.value, Rival) and test.value.kind != "all" and test.value not in met
        for test in sketch.tests
    ):
        yield next(move.tag.start for move in moves if move.role.startswith("test"))


def _margins(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """The 200 of "200 points higher than Ann" is no condition of its own."""
    question = lattice.question
    for i in (move.tag.start for move in moves if move.tag.kind == "versus"):
        has_unit = question.is_content(i - 1) and is_plural(question[i - 1])
        if question[i - 1 - has_unit].isdigit() and (graded(question[i]) or question[i] in ("more", "less")):
            yield i


def _second_counts(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "how many games, and how many of them were won" needs two sets of conditions."""
    question = lattice.question
    asked = [i for i in range(question.size) if question.says(i, "how many")]
    if any(column.attribute and column.function == "count" for column in sketch.outputs):
        yield from (i + 3 for i in asked if question.says(i + 2, "of them"))
    later = (move for move in moves if len(asked) > 1 and move.tag.start > asked[1])
    is_narrowed = any(move.role in ("name", "filter", "verb", "verb_back") for move in later)
    if len(asked) > 1 and (
        question.says(asked[1] + 2, "of them") or (is_narrowed and len(sketch.outputs) < 2)
    ):
        yield asked[1] + 1


def _unkeyed_orders(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "biggest first" is no order of names."""
    if any(not (column.attribute or column.function) for column, _ in sketch.orders[-1:]):
        marks = (move.tag for move in moves if move.tag.kind == "tally")
        yield from (tag.start for tag in marks if tag.meaning.name == "direction")


def _first_few(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> Positions:
    """ "the first three to enrol" are not any three, nor are those "from three countries"."""
    question = lattice.question
    for move in moves if sketch.pending.limit and not sketch.orders else ():
        later = range(move.tag.end, question.size)
        is_deed = any(question[i] == "to" and base(question[i + 1], "v") == question[i + 1] for i in later)
        said = dict(move.features)
        noun = next((m.var for m in moves if m.tag.start >= move.tag.end and m.tag.kind == "thing"), None)
        is_late = "limit:bare" in said and said.get("limit_late") and question[move.tag.start - 1] != "the"
        is_late = is_late and all(column.var != noun for column in sketch.outputs)
        if ("limit:first" in said and is_deed) or is_late:
            yield move.tag.start


CHECKS = (
    _question_words,
    _unlabelled_nouns,
    _comparisons,
    _choices,
    _alternatives,
    _groupings,
    _companions,
    _totals,
    _unions,
    _idle_conditions,
    _rivals,
    _margins,
    _first_few,
    _unkeyed_orders,
    _second_counts,
    unread_universals,
    overreaching_universals,
    agency.unnamed_deeds,
    agency.unshared_objects,
    agency.one_sided_links,
    agency.turned_transfers,
    agency.dropped_steps,
    agency.denied_modifiers,
    agency.displaced_askers,
    agency.clashing_particles,
    agency.reversed_particles,
    dating.undated_states,
    dating.misdated_answers,
    dating.mismatched_times,
    dating.deeds_as_columns,
    dating.misplaced_days,
    dating.misdated_deeds,
    dating.dropped_days,
    dating.lapsed_states,
    dating.misplaced_periods,
    dating.last_deeds,
    dating.unasked_dates,
    dating.misdated_comparisons,
    dating.dropped_margins,
    dating.dropped_sequences,
    references.dangling_pronouns,
    references.dropped_owners,
    references.lost_antecedents,
    references.unrelated_rivals,
    references.ellipses,
    references.unbound_pronouns,
    references.unknown_subjects,
    references.other_owners,
    lists.uneven_lists,
    lists.dropped_exceptions,
    lists.misplaced_negations,
    lists.open_denials,
    lists.clashing_names,
    figures.counts_as_values,
    figures.nested_measures,
    figures.uncounted_nouns,
    figures.borrowed_properties,
    figures.recorded_headcounts,
    figures.joined_counts,
    predicates.bare_existence,
    predicates.modifiers_as_columns,
    predicates.states_as_events,
    units.other_units,
    units.split_amounts,
)


def unread_function_words(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> list[int]:
    return [i for check in CHECKS for i in check(lattice, sketch, moves)]
