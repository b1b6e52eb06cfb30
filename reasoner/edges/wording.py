"""Edges and their evidence as English, for someone who has never seen the schema."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from kgstore.graph import Triple
from reasoner.edges.declared import Rule
from reasoner.edges.rules import SAME_NAME

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")
_AUXILIARIES = {"has", "have", "had", "is", "are", "was", "were", "can"}
_PREPOSITIONS = {"at", "by", "for", "from", "in", "into", "of", "on", "to", "under", "with"}
_STATES = {"based", "connected", "located", "married", "related"}  # "is located in", but "acted in"


@lru_cache(maxsize=10_000)
def predicate(relation: str) -> str:
    """MEMBER_OF reads "is member of", leads "leads", and capital "has capital"."""
    if relation == SAME_NAME.relation:
        return "has the same name as"
    words = [word.lower() for word in _WORD.findall(relation.rpartition("/")[2] or relation)] or [relation]
    first, last, phrase = words[0], words[-1], " ".join(words)
    is_verb = first.endswith(("s", "ed")) and not first.endswith(("ss", "us")) and first not in _STATES
    if first in _AUXILIARIES or (is_verb and last != "by"):
        return phrase
    return f"is {phrase}" if first in _PREPOSITIONS or last in _PREPOSITIONS else f"has {phrase}"


def clause(head: str, relation: str, tail: str) -> str:
    return f"{head} {predicate(relation)} {tail}"


def clauses(triples: Sequence[Triple], names: Mapping[str, str]) -> str:
    return " and ".join(clause(names.get(h, h), relation, names.get(t, t)) for h, relation, t in triples)


def rule_in_words(rule: Rule | str) -> str:
    """Such as "If A is member of B and B is part of C, then A is in department C"."""
    parsed = Rule.parse(str(rule))
    letters = "ABCD"[: len(parsed.body) + 1]
    path = [step.triple(letters[i], letters[i + 1]) for i, step in enumerate(parsed.body)]
    return f"If {clauses(path, {})}, then {clause(*parsed.step.triple(letters[0], letters[-1]))}"


def because(path: str, reason: str, rule: str | None) -> str:
    """One sentence from the supporting path in words, if there is one, and why that is to be believed."""
    sentence = f"Because {path}, and {reason}" if path else reason[:1].upper() + reason[1:]
    return f"{sentence} (rule {rule})." if rule else f"{sentence}."


def percent(share: float) -> str:
    return f"{min(round(100 * share), 99) or 'under 1'}%"  # a sample never shows "always"


def mined_reason(share: float) -> str:
    return f"{percent(share)} of the pairs that are joined like this have such an edge"


@lru_cache(maxsize=10_000)
def answers_reason(stated: int, agree: int, against: int) -> str:
    reasons = (
        ("is stated outright by", stated, "labelled answer"),
        ("leads to a listed answer in", agree, "labelled question"),
        ("leads to an unlisted answer in", against, "labelled question"),
    )
    return f"It {', and '.join(f'{how} {_count(n, noun)}' for how, n, noun in reasons if n)}."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
