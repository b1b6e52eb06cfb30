"""The edge scorer over chosen proposals, with no training and no server."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

from kgstore.errors import InputError
from kgstore.graph import Entity, Step, Triple
from kgstore.snapshot import Snapshot
from reasoner.edges.cardinality import Cardinality
from reasoner.edges.declared import Rule, agreement
from reasoner.edges.knowledge import Certified, Knowledge
from reasoner.edges.lifts import Shortfall
from reasoner.edges.missing import CAUTIOUS
from reasoner.edges.proposals import Proposals
from reasoner.edges.reads import Reads
from reasoner.edges.rules import Rules, RuleTable, consequences
from reasoner.edges.scorer import EdgeScorer
from reasoner.edges.wording import clause, rule_in_words

DEPARTMENT = "IN <- MEMBER_OF, PART_OF"
STAFF, UNPLACED = 120, 24  # the first of them have no department
FACTS = {
    *(Triple(f"s{i}", "MEMBER_OF", f"t{i % 12}") for i in range(STAFF)),
    *(Triple(f"s{i}", "IN", f"d{i % 3}") for i in range(UNPLACED, STAFF)),
    *(Triple(f"t{i}", "PART_OF", f"d{i % 3}") for i in range(12)),
    *(Triple(f"s{i}", "LEADS", f"t{i}") for i in range(1, 12)),
    *(Triple(f"s{i}", "KNOWS", f"s{(i + j) % STAFF}") for i in range(STAFF) for j in range(1, i % 4)),
}
GUESSED = [Triple(f"s{i}", "IN", f"d{i % 3}") for i in range(UNPLACED)]
LEADER = Triple("s0", "LEADS", "t0")


def graph_of(triples):
    ids = {id_ for head, _, tail in triples for id_ in (head, tail)}
    return Snapshot.of([Entity(i, i.upper(), ("Staff",) if i[0] == "s" else ()) for i in ids], triples)


GRAPH = graph_of(FACTS)


def scorer_of(scores, bound=np.nan, **knowledge):
    """With a `bound`, the scores are lifts that nothing outside the graph backs."""
    shortfall = Shortfall(
        *np.tile([[bound], [0.2 * bound]], len(GRAPH.relations)), np.zeros((0, 3)), np.array(1)
    )
    values = np.array([*scores.values()]) * np.nan_to_num(shortfall.assumed[0], nan=1)
    proposals = Proposals.of(GRAPH.numbered(scores), values)
    proposals.rule[[triple.relation == "IN" for triple in scores]] = 0
    step, *body = (GRAPH.step_index[Step(name)] for name in ("IN", "MEMBER_OF", "PART_OF"))
    rules = Rules(RuleTable(np.array([step]), np.array([[*body, -1]]), np.ones(1), np.ones(1)))
    model = SimpleNamespace(
        snapshot=GRAPH, proposals=proposals, rules=rules, arrays=lambda _: vars(shortfall)
    )
    return EdgeScorer(model, Knowledge(**knowledge))


def stepped(scorer, graph, source, step):
    step = Step.parse(step)
    found = scorer.step(graph, graph.neighbours([source], step, 100), step)
    return {guess.target: guess.score for guess in found.get(source, ())}


def score(scorer, graph, triple):
    return scorer.score(graph, [triple], stored_only=True)[0]


def test_a_guess_collapses_at_both_ends_once_its_slot_is_filled():
    scorer = scorer_of({LEADER: 0.995})
    assert stepped(scorer, GRAPH, "t0", "~LEADS") == {"s0": 0.995}
    later = graph_of(FACTS | {real := Triple("s12", "LEADS", "t0")})
    assert stepped(scorer, later, "t0", "~LEADS")["s0"] == stepped(scorer, later, "s0", "LEADS")["t0"] < 0.01
    edge = score(scorer, later, LEADER)
    assert (edge.crowded, edge.rivals) == (True, (real,))
    assert "S12 leads T0" in edge.evidence
    assert not list(scorer.best(later, least=0.5))


def test_a_slot_of_many_values_keeps_its_guesses_when_it_gains_one():
    guess = Triple("s2", "KNOWS", "s50")
    later = graph_of(FACTS | {Triple("s2", "KNOWS", "s60")})
    assert score(scorer_of({guess: 0.995}), later, guess).score == 0.995


def test_a_declared_rule_follows_the_live_graph():
    scorer = scorer_of({Triple("s0", "IN", "d0"): 0.9}, rules=(DEPARTMENT,))
    moved = FACTS - {Triple("s0", "MEMBER_OF", "t0")} | {Triple(s, "MEMBER_OF", "t1") for s in ("s0", "snew")}
    later = graph_of(moved)
    assert stepped(scorer, later, "snew", "IN") == {"d1": 0.9999}
    assert stepped(scorer, later, "s0", "IN") == {"d1": 0.9999, "d0": pytest.approx(0, abs=0.01)}
    edge = next(edge for edge in scorer.best(later, least=0.99) if edge.head == "snew")
    assert (edge.basis, edge.rule) == ("declared", DEPARTMENT)
    assert edge.support == (("snew", "MEMBER_OF", "t1"), ("t1", "PART_OF", "d1"))
    assert edge.evidence.startswith("Because SNEW is member of T1 and T1 is part of D1")


def test_a_declared_rule_fills_no_full_slot_and_picks_no_winner_among_rivals():
    scorer = scorer_of({}, rules=("LEADS <- MEMBER_OF",))
    assert max(stepped(scorer, GRAPH, "t1", "~LEADS").values()) < 0.01
    assert sum(stepped(scorer, GRAPH, "t0", "~LEADS").values()) == pytest.approx(1, abs=0.02)
    assert not list(scorer.best(GRAPH, least=0.5))
    assert agreement(GRAPH, "LEADS <- MEMBER_OF") == (11, STAFF - 11, 0)


def test_a_labelled_answer_overrules_a_declared_rule_and_the_usual_number_of_values():
    first, second = Triple("s0", "IN", "d1"), Triple("s0", "IN", "d2")
    scorer = scorer_of({first: 0.995, second: 0.995}, rules=(DEPARTMENT,))
    assert stepped(scorer, GRAPH, "s0", "IN") == pytest.approx({"d0": 0, "d1": 0.995, "d2": 0.995}, abs=0.002)
    assert score(scorer, graph_of(FACTS | {first}), second).score == 0.995


def test_a_certified_edge_counts_while_its_path_does():
    edge = GUESSED[0]
    scorer = scorer_of({}, certified={edge: Certified(0.99, "an audit found them true", DEPARTMENT)})
    assert stepped(scorer, GRAPH, "d0", "~IN") == {"s0": 0.99}
    assert [(e.triple, e.basis) for e in scorer.best(GRAPH)] == [(edge, "certified")]
    assert not stepped(scorer, graph_of(FACTS - {Triple("s0", "MEMBER_OF", "t0")}), "s0", "IN")


def test_asserted_rejected_closed_and_deleted_edges_are_never_proposed():
    asserted, rejected, gone, kept = GUESSED[:4]
    scores = dict.fromkeys([asserted, rejected, gone, kept, LEADER], 0.9)
    scorer = scorer_of(scores, rejected=frozenset([rejected]), closed=frozenset(["LEADS"]))
    later = graph_of({t for t in FACTS | {asserted} if gone.head not in t})
    assert [edge.triple for edge in scorer.best(later)] == [kept]
    assert [(edge.basis, edge.score) for edge in scorer.score(later, scores)] == [
        ("asserted", 1), ("rejected", 0), ("gone", 0), ("graph", 0.9), ("closed", 0)
    ]  # fmt: skip
    assert not stepped(scorer, later, rejected.head, "IN") and not stepped(scorer, later, "s0", "LEADS")


@pytest.mark.parametrize("seed", range(8))
def test_every_way_of_asking_gives_an_edge_the_same_score(seed):
    rng = random.Random(seed)
    ends = {"IN": ("s", STAFF, "d", 3), "LEADS": ("s", 14, "t", 4), "KNOWS": ("s", 9, "s", 9)}

    def some(count):
        drawn = [(name, *ends[name]) for name in rng.choices(sorted(ends), k=count)]
        return sorted(
            {Triple(f"{a}{rng.randrange(m)}", r, f"{b}{rng.randrange(n)}") for r, a, m, b, n in drawn}
        )

    scorer = scorer_of(
        {triple: rng.uniform(0.3, 1) for triple in some(200) if triple not in FACTS},
        rules=(DEPARTMENT, "LEADS <- MEMBER_OF")[: seed % 3],
        rejected=frozenset(some(10)),
        certified=dict.fromkeys(some(10), Certified(0.95, "audited")),
    )
    later = graph_of(FACTS - set(rng.sample(sorted(FACTS), 20)) | set(some(15)))
    edges = list(scorer.best(later))
    assert len(edges) > 50
    assert [edge.score for edge in edges] == sorted((edge.score for edge in edges), reverse=True)
    assert scorer.score(later, [edge.triple for edge in edges], stored_only=True) == edges
    for head, relation, tail, value, *_ in edges:
        assert stepped(scorer, later, head, relation)[tail] == pytest.approx(value)
        assert stepped(scorer, later, tail, f"~{relation}")[head] == pytest.approx(value)


LIFTS = dict.fromkeys(GUESSED, 4.0) | {Triple("s0", "IN", "d1"): 0.4, LEADER: 4.0}


def test_with_nothing_from_outside_scores_are_cautious():
    scorer = scorer_of(LIFTS, bound=0.25)
    best, second = scorer.step(GRAPH, {"s0": []}, Step("IN"))["s0"]
    assert second.score < best.score < best.ceiling == CAUTIOUS
    assert {edge.relation for edge in list(scorer.best(GRAPH))[:2]} == {"IN", "LEADS"}
    assert "80% of the pairs" in score(scorer, GRAPH, GUESSED[0]).evidence


@pytest.mark.parametrize(
    ("accepted", "rejected", "low", "high"),
    [(1, 0, 0.1, 0.3), (20, 0, 0.93, 0.98), (10, 10, 0.4, 0.6), (0, 5, 0, 0.03)],
)
def test_verdicts_move_their_own_relations_scores_to_the_share_that_was_true(accepted, rejected, low, high):
    cautious, judged = scorer_of(LIFTS, bound=0.25), GUESSED[1:]
    true, false = frozenset(judged[:accepted]), frozenset(judged[accepted:][:rejected])
    scorer, later = cautious.knowing(Knowledge(accepted=true, rejected=false)), graph_of(FACTS | true)
    found = stepped(scorer, later, "s0", "IN")
    assert low < found["d0"] < high
    assert found["d1"] < 0.2
    assert score(scorer, later, LEADER).score == score(cautious, later, LEADER).score


def test_the_owners_word_raises_the_guesses_for_empty_slots():
    scorer = scorer_of(LIFTS, bound=0.25, required={"Staff": ("IN",)})
    assert stepped(scorer, GRAPH, "s0", "IN") == pytest.approx({"d0": 0.95, "d1": 0.1}, abs=0.03)
    with pytest.raises(InputError, match="Did you mean Staff"):
        stepped(scorer_of(LIFTS, bound=0.25, required={"Staf": ("IN",)}), GRAPH, "s0", "IN")


def test_cardinality_learns_a_limit_of_two_and_none_from_full_hubs():
    rows = [(child, 0, 300 + child // 10 * 2 + j) for child in range(300) for j in range(2)]
    graph = Snapshot.of([], [Triple(str(h), "parent", str(t)) for h, _, t in rows])
    cardinality = Cardinality(graph.adjacency, 2)
    assert cardinality.room(0, 1) == 1 > 0.1 > cardinality.room(0, 2)
    assert cardinality.room(1, 10) == 1  # though every parent has exactly ten


@pytest.mark.parametrize("seed", range(10))
def test_a_rule_on_a_live_graph_agrees_with_sparse_products(seed):
    rng = random.Random(seed)
    graph = graph_of({Triple(f"n{rng.randrange(12)}", r, f"n{rng.randrange(12)}") for r in "abc" * 10})
    rule = Rule(Step("a"), tuple(rng.choices(graph.steps, k=1 + seed % 3)))
    expected = {(graph.ids[s], graph.ids[t]) for s, _, t in consequences(graph, str(rule))}
    reached = rule.targets(Reads(graph, graph), graph.ids)
    assert {(source, target) for source, targets in reached.items() for target in targets} == expected
    paths = rule.paths(Reads(graph, graph), [(s, t) for s in graph.ids for t in graph.ids if s != t])
    assert paths.keys() == expected
    assert {edge for path in paths.values() for edge in path} <= set(map(graph.named_triple, graph.triples))


def test_relations_read_as_english():
    relations = ("MEMBER_OF", "leads", "capital", "directedBy", "ACTED_IN", "IN_DEPARTMENT", "has_genre")
    assert [clause("A", relation, "B")[2:-2] for relation in relations] == [
        "is member of", "leads", "has capital", "is directed by", "acted in", "is in department", "has genre"
    ]  # fmt: skip
    assert (
        rule_in_words("boss <- MEMBER_OF, ~LEADS") == "If A is member of B and C leads B, then A has boss C"
    )
