"""Running the ranker over the slots that may lack an edge, in parts that other workers can share."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from lightgbm import Booster
from scipy import sparse

from kgstore.snapshot import Adjacency, Array, directed, distinct_rows, rows_among, stored
from reasoner.edges.complex import Embeddings
from reasoner.edges.features import FEATURES, SHALLOW, Evidence
from reasoner.edges.network import Weights
from reasoner.edges.ranker import Ranker, Reranker, agreed
from reasoner.edges.rules import Rules, RuleTable
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import ranks_within
from reasoner.parts import Arrays, Separable
from reasoner.progress import Progress
from reasoner.training.embeddings import Shape
from reasoner.training.simulation import Priors, lookup

MAX_SLOTS = 300_000  # scored ahead of time; any other is scored when a question reaches it
MAX_RERANKED = 40_000  # the same, where the path network has to see each
PART, RERANKED_PART = 8000, 1000  # slots, which take a second or two
KEPT = 8  # per slot, beside any that is likely
FLOOR = 0.002
NO_EDGES = np.zeros((0, 3), np.int64)


@dataclass(frozen=True)
class _SlotWork(Separable):
    evidence: Evidence
    ranker: Ranker
    device: str

    def over(self, slots: Array, size: int, shape: Shape, progress: Progress) -> Arrays:
        """The results of all parts, joined. The slots of a step stay together, since they share an index."""
        by_step = slots[np.lexsort((slots[:, 0], slots[:, 1]))]
        parts = [{"slots": part} for part in np.split(by_step, range(size, len(slots), size))]
        return _joined(shape.map_parts(self, parts, progress))

    def pack(self) -> Arrays:
        evidence, second, degree = self.evidence, self.ranker.reranker, self.evidence.types.degree
        described = {
            "labels": evidence.types.labels,
            "degree": list(map(int, degree.shape)),
            "constants": evidence.features != FEATURES,
            "ranker": (self.ranker.booster.model_to_string(), self.ranker.offset),
            "reranker": second and (second.booster.model_to_string(), second.trust, second.weight),
        }
        tables = {
            "graph": evidence.graph._asdict(),
            "degree": {"data": degree.data, "indices": degree.indices, "indptr": degree.indptr},
            "embeddings": {"entities": evidence.embeddings.entities, "steps": evidence.embeddings.steps},
            "rules": evidence.rules.table._asdict(),
            "network": second.network._asdict() if second else {},
        }
        arrays = {f"{table}.{name}": array for table in tables for name, array in tables[table].items()}
        return arrays | {"described": np.frombuffer(json.dumps(described).encode(), np.uint8)}

    @classmethod
    def unpack(cls, arrays: Arrays, device: str) -> Self:
        def table(name: str) -> Arrays:
            return {key.partition(".")[2]: arrays[key] for key in arrays if key.startswith(f"{name}.")}

        described, reranker = json.loads(arrays["described"].tobytes()), None
        columns = tuple(table("degree")[name] for name in ("data", "indices", "indptr"))
        types = EntityTypes.counted(
            sparse.csr_array(columns, tuple(described["degree"])), described["labels"]
        )
        evidence = Evidence(
            Adjacency(**table("graph")),
            types,
            Embeddings(**table("embeddings")),
            Rules(RuleTable(**table("rules"))),
            device,
            with_constants=described["constants"],
        )
        if described["reranker"]:
            trees, trust, weight = described["reranker"]
            reranker = Reranker(Weights(**table("network")), Booster(model_str=trees), trust, weight)
        trees, offset = described["ranker"]
        return cls(evidence, Ranker(Booster(model_str=trees), offset, reranker), device)


class SlotScreening(_SlotWork):
    """Each slot's best odds, by the trees alone."""

    def __call__(self, part: Arrays) -> Arrays:
        slots, best = [NO_EDGES[:, :2]], [np.zeros(0)]
        for candidates in self.evidence.candidates(part["slots"], SHALLOW // 2):
            odds = self.ranker.odds(candidates)
            first = ranks_within(candidates.slots, odds) == 0
            slots.append(candidates.edges[first, :2])
            best.append(odds[first])
        return {"slots": np.concatenate(slots), "odds": np.concatenate(best)}


class SlotScoring(_SlotWork):
    """Each slot's likeliest edges, with their probabilities and best rules."""

    def __call__(self, part: Arrays) -> Arrays:
        edges, scores, rules = [NO_EDGES], [np.zeros(0)], [np.zeros(0, np.int32)]
        for candidates in self.evidence.candidates(part["slots"], SHALLOW, network=self.ranker.network):
            odds = self.ranker.odds(candidates)
            probability = odds / (1 + odds)
            ranks = ranks_within(candidates.edges[:, 0], probability)
            keep = (probability > 0.2) | ((ranks < KEPT) & (probability > FLOOR)) | (ranks == 0)
            edges.append(candidates.edges[keep])
            scores.append(probability[keep])
            rules.append(candidates.rule[keep])
        return {
            "edges": np.concatenate(edges),
            "scores": np.concatenate(scores),
            "rules": np.concatenate(rules),
        }


class EdgeWeighing(_SlotWork):
    """The odds of given edges at their sources. Here each of a part's slots comes with a target."""

    def __call__(self, part: Arrays) -> Arrays:
        return {"edges": part["slots"], "odds": self.ranker.from_one_end(self.evidence, part["slots"])[0]}


class Ahead(NamedTuple):
    """What is scored before any question comes."""

    priors: Priors
    slots: Array
    unscored_odds: float  # the best in any slot that the path network had no time for


def score_ahead(
    evidence: Evidence, model: Ranker, slots: Array, crossed: Array, shape: Shape, progress: Progress
) -> Ahead:
    """The path network sees only the likeliest slots.

    Votes need a prior wherever they fall, so the trees alone score every slot of the relations that labelled
    answers have `crossed`. That also tells how likely those are, so only the others are screened.
    """
    if model.reranker is None or len(slots) <= MAX_RERANKED:
        return Ahead(score_slots(evidence, model, slots, shape, progress), slots, 0.0)
    is_crossed = crossed[slots[:, 1] >> 1]
    screening = SlotScreening(evidence, model, shape.device.type)
    screened = screening.over(slots[~is_crossed], PART, shape, progress.part(0, 0.3))
    by_trees = _scored(
        evidence, replace(model, reranker=None), slots[is_crossed], shape, progress.part(0.3, 0.5)
    )
    best = _joined([screened, _best_of_each_slot(by_trees, shape)])
    order = np.argsort(-best["odds"], kind="stable")
    likeliest = best["slots"][order[:MAX_RERANKED]]
    stands = ~rows_among(by_trees["edges"][:, :2], likeliest)
    found = [
        _scored(evidence, model, likeliest, shape, progress.part(0.5, 1)),
        {name: column[stands] for name, column in by_trees.items()},
    ]
    others = slots[is_crossed & ~rows_among(slots, likeliest)]
    unscored_odds = float(best["odds"][order[MAX_RERANKED:]].max(initial=0))
    return Ahead(_priors(_joined(found), shape), np.concatenate([likeliest, others]), unscored_odds)


def _best_of_each_slot(found: Arrays, shape: Shape) -> Arrays:
    """What screening gives, for slots that are scored already."""
    edges, scores = found["edges"], found["scores"]
    first = ranks_within(edges[:, 0] * shape.steps + edges[:, 1], scores) == 0
    return {"slots": edges[first, :2], "odds": scores[first] / (1 - scores[first])}


def score_slots(evidence: Evidence, model: Ranker, slots: Array, shape: Shape, progress: Progress) -> Priors:
    return _priors(_scored(evidence, model, slots, shape, progress), shape)


def _scored(evidence: Evidence, model: Ranker, slots: Array, shape: Shape, progress: Progress) -> Arrays:
    size = RERANKED_PART if model.reranker else PART
    return SlotScoring(evidence, model, shape.device.type).over(slots, size, shape, progress)


def _joined(results: Sequence[Arrays]) -> Arrays:
    return {name: np.concatenate([result[name] for result in results]) for name in results[0]}


def _priors(found: Arrays, shape: Shape) -> Priors:
    rows, score, rule = found["edges"], found["scores"], found["rules"]
    triples = distinct_rows(stored(rows))
    at = lookup(stored(rows), triples, shape.entities)
    sides, best = np.zeros((len(triples), 2), np.float32), np.full(len(triples), -1, np.int32)
    sides[at, rows[:, 1] & 1] = score
    rising = np.flatnonzero(rule >= 0)[np.argsort(score[rule >= 0], kind="stable")]
    best[at[rising]] = rule[rising]  # the last to be written is that of the end which thinks better of it
    return Priors(triples, sides, best)


def agreed_odds(evidence: Evidence, model: Ranker, priors: Priors, shape: Shape, progress: Progress) -> Array:
    """Each edge's odds from both of its ends. An end that did not put it forward is asked now."""
    chances = priors.sides.astype(float)
    odds = chances / np.maximum(1 - chances, 1e-6)
    if len(unasked := directed(priors.triples)[chances.T.ravel() == 0]):
        found = EdgeWeighing(evidence, model, shape.device.type).over(unasked, PART, shape, progress)
        at = lookup(stored(found["edges"]), priors.triples, shape.entities)
        odds[at, found["edges"][:, 1] & 1] = found["odds"]
    return agreed(odds)
