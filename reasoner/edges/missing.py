"""How much a relation lacks: the one thing that a graph cannot say about itself.

The graph bounds the ratio of missing to asserted edges from above (see `lifts`). But a one-way route looks
just like a missing reverse edge, so only verdicts or the owner's word can bound it from below.
"""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from kgstore.errors import InputError
from kgstore.graph import Step
from kgstore.snapshot import Adjacency, Array, Snapshot
from reasoner.edges.knowledge import Knowledge
from reasoner.edges.lifts import Shortfall
from reasoner.edges.proposals import UNPROVEN, Proposals
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import as_edges, degrees, rows_of

RATIOS = np.concatenate([[0], np.geomspace(1e-4, 10, 400)])
COMPLETE = 0.3  # the prior chance that a relation lacks nothing
USUAL_RATIO = 0.3  # the prior mean, where it lacks something
BEYOND_BOUND = 10  # the power at which the prior falls past the bound, which is itself an estimate
COUNTED_SPREAD = 0.1  # on the log of a ratio that was counted from required slots
ENOUGH_VERDICTS = 5  # fewer can lower a relation's scores, and cannot raise them
RULE_TRUST = 2  # verdicts' worth of belief that a rule fares as its relation does
UNBACKED = 0.2  # the highest score while nothing shows that a relation lacks any edge
CAUTIOUS = 0.4  # and the most that such guesses add up to
_LIFTS = np.concatenate([[0], np.geomspace(1e-3, 1e4, 300)])


def _prior(bound: float) -> Array:
    """The chance of each of RATIOS."""
    ratios = RATIOS[1:]
    density = np.exp(-ratios / USUAL_RATIO) / USUAL_RATIO * np.minimum(1, bound / ratios) ** BEYOND_BOUND
    chances = np.concatenate([[COMPLETE], (1 - COMPLETE) * density * np.diff(RATIOS)])
    return chances / chances.sum()


def assumed_ratio(bound: float) -> float:
    """With nothing known from outside the graph."""
    return min(float(_prior(bound) @ RATIOS), UNBACKED * bound)


def _counted_prior(ratio: float) -> Array:
    chances = np.exp(
        -0.5 * (np.log((RATIOS + 1e-9) / np.clip(ratio, *RATIOS[[1, -1]])) / COUNTED_SPREAD) ** 2
    )
    return chances / chances.sum()


def _chances(lifts: Array) -> Array:
    """(lifts, RATIOS): that an edge is true."""
    return np.minimum(np.outer(lifts, RATIOS), UNPROVEN)


