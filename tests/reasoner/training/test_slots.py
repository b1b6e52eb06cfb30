"""Slots score the same in another worker, which gets its inputs as arrays."""

from dataclasses import replace

import lightgbm
import numpy as np
import pytest

from reasoner.edges import network
from reasoner.edges.ranker import Reranker
from reasoner.jobs.sharing import WORK, Shared
from reasoner.model import Model
from reasoner.training.network import initial_weights
from reasoner.training.ranking import plausible_slots
from reasoner.training.slots import EdgeWeighing, SlotScoring, SlotScreening


@pytest.mark.parametrize("kind", [SlotScreening, SlotScoring, EdgeWeighing])
def test_work_with_a_path_network_gives_the_same_after_a_trip_through_a_file(trained_home, tmp_path, kind):
    [folder] = (trained_home / "models").iterdir()
    (evidence, ranker), rng = Model.open(folder).ranking("cpu"), np.random.default_rng(0)
    weights = initial_weights(evidence.types.steps, evidence.types.has.shape[1], False, rng)[1]
    features = rng.normal(size=(200, len(evidence.features) + len(network.FEATURES)))
    trees = lightgbm.train({"verbose": -1}, lightgbm.Dataset(features, features[:, -1]), 3)
    work = kind(evidence, replace(ranker, reranker=Reranker(weights, trees, 0.3, 0.6)), "cpu")
    shared, slots = Shared(tmp_path), plausible_slots(evidence.types)[::60]
    part = {"slots": np.column_stack([slots, slots[::-1, 0]]) if kind is EdgeWeighing else slots}
    shared.write(WORK, work.pack())
    expected = work(part)
    assert all(len(array) for array in expected.values())
    np.testing.assert_equal(kind.unpack(shared.read(WORK), "cpu")(part), expected)
