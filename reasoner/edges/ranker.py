"""What the graph alone says about a slot: FAISS neighbours and rule predictions, ranked together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from lightgbm import Booster
from scipy.special import expit, logsumexp

from kgstore.snapshot import Adjacency, Array
from reasoner.edges import constants
from reasoner.edges import rules as rule_features
from reasoner.edges.complex import Embeddings
from reasoner.edges.index import OPENMP_CLASHES, Neighbours
from reasoner.edges.proposals import UNPROVEN
from reasoner.edges.rules import Rules, RuleTable, apply_rules
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import degrees, entry, kernel, mark, new_marks, rows_of, span

SHALLOW = 12  # candidates from each source, where the search is all they are for
NORMALISER = 12  # neighbours that the softmax is taken over, whatever the depth
_SCORES = ("log_share", "score", "reverse_score", *rule_features.FEATURES)
RISING = (*_SCORES, *constants.FEATURES)
FEATURES = (
    *_SCORES,
    "behind_best",
    "step",
    "filled",
    "uses",
    "popularity",
    "source_degree",
    "target_degree",
    "source_fit",
    "target_fit",
    "fan_out",
    "fan_in",
    "loop",
    "rule_behind_best",
    "walk_share",
)


@dataclass(frozen=True)
class Candidates:
    edges: Array  # (candidates, 3) of source, step, target
    features: Array  # (candidates, features), as `Evidence.features` names them
    rule: Array  # the best rule behind each, or -1


class Evidence:
    """Embeddings and rules over one graph."""

    def __init__(
        self,
        graph: Adjacency,
        types: EntityTypes,
        embeddings: Embeddings,
        rules: Rules,
        device: str,
        *,
        with_constants: bool,
    ) -> None:
        self.graph, self.types, self.embeddings, self.rules = graph, types, embeddings, rules
        self.neighbours = Neighbours(embeddings, types, device)
        self._constants = constants.Constants.of(graph) if with_constants else None
        self.features = FEATURES + constants.FEATURES * with_constants
        self._degree = np.diff(graph.indptr)
        self._no_edges = Adjacency.of(np.zeros((0, 3), np.int64), len(self._degree))

    def candidates(self, slots: Array, depth: int, wanted: Adjacency | None = None) -> Iterator[Candidates]:
        """New edges for each (source, step), a chunk of slots at a time. Any of `wanted` are among them."""
        wanted = self._no_edges if wanted is None else wanted
        for step in np.unique(slots[:, 1]).tolist():
            sources = slots[slots[:, 1] == step, 0]
            chunk = max(1, 100_000 // depth)
            for i in range(0, len(sources), chunk):
                yield self._candidates(sources[i : i + chunk], step, depth, wanted)

    def _nearest(self, sources: Array, step: int, filled: Array, depth: int) -> tuple[Array, Array]:
        """The best `depth` neighbours that are not edges yet. Slots are searched with others as full."""
        scores = np.full((len(sources), depth), -1e4, np.float32)
        targets = np.full((len(sources), depth), -1)
        extra = 4 ** np.ceil(np.log2(np.maximum(filled, 4)) / 2).astype(np.int64)
        for k in np.unique(extra).tolist():
            rows = np.flatnonzero(extra == k)
            found_scores, found = self.neighbours.search(sources[rows], step, depth + k)
            _keep_new(self.graph, sources, step, rows, found_scores, found, scores, targets)
        return scores, targets

    def _candidates(self, sources: Array, step: int, depth: int, wanted: Adjacency) -> Candidates:
        graph, types = self.graph, self.types
        filled = degrees(graph, sources, np.full(len(sources), step))
        near_scores, near = self._nearest(sources, step, filled, depth)
        slot, targets, by_rules, rule = _with_rules(graph, self.rules.table, sources, step, near, wanted)
        steps = np.full(len(slot), step)
        edges = np.stack([sources[slot], steps, targets], axis=1)
        score = self.embeddings.scores(edges)
        top = np.maximum(near_scores[:, 0], -30)
        total = np.maximum(logsumexp(near_scores[:, :NORMALISER], axis=1), top)
        best_rule = np.zeros(len(sources), np.float32)
        np.maximum.at(best_rule, slot, by_rules[:, 0])
        columns = [
            np.minimum(score - total[slot], 0),
            score,
            self.embeddings.scores(np.stack([targets, steps ^ 1, edges[:, 0]], axis=1)),
            *by_rules.T,
            score - top[slot],
            steps,
            filled[slot],
            np.minimum(uses := degrees(graph, targets, steps ^ 1), 10),
            uses / types.edges[step],
            self._degree[edges[:, 0]],
            self._degree[targets],
            types.fit(edges[:, 0], steps),
            types.fit(targets, steps ^ 1),
            types.fan_rank[steps],
            types.fan_rank[steps ^ 1],
            edges[:, 0] == targets,
            by_rules[:, 0] - best_rule[slot],
            by_rules[:, 4] / (np.bincount(slot, by_rules[:, 4], len(sources))[slot] + 1e-6),
            *(self._constants.features(edges).T if self._constants else ()),
        ]
        return Candidates(edges, np.stack(columns, axis=1, dtype=np.float32), rule)


def base_logit(features: Array) -> Array:
    """The trees correct ComplEx, which keeps a ranking free of ties and sound where data is scarce."""
    return features[:, 0].astype(np.float64)


@dataclass(frozen=True)
class Ranker:
    booster: Booster
    offset: float  # on the logit, from the share of edges that rehearsal hid to the share that is missing

    def probabilities(self, features: Array) -> Array:
        if not len(features):
            return np.zeros(0)
        return expit(tree_logits(self.booster, features) + base_logit(features) + self.offset)

    def scores(self, candidates: Candidates) -> Array:
        return UNPROVEN * self.probabilities(candidates.features)


def tree_logits(booster: Booster, features: Array) -> Array:
    threads = 1 if OPENMP_CLASHES else 0  # 0 leaves it to OpenMP
    return np.asarray(booster.predict(features, raw_score=True, num_threads=threads))


def labels(candidates: Candidates, truth: Adjacency) -> Array:
    return rows_of(truth, candidates.edges) >= 0


@kernel
def _keep_new(
    graph: Adjacency,
    sources: Array,
    step: int,
    rows: Array,
    found_scores: Array,
    found: Array,
    scores: Array,
    targets: Array,
) -> None:
    for i, row in enumerate(rows):
        count = 0
        for j, target in enumerate(found[i]):
            if count < targets.shape[1] and target >= 0 and entry(graph, sources[row], step, target) < 0:
                scores[row, count], targets[row, count] = found_scores[i, j], target
                count += 1


@kernel
def _with_rules(
    graph: Adjacency, rules: RuleTable, sources: Array, step: int, near: Array, wanted: Adjacency
) -> tuple[Array, Array, Array, Array]:
    """The neighbours, as many rule predictions, and `wanted`: slot, target, rule features and best rule."""
    entities, depth, marks = len(graph.indptr) - 1, near.shape[1], new_marks(graph)
    scores, best = np.zeros((entities, 6), np.float32), np.empty((entities, 2), np.int32)
    touched, count = np.empty(entities, np.int32), 0
    size = 2 * near.size + degrees(wanted, sources, np.full(len(sources), step)).sum()
    slots, targets = np.empty(size, np.int64), np.empty(size, np.int64)
    features, rule = np.empty((size, 6), np.float32), np.empty(size, np.int32)
    for slot, source in enumerate(sources):
        predicted = touched[: apply_rules(graph, rules, source, step, scores, best, touched)]
        chosen = [np.int64(target) for target in near[slot] if target >= 0]
        stamp, room = mark(marks, near[slot][: len(chosen)]), depth
        strength = np.empty(len(predicted), np.float32)
        for i, target in enumerate(predicted):
            strength[i] = -(scores[target, 0] + 0.2 * scores[target, 2] + scores[target, 4])
        for target in predicted[np.argsort(strength)]:
            if entry(graph, source, step, target) < 0:
                if marks[target] != stamp:
                    marks[target] = stamp
                    chosen.append(np.int64(target))
                room -= 1
                if room == 0:
                    break
        start, end = span(wanted, source, step)
        for target in wanted.targets[start:end]:
            if marks[target] != stamp:
                chosen.append(np.int64(target))
        for target in chosen:
            slots[count], targets[count], features[count] = slot, target, scores[target]
            rule[count] = best[target, 0] if scores[target, 3] else -1
            count += 1
        for target in predicted:
            scores[target] = 0
    return slots[:count], targets[:count], features[:count], rule[:count]