class Correction:
    """Takes stored scores to where verdicts and required slots put them."""

    def __init__(
        self,
        snapshot: Snapshot,
        types: EntityTypes,
        proposals: Proposals,
        confidence: Array,
        stored: Adjacency,
        shortfall: Shortfall,
        knowledge: Knowledge,
    ) -> None:
        """`confidence` is that of each mined rule."""
        self._confidence = np.append(confidence, 0)  # so that -1 stands for no rule
        self._snapshot, self._types, self._shortfall = snapshot, types, shortfall
        accepted, rejected = snapshot.numbered(knowledge.accepted), snapshot.numbered(knowledge.rejected)
        judged = np.concatenate([accepted, rejected])
        true, rows = np.arange(len(judged)) < len(accepted), rows_of(stored, as_edges(judged))
        lifts = np.append(proposals.scores, 0)[rows] / shortfall.assumed[judged[:, 1]]
        # An edge that was accepted before this model was trained is no longer among its proposals.
        earlier = true & (rows_of(snapshot.adjacency, as_edges(judged)) >= 0)
        lifts[earlier] = 1 / shortfall.bound[judged[earlier, 1]]
        counts = (lifts > 0) & ~np.append(proposals.answered, False)[rows]
        self._judged, self._true, self._lifts = judged[counts], true[counts], lifts[counts]
        self._rules = np.append(proposals.rule, -1)[rows[counts]]
        self._required = [
            (step, empty, ratio)
            for step, empty, ratio in _required_slots(snapshot, types, knowledge.required)
            if not np.isnan(shortfall.assumed[step >> 1])
        ]
        self._curves = {
            relation: self._curve(relation, _prior(shortfall.bound[relation]))
            for relation in np.unique(self._judged[:, 1]).tolist()
        }
        verdicts = np.bincount(self._judged[:, 1], minlength=len(snapshot.relations))
        self._cautious = ~np.isnan(shortfall.assumed) & (verdicts < ENOUGH_VERDICTS)
        self._counted = [self._curve(step >> 1, _counted_prior(ratio)) for step, _, ratio in self._required]

    def is_cautious(self, relation: int) -> bool:
        """Whether nothing yet shows that the relation lacks any edge."""
        return bool(self._cautious[relation])

    def __call__(self, triples: Array, scores: Array, rules: Array) -> Array:
        if not self._curves and not self._required:
            return scores
        corrected = self._by_relation(triples, scores, rules)
        for (relation, rule), factor in self._rule_factors.items():
            corrected[(triples[:, 1] == relation) & (rules == rule)] *= factor
        return corrected

    def _by_relation(self, triples: Array, scores: Array, rules: Array) -> Array:
        corrected, lifts = scores.astype(float), scores / self._shortfall.assumed[triples[:, 1]]
        for relation, curve in self._curves.items():
            own = triples[:, 1] == relation
            moved = np.interp(lifts[own], _LIFTS, curve)
            vouched = 0 if self._cautious[relation] else self._vouched(relation, rules[own])
            corrected[own] = np.minimum(moved, scores[own] + vouched * (moved - scores[own]).clip(min=0))
        for (step, empty, _), curve in zip(self._required, self._counted, strict=True):
            own = (triples[:, 1] == step >> 1) & empty[triples[:, 2 * (step & 1)]]
            corrected[own] = np.interp(lifts[own], _LIFTS, curve)
        return corrected

    def _vouched(self, relation: int, rules: Array) -> Array:
        """The share of a rise that each edge gets.

        A reviewer sees the best edges first, and those say less of a rule that is weaker than all of theirs.
        """
        accepted = self._rules[self._true & (self._judged[:, 1] == relation)]
        weakest = self._confidence[accepted].min(initial=1)
        return np.minimum(1, self._confidence[rules] / weakest) if weakest else np.ones(len(rules))

    def _curve(self, relation: int, prior: Array) -> Array:
        """The posterior chance of an edge at each of _LIFTS."""
        own = self._judged[:, 1] == relation
        # Verdicts of much the same lift are weighed together.
        places = _LIFTS.searchsorted(self._lifts[own]).clip(max=len(_LIFTS) - 1)
        right, wrong = (np.bincount(places, v, len(_LIFTS)) for v in (self._true[own], ~self._true[own]))
        chances = _chances(_LIFTS)
        logs = np.log(prior + 1e-300) + right @ np.log(chances + 1e-12) + wrong @ np.log1p(-chances)
        posterior = np.exp(logs - logs.max())
        return chances @ posterior / posterior.sum()

    @cached_property
    def _rule_factors(self) -> dict[tuple[int, int], float]:
        """Where the edges of one rule were rejected more often than their scores said."""
        relations = self._judged[:, 1]
        expected = self._by_relation(
            self._judged, self._lifts * self._shortfall.assumed[relations], self._rules
        )
        factors = {}
        for relation, rule in set(
            zip(*(c[~self._true].tolist() for c in (relations, self._rules)), strict=True)
        ):
            own = (relations == relation) & (self._rules == rule)
            factors[relation, rule] = (self._true[own].sum() + RULE_TRUST) / (
                expected[own].sum() + RULE_TRUST
            )
        return {group: factor for group, factor in factors.items() if factor < 1}


def _required_slots(
    snapshot: Snapshot, types: EntityTypes, required: Mapping[str, Sequence[str]]
) -> list[tuple[int, Array, float]]:
    """For each label's required step: its number, which entities lack it, and the ratio that this shows."""
    found = []
    for label, steps in required.items():
        _check("label", label, types.labels)
        members = types.members(types.steps + types.labels.index(label)).astype(np.int64)
        for step in map(Step.parse, steps):
            _check("relation", step.relation, snapshot.relations)
            number = snapshot.step_index[step]
            held = degrees(snapshot.adjacency, members, np.full(len(members), number))
            empty = np.zeros(len(snapshot.nodes), bool)
            empty[members[held == 0]] = True
            # Rehearsal empties a slot by hiding its only value, so lifts were counted in those slots.
            # As in a lift, one is added to the count of what is absent.
            found.append((number, empty, (empty.sum() + 1) / max(int((held == 1).sum()), 1)))
    return found


def _check(kind: str, name: str, known: Sequence[str]) -> None:
    if name not in known:
        near = get_close_matches(name, known, n=3)
        advice = f"Did you mean {' or '.join(near)}?" if near else "If it is new, run `reasoner train`."
        raise InputError(f"[completion.required] names the {kind} {name!r}, which the model lacks. {advice}")
