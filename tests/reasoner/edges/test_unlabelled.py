"""Scores from the graph alone, on a generated company whose every true fact is known."""

import subprocess
import sys

import numpy as np
import pytest

from benchmarks.generated import company
from kgstore.graph import Step, Triple
from kgstore.snapshot import Snapshot
from reasoner.edges import index
from reasoner.edges.complex import Embeddings
from reasoner.edges.knowledge import Knowledge
from reasoner.edges.learned import Learned
from reasoner.edges.missing import UNBACKED, Correction
from reasoner.edges.scorer import EdgeScorer
from reasoner.graph.entity_types import EntityTypes
from reasoner.model import Model
from reasoner.training import network, recipes, reranking, worlds
from reasoner.training.pipeline import train
from reasoner.training.shortfall import counted_curve, scored_shares, sloped

WORLD = company(seed=7, staff=600)
PLACED = ("IN_DEPARTMENT", "MEMBER_OF", "REPORTS_TO")


def trained_on(graph, folder, patches):
    with pytest.MonkeyPatch.context() as patch:
        for module, name, value in ((recipes, "MAX_EPOCHS", 6), *patches):
            patch.setattr(module, name, value)
        train(graph, []).save(folder / "model", {})
    return Model.open(folder / "model")


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return trained_on(WORLD.snapshot(), tmp_path_factory.mktemp("plain"), [(worlds, "MAX_WORLDS", 3)])


@pytest.fixture(scope="module")
def with_network(tmp_path_factory):
    """As a large graph is trained."""
    patches = [(worlds, "MAX_WORLDS", 1), (network, "WORK", 2e7), (reranking, "GAIN", 0)]
    model = trained_on(WORLD.snapshot(), tmp_path_factory.mktemp("network"), patches)
    assert model.summary["paths"]["kept"]
    return model


def share_true(edges):
    return np.mean([edge.triple in WORLD.facts for edge in edges])


def test_the_graph_alone_ranks_well_and_claims_little(plain):
    queue = list(EdgeScorer(plain).best(plain.snapshot))
    assert queue[0].score <= UNBACKED
    assert share_true(queue[:200]) > 0.85 > 0.2 > share_true(queue[600:])
    assert max(edge.score for edge in queue if edge.relation in {"LEADS", "MENTORS"}) < 0.05
    assert not [
        edge
        for edge in queue[:300]
        if edge.head.startswith("Contractor") and edge.relation == "IN_DEPARTMENT"
    ]
    assert all(edge.support and set(edge.support) <= WORLD.asserted for edge in queue[:50])


@pytest.mark.parametrize("source", ["verdicts", "required"])
def test_verdicts_or_the_owners_word_recover_the_hidden_edges(plain, source):
    scorer = EdgeScorer(plain)
    judged = {e.triple for name in PLACED for e in list(scorer.best(plain.snapshot, [name]))[:20]}
    knowledge = Knowledge(accepted=frozenset(judged & WORLD.facts), rejected=frozenset(judged - WORLD.facts))
    knowledge = knowledge if source == "verdicts" else Knowledge(required={"Staff": PLACED})
    graph = Snapshot.of(WORLD.entities, WORLD.asserted | knowledge.accepted)
    likely = list(scorer.knowing(knowledge).best(graph, least=0.5))
    hidden = {triple for triple in WORLD.missing - knowledge.accepted if triple.relation in PLACED}
    # So short a training recovers from 0.65 to 0.83, by its seed and the processor's precision.
    assert len(hidden & {edge.triple for edge in likely}) > 0.55 * len(hidden)
    assert np.mean([edge.score for edge in likely]) < share_true(likely) + 0.1


def test_verdicts_raise_a_weaker_rule_less_than_the_ones_that_were_judged(plain):
    learned, relation = Learned(plain, "cpu"), plain.snapshot.relations.index("IN_DEPARTMENT")
    own = plain.proposals[plain.proposals.triples[:, 1] == relation]
    best = own[np.argsort(-own.scores)[:20]]
    confidence = np.full(len(plain.rules) + 1, 0.9)
    confidence[weak := len(plain.rules)] = 0.3
    accepted = Knowledge(accepted=frozenset(map(plain.snapshot.named_triple, best.triples.tolist())))
    correct = Correction(
        plain.snapshot,
        learned.types,
        plain.proposals,
        confidence,
        learned.stored,
        learned.shortfall,
        accepted,
    )
    judged, other = (correct(best.triples, best.scores, rules) for rules in (best.rule, np.full(20, weak)))
    assert np.median(judged) > 0.9
    assert other - best.scores == pytest.approx((judged - best.scores) / 3)


