"""Sorts for a graph without labels, induced from which ends of relations share their nodes."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import FUNCTION_WORDS, KINDS

CUES = 2  # typical relations, before a sort is called by a noun that the graph does not have
SHARED = 0.15  # of the rarer end's nodes. Below this, an overlap is a few things that happen to share a name


class Role(NamedTuple):
    steps: frozenset[str]  # "capital" for that relation's heads, and "~capital" for its tails
    nodes: int
    words: tuple[str, ...]  # what to call them, where a relation's name says


def induce(signatures: Sequence[tuple[Sequence[str], int]]) -> list[Role]:
    """`signatures` holds each set of steps that nodes have, with the number of those nodes."""
    alone: Counter[str] = Counter()
    together: Counter[tuple[str, str]] = Counter()
    for steps, nodes in signatures:
        alone.update(dict.fromkeys(steps, nodes))
        together.update(dict.fromkeys(combinations(sorted(steps), 2), nodes))
    groups = {step: frozenset({step}) for step in alone}
    for (first, second), nodes in together.items():
        if nodes >= SHARED * min(alone[first], alone[second]) and groups[first] is not groups[second]:
            merged = groups[first] | groups[second]
            groups |= dict.fromkeys(merged, merged)
    return [
        Role(steps, sum(nodes for had, nodes in signatures if steps.intersection(had)), _noun(steps))
        for steps in sorted(set(groups.values()), key=min)
    ]


def _noun(steps: frozenset[str]) -> tuple[str, ...]:
    """The tails of `has_genre` are genres. What has a capital and borders is a country."""
    own = [word for step in steps if not step.startswith("~") for word in lexicon.split_name(step)]
    lemmas = {lemma for word in own for lemma in lexicon.lemmas(word)}
    kind = max(KINDS, key=lambda noun: len(KINDS[noun] & lemmas))
    if len(KINDS[kind] & lemmas) >= CUES:
        return (kind,)
    if len(steps) > 1 or not min(steps).startswith("~"):
        return ()
    words = lexicon.split_name(min(steps))
    is_noun = bool(words) and words[-1] not in FUNCTION_WORDS and lexicon.verbness(words[-1]) < 0.5
    return words[-1:] if is_noun else ()
