"""Bounding what each relation lacks: hidden edges against the proposals that would really be made."""

from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgstore.snapshot import Array, Snapshot
from reasoner.edges.cardinality import Cardinality
from reasoner.edges.features import Evidence
from reasoner.edges.lifts import Shortfall, raw_lifts
from reasoner.edges.missing import RATIOS, assumed_ratio
from reasoner.edges.ranker import Ranker
from reasoner.graph.entity_types import EntityTypes

ALL_KEPT = 0.02  # odds from which hardly any candidate of a scored slot is dropped
LEAST_HIDDEN = 5  # recovered edges; with fewer, a relation's scores stay near zero
MAX_HIDDEN = 60_000  # hidden edges that are scored. With the path network each costs two searches
CLASS_SIZE, MAX_CLASSES = 30, 8  # hidden edges in a class of raw lifts, at the least; classes for a relation
# The top class takes in the next unless it is this many times purer. The ranker has seen the hidden edges,
# and the real graph is denser than a rehearsed one, so classes that are all true differ by about as much.
PLATEAU = 1.7
PLACES = np.array([0.1, 0.5, 0.8, 0.95, 0.99, 1])  # the plateau's knots
TILT = 0.02  # its rise from end to end
HIGHEST_RAW = 1e9
MANY = 100  # proposals in a purest class, for other relations to be compared with it
HEAD = 0.9  # the place in the purest class from which a reviewer sees its edges first
RULED = 0.75  # the median confidence of the rules behind a relation's purest class, for rules to govern it


class Made(NamedTuple):
    """The proposals for the real graph."""

    triples: Array
    odds: Array
    confidence: Array  # of the best rule behind each, or 0
    unscored_odds: float  # the best in any slot that was passed over
    coverage: float  # the share of the plausible slots that was looked at


class _Curve(NamedTuple):
    """One relation's counted lifts, and the proposals in its purest class."""

    raw: Array
    counted: Array
    purest: Array  # their raw lifts
    confidence: Array  # of their best rules

    @property
    def is_ruled(self) -> bool:
        return len(self.purest) > 0 and bool(np.median(self.confidence) >= RULED)


def fit_shortfall(
    snapshot: Snapshot,
    types: EntityTypes,
    rehearsed: Sequence[tuple[Evidence, Array]],
    hidden_share: float,
    ranker: Ranker,
    made: Made,
    cautious: Array,
    rng: np.random.Generator,
) -> tuple[Shortfall, Array]:
    """For the `cautious` relations, from each world and its hidden triples. Also scores the proposals."""
    graph, slope, triples, odds = snapshot.adjacency, 1 / hidden_share, made.triples, made.odds
    cardinality = Cardinality(graph, len(snapshot.steps))
    lifts = raw_lifts(graph, types, cardinality, triples, slope * odds)
    found = []
    hidden_edges = [hidden[cautious[hidden[:, 1]]] for _, hidden in rehearsed]
    sizes = np.bincount(np.concatenate(hidden_edges)[:, 1], minlength=len(cautious))
    scored = scored_shares(sizes, MAX_HIDDEN)
    for (evidence, _), hidden in zip(rehearsed, hidden_edges, strict=True):
        own = hidden[rng.random(len(hidden)) < scored[hidden[:, 1]]] if scored.min() < 1 else hidden
        own_lifts = slope * ranker.from_both_ends(evidence, own)[0]
        found.append((own[:, 1], raw_lifts(evidence.graph, types, cardinality, own, own_lifts)))
    hidden_relations, hidden_lifts = map(np.concatenate, zip(*found, strict=True))
    comparable = hidden_lifts >= slope * max(made.unscored_odds, ALL_KEPT)
    # Some hidden edges would have been found, had an edge that they rest on not been hidden too.
    stands_for = 1 / (hidden_share * len(rehearsed) * (1 - hidden_share))
    curves = {}
    for relation in np.flatnonzero(cautious).tolist():
        recovered, own = hidden_lifts[comparable & (hidden_relations == relation)], triples[:, 1] == relation
        raw, counted = counted_curve(recovered, lifts[own], stands_for * made.coverage / scored[relation])
        purest = own & (lifts >= raw[counted >= (1 - TILT) * counted[-1]].min())
        curves[relation] = _Curve(raw, counted, lifts[purest], made.confidence[purest])
    best = max((c.counted[-1] for c in curves.values() if c.is_ruled and len(c.purest) >= MANY), default=0)
    bounds, assumed = np.full((2, len(cautious)), np.nan)
    knots = [np.zeros((0, 3))]
    for relation, curve in curves.items():
        raw, counted = curve.raw, curve.counted
        # A rule that leaves its relation far less pure than another is likely not to govern it.
        if len(curve.purest) and not (curve.is_ruled and PLATEAU * counted[-1] >= best):
            raw, counted = sloped(raw, counted, float(np.quantile(curve.purest, HEAD)))
        bounds[relation], assumed[relation] = 1 / counted[-1], assumed_ratio(1 / counted[-1])
        knots.append(np.column_stack([np.full(len(raw), relation), np.log(raw), np.log(counted)]))
    shortfall = Shortfall(bounds, assumed, np.concatenate(knots), np.array(slope))
    return shortfall, shortfall.scores(graph, types, cardinality, triples, odds)


