"""What the graph alone says about a slot: candidates from FAISS, rules and paths, and their features."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logsumexp

from kgstore.snapshot import Adjacency, Array
from reasoner.edges import constants
from reasoner.edges import rules as rule_features
from reasoner.edges.complex import Embeddings
from reasoner.edges.index import Neighbours, threads
from reasoner.edges.neighbourhood import Scratch, Terrain
from reasoner.edges.network import Weights, path_features, search_paths
from reasoner.edges.rules import Rules, RuleTable, apply_rules
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import degrees, entry, kernel, mark, new_marks, span

SHALLOW = 12  # candidates from each source, where the search is all they are for
SLOTS_PER_THREAD = 64  # the fewest for which the path network starts one, or uses a GPU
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
    slots: Array  # each one's slot, numbered from 0 in this chunk; sorted
    paths: Array | None  # the path network's features, if it was run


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
        self.neighbours, self._device = Neighbours(embeddings, types, device), device
        self._constants = constants.Constants.of(graph) if with_constants else None
        self.features = FEATURES + constants.FEATURES * with_constants
        self._degree = np.diff(graph.indptr)
        self._no_edges = Adjacency.of(np.zeros((0, 3), np.int64), len(self._degree))

    def candidates(
        self, slots: Array, depth: int, wanted: Adjacency | None = None, network: Weights | None = None
    ) -> Iterator[Candidates]:
        """New edges for each (source, step), a chunk of slots at a time. Any of `wanted` are among them."""
        wanted = self._no_edges if wanted is None else wanted
        for step in np.unique(slots[:, 1]).tolist():
            sources = slots[slots[:, 1] == step, 0]
            chunk = max(1, 100_000 // depth)
            for i in range(0, len(sources), chunk):
                yield self._candidates(sources[i : i + chunk], step, depth, wanted, network)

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

    def _candidates(
        self, sources: Array, step: int, depth: int, wanted: Adjacency, network: Weights | None
    ) -> Candidates:
        graph, types = self.graph, self.types
        filled = degrees(graph, sources, np.full(len(sources), step))
        near_scores, near = self._nearest(sources, step, filled, depth)
        found = self._search_paths(network, sources, step) if network else None
        near = np.hstack([near, found[0][:, :depth]]) if found else near
        slot, targets, by_rules, rule = _with_rules(
            graph, self.rules.table, sources, step, near, depth, wanted
        )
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
        paths = path_features(*found, slot, targets) if found else None
        return Candidates(edges, np.stack(columns, axis=1, dtype=np.float32), rule, slot, paths)

    @cached_property
    def terrain(self) -> Terrain:
        return Terrain.of(self.graph, self.types)

    def _search_paths(self, network: Weights, sources: Array, step: int) -> tuple[Array, Array, Array]:
        terrain, count = self.terrain, min(threads(), len(sources) // SLOTS_PER_THREAD)

        def search(part: Array) -> tuple[Array, Array, Array]:
            if self._device != "cuda" or len(part) < SLOTS_PER_THREAD:
                return search_paths(network, terrain, part, step, Scratch.of(self.graph))
            from reasoner.edges.network_gpu import search_paths_in_batches

            return search_paths_in_batches(network, terrain, part, step, self._device)

        if count <= 1:
            return search(sources)
        with ThreadPoolExecutor(count) as pool:
            parts = pool.map(search, np.array_split(sources, count))
            entities, log_shares, elsewhere = map(np.concatenate, zip(*parts, strict=True))
        return entities, log_shares, elsewhere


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
    graph: Adjacency, rules: RuleTable, sources: Array, step: int, near: Array, depth: int, wanted: Adjacency
) -> tuple[Array, Array, Array, Array]:
    """Those `near`, `depth` rule predictions, and `wanted`: slot, target, rule features and best rule."""
    entities, marks = len(graph.indptr) - 1, new_marks(graph)
    scores, best = np.zeros((entities, 6), np.float32), np.empty((entities, 2), np.int32)
    touched, count = np.empty(entities, np.int32), 0
    size = near.size + depth * len(sources) + degrees(wanted, sources, np.full(len(sources), step)).sum()
    slots, targets = np.empty(size, np.int64), np.empty(size, np.int64)
    features, rule = np.empty((size, 6), np.float32), np.empty(size, np.int32)
    for slot, source in enumerate(sources):
        predicted = touched[: apply_rules(graph, rules, source, step, scores, best, touched)]
        chosen, stamp, room = [np.int64(0)][:0], mark(marks, near[slot][:0]), depth
        for target in near[slot]:
            if target >= 0 and marks[target] != stamp:
                marks[target] = stamp
                chosen.append(np.int64(target))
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
