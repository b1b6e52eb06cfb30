"""Slots score the same in another worker, which gets its inputs as arrays."""

from dataclasses import replace

import lightgbm
import numpy as np
import pytest
import torch

from reasoner.edges import network
from reasoner.edges.ranker import Reranker
from reasoner.jobs.sharing import WORK, Shared
from reasoner.model import Model
from reasoner.parts import in_turn
from reasoner.progress import SILENT
from reasoner.training.embeddings import Shape
from reasoner.training.network import initial_weights
from reasoner.training.ranking import plausible_slots
from reasoner.training.slots import EdgeWeighing, SlotScoring, SlotScreening, score_ahead


@pytest.fixture(scope="module")
def reranked(trained_home):
    """Evidence, and its ranker with a random path network."""
    [folder] = (trained_home / "models").iterdir()
    (evidence, ranker), rng = Model.open(folder).ranking("cpu"), np.random.default_rng(0)
    weights = initial_weights(evidence.types.steps, evidence.types.has.shape[1], False, rng)[1]
    features = rng.normal(size=(200, len(evidence.features) + len(network.FEATURES)))
    trees = lightgbm.train({"verbose": -1}, lightgbm.Dataset(features, features[:, -1]), 3)
    return evidence, replace(ranker, reranker=Reranker(weights, trees, 0.3, 0.6))


def test_past_the_networks_slots_only_those_that_answers_cross_are_scored(reranked, monkeypatch):
    monkeypatch.setattr("reasoner.training.slots.MAX_RERANKED", 10)
    evidence, ranker = reranked
    slots, steps = plausible_slots(evidence.types)[::5], evidence.types.steps
    shape = Shape(len(evidence.graph.indptr) - 1, steps, torch.device("cpu"), 0)
    none, first = (
        score_ahead(evidence, ranker, slots, np.arange(steps // 2) < n, shape, SILENT) for n in (0, 1)
    )
    crossed = {*map(tuple, slots[slots[:, 1] < 2].tolist())}
    assert len(none.slots) == 10 < len(crossed)
    assert sorted(map(tuple, first.slots.tolist())) == sorted(
        crossed | {*map(tuple, first.slots[:10].tolist())}
    )
    assert len(first.priors.triples) > len(none.priors.triples)


@pytest.mark.parametrize("kind", [SlotScreening, SlotScoring, EdgeWeighing])
def test_work_with_a_path_network_gives_the_same_after_a_trip_through_a_file(reranked, tmp_path, kind):
    evidence, ranker = reranked
    work = kind(evidence, ranker, "cpu")
    shared, slots = Shared(tmp_path), plausible_slots(evidence.types)[::60]
    part = {"slots": np.column_stack([slots, slots[::-1, 0]]) if kind is EdgeWeighing else slots}
    shared.write(WORK, work.pack())
    expected = work(part)
    assert all(len(array) for array in expected.values())
    np.testing.assert_equal(kind.unpack(shared.read(WORK), "cpu")(part), expected)


def test_the_trees_alone_see_each_slot_once(reranked, monkeypatch):
    monkeypatch.setattr("reasoner.training.slots.MAX_RERANKED", 10)
    (evidence, ranker), seen = reranked, {False: [], True: []}
    slots, steps = plausible_slots(evidence.types)[::5], evidence.types.steps

    def noting(work, parts, progress):
        is_reranked = isinstance(work, SlotScoring) and work.ranker.reranker is not None
        seen[is_reranked] += [tuple(slot) for part in parts for slot in part["slots"].tolist()]
        return in_turn(work, parts, progress)

    shape = Shape(len(evidence.graph.indptr) - 1, steps, torch.device("cpu"), 0, noting)
    ahead = score_ahead(evidence, ranker, slots, np.arange(steps // 2) < 2, shape, SILENT)
    assert sorted(seen[False]) == sorted(map(tuple, slots.tolist()))
    assert sorted(seen[True]) == sorted(map(tuple, ahead.slots[:10].tolist()))
    every = score_ahead(evidence, ranker, slots, np.ones(steps // 2, bool), shape, SILENT)
    assert len(every.slots) == len(slots)
    assert every.unscored_odds > 0
