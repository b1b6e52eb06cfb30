"""What answers show about the graph and about themselves, and rehearsal answers with the same faults."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import beta, binom

from kgstore.snapshot import Adjacency, Array, distinct_rows
from reasoner.graph.entity_types import ONE_VALUE, EntityTypes
from reasoner.graph.examples import Examples, agreement, reach
from reasoner.graph.walks import NO_STEP

MAX_MISSING = 0.8
ENOUGH_SLOTS = 20


@dataclass(frozen=True)
class Noise:
    missing_share: float  # of the true edges, those that the graph lacks
    lost_rate: float  # of the reachable answers, those that are not listed; for the typical path
    lost_by_kind: Array  # the same for each path
    wrong_rate: float  # of the listed answers, those that are false


def estimate_noise(
    triples: Array, graph: Adjacency, types: EntityTypes, examples: Examples, rng: np.random.Generator
) -> Noise:
    reached, hits = agreement(graph, examples)
    checked, listed = (np.bincount(examples.kinds, counts) for counts in (reached, hits))
    rates, order = 1 - listed / np.maximum(checked, 1), np.argsort(-listed / np.maximum(checked, 1))
    order = order[checked[order] > 0]
    # The median path by checks, pooled with those like it: one odd path says nothing of the rest.
    middle = rates[order][np.searchsorted(np.cumsum(checked[order]), checked.sum() / 2)] if len(order) else 0
    typical = rates <= 2 * middle + 0.02
    lost = _upper((checked - listed)[typical].sum(), checked[typical].sum())
    by_kind = (checked - listed + 20 * lost) / (checked + 20)
    reachable = float(np.mean(hits / np.diff(examples.indptr)))  # by question, so no huge answer set decides
    missing = _missing_share(triples, graph, examples, reachable, rng)
    wrong = _wrong_rate(types, examples, reached, hits, missing, lost)
    if wrong > 0.005:  # a false answer is unreachable without any edge being missing
        missing = _missing_share(triples, graph, examples, reachable / (1 - wrong), rng)
    return Noise(missing, lost, by_kind, wrong)


def _upper(faults: float, trials: float, level: float = 0.84) -> float:
    """A bound on a rate, by default one standard error above it. It is not zero when no fault was seen."""
    return float(beta.ppf(level, faults + 0.5, trials - faults + 0.5))


def _missing_share(
    triples: Array, graph: Adjacency, examples: Examples, reachable: float, rng: np.random.Generator
) -> float:
    """The share of edges whose loss would leave as few of the graph's own answers reachable."""
    sample = examples.where(rng.random(examples.size) < 5000 / examples.size)
    sample, draws = sample.answered(*reach(graph, sample)), rng.random(len(triples))
    low, high = 0.0, MAX_MISSING
    for _ in range(8):
        middle = (low + high) / 2
        thinned = Adjacency.of(triples[draws >= middle], len(graph.indptr) - 1)
        if np.sum(agreement(thinned, sample)[1] / np.diff(sample.indptr)) > reachable * sample.size:
            low = middle
        else:
            high = middle
    return low


def _wrong_rate(
    types: EntityTypes, examples: Examples, reached: Array, hits: Array, missing: float, lost: float
) -> float:
    """A wrong answer shows as a second value for a filled slot of a step that holds one."""
    first, listed = examples.paths[:, 0], np.diff(examples.indptr)
    one_hop = (examples.paths[:, 1:] == NO_STEP).all(axis=1)
    telling = one_hop & (types.one_value[first] >= ONE_VALUE - 0.02) & (reached > 0)
    if telling.sum() < ENOUGH_SLOTS:
        return min(lost, 0.5)  # count each lost answer as replaced
    others, total = (listed - hits)[telling].sum(), listed[telling].sum()
    # Some second values are true and merely missing: as many as the graph's own doubles imply.
    natural = min(float(np.mean(1 - types.one_value[first[telling]])) * 2 * missing / (1 - missing), 0.5)
    excess = _upper(others, total, 0.975) - natural
    # Answers that were added show as an excess alone. Answers that replaced others were lost as well.
    added = binom.sf(others - 1, total, natural) < 0.05
    return float(np.clip(excess if added else min(excess, lost), 0, 0.5))


def rehearsal_answers(
    world: Adjacency, examples: Examples, noise: Noise, rng: np.random.Generator
) -> Examples:
    """The examples answered on `world`, with answers lost and replaced at the estimated rates."""
    owners, answers = reach(world, examples)
    kinds = examples.kinds[owners]
    wrong = rng.random(len(owners)) < noise.wrong_rate
    kept = rng.random(len(owners)) >= noise.lost_by_kind[kinds] - noise.wrong_rate
    answers = answers.copy()
    for kind in np.unique(kinds[wrong]):
        pool, places = answers[kinds == kind], np.flatnonzero(wrong & (kinds == kind))
        # Mistakes are either popular answers or any entity of the type; rehearse both.
        popular, anything = rng.choice(pool, len(places)), rng.choice(np.unique(pool), len(places))
        answers[places] = np.where(rng.random(len(places)) < 0.5, popular, anything)
    pairs = distinct_rows(np.stack([owners, answers], axis=1)[kept | wrong])
    return examples.answered(pairs[:, 0], pairs[:, 1])
