"""Every word must be accounted for: by a tag, as idle, or as an echo of something that the reading uses."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from reasoner.reading.atlas import Attribute, Link, Sort, Step
from reasoner.reading.composing.idle import (
    is_idle_word,
    is_operator_word,
    is_verb_here,
)
from reasoner.reading.composing.sketch import Move, Sketch
from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import (
    ABOUT,
    BE,
    CONNECTING,
    DETERMINERS,
    DO,
    HAVE,
    LIGHT_VERBS,
    MEANS,
    PEOPLE,
    PLAIN_VERBS,
    PREPOSITIONS,
    REQUESTS,
    SCALES,
)
from reasoner.reading.question import SENTENCE_ENDS, Question
from reasoner.reading.tagging.glossary import Target
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operators import DISTINCT, OPERATOR_WORDS
from reasoner.reading.tagging.tags import Features, Operator

CONTENTS = frozenset({"name", "list", "record", "information", "info", "detail", "data", "value", "member"})
NEAR = 3  # words from a verb to its object
CLOSE_ECHO = 0.9  # the same word, or one of its stem
WEAK_ECHO = 0.5  # enough for a verb
NOUN_ECHO = 0.75
HOPED_ECHO = 0.8  # what the beam assumes of a word that is only like the schema's
AFTER_CLAUSE = SENTENCE_ENDS | {",", "and", "in", "for", "to", "on", "with", "at"}


class Skip(NamedTuple):
    features: Features
    is_unread: bool  # no reading that skips it may be answered


def judge(lattice: Lattice, i: int, echo: float, is_carried: bool, is_apt: bool) -> Skip:
    """`echo` is its likeness to what the reading uses.

    A verb is carried if a step was made beside it, and apt if the reading has what it is usually about.
    """
    question, word = lattice.question, lattice.question[i]
    is_idle, is_term = is_idle_word(question, i), lattice.best_likeness(i) > CLOSE_ECHO
    is_idle = is_idle and not (word in PEOPLE and lattice.best_likeness(i) > SURE)
    if i in lattice.valued and (question.is_marked(i) or not (is_idle or echo > SURE)):
        return Skip((("skip_value", 1),), True)
    if is_idle and i in lattice.hinted and lexicon.is_plural(word) and _is_inflected_value(lattice, i):
        return Skip((("skip_value", 1),), True)
    before = question[i - 1 - (question[i - 1] in ("the", "their", "its"))]
    is_listed, is_head = before in ("and", ","), not question.is_content(i + 1)
    is_first = all(
        lattice.free[n] or question[n].isdigit() or question[n] in OPERATOR_WORDS or n in lattice.valued
        for n in range(i)
    )
    where: Features = (
        ("skip_requested_term", before in REQUESTS and is_term and is_head),
        ("skip_listed_term", is_listed and is_term),
        ("skip_first_term", is_first and is_term and is_head),
    )
    is_column = (
        is_listed or (is_first and question[i + 1] in ("and", ",")) or before in ("common", "frequent")
    )
    is_whole = lexicon.singular(word) in CONTENTS or (word in ("kinds", "sorts") and before == "many")
    is_column = is_column or (is_first and question[i + 1] == "of" and not is_whole)
    is_column = is_column and not (is_idle and not lexicon.base(word, "n"))  # "and lastly"
    if is_column and is_head and echo < 1 and lexicon.verbness(word) < 0.6 and word not in OPERATOR_WORDS:
        return Skip((("skip_column", 1), *where), True)
    where += (
        ("skip_hinted_value", i in lattice.hinted and not is_idle and echo <= SURE),
        ("skip_echo_value", i in lattice.valued and not is_idle),
        ("skip_before_of", is_term and question[i + 1] == "of"),
        ("skip_inexact_echo", CLOSE_ECHO < echo < 1 and lexicon.verbness(word) < 0.5),
    )
    if echo > CLOSE_ECHO and (is_term or not lexicon.graded(word)):
        return Skip((("skip_echo", 1), ("skip_echo_operator", word in OPERATOR_WORDS), *where), False)
    if is_operator_word(word) or ((word in OPERATOR_WORDS or word in PREPOSITIONS) and not is_idle):
        return Skip((("skip_operator", 1),), True)
    if is_idle:
        where += (
            ("skip_idle_apt", is_apt),
            ("skip_distinct", word in DISTINCT),
            ("skip_each", any(tag.meaning == Operator("each") for tag in lattice.tags[i])),
        )
        return Skip(
            (("skip_idle", 1), ("skip_idle_term", is_term), (f"idle:{lexicon.singular(word)}", 1), *where),
            False,
        )
    if echo > SURE:
        return Skip((("skip_echo", 1), ("skip_term", is_term), *where), False)
    if question.is_marked(i):
        return Skip((("skip_name", 1),), True)
    where = (("skip_term", is_term), ("skip_near_term", not is_term and lattice.best_likeness(i) > SURE))
    if is_verb_here(question, i):
        is_plain = not PLAIN_VERBS.isdisjoint(lexicon.lemmas(word))
        kind = "apt" if is_apt else "plain" if is_plain else "near" if echo > WEAK_ECHO else "strange"
        where += (("skip_verb", 1), (f"skip_verb:{kind}", 1), ("skip_verb_uncarried", not is_carried))
        where += (("skip_verb_of_us", question[i - 1] in ("we", "i")),)
        where += (("skip_verb_unlike", 0 if is_apt else 1 - echo),)
        return Skip(where, not is_apt and echo < WEAK_ECHO and not (is_carried and is_plain))
    where += (("skip_noun", 1), ("skip_noun_unlike", 1 - echo), ("skip_modifier", not is_head))
    return Skip(where, echo < NOUN_ECHO)


def _is_inflected_value(lattice: Lattice, i: int) -> bool:
    """ "members" narrows the question where "Member" is a grade, unless the word names a label too."""
    is_value = any(v.start == i and "value:inflected" in dict(v.features) for v in lattice.values)
    return is_value and lattice.best_likeness(i) < CLOSE_ECHO


def skip_features(lattice: Lattice, i: int) -> Features:
    """What skipping a word may be hoped to cost, before the reading is whole."""
    is_exact = lattice.best_likeness(i) == 1
    echo = 1.0 if is_exact else min(lattice.best_likeness(i), HOPED_ECHO)
    is_apt = _is_apt(lattice, i, list(lattice.heard_sorts))
    return (*judge(lattice, i, echo, True, is_apt).features, ("skip_until_judged", is_exact))


def used_terms(sketch: Sketch) -> Iterator[Target]:
    attributes: list[Attribute | None] = [column.attribute for column in (*sketch.outputs, *sketch.groups)]
    attributes += [measured.measure.attribute for measured in sketch.measured]
    attributes += [column.attribute for column, _ in sketch.orders]
    for var in sketch.vars:
        yield var.sort.link or var.sort
        yield from (also.link for also in var.also)
        if var.step:
            yield var.step.link
        attributes += [part.attribute for c in var.conditions if (part := c.filter or c.versus)]
    for attribute in filter(None, attributes):
        yield (attribute,)
        yield from ((part,) for part in attribute.formula[1:])


def _is_said(sketch: Sketch, step: Step) -> bool:
    return any(var.step_said and var.step and var.step.link is step.link for var in sketch.vars)


def _is_carried(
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


def _skipped_term(lattice: Lattice, sketch: Sketch, i: int, used: set[Target], skip: Skip) -> Skip:
    """A label that is named and not used, or that is asked for and not shown."""
    named = [
        m.term.target for m in lattice.mentions if m.start == i and not (m.doubt or m.missing or m.term.alias)
    ]
    is_unused = bool(named) and lexicon.verbness(lattice.question[i]) < 0.5 and used.isdisjoint(named)
    is_passed_over = bool(dict(skip.features).get("skip_first_term")) and sketch.vars[0].sort not in named
    question = lattice.question
    is_subject = lexicon.is_plural(question[i]) and lexicon.verbness(question[i + 1]) > 0.5
    is_thing = any(isinstance(target, Sort) for target in named) and (
        is_subject or not question.is_content(i + 1)
    )
    is_unread = skip.is_unread or (is_thing and (is_unused or is_passed_over))
    is_unsaid = is_thing and not any(var.said and var.sort in named for var in sketch.vars)
    return Skip((*skip.features, ("skip_unused_term", is_unused), ("skip_only_noun", is_unsaid)), is_unread)


def _echo(lattice: Lattice, i: int, target: Target) -> float:
    """The "long" of "how long is it in pages" echoes any quantity."""
    question = lattice.question
    is_asked = question[i - 1] == "how" and question[i] in SCALES
    particles = {"from", "to"}.intersection(target.words) if isinstance(target, Link) else ()
    if any(lexicon.base(question[i], "v") in MEANS[particle] for particle in particles):
        return 1.0  # to "leave", where the relation is `FROM_PORT`
    is_quantity = isinstance(target, tuple) and target[0].is_quantity
    return (
        1.0
        if is_asked and is_quantity and "in" in question.words
        else lattice.terms.echo(question[i], target)
    )


def _is_apt(lattice: Lattice, i: int, used: Collection[Target]) -> bool:
    """One of these is what a verb is usually about, as a population is for "live"."""
    verb, terms = lattice.question[i], lattice.terms
    nouns = ABOUT.get(lexicon.base(verb, "v") or "", ())
    return any(
        terms.goes_with(verb, target) or any(terms.echo(noun, target) > CLOSE_ECHO for noun in nouns)
        for target in used
    )


def _leads_on(question: Question, i: int, following: Move | None) -> bool:
    """A plain verb has its object at hand. Before a time it may name an event that has no date here."""
    if following is None or PLAIN_VERBS.isdisjoint(lexicon.lemmas(question[i])):
        return False
    return (
        following.role != "skip"
        and following.tag.start <= i + NEAR
        and "guess:time" not in dict(following.features)
    )


def _says_a_step(question: Question, sketch: Sketch, i: int) -> bool:
    """A verb at the end may be for a relation with no name: "how many shops does each one operate"."""
    is_active = not DO.isdisjoint(question.words[:i]) or question[i].endswith("ing")
    steps = (var.step for var in sketch.vars if var.step and not var.step_said)
    return is_active and question[i - 1] not in BE and any(not step.link.is_specific for step in steps)


def _picks_the_answer(lattice: Lattice, sketch: Sketch, i: int, used: Collection[Target]) -> bool:
    """In "who leads Atlas", nothing but the verb says which of Atlas's neighbours is meant."""
    question = lattice.question
    is_alone = i == 1 and question[0] == "who" and question[2] not in PREPOSITIONS and sketch.vars[0].is_vague
    is_connecting = not CONNECTING.isdisjoint(lexicon.lemmas(question[i]))
    is_said = any(var.step_said or var.said == "noun" for var in sketch.vars[1:2])
    return is_alone and len(sketch.vars) > 1 and not (is_connecting or is_said or _is_apt(lattice, i, used))