def scored_shares(sizes: Array, limit: int) -> Array:
    """The share of each group to take, for about `limit` in all. The largest groups give way first."""
    if sizes.sum() <= limit:
        return np.ones(len(sizes))
    most = bisect(range(sizes.max()), limit, key=lambda most: np.minimum(sizes, most).sum()) - 1
    return np.minimum(1, max(most, CLASS_SIZE) / np.maximum(sizes, 1))


def sloped(raw: Array, counted: Array, head: float) -> tuple[Array, Array]:
    """The same curve, held under a line that falls in step with the raw lifts from that of the `head`.

    Where no rule governs a relation, its edges shade from likely to unlikely and the ranker's order is real.
    Counts flatten that slope, as the real graph's proposals outscore a thinned one's. Verdicts on the best
    would then lift them all.
    """
    top = max(head, counted[-1])  # so that no raw lift is raised
    knots = np.union1d(raw, [top])
    return knots, np.minimum(
        np.exp(np.interp(np.log(knots), np.log(raw), np.log(counted))), knots * counted[-1] / top
    )


class _Class(NamedTuple):
    """The edges from one raw lift up to the next class's."""

    start: float
    hidden: int
    absent: int

    @property
    def purity(self) -> float:
        return (self.hidden - 0.5 * self.hidden**0.5) / (self.absent + 1)

    def outdoes(self, other: "_Class", margin: float) -> bool:
        noise = sum(1 / (count + 1) for count in (*self[1:], *other[1:])) ** 0.5
        return bool(np.log(self.purity / other.purity) > max(np.log(margin), noise))


def counted_curve(hidden: Array, absent: Array, weight: float) -> tuple[Array, Array]:
    """Raw lifts, and the lifts that counting gives for them. A hidden edge stands for `weight` asserted ones.

    Both rise. The purest class has nearly one lift, as the ranker's order within it is mostly noise.
    """
    if len(hidden) < LEAST_HIDDEN:
        return np.array([1 / RATIOS[-1], HIGHEST_RAW]), np.array([0.5, 1]) / RATIOS[-1]
    count = int(np.clip(len(hidden) // CLASS_SIZE, 1, MAX_CLASSES))
    starts = np.unique(np.quantile(hidden, np.arange(count) / count, method="lower"))
    counts = (np.histogram(own, [*starts, np.inf])[0].tolist() for own in (hidden, absent))
    classes: list[_Class] = []  # from the top down
    for new in reversed(list(map(_Class, starts.tolist(), *counts))):
        while classes and not classes[-1].outdoes(new, PLATEAU if len(classes) == 1 else 1):
            above = classes.pop()
            new = _Class(new.start, new.hidden + above.hidden, new.absent + above.absent)
        classes.append(new)
    top, *others = classes
    ends = zip(others, classes, strict=False)
    middles = [np.median(hidden[(hidden >= own.start) & (hidden < above.start)]) for own, above in ends]
    # Within the plateau a lift goes by its place among the proposals, so relations take turns in the queue.
    proposed = absent[absent >= top.start] if top.absent >= LEAST_HIDDEN else hidden[hidden >= top.start]
    plateau, kept = np.unique(np.append(np.quantile(proposed, PLACES[:-1]), HIGHEST_RAW), return_index=True)
    purities = [*(own.purity for own in reversed(others)), *top.purity * (1 - TILT * (1 - PLACES[kept]))]
    return np.array([*reversed(middles), *plateau]), weight * np.array(purities)
