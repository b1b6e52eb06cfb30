"""The part of the graph that the path network sees from one slot."""

from typing import NamedTuple

import numpy as np

from kgstore.snapshot import Adjacency, Array
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import NOBODY, cast_index, kernel

NEAREST = 256  # entities, by personalised PageRank from the source
POPULAR = 32  # of the step's commonest targets, which need not be near
LEAST_USES = 3  # for a target to count as common
SIZE = NEAREST + POPULAR
ONWARD = 0.8  # PageRank's chance of walking on
RESIDUE = 1e-4  # per edge; an entity that holds less passes nothing on
MAX_DEGREE = 20_000  # a larger hub receives messages and sends none
TRAITS = 5
UNSEEN, CHOSEN = -1, -2  # in `Scratch.places`


class Terrain(NamedTuple):
    """A graph, with each entity's types and each step's commonest targets."""

    graph: Adjacency
    type_indptr: Array  # (entities + 1,)
    types: Array
    type_counts: Array  # the entity's edges of that step, or 1 for a label
    popular: Array  # (steps, POPULAR), padded with NOBODY

    @classmethod
    def of(cls, graph: Adjacency, types: EntityTypes) -> "Terrain":
        popular, uses = np.full((types.steps, POPULAR), NOBODY, np.int32), types.degree.tocsc()
        for step in range(types.steps):
            own = slice(*uses.indptr[step ^ 1 : (step ^ 1) + 2])
            best = np.argsort(-uses.data[own], kind="stable")[:POPULAR]
            best = best[uses.data[own][best] >= LEAST_USES]
            popular[step, : len(best)] = uses.indices[own][best]
        rows = types.degree
        return cls(graph, rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data, popular)


class Scratch(NamedTuple):
    """One thread's working space, by entity. Each use leaves it as it was."""

    ranks: Array
    residues: Array
    places: Array

    @classmethod
    def of(cls, graph: Adjacency) -> "Scratch":
        count = len(graph.indptr) - 1
        return cls(np.zeros(count, np.float32), np.zeros(count, np.float32), np.full(count, UNSEEN, np.int32))


class Probe(NamedTuple):
    """A slot. In training, the edge to `answer` is left out of the graph."""

    source: int
    step: int
    answer: int  # or NOBODY
    apart: bool  # every other edge between the two is left out too


class Neighbourhood(NamedTuple):
    entities: Array  # (nodes,) by distance from the source, which comes first
    distances: Array  # (nodes,)
    indptr: Array  # (nodes + 1,) into the next two
    targets: Array  # as places in `entities`
    steps: Array
    type_indptr: Array  # (nodes + 1,) into the next two
    types: Array
    type_weights: Array
    traits: Array  # (nodes, TRAITS)


@kernel
def _is_left_out(probe: Probe, source: int, step: int, target: int) -> bool:
    if source == probe.source and target == probe.answer and (probe.apart or step == probe.step):
        return True
    return source == probe.answer and target == probe.source and (probe.apart or step == probe.step ^ 1)


@kernel
def _left_out_steps(graph: Adjacency, probe: Probe) -> Array:
    """The steps of the left-out edges, from the source."""
    found = [np.int32(0)][:0]
    if probe.answer != NOBODY:
        for at in range(graph.indptr[probe.source], graph.indptr[probe.source + 1]):
            if _is_left_out(probe, probe.source, graph.steps[at], graph.targets[at]):
                found.append(graph.steps[at])
    return np.array(found)


@kernel
def _page_rank(graph: Adjacency, probe: Probe, left_out: int, scratch: Scratch) -> Array:
    """Fill in `scratch.ranks` by local pushes (Andersen, Chung and Lang 2006). Returns those reached."""
    indptr, targets, ranks, residues = graph.indptr, graph.targets, scratch.ranks, scratch.residues
    reached, queue, done = [np.int32(probe.source)], [np.int32(probe.source)], 0
    ranks[probe.source] = residues[probe.source] = 1
    while done < len(queue):
        entity, done = queue[done], done + 1
        is_end = entity == probe.source or entity == probe.answer
        degree = indptr[entity + 1] - indptr[entity] - left_out * is_end
        share, residues[entity] = residues[entity] * ONWARD / max(degree, 1), 0
        for at in range(indptr[entity], indptr[entity + 1]):
            target = targets[at]
            if is_end and _is_left_out(probe, cast_index(entity), graph.steps[at], target):
                continue
            if ranks[target] == 0:
                reached.append(target)
            enough = RESIDUE * (indptr[target + 1] - indptr[target] - left_out * (target == probe.answer))
            if residues[target] < enough <= residues[target] + share:
                queue.append(target)
            ranks[target] += share
            residues[target] += share
    return np.array(reached)