def _is_a_state(lattice: Lattice, sketch: Sketch, i: int, following: Move | None) -> bool:
    """ "has it shipped" is about the date of shipping, where the graph has one."""
    question, sorts = lattice.question, {var.sort for var in sketch.vars}
    is_bare = not following or not {"but", "and"}.isdisjoint(question.words[i + 1 : i + 2])
    named = (m.term.target for m in lattice.mentions if m.start == i and m.doubt < 0.2)
    dates = (t[0] for t in named if isinstance(t, tuple) and t[0].is_time and t[0].sort in sorts)
    return (
        is_bare and question[i].endswith("ed") and any(date.field.count < date.sort.count for date in dates)
    )


def _is_of_a_figure(lattice: Lattice, sketch: Sketch, i: int, following: Move | None) -> bool:
    """The verb is about a quantity that an edge holds: "delivered the most clicks", "the fee each pays"."""
    columns = (*sketch.outputs, *(item.measure for item in sketch.measured))
    figures = [c for c in columns if c.attribute and c.attribute.is_quantity and c.attribute.sort.link]
    is_next = (
        following is not None
        and following.tag.kind == "attribute"
        and any(c.var == following.var for c in figures)
    )
    is_plain = not PLAIN_VERBS.isdisjoint(lexicon.lemmas(lattice.question[i]))
    return (is_next and is_plain) or _is_apt(lattice, i, [(c.attribute,) for c in figures if c.attribute])


