"""Words that look like a term of the schema, and mean something else where they stand."""

import re

from reasoner.reading.english import lexicon
from reasoner.reading.english.likeness import SURE, Likeness, are_opposites
from reasoner.reading.english.tables import (
    DETERMINERS,
    INVARIANT,
    LIGHT,
    LIMITS,
    SCALES,
)
from reasoner.reading.question import Question
from reasoner.reading.sorts import NAME_PARTS, Link, Sort
from reasoner.reading.tagging.glossary import Term
from reasoner.reading.tagging.terms import is_rate_of_pay

PREFIXES = frozenset({"auto", "pre", "non", "un", "ex", "anti"})


def is_otherwise_meant(
    question: Question, start: int, end: int, term: Term, said: dict[str, Likeness]
) -> bool:
    words, after = question.words[start:end], question[end]
    joiners = {"and", "or"}.intersection(words)
    if joiners and not (isinstance(term.target, tuple) and joiners & {*term.target[0].words}):
        return not (
            isinstance(term.target, Sort) and {"And", "Or"} & {*re.findall("[A-Z][a-z]*", term.target.name)}
        )
    if len(words) == 1 and any(words[0] in part for part in NAME_PARTS) and "name" in term.own:
        return "name" not in said and (question.is_content(end) or "name" not in question.text.lower())
    if question[start - 1] in ("most", "least") and words[0] in SCALES and words[0] not in said:
        return not isinstance(term.target, tuple) or _contradicts(question, start, end, term, said)
    if re.fullmatch("(team|class|room|flat|work|ship)mates?", words[0]) and isinstance(term.target, Sort):
        return not any(word.endswith(("mate", "mates")) for word in said)
    is_doer = isinstance(term.target, Sort) and term.own[-1].endswith(("er", "or"))
    is_of_its_deed = all(like.tie == "listed" and like.score < SURE for like in said.values())
    if is_doer and is_of_its_deed and lexicon.categories(lexicon.singular(words[0]))[:1] != ["person"]:
        return True  # a building is no manufacturer, nor is stock a supplier
    if isinstance(term.target, tuple) and len(words) == 2 and lexicon.is_plural(words[1]):
        own, owner = said
        if owner not in term.own and (said[own].tie == "derived" or (own == "total" and len(term.own) > 1)):
            return True  # "critical applications" are no `criticality`
    unsaid = {word for word in term.own if word not in said and word not in words[0]}
    if unsaid & PREFIXES or (unsaid & LIMITS.keys() and LIGHT.issuperset(said.keys() & {*term.own})):
        return True  # to pay is not to have `autopay`, nor is an amount a `credit_limit_amt`
    if words == ["times"] and question[start - 1] == "many" and "times" not in term.own:
        return True
    if said.keys() == {"unit"} and {"price", "cost", "rate"} & {*term.own}:
        return True
    if (
        said.keys() == {"units"}
        and len(term.own) > 1
        and any(w == "sold" or w.endswith("ed") for w in question.words)
    ):
        return True  # "units sold" are not those in stock
    if "rate" in said and said["rate"].tie == "listed" and not is_rate_of_pay(term.own):
        return True
    if term.is_glued and any(like.tie not in ("same", "misspelt") for like in said.values()):
        return True
    if term.alias == "unit" and question[start - 1] in ("a", "an", "per", "each"):
        return True
    if words == ["total"] and question[start - 1] == "in" and not question.is_content(end):
        return True
    if words == ["number"] and after == "of" and question[end + 1] in ("them", "these", "those"):
        return True
    return _is_count(question, start, term, said) or _contradicts(question, start, end, term, said)


def _is_count(question: Question, start: int, term: Term, said: dict[str, Likeness]) -> bool:
    """ "the number of flights" is no flight's number."""
    target = term.target
    is_amount = (
        target[0].is_quantity and any(word in term.own and word not in LIGHT for word in said)
        if isinstance(target, tuple)
        else not isinstance(target, Link)
    )
    is_plural = any(
        lexicon.is_plural(word) or word in INVARIANT for word in question.words[start + 2 : start + 5]
    )
    is_bare = question[start + 2] not in DETERMINERS and (is_plural or term.alias == "number")
    return question.says(start, "number of") and is_bare and not is_amount


def _contradicts(question: Question, start: int, end: int, term: Term, said: dict[str, Likeness]) -> bool:
    """The "name" in "first name" is no mention of `last_name`."""
    beside = [question[i] for i in (start - 1, end) if question.is_content(i)]
    return any(are_opposites(near, word) for word in term.own if word not in said for near in beside)