@kernel
def neighbourhood(terrain: Terrain, probe: Probe, scratch: Scratch) -> Neighbourhood:
    graph, places = terrain.graph, scratch.places
    left_out = _left_out_steps(graph, probe)
    reached = _page_rank(graph, probe, len(left_out), scratch)
    nearest = reached
    if len(reached) > NEAREST:
        nearest = reached[1:][np.argpartition(-scratch.ranks[reached[1:]], NEAREST - 1)[: NEAREST - 1]]
    popular = terrain.popular[probe.step]
    chosen = np.concatenate((nearest, popular[popular != NOBODY]))
    places[chosen] = CHOSEN
    entities, distances, indptr, targets, steps = _induced(graph, probe, chosen, places)
    type_indptr, types, weights, traits = _described(terrain, probe, left_out, entities, scratch.ranks)
    places[entities], scratch.ranks[reached], scratch.residues[reached] = UNSEEN, 0, 0
    return Neighbourhood(entities, distances, indptr, targets, steps, type_indptr, types, weights, traits)


@kernel
def _induced(
    graph: Adjacency, probe: Probe, chosen: Array, places: Array
) -> tuple[Array, Array, Array, Array, Array]:
    """Number the chosen entities breadth first, and list the edges among them."""
    entities, distances = np.empty(SIZE, np.int32), np.full(SIZE, SIZE, np.int32)
    most = graph.indptr[probe.source + 1] - graph.indptr[probe.source]
    for entity in chosen:
        most += min(graph.indptr[entity + 1] - graph.indptr[entity], MAX_DEGREE)
    indptr, targets, steps = np.zeros(SIZE + 1, np.int32), np.empty(most, np.int32), np.empty(most, np.int32)
    entities[0], distances[0], places[probe.source], count, done, edges = probe.source, 0, 0, 1, 0, 0
    while done < count:
        entity = entities[done]
        is_end = entity == probe.source or entity == probe.answer
        start, end = graph.indptr[entity], graph.indptr[entity + 1]
        for at in range(start, end if done == 0 or end - start <= MAX_DEGREE else start):
            target = graph.targets[at]
            if places[target] == UNSEEN or (is_end and _is_left_out(probe, entity, graph.steps[at], target)):
                continue
            if places[target] == CHOSEN:
                entities[count], distances[count], places[target] = target, distances[done] + 1, count
                count += 1
            targets[edges], steps[edges] = places[target], graph.steps[at]
            edges += 1
        done += 1
        indptr[done] = edges
    for entity in chosen:  # no path leads to these
        if places[entity] == CHOSEN:
            entities[count], places[entity], indptr[count + 1] = entity, count, edges
            count += 1
    return entities[:count], distances[:count], indptr[: count + 1], targets[:edges], steps[:edges]


@kernel
def _described(
    terrain: Terrain, probe: Probe, left_out: Array, entities: Array, ranks: Array
) -> tuple[Array, Array, Array, Array]:
    """Each entity's types and traits, counted without the left-out edges."""
    indptr = np.zeros(len(entities) + 1, np.int64)
    indptr[1:] = np.cumsum(terrain.type_indptr[entities + 1] - terrain.type_indptr[entities])
    types, weights = np.empty(indptr[-1], np.int32), np.empty(indptr[-1], np.float32)
    traits = np.zeros((len(entities), TRAITS), np.float32)
    for i, entity in enumerate(entities):
        degree = terrain.graph.indptr[entity + 1] - terrain.graph.indptr[entity]
        is_end = entity == probe.source or entity == probe.answer
        for k in range(indptr[i + 1] - indptr[i]):
            at = terrain.type_indptr[entity] + k
            type_, count = terrain.types[at], terrain.type_counts[at]
            if is_end:
                count -= np.float32(np.sum(left_out == (type_ if entity == probe.source else type_ ^ 1)))
            weight = np.log(np.float32(1) + count)
            types[indptr[i] + k], weights[indptr[i] + k] = type_, weight
            if type_ >> 1 == probe.step >> 1:  # its uses as this step's source, and as its target
                traits[i, (type_ ^ probe.step) & 1] = 0.5 * weight
        traits[i, 2] = traits[i, 1] == 0
        traits[i, 3] = 0.3 * (np.log(ranks[entity] + np.float32(1e-6)) + 6)
        traits[i, 4] = 0.4 * np.log(np.float32(1 + degree - len(left_out) * is_end))
    return indptr, types, weights, traits