def _is_copula(i: int, following: Move | None) -> bool:
    """It leads to a value that says what it is of: "that lasted over 2 weeks", "won a blue ribbon"."""
    if following is None or following.tag.start > i + NEAR:
        return False
    return any(
        name.startswith(("condition_then_attribute", "value_then_attribute"))
        for name, _ in following.tag.features
    )


def _is_what_is_asked(
    question: Question, sketch: Sketch, i: int, echo: float, earlier: list[Move], following: Move | None
) -> bool:
    """An idle word that names the answer: "which recipe types", "how many people", "id, make and size"."""
    noun = lexicon.singular(question[i])
    if noun in PEOPLE and following and following.role == "output_count" and following.var >= 0:
        return sketch.vars[following.var].sort.humanity < 0.9 and question[i - 1] in ("many", "of")
    is_head = bool(earlier) and earlier[-1].role == "output_thing" and earlier[-1].tag.end == i
    is_listed = (
        question[i - 1] == "," and question[i + 1] in (",", "and") and noun not in ("please", "thanks")
    )
    is_listed = is_listed and bool(following and following.role == "output_attribute")
    return echo < 1 and (is_listed or (is_head and noun in ("type", "kind", "title")))


def _takes_its_place(i: int, moves: list[Move]) -> bool:
    """It stands where the rest of a half-said name would: "account type" is not `loan_type`."""
    before = [move.tag for move in moves if move.tag.end == i]
    after = [move.tag for move in moves if move.tag.start == i + 1]
    return any("unsaid_head:attribute" in dict(tag.features) for tag in before) or any(
        "unsaid_modifier:attribute" in dict(tag.features) for tag in after
    )


