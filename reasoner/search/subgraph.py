"""A question's subgraph (HGMAN): the beam's entities, plus the topic's best by personalised PageRank."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgstore.snapshot import Adjacency, Array, Snapshot, is_reversed
from reasoner.graph.walks import cast_index, kernel
from reasoner.search.shortlist import Shortlist

NEIGHBOURS = 12
RESTART = 0.3
PRECISION = 1e-3  # rank per edge below which an entity passes nothing on
HUB = 100  # edges; those of a hub are seen from their other ends


class Subgraphs(NamedTuple):
    """Several subgraphs as one. The candidates come first, in their batch's order."""

    owners: Array  # (nodes,) the shortlist of each
    ranks: Array  # (nodes,) personalised PageRank
    is_topic: Array
    sources: Array  # (edges,) in both directions
    steps: Array
    targets: Array
    scores: Array


def subgraphs(snapshot: Snapshot, shortlists: Sequence[Shortlist]) -> Subgraphs:
    index, guessed, seeds = snapshot.index, [], []
    for owner, shortlist in enumerate(shortlists):
        edges = {}
        for candidate in shortlist.candidates:
            source = shortlist.topic
            for step, (head, _, tail, score) in zip(shortlist.path, candidate.hit.chain, strict=False):
                target = index.get(head if is_reversed(step) else tail, -1)
                edges[source, step, target], source = score, target
        seeds += [(owner, entity) for entity in {target for _, _, target in edges}]
        guessed += [(owner, *edge, score) for edge, score in edges.items() if score < 1]
    owners = np.repeat(np.arange(len(shortlists)), [len(s.numbers) for s in shortlists])
    listed = np.stack([owners, np.concatenate([s.numbers for s in shortlists])], axis=1)
    topics, table = np.array([s.topic for s in shortlists]), np.array(guessed, float).reshape(-1, 5)
    seeded = np.array(seeds, np.int64).reshape(-1, 2)
    return Subgraphs(
        *_build(snapshot.adjacency, topics, listed, seeded, table[:, :4].astype(np.int64), table[:, 4].copy())
    )


@kernel
def pagerank(graph: Adjacency, topic: int) -> dict[int, float]:
    """By local pushes (Andersen, Chung and Lang 2006), whose cost does not grow with the graph."""
    rank, waiting, queue = {topic: 0.0}, {topic: 1.0}, [topic]
    while queue:
        entity = queue.pop(0)
        mass, start, end = waiting[entity], graph.indptr[entity], graph.indptr[entity + 1]
        waiting[entity], rank[entity] = 0.0, rank.get(entity, 0.0) + RESTART * mass
        for target in graph.targets[start : min(end, start + 4 * HUB)]:
            other, needed = cast_index(target), PRECISION * (graph.indptr[target + 1] - graph.indptr[target])
            before = waiting.get(other, 0.0)
            waiting[other] = before + (1 - RESTART) * mass / (end - start)
            if before < needed <= waiting[other]:
                queue.append(other)
    for entity, mass in waiting.items():
        rank[entity] = rank.get(entity, 0.0) + RESTART * mass
    return rank


@kernel
def _build(
    graph: Adjacency, topics: Array, listed: Array, seeds: Array, guessed: Array, scores: Array
) -> tuple[Array, Array, Array, Array, Array, Array, Array]:
    nodes = [(listed[i, 0], 0.0, False) for i in range(len(listed))]
    edges = [(0, 0, 0, 0.0)][:0]
    for owner, topic in enumerate(topics):
        rank = pagerank(graph, topic) if topic >= 0 else {topic: 1.0}
        place = {cast_index(-1): -1}
        for i in range(np.searchsorted(listed[:, 0], owner), np.searchsorted(listed[:, 0], owner + 1)):
            place[listed[i, 1]] = i
        ranked = np.array(list(rank.keys()))[np.argsort(-np.array(list(rank.values())))[:NEIGHBOURS]]
        low, high = np.searchsorted(seeds[:, 0], owner), np.searchsorted(seeds[:, 0], owner + 1)
        for entity in np.concatenate((topics[owner : owner + 1], seeds[low:high, 1], ranked)):
            if entity not in place:
                place[entity] = len(nodes)
                nodes.append((cast_index(owner), 0.0, False))
        place.pop(cast_index(-1))
        for entity, at in place.items():
            nodes[at] = (cast_index(owner), rank.get(entity, 0.0), entity == topic)
            start, end = graph.indptr[entity], graph.indptr[entity + 1]
            for i in range(start, end if end - start <= HUB else start):
                target, step = cast_index(graph.targets[i]), cast_index(graph.steps[i])
                if target in place:
                    edges.append((at, step, place[target], 1.0))
                    if graph.indptr[target + 1] - graph.indptr[target] > HUB:
                        edges.append((place[target], step ^ 1, at, 1.0))
        for i in range(np.searchsorted(guessed[:, 0], owner), np.searchsorted(guessed[:, 0], owner + 1)):
            if guessed[i, 1] in place and guessed[i, 3] in place:
                source, target = place[guessed[i, 1]], place[guessed[i, 3]]
                edges.append((source, guessed[i, 2], target, scores[i]))
                edges.append((target, guessed[i, 2] ^ 1, source, scores[i]))
    return (
        np.array([n[0] for n in nodes]),
        np.array([n[1] for n in nodes]),
        np.array([n[2] for n in nodes]),
        np.array([e[0] for e in edges]),
        np.array([e[1] for e in edges]),
        np.array([e[2] for e in edges]),
        np.array([e[3] for e in edges]),
    )
