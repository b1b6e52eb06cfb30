"""Embeddings, indexes, rules, votes and calibration, each on its own."""

import numpy as np
import pytest
import torch

from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.snapshot import Adjacency, Snapshot, directed, distinct_rows, rows_among
from reasoner.edges import constants, votes
from reasoner.edges.complex import Embeddings
from reasoner.edges.index import approximate_index, recall
from reasoner.edges.precision import lower_bound
from reasoner.edges.rules import conclusions
from reasoner.graph.examples import Examples
from reasoner.graph.walks import padded
from reasoner.progress import SILENT
from reasoner.training import embeddings, recipes
from reasoner.training.calibration import Calibration
from reasoner.training.evidence_filter import settle_revisits
from reasoner.training.rules import mine_rules


def snapshot(text):
    return Snapshot.of([], [Triple(*fact.split()) for fact in text.split(",")])


def test_scores_are_the_real_part_of_the_complex_product():
    rng = np.random.default_rng(0)
    model = Embeddings(*(rng.standard_normal((n, 8), np.float32) for n in (5, 2)))
    h, r, t = (v[:4] + 1j * v[4:] for v in (model.entities[1], model.steps[0], model.entities[3]))
    expected = (h * r * t.conj()).sum().real
    assert model.scores(np.array([[1, 0, 3]]))[0] == pytest.approx(expected, rel=1e-4)
    assert model.queries(np.array([1]), np.array([0]))[0] @ model.entities[3] == pytest.approx(
        expected, rel=1e-4
    )


def test_the_written_out_gradients_are_those_of_the_loss(monkeypatch):
    monkeypatch.setattr(embeddings, "fast_dtype", lambda _: torch.float32)
    rng, shape = np.random.default_rng(0), embeddings.Shape(7, 4, torch.device("cpu"), 0)
    start = Embeddings(*(rng.standard_normal((n, 6), np.float32) for n in (7, 4)))
    trainer = embeddings.Trainer(
        rng.integers([7, 2, 7], size=(9, 3)), shape, embeddings.Recipe(3, 0.05, 1), start
    )
    entities, steps = (torch.tensor(table, requires_grad=True) for table in (start.entities, start.steps))
    e, s = (torch.complex(*table.chunk(2, dim=1)) for table in (entities, steps))
    heads, relations, tails = torch.tensor(trainer.rows).T
    h, r, t = e[heads], s[relations], e[tails]
    loss = torch.nn.CrossEntropyLoss(reduction="sum")
    total = loss(((h * r) @ e.conj().T).real, tails) + 0.05 * sum((x.abs() ** 3).sum() for x in (h, r, t))
    (total + embeddings.RELATION_LOSS * loss(((h * t.conj()) @ s.T).real, relations)).backward()
    trainer.learn(trainer.rows, rate=1)
    for before, after, squares in (
        (entities, trainer.entities, trainer.entity_sums),
        (steps, trainer.steps, trainer.step_sums),
    ):
        assert torch.allclose((before - after) * squares.sqrt(), before.grad, atol=1e-3)


def test_embeddings_are_judged_on_edges_that_no_known_edge_gives_away(monkeypatch):
    known, held_out = np.array([[0, 0, 1], [2, 0, 3]]), np.array([[1, 0, 0], [2, 1, 3], [0, 1, 2]])
    assert len(recipes.unjoined(held_out, known)) == 3  # too few to choose among
    monkeypatch.setattr(recipes, "ENOUGH_EDGES", 1)
    assert recipes.unjoined(held_out, known).tolist() == [[0, 1, 2]]


