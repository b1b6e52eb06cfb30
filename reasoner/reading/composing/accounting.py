"""Every word must be accounted for: by a tag, as idle, or as an echo of something that the reading uses."""

from collections.abc import Iterator
from typing import NamedTuple

from reasoner.reading.atlas import Attribute, Step
from reasoner.reading.composing.sketch import Move, Sketch
from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import (
    BE,
    DETERMINERS,
    DO,
    FUNCTION_WORDS,
    HAVE,
    IDLE,
    NUMBERS,
    PREPOSITIONS,
    REQUESTS,
    UNITS,
)
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operators import OPERATOR_WORDS
from reasoner.reading.tagging.tags import Features
from reasoner.reading.tagging.terms import FLOOR, Target

HARMLESS = frozenset({"total", "overall", "combined", "number", "sort", "much"})  # "the total number of"
WEAK_ECHO = 0.6


class Skip(NamedTuple):
    features: Features
    is_unread: bool  # no reading that skips it may be answered


def _is_idle(lattice: Lattice, i: int) -> bool:
    question, word = lattice.question, lattice.question[i]
    if lexicon.singular(word) in UNITS:  # "in dollars"
        return (
            question[i - 1] == "in"
            or question[i - 1] in UNITS
            or (word in ("year", "years") and question[i - 1] in ("the", "both"))
        )
    if word in ("total", "overall", "combined") and question.is_content(i + 1):
        return question[i + 1] in ("number", "count", "amount") or "many" in question.words[:i]
    return word in HARMLESS or word in REQUESTS or not IDLE.isdisjoint(lexicon.lemmas(word))


def judge(lattice: Lattice, i: int, echo: float, is_carried: bool) -> Skip:
    """`echo` is its likeness to what the reading uses. A verb is carried if a step was made beside it."""
    question, word = lattice.question, lattice.question[i]
    is_idle, is_term = _is_idle(lattice, i), lattice.best_likeness(i) > 0.9
    if i in lattice.valued and (question.is_marked(i) or not (is_idle or echo > SURE)):
        return Skip((("skip_value", 1),), True)
    is_listed = question[i - 1] in ("and", ",") or (
        question[i - 1] in ("the", "their", "its") and question[i - 2] in ("and", ",")
    )
    is_focus = all(
        lattice.free[n] or question[n].isdigit() or question[n] in OPERATOR_WORDS for n in range(i)
    )
    where: Features = (
        ("skip_listed_term", is_listed and is_term),
        ("skip_first_term", is_focus and is_term and not question.is_content(i + 1)),
    )
    if echo > 0.9 and not (lexicon.graded(word) and not is_term):
        return Skip((("skip_echo", 1), ("skip_echo_operator", word in OPERATOR_WORDS), *where), False)
    if (
        (not word.isalpha() and word not in UNITS and "_" not in word)
        or word in NUMBERS
        or lexicon.graded(word)
        or (word in OPERATOR_WORDS and not is_idle)
    ):
        return Skip((("skip_operator", 1),), True)
    if is_idle:
        return Skip(
            (("skip_idle", 1), ("skip_idle_term", is_term), (f"idle:{lexicon.singular(word)}", 1), *where),
            False,
        )
    if question.is_marked(i) and echo < SURE:
        return Skip((("skip_name", 1),), True)
    if echo > SURE:
        return Skip((("skip_echo", 1), ("skip_term", is_term), *where), False)
    before = question[i - 1]
    is_modifier = (
        before
        in DETERMINERS - {"that"}
        | PREPOSITIONS - {"to"}
        | {"many", "most", "each", "what", "which", "", "'s"}
        or before in REQUESTS
    )
    is_modifier = is_modifier and not (before in ("which", "what") and i > 1 and lexicon.verbness(word) > 0.5)
    is_verb = lexicon.verbness(word) > 0.25 or (
        bool(lexicon.base(word, "v")) and question[i + 1] in FUNCTION_WORDS - {"of"}
    )
    is_verb = (is_verb or (before in BE and question[i + 1] in PREPOSITIONS)) and not is_modifier
    features: Features = (
        ("skip_term", is_term),
        ("skip_near_term", not is_term and lattice.best_likeness(i) > SURE),
    )
    if is_verb:
        features += (
            ("skip_verb", 1),
            ("skip_verb_unlike", 1 - echo),
            ("skip_verb_uncarried", not is_carried),
        )
        return Skip(features, not is_carried and echo < WEAK_ECHO)
    features += (
        ("skip_noun", 1),
        ("skip_noun_unlike", 1 - echo),
        ("skip_modifier", question.is_content(i + 1)),
    )
    return Skip(features, echo < WEAK_ECHO)


