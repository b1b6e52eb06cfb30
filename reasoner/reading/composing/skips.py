"""What it costs to skip one word, and whether a reading that does so may be answered."""

from collections.abc import Collection
from typing import NamedTuple

from reasoner.reading.composing.idle import (
    is_idle_word,
    is_operator_word,
    is_verb_here,
)
from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import (
    ABOUT,
    PEOPLE,
    PLAIN_VERBS,
    PREPOSITIONS,
    REQUESTS,
)
from reasoner.reading.tagging.glossary import Target
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.operator_words import DISTINCT, OPERATOR_WORDS
from reasoner.reading.tagging.tags import Features, Operator

CONTENTS = frozenset({"name", "list", "record", "information", "info", "detail", "data", "value", "member"})
CLOSE_ECHO = 0.9  # the same word, or one of its stem
WEAK_ECHO = 0.5  # enough for a verb
NOUN_ECHO = 0.75
HOPED_ECHO = 0.8  # what the beam assumes of a word that is only like the schema's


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
    if echo > SURE and not (question.is_marked(i) and question[i + 1] in ("and", "or", "but")):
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
    is_apt = is_usually_about(lattice, i, list(lattice.heard_sorts))
    return (*judge(lattice, i, echo, True, is_apt).features, ("skip_until_judged", is_exact))


def is_usually_about(lattice: Lattice, i: int, used: Collection[Target]) -> bool:
    """One of these is what a verb is usually about, as a population is for "live"."""
    verb, terms = lattice.question[i], lattice.terms
    nouns = ABOUT.get(lexicon.base(verb, "v") or "", ())
    return any(
        terms.goes_with(verb, target) or any(terms.echo(noun, target) > CLOSE_ECHO for noun in nouns)
        for target in used
    )