def account(lattice: Lattice, sketch: Sketch, moves: list[Move]) -> tuple[Features, list[int]]:
    """The features of the skipped words in a whole reading, in place of those in the beam, and the unread."""
    question = lattice.question
    features: Features = ()
    unread = []
    used = set(used_terms(sketch)) if sketch.skipped else set()
    placed = [move for move in moves if move.tag.kind != "operator"]
    for n, move in enumerate(placed):
        if move.role != "skip":
            continue
        i = move.tag.start
        echo = max(_echo(lattice, i, target) for target in used)
        later = (m for m in placed[n + 1 :] if m.role != "skip" or not is_idle_word(question, m.tag.start))
        earlier, following = [m for m in placed[:n] if m.role != "skip"], next(later, None)
        is_carried = _is_carried(question, sketch, i, earlier, following)
        is_carried = is_carried or _leads_on(question, i, following) or _says_a_step(question, sketch, i)
        skip = judge(lattice, i, echo, is_carried, _is_apt(lattice, i, used) or _is_copula(i, following))
        skip = _skipped_term(lattice, sketch, i, used, skip)
        if echo < SURE and _is_a_state(lattice, sketch, i, following):
            skip = skip._replace(is_unread=True)
        features += skip.features + tuple((name, -value) for name, value in move.tag.features)
        is_other_verb = False  # "cause", where the graph has `TREATS`
        if "skip_verb" in dict(skip.features):
            nearest = following.path if following and following.path else earlier[-1].path if earlier else ()
            links = [step.link for step in nearest if step.link.is_specific and not _is_said(sketch, step)]
            is_other_verb = bool(links) and all(
                lattice.terms.echo(question[i], link) < WEAK_ECHO for link in links
            )
            is_other_verb = is_other_verb and not _is_of_a_figure(lattice, sketch, i, following)
            is_named = any(step.link.own_words and not _is_said(sketch, step) for step in nearest)
            is_other_verb = is_other_verb or (
                echo < WEAK_ECHO and _picks_the_answer(lattice, sketch, i, used)
            )
            features += (("skip_verb_over_named", is_named and not is_other_verb),)
            features += (("skip_verb_over_other_verb", (1 - echo) * is_other_verb),)
        elif lexicon.base(question[i], "v") in LIGHT_VERBS and following:
            unsaid = [
                step.link for step in following.path if step.link.own_words and not _is_said(sketch, step)
            ]
            features += (("skip_light_over_named", bool(unsaid) and echo < SURE),)
            is_other_verb = any(link.is_specific for link in unsaid) and echo < WEAK_ECHO
            is_other_verb = is_other_verb and _picks_the_answer(lattice, sketch, i, used)
        is_noun = (
            "skip_verb" not in dict(skip.features)
            and lexicon.base(question[i], "n")
            and question[i - 1] not in DO
        )
        is_swapped = echo < 1 and bool(is_noun) and _takes_its_place(i, moves)
        features += (("skip_in_place_of_term", is_swapped),)
        if (
            skip.is_unread
            or is_swapped
            or _is_what_is_asked(question, sketch, i, echo, earlier, following)
            or (is_other_verb and echo < SURE)
        ):
            unread.append(i)
    return features, unread
