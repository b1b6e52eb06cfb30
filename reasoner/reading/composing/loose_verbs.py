"""The work that a verb does in a reading, where it names nothing in the graph."""

from collections.abc import Collection

from reasoner.reading.composing.sketch import Move, Sketch
from reasoner.reading.composing.skips import (
    is_usually_about,
)
from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import (
    BE,
    CONNECTING,
    DETERMINERS,
    DO,
    HAVE,
    PLAIN_VERBS,
    PREPOSITIONS,
)
from reasoner.reading.question import SENTENCE_ENDS, Question
from reasoner.reading.tagging.glossary import Target
from reasoner.reading.tagging.lattice import Lattice

NEAR = 3  # words from a verb to its object
AFTER_CLAUSE = SENTENCE_ENDS | {",", "and", "in", "for", "to", "on", "with", "at"}


def joins_things(
    question: Question, sketch: Sketch, i: int, earlier: list[Move], following: Move | None
) -> bool:
    """A verb of no meaning may join its object ("who bought Chai") or its subject ("what Tom bought")."""
    if following and following.tag.kind != "verb":
        is_other = following.var != (earlier[-1].var if earlier else -1)
        if following.path or following.role not in ("skip", "thing") or is_other:
            return True
    if not following and sketch.pending.negation:
        return True
    if (
        earlier
        and earlier[-1].tag.kind == "attribute"
        and earlier[-1].tag.end == i
        and question[i].endswith("ed")
    ):
        return True  # "the best score achieved"
    if (
        not earlier
        or earlier[-1].role.startswith("output")
        or (following and question[i + 1] not in AFTER_CLAUSE)
    ):
        return False
    has_object = question.is_content(i + 2) or question[i + 2] in DETERMINERS
    is_stranded = question[i + 1] in PREPOSITIONS and not (
        following and (following.tag.start <= i + 2 or has_object)
    )
    if question[i - 1] in BE and not is_stranded:
        return False
    is_inverted = not (DO | HAVE).isdisjoint(question.words[:i]) and question[i - 1] not in BE | HAVE | DO
    asks_attribute = any(column.attribute for column in sketch.outputs)
    has_step = any(move.path for move in (following, *earlier[-2:]) if move)
    return has_step or (asks_attribute and (is_inverted or is_stranded or earlier[-1].role != "thing"))


def leads_on(question: Question, i: int, following: Move | None) -> bool:
    """A plain verb has its object at hand. Before a time it may name an event that has no date here."""
    if following is None or PLAIN_VERBS.isdisjoint(lexicon.lemmas(question[i])):
        return False
    return (
        following.role != "skip"
        and following.tag.start <= i + NEAR
        and "guess:time" not in dict(following.features)
    )


def says_a_step(question: Question, sketch: Sketch, i: int) -> bool:
    """A verb at the end may be for a relation with no name: "how many shops does each one operate"."""
    is_active = not DO.isdisjoint(question.words[:i]) or question[i].endswith("ing")
    steps = (var.step for var in sketch.vars if var.step and not var.step_said)
    return is_active and question[i - 1] not in BE and any(not step.link.is_specific for step in steps)


def picks_the_answer(lattice: Lattice, sketch: Sketch, i: int, used: Collection[Target]) -> bool:
    """In "who leads Atlas", nothing but the verb says which of Atlas's neighbours is meant."""
    question = lattice.question
    is_what = question[0] == "what" and len({step.target for step in sketch.vars[-1].sort.steps}) > 1
    is_who = question[0] == "who" and question[2] not in PREPOSITIONS
    is_alone = i == 1 and (is_who or is_what) and sketch.vars[0].is_vague
    is_connecting = not CONNECTING.isdisjoint(lexicon.lemmas(question[i]))
    is_said = any(var.step_said or var.said == "noun" for var in sketch.vars[1:2])
    return (
        is_alone
        and len(sketch.vars) > 1
        and not (is_connecting or is_said or is_usually_about(lattice, i, used))
    )


def is_a_state(lattice: Lattice, sketch: Sketch, i: int, following: Move | None) -> bool:
    """ "has it shipped" is about the date of shipping, where the graph has one."""
    question, sorts = lattice.question, {var.sort for var in sketch.vars}
    is_bare = not following or not {"but", "and"}.isdisjoint(question.words[i + 1 : i + 2])
    named = (m.term.target for m in lattice.mentions if m.start == i and m.doubt < 0.2)
    dates = (t[0] for t in named if isinstance(t, tuple) and t[0].is_time and t[0].sort in sorts)
    return (
        is_bare and question[i].endswith("ed") and any(date.field.count < date.sort.count for date in dates)
    )


def is_of_a_figure(lattice: Lattice, sketch: Sketch, i: int, following: Move | None) -> bool:
    """The verb is about a quantity that an edge holds: "delivered the most clicks", "the fee each pays"."""
    columns = (*sketch.outputs, *(item.measure for item in sketch.measured))
    figures = [c for c in columns if c.attribute and c.attribute.is_quantity and c.attribute.sort.link]
    is_next = (
        following is not None
        and following.tag.kind == "attribute"
        and any(c.var == following.var for c in figures)
    )
    is_plain = not PLAIN_VERBS.isdisjoint(lexicon.lemmas(lattice.question[i]))
    return (is_next and is_plain) or is_usually_about(
        lattice, i, [(c.attribute,) for c in figures if c.attribute]
    )


def is_copula(i: int, following: Move | None) -> bool:
    """It leads to a value that says what it is of: "that lasted over 2 weeks", "won a blue ribbon"."""
    if following is None or following.tag.start > i + NEAR:
        return False
    return any(
        name.startswith(("condition_then_attribute", "value_then_attribute"))
        for name, _ in following.tag.features
    )