def skip_features(lattice: Lattice, i: int) -> Features:
    """The least that skipping a word can cost, whatever the reading."""
    return judge(lattice, i, min(lattice.best_likeness(i), 0.8), True).features


def used(sketch: Sketch) -> Iterator[Target]:
    attributes: list[Attribute | None] = [column.attribute for column in (*sketch.outputs, *sketch.groups)]
    attributes += [measured.measure.attribute for measured in (*sketch.ranks, *sketch.tests)]
    attributes += [column.attribute for column, _ in sketch.orders]
    for var in sketch.vars:
        yield var.sort.link or var.sort
        yield from (link for _, link, _ in var.also)
        if var.step:
            yield var.step.link
        attributes += [part.attribute for c in var.conditions if (part := c.filter or c.versus)]
    for attribute in filter(None, attributes):
        yield (attribute,)
        yield from ((part,) for part in attribute.formula[1:])


def _is_said(sketch: Sketch, step: Step) -> bool:
    return any(var.step_said and var.step and var.step.link is step.link for var in sketch.vars)


def account(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> tuple[Features, list[int]]:
    """The features of the skipped words in a whole reading, in place of those in the beam, and the unread."""
    features: Features = ()
    unread = []
    targets = set(used(sketch)) if sketch.skipped else set()
    placed = [move for move in moves if move.tag.kind not in ("operator",)]
    for n, move in enumerate(placed):
        if move.role != "skip":
            continue
        i = move.tag.start
        word = lattice.question[i]
        echo = max(lattice.terms.echo(word, target) for target in targets)
        rest = [m for m in placed[n + 1 :] if m.role != "skip" or not _is_idle(lattice, m.tag.start)]
        following = rest[0] if rest else None
        earlier = [m for m in placed[:n] if m.role != "skip"]
        links = [step.link for m in (following, *earlier[-2:]) if m for step in m.path]
        question = lattice.question
        is_stranded = question[i + 1] in PREPOSITIONS and (
            not following
            or (
                following.tag.start > i + 2
                and not question.is_content(i + 2)
                and question[i + 2] not in DETERMINERS
            )
        )
        is_inverted = not (DO | HAVE).isdisjoint(question.words[:i]) and question[i - 1] not in BE | HAVE | DO
        is_final = not following or lattice.question[i + 1] in (
            "?",
            ".",
            ",",
            "and",
            "in",
            "for",
            "to",
            "on",
            "with",
            "at",
        )
        is_carried = bool(
            following
            and following.tag.kind != "verb"
            and (
                following.path
                or following.role not in ("skip", "thing")
                or following.var != (earlier[-1].var if earlier else -1)
            )
        )
        follows_subject = (
            bool(earlier)
            and not earlier[-1].role.startswith("output")
            and (question[i - 1] not in BE or is_stranded)
        )
        is_carried = is_carried or (
            is_final
            and follows_subject
            and (
                bool(links)
                or (
                    any(c.attribute for c in sketch.outputs)
                    and (is_inverted or is_stranded or earlier[-1].role != "thing")
                )
            )
        )
        is_carried = is_carried or (not following and sketch.pending.negation)
        skip = judge(lattice, i, echo, is_carried)
        features += skip.features + tuple((name, -value) for name, value in move.features)
        if any(name == "skip_verb" for name, _ in skip.features):
            nearest = following.path if following and following.path else earlier[-1].path if earlier else ()
            is_other = any(step.link.is_specific and not _is_said(sketch, step) for step in nearest)
            features += (("skip_verb_over_other_verb", (1 - echo) * is_other),)
            skip = skip._replace(is_unread=skip.is_unread or (is_other and echo < FLOOR))
        if skip.is_unread:
            unread.append(i)
    return features, unread
