"""Asserted edges that the rest of the graph speaks against."""

from collections.abc import Iterator, Sequence
from heapq import merge
from typing import NamedTuple

import numpy as np

from kgstore.graph import Triple
from kgstore.snapshot import Adjacency, Array, Snapshot, directed
from reasoner.edges import wording
from reasoner.edges.cardinality import Cardinality
from reasoner.edges.declared import Rule
from reasoner.edges.explanation import RIVALS_SHOWN
from reasoner.edges.reads import Reads
from reasoner.edges.rules import FEATURES, SAME_NAME, Rules, RuleTable, apply_rules, rule_graph
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import NOBODY, degrees, entry, kernel

DOUBTFUL = 0.5  # the highest score that is reported
TELLING = 0.3  # the least confidence of a rule that is heard
CROWDED = 0.1  # a slot is over full if there was less room than this for its last value
ODD = 0.01  # a label is odd for a step if under this share of its other nodes have the step, and the reverse
LEAST_LABELLED = 3  # nodes, for a label to show what is usual
BEST, ANY = FEATURES.index("best"), FEATURES.index("any")


class Suspect(NamedTuple):
    head: str
    relation: str
    tail: str
    score: float  # how far the rest of the graph bears it out
    evidence: str
    likelier: Triple | None = None  # the edge that the graph would have in its place
    support: tuple[Triple, ...] = ()  # the path that speaks for that one

    @property
    def triple(self) -> Triple:
        return Triple(self.head, self.relation, self.tail)


def suspects(snapshot: Snapshot, rules: RuleTable) -> Iterator[Suspect]:
    """The most doubtful first. An exception looks just like a mistake, so these are for a person to judge."""
    seen = set()
    for suspect in merge(_contradicted(snapshot, rules), _misplaced(snapshot), key=lambda s: s.score):
        if suspect.triple not in seen:
            seen.add(suspect.triple)
            yield suspect


def _contradicted(snapshot: Snapshot, table: RuleTable) -> Iterator[Suspect]:
    """Values in a slot that has no room for another, where the rules give another."""
    rules = Rules(RuleTable(*(column[table.confidence >= TELLING] for column in table)))
    cardinality, edges = Cardinality(snapshot.adjacency, len(snapshot.steps)), directed(snapshot.triples)
    sources, steps, _ = np.ascontiguousarray(edges.T)
    held = degrees(snapshot.adjacency, sources, steps)
    over_full = cardinality.rooms(steps, held - 1) < CROWDED
    full = (cardinality.rooms(steps, held) < 1) | over_full
    edges, over_full = edges[full], over_full[full]
    found, rivals = _rivals(rule_graph(snapshot, snapshot.triples), rules.table, edges, over_full)
    own, against, margin = found.T
    scores = np.minimum(1 - against * (1 - own), np.where(over_full, DOUBTFUL + own / 2, 1))
    listed = np.flatnonzero((scores <= DOUBTFUL) & (against >= own))
    read = Reads(snapshot, snapshot)
    for i in listed[np.lexsort((-margin[listed], scores[listed]))].tolist():
        (source, number, target), (rival, rule) = edges[i].tolist(), rivals[i].tolist()
        step, ids = snapshot.steps[number], snapshot.ids
        triple: Triple = step.triple(ids[source], ids[target])
        if rival == NOBODY:
            others = [
                t
                for id_ in read([ids[source]], step)[ids[source]]
                if (t := step.triple(ids[source], id_)) != triple
            ]
            reason = (
                f"Also {_in_words(snapshot, others[:RIVALS_SHOWN])}, and there is seldom room for another."
            )
            yield Suspect(*triple, float(scores[i]), reason)
            continue
        likelier, reasoning = step.triple(ids[source], ids[rival]), Rule(*rules.named(rule, snapshot))
        path = reasoning.paths(read, [likelier[::2]])[likelier[::2]]
        reason = (
            f"More likely {_in_words(snapshot, [likelier])}, because {_in_words(snapshot, path)}. Such a "
            f"path gives the asserted value {wording.percent(against[i])} of the time (rule {reasoning})."
        )
        support = tuple(edge for edge in path if edge.relation != SAME_NAME.relation)
        yield Suspect(*triple, float(scores[i]), reason, likelier, support)


def _in_words(snapshot: Snapshot, triples: Sequence[Triple]) -> str:
    entities = snapshot.entities([id_ for triple in triples for id_ in triple[::2]])
    return wording.clauses(triples, {id_: entity.name for id_, entity in entities.items()})


def _misplaced(snapshot: Snapshot) -> list[Suspect]:
    """Edges with an end whose labels hardly ever take that part in the relation."""
    types, found = EntityTypes(snapshot, snapshot.triples), []
    together = types.shared[types.steps :, : types.steps]  # (labels, steps)
    sizes = types.size[types.steps :, None]
    usual = np.maximum((together - 1) / sizes, together / types.size[: types.steps])
    usual[sizes[:, 0] < LEAST_LABELLED] = 1
    for label, number in np.argwhere((together > 0) & (usual < ODD)).tolist():
        for source in np.intersect1d(types.members(types.steps + label), types.members(number)).tolist():
            node, step = snapshot.nodes[source], snapshot.steps[number]
            if all(usual[types.labels.index(other), number] < ODD for other in node.labels):
                commonest = types.labels[together[:, number].argmax()]
                end = "tail" if step.reverse else "head"
                reason = (
                    f"{node.name} has the label {types.labels[label]}, but the {end} of {step.relation} "
                    f"usually has {commonest}."
                )
                targets = snapshot.neighbours([node.id], step, len(snapshot.nodes))[node.id]
                found += [
                    Suspect(*step.triple(node.id, t), float(usual[label, number]), reason) for t in targets
                ]
    return sorted(found, key=lambda suspect: suspect.score)


@kernel
def _rivals(graph: Adjacency, rules: RuleTable, edges: Array, over_full: Array) -> tuple[Array, Array]:
    """For each edge: its best rule's confidence, its strongest rival's, and that rival's lead over all rules.

    Then the rival and its rule. Another asserted value is a rival only in a slot that is over full.
    """
    entities = len(graph.indptr) - 1
    scores, best = np.zeros((entities, len(FEATURES)), np.float32), np.empty((entities, 2), np.int32)
    touched = np.empty(entities, np.int32)
    found, rivals = np.zeros((len(edges), 3)), np.full((len(edges), 2), NOBODY)
    for i in range(len(edges)):
        source, step, value = edges[i, 0], edges[i, 1], edges[i, 2]
        predicted = touched[: apply_rules(graph, rules, source, step, scores, best, touched)]
        found[i, 0] = scores[value, BEST]
        for target in predicted:
            is_rival = target != value and (over_full[i] or entry(graph, source, step, target) < 0)
            if is_rival and target != source and scores[target, BEST] > found[i, 1]:
                found[i, 1], found[i, 2] = scores[target, BEST], scores[target, ANY] - scores[value, ANY]
                rivals[i, 0], rivals[i, 1] = target, best[target, 0]
        for target in predicted:
            scores[target] = 0
    return found, rivals
