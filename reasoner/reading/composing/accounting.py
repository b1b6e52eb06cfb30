"""Every word must be accounted for: by a tag, as idle, or as an echo of something that the reading uses."""

from collections.abc import Iterator

from reasoner.reading.composing.idle import (
    is_idle_word,
)
from reasoner.reading.composing.loose_verbs import (
    is_a_state,
    is_copula,
    is_of_a_figure,
    joins_things,
    leads_on,
    picks_the_answer,
    says_a_step,
)
from reasoner.reading.composing.sketch import Move, Sketch
from reasoner.reading.composing.skips import (
    WEAK_ECHO,
    Skip,
    is_usually_about,
    judge,
)
from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import (
    DO,
    LIGHT_VERBS,
    MEANS,
    PEOPLE,
    SCALES,
)
from reasoner.reading.question import Question
from reasoner.reading.sorts import Attribute, Link, Sort, Step
from reasoner.reading.tagging.glossary import Target
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.tags import Features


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
    is_unread = is_unread or _is_another_deed(lattice, i, used)
    is_unsaid = is_thing and not any(var.said and var.sort in named for var in sketch.vars)
    return Skip((*skip.features, ("skip_unused_term", is_unused), ("skip_only_noun", is_unsaid)), is_unread)


def _is_another_deed(lattice: Lattice, i: int, used: set[Target]) -> bool:
    """After a listener's name, "listened" is no echo of `Listener` where the graph has `LISTENED_TO`."""
    word, subjects = lattice.question[i], [value.sort for value in lattice.values if value.end == i]
    links = [step.link for sort in subjects for step in sort.steps if word in step.link.own_words]
    is_echo = any(lattice.terms.echo(word, sort) > SURE for sort in subjects)
    return is_echo and bool(links) and used.isdisjoint(links)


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
        is_carried = joins_things(question, sketch, i, earlier, following)
        is_carried = is_carried or leads_on(question, i, following) or says_a_step(question, sketch, i)
        skip = judge(
            lattice, i, echo, is_carried, is_usually_about(lattice, i, used) or is_copula(i, following)
        )
        skip = _skipped_term(lattice, sketch, i, used, skip)
        if echo < SURE and is_a_state(lattice, sketch, i, following):
            skip = skip._replace(is_unread=True)
        features += skip.features + tuple((name, -value) for name, value in move.tag.features)
        is_other_verb = False  # "cause", where the graph has `TREATS`
        if "skip_verb" in dict(skip.features):
            nearest = following.path if following and following.path else earlier[-1].path if earlier else ()
            links = [step.link for step in nearest if step.link.is_specific and not _is_said(sketch, step)]
            is_other_verb = bool(links) and all(
                lattice.terms.echo(question[i], link) < WEAK_ECHO for link in links
            )
            is_other_verb = is_other_verb and not is_of_a_figure(lattice, sketch, i, following)
            is_named = any(step.link.own_words and not _is_said(sketch, step) for step in nearest)
            is_other_verb = is_other_verb or (echo < WEAK_ECHO and picks_the_answer(lattice, sketch, i, used))
            features += (("skip_verb_over_named", is_named and not is_other_verb),)
            features += (("skip_verb_over_other_verb", (1 - echo) * is_other_verb),)
        elif lexicon.base(question[i], "v") in LIGHT_VERBS and following:
            unsaid = [
                step.link for step in following.path if step.link.own_words and not _is_said(sketch, step)
            ]
            features += (("skip_light_over_named", bool(unsaid) and echo < SURE),)
            is_other_verb = any(link.is_specific for link in unsaid) or question[0] == "what"
            is_other_verb = is_other_verb and echo < WEAK_ECHO
            is_other_verb = is_other_verb and picks_the_answer(lattice, sketch, i, used)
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