@pytest.mark.parametrize("seed", range(10))
def test_rows_are_sorted_and_found_by_their_codes(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers([2_000_000, 3, 4], size=(20 * seed, 3)) // [500_000, 1, 1] * [500_000, 1, 1]
    assert np.array_equal(distinct_rows(rows), np.unique(rows, axis=0))
    assert rows_among(rows, rows[:7]).tolist() == [row in rows[:7].tolist() for row in rows.tolist()]


def test_a_tie_counts_against_the_model():
    shape = embeddings.Shape(10, 2, torch.device("cpu"), 0)
    validation = recipes.Validation(np.array([[0, 0, 1]]), np.zeros((0, 3), int), shape)
    assert validation.mrr(
        Embeddings(np.ones((10, 4), np.float32), np.ones((2, 4), np.float32))
    ) == pytest.approx(0.1)


def test_the_approximate_index_keeps_its_recall_on_other_queries():
    rng = np.random.default_rng(0)
    vectors, probes, queries = (rng.standard_normal((n, 16), np.float32) for n in (6000, 256, 256))
    index = approximate_index(vectors, probes)
    assert index.nprobe < index.nlist
    assert recall(index.search(queries, 10)[1], np.argsort(-queries @ vectors.T)[:, :10]) >= 0.95


def test_a_planted_rule_is_mined_and_concludes_the_missing_edge():
    facts = [f"p{i} lives t{i}, t{i} in c{i % 9}" + f", p{i} citizen c{i % 9}" * (i > 0) for i in range(80)]
    graph = snapshot(",".join(facts))
    rules = mine_rules(graph.adjacency, len(graph.steps), np.random.default_rng(0), SILENT)
    confidence = {rules.text(i, graph): rules.confidence[i] for i in range(len(rules))}
    assert confidence["citizen <- lives, in"] > 0.9
    assert [graph.named_triple(row) for row in conclusions(graph, "citizen <- lives, in")] == [
        ("p0", "citizen", "c0")
    ]
    with pytest.raises(InputError, match="'born'"):
        conclusions(graph, "citizen <- born, in")


@pytest.mark.parametrize("seed", range(5))
def test_rules_with_constants_agree_with_counting(seed):
    rng = np.random.default_rng(seed)
    triples = np.unique(rng.integers([30, 2, 6], size=(120, 3)), axis=0)
    holders = {}
    for source, step, target in directed(triples).tolist():
        holders.setdefault((step, target), set()).add(source)
    holders = {trait: own for trait, own in holders.items() if len(own) >= constants.LEAST}

    def support(source, step, target):
        shares = [
            len(own & holders.get((step, target), set())) / (len(own) + constants.PSEUDO_COUNT)
            for own in holders.values()
            if source in own
        ]
        return [max(shares), np.mean(shares)] if shares else [0, 0]

    edges = rng.integers([30, 4, 8], size=(200, 3))
    edges = edges[~rows_among(edges, directed(triples))]
    expected = [support(h, step, t) + support(t, step ^ 1, h) for h, step, t in edges.tolist()]
    assert np.any(expected)
    assert np.allclose(constants.Constants.of(Adjacency.of(triples, 30)).features(edges), expected)


def test_an_unreachable_answer_votes_for_its_explanations_and_a_non_answer_against():
    graph = snapshot("ann wrote b1, ann wrote b2, bob wrote b2, bob wrote b3, b3 year y2, b4 year y1")
    at, path = graph.index, (graph.step_index["wrote", False], graph.step_index["year", False])
    examples = Examples.of(
        np.array([at["ann"], at["bob"]]), padded([path] * 2, 3), np.zeros(2, bool), np.arange(2),
        [[at["y1"]], [at["y2"]]],
    )  # fmt: skip
    triples = votes.explanations(graph.adjacency, examples, len(graph.steps), 0)
    proposed = Adjacency.of(triples, len(graph.nodes))
    counts, _ = votes.tally(
        graph.adjacency, examples, np.ones(2, np.float32), proposed, np.ones(len(triples))
    )
    against = {
        graph.named_triple(t): n for t, n in zip(triples, counts.sum(axis=1)[:, votes.AGAINST], strict=True)
    }
    assert against == {("b1", "year", "y1"): 0, ("b2", "year", "y1"): 1, ("ann", "wrote", "b4"): 0}
    assert counts[:, :, votes.VOTES].sum() == pytest.approx(1, abs=0.05)


def test_299_successes_show_99_percent_and_298_do_not():
    assert lower_bound(299, 299) >= 0.99 > lower_bound(298, 298)


@pytest.mark.parametrize(
    ("size", "distinct", "precision", "supported", "relation", "sure"),
    [
        (2000, 2000, 1.0, True, 0, True),
        (200, 200, 1.0, True, 0, False),  # too few to show it
        (2000, 100, 1.0, True, 0, False),  # the same few edges, rehearsed again
        (2000, 2000, 0.97, True, 0, False),
        (2000, 2000, 1.0, False, 0, False),  # no answer speaks for it
        (2000, 2000, 1.0, True, 1, False),  # a relation that was never rehearsed
    ],
)
def test_an_edge_is_sure_only_where_rehearsal_shows_it(size, distinct, precision, supported, relation, sure):
    rng = np.random.default_rng(0)
    raw, true, keys = rng.uniform(0.995, 1, size), rng.random(size) < precision, np.arange(size) % distinct
    calibration = Calibration.fit(raw, true, np.ones(size, bool), np.zeros(size, int), keys, 2)
    score = calibration.scores(np.array([0.998]), np.array([supported]), np.array([relation]))[0]
    assert (score >= 0.99) == sure


@pytest.mark.parametrize(("listed", "revisits"), [(1.0, True), (0.5, False), (0.0, False)])
def test_a_path_revisits_its_topic_only_if_that_is_reliably_listed(listed, revisits):
    """Two films by each director. The topic's own genre is among the answers always, by chance, or never."""
    graph = snapshot(",".join(f"f{i} by d{i // 2}, f{i} genre g{i}" for i in range(40)))
    at, steps = graph.index, graph.step_index
    path = (steps["by", False], steps["by", True], steps["genre", False])
    answers = [[at[f"g{i ^ 1}"], *[at[f"g{i}"]] * (i < 40 * listed)] for i in range(40)]
    topics = np.array([at[f"f{i}"] for i in range(40)])
    examples = Examples.of(topics, padded([path] * 40, 3), np.zeros(40, bool), np.arange(40), answers)
    assert settle_revisits(graph.adjacency, examples)[0](path) == revisits
