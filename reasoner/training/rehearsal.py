"""Fitting the edge model by rehearsal: hide asserted edges, propose, and see which proposals were true."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from lightgbm import Booster
from scipy.special import expit, logit

from kgstore.snapshot import Adjacency, Array
from reasoner.edges.precision import lower_bound
from reasoner.edges.proposals import SURE, UNPROVEN
from reasoner.edges.ranker import tree_logits
from reasoner.graph.walks import as_edges, rows_of
from reasoner.progress import Progress
from reasoner.training import simulation
from reasoner.training.boosting import fit_trees, scatter
from reasoner.training.calibration import MARGIN, Calibration
from reasoner.training.simulation import Priors, Round, World

MAX_ROUNDS = 5
LITTLE = 0.015  # a round that adds this share of what is sure already is the last


@dataclass(frozen=True)
class Gap:
    """How the real task differs from the rehearsed one, as corrections to the real logits."""

    offset: float  # zero, or negative where rehearsal hides more than is really missing
    sparsity: float  # the log of how many times larger the true graph is than the rehearsal's
    doubt: float  # for false answers, whose rehearsed kinds are only a guess at the real ones

    def correct(self, raw: Array, played: Round) -> Array:
        # An explanation's rivals take two missing edges, and a denser graph has more of those.
        # A guess from the graph alone was counted false whenever the rehearsal's world lacked the fact.
        by_kind = np.select([played.proposals.stated > 0, played.votes > 0], [0, -raw], 1 - raw)
        return expit(logit(raw) + self.offset + self.sparsity * by_kind - self.doubt * raw)


class Rehearsal:
    """Real and rehearsed worlds advance in step, so that each round's model meets what it was fitted on."""

    def __init__(
        self, truth: Adjacency, real: Sequence[World], rehearsed: Sequence[World], seed: int, gap: Gap
    ) -> None:
        self.gap = gap
        self.truth, self.real, self.rehearsed, self.seed = truth, real, rehearsed, seed

    def grow(self, progress: Progress, rounds: int = MAX_ROUNDS) -> None:
        """Add the edges that answers alone make sure, until little changes."""
        for done in range(rounds):
            added = self.round([None] * len(self.real), [None] * len(self.rehearsed))
            progress((done + 1) / rounds)
            if done and added <= LITTLE * len(self.real[0].sure):
                break

    def round(self, real_priors: Sequence[Priors | None], rehearsed_priors: Sequence[Priors | None]) -> int:
        """Score every world's proposals. Returns how many edges became sure in the first real world."""
        rounds = [
            world.propose(priors) for world, priors in zip(self.rehearsed, rehearsed_priors, strict=True)
        ]
        triples = np.concatenate([r.proposals.triples for r in rounds])
        features = np.concatenate([r.features for r in rounds])
        supported = np.concatenate([r.supported for r in rounds])
        true = rows_of(self.truth, as_edges(triples)) >= 0
        if supported.sum() < 40:
            return self._unrehearsed(real_priors)
        # Each model is fitted on half the heads, and scores the other half.
        models = [
            fit_trees(
                features[half],
                true[half],
                triples[half, 0],
                names=simulation.FEATURES,
                categories=["relation", "witness"],
                rising=simulation.RISING,
                seed=self.seed + 1,
                rounds=160,
            )
            for half in (self._half(triples), ~self._half(triples))
        ]
        raw = self._raw(models, triples, features)
        relations, entities = triples[:, 1], self.real[0].entities
        count = len(self.real[0].snapshot.relations)
        keys = (triples[:, 0] * count + relations) * entities + triples[:, 2]
        calibration = Calibration.fit(raw, true, supported, relations, keys, count, self._proven())
        scores = np.split(
            calibration.scores(raw, supported, relations), np.cumsum([len(r.features) for r in rounds])
        )
        for world, played, part in zip(self.rehearsed, rounds, scores, strict=False):
            world.settle(replace(played.proposals, scores=part))
        added = []
        for world, priors in zip(self.real, real_priors, strict=True):
            played = world.propose(priors)
            added.append(
                world.settle(replace(played.proposals, scores=self._score(models, calibration, played)))
            )
        return added[0]

    def _proven(self) -> bool:
        """The sure edges so far are many and true enough to carry a round that only just reaches 0.99."""
        record = self.record().values()
        true, sure = (sum(counts[key] for counts in record) / len(self.rehearsed) for key in ("true", "sure"))
        return bool(sure and lower_bound(true, sure) >= MARGIN - 0.002)

    def _score(self, models: list[Booster], calibration: Calibration, played: Round) -> Array:
        raw = self.gap.correct(self._raw(models, played.proposals.triples, played.features), played)
        return calibration.scores(raw, played.supported, played.proposals.triples[:, 1])

    def _unrehearsed(self, priors: Sequence[Priors | None]) -> int:
        """Too little to fit on: keep the graph's own estimate, and believe an answer that states an edge."""
        for world, own in zip(self.real, priors, strict=True):
            proposals = world.propose(own).proposals
            stated = proposals.stated / (proposals.stated + proposals.against + 0.5)
            scores = np.maximum(proposals.scores / (1 + 4 * proposals.against), stated)
            world.settle(replace(proposals, scores=np.minimum(scores, UNPROVEN)))
        return 0

    def _half(self, triples: Array) -> Array:
        return scatter(triples[:, 0], 2, self.seed) == 0

    def _raw(self, models: list[Booster], triples: Array, features: Array) -> Array:
        raw, half = np.zeros(len(triples)), self._half(triples)
        for model, unseen in zip(models, (~half, half), strict=True):
            if unseen.any():
                raw[unseen] = expit(tree_logits(model, features[unseen]))
        return raw

    def record(self) -> dict[str, dict[str, int]]:
        """Per relation, the rehearsal's sure edges and how many of them were true."""
        triples = np.concatenate([w.sure.triples[w.sure.scores >= SURE] for w in self.rehearsed])
        true, names = rows_of(self.truth, as_edges(triples)) >= 0, self.real[0].snapshot.relations
        return {
            names[r]: {"sure": int((triples[:, 1] == r).sum()), "true": int(true[triples[:, 1] == r].sum())}
            for r in np.unique(triples[:, 1])
        }