def test_a_search_of_faiss_gives_what_training_stored(plain):
    model, step = plain, Step("IN_DEPARTMENT")
    uncached, graph = Model.open(model.folder), model.snapshot
    uncached.proposals = model.proposals[np.zeros(0, int)]
    uncached.arrays("graph")["scored"] = np.array([-1])
    asserted = graph.neighbours([node.id for node in graph.nodes if "Staff" in node.labels], step, 10)
    stored, searched = (
        {(source, g.target): g.score for source, own in found.items() for g in own if g.score > 0.05}
        for found in (EdgeScorer(each).step(graph, asserted, step) for each in (model, uncached))
    )
    shared = stored.keys() & searched.keys()
    assert len(shared) > max(40, 0.9 * len(stored.keys() | searched.keys()))
    assert np.mean([abs(stored[edge] - searched[edge]) < 0.01 for edge in shared]) > 0.9


@pytest.mark.parametrize("kind", ["plain", "with_network"])
def test_a_full_ranking_agrees_with_the_score_of_each_triple(kind, request):
    model, step = request.getfixturevalue(kind), Step("MEMBER_OF")
    scorer, graph = EdgeScorer(model), model.snapshot
    for head in sorted(t.head for t in WORLD.missing if t.relation == step.relation)[:10]:
        ranked = scorer.rank(graph, head, step, 20)
        scored = scorer.score(graph, [step.triple(head, guess.target) for guess in ranked])
        assert len(ranked) == 20
        assert [edge.score for edge in scored] == pytest.approx([guess.score for guess in ranked], abs=0.02)


def test_nonsense_scores_nothing(plain):
    nonsense = [
        Triple("Team 1", "IN_DEPARTMENT", "Staff 3"),
        Triple("Office 0", "REPORTS_TO", "Department 1"),
    ]
    assert max(edge.score for edge in EdgeScorer(plain).score(plain.snapshot, nonsense)) < 0.01


def test_scoring_needs_no_torch(with_network):
    program = f"""if True:
        import pathlib, sys
        from kgstore.graph import Step
        from reasoner.edges.scorer import EdgeScorer
        from reasoner.model import Model
        model = Model.open(pathlib.Path({str(with_network.folder)!r}))
        assert EdgeScorer(model).rank(model.snapshot, "Staff 1", Step("MENTORS"), 3)
        assert "torch" not in sys.modules"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("seed", range(5))
def test_counting_finds_the_lifts_behind_noisy_scores(seed):
    """A fifth of the edges are missing. One rule is always right, and another one time in four."""
    rng = np.random.default_rng(seed)

    def noisy(*classes):
        return np.concatenate([middle * rng.lognormal(0, 0.5, count) for middle, count in classes])

    raw, counted = counted_curve(noisy((8, 400), (0.5, 400)), noisy((8, 1000), (0.5, 4000)), weight=10)
    assert (np.diff(raw) > 0).all() and (np.diff(counted) > 0).all()
    assert np.interp([0.5, 6, 30], raw, counted) == pytest.approx([1, 4, 4], rel=0.3)


def test_without_a_rule_a_plateau_keeps_the_rankers_slope():
    raw, held = sloped(np.array([0.3, 0.8, 3, 1e9]), np.array([0.1, 1.96, 1.98, 2]), head=4)
    assert (np.diff(raw) > 0).all() and (np.diff(held) > 0).all()
    assert np.interp([0.3, 0.8, 2, 9], raw, held) == pytest.approx([0.1, 0.4, 1, 1.98], rel=0.02)


def test_an_index_holds_every_plausible_target_whatever_its_id(monkeypatch):
    monkeypatch.setattr(index, "EXACT_UP_TO", 100)
    known = [Triple(f"h{i}", "r", f"t{i:03}") for i in range(200)]
    graph = Snapshot.of([], known + [Triple(f"t{i:03}", "in", "set") for i in range(400)])
    vectors = np.random.default_rng(0).standard_normal((len(graph.nodes), 16), np.float32)
    source, last = graph.index["h0"], graph.index["t399"]
    embeddings = Embeddings(vectors, np.tile(np.repeat(np.float32([1, 0]), 8), (4, 1)))
    vectors[last] = 3 * vectors[source]
    neighbours = index.Neighbours(embeddings, EntityTypes(graph, graph.triples), "cpu")
    assert neighbours.search(np.array([source]), graph.step_index[Step("r")], 1)[1] == last


def test_the_largest_relations_give_way_where_hidden_edges_are_too_many_to_score():
    sizes = np.array([0, 40, 500, 9000, 70_000])
    assert (scored_shares(sizes, 100_000) == 1).all()
    assert np.allclose(sizes * scored_shares(sizes, 2540), [0, 40, 500, 1000, 1000])
