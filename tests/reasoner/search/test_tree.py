"""Likely answers against enumerating every graph that the predicted edges could make."""

import math
import random
from itertools import product

import pytest
from oracle import Oracle, PlainEdge, PlainNode

from kgstore.graph import Entity, Triple
from kgstore.query.tree import Aggregate, AnyOf, Compare, Follow, Node, Not, Order, Property, Query, Variable
from kgstore.schema import Ends, Field, Label, Relation, Schema
from kgstore.snapshot import Snapshot
from reasoner.search import tree
from reasoner.search.likely import YES, likely
from reasoner.search.tree import TreeSearch

NAMES = "abcdef"
NODES = [PlainNode(name, name, ("N",), {"size": i // 2}) for i, name in enumerate(NAMES)]
SCHEMA = Schema(
    kinds=(),
    types=("r", "s"),
    labels={"N": Label(count=len(NAMES), fields={"size": Field(type="number")})},
    relations={
        name: Relation(
            type=name, ends=(Ends(head="N", tail="N", edges=6, heads=4, tails=4),), symmetric=name == "s"
        )
        for name in "rs"
    },
)
SAMPLING_ERROR = 0.035


def on(triples):
    return Oracle(SCHEMA, NODES, [PlainEdge(*triple, {}) for triple in triples])


def search(query, asserted, predicted, ceiling=1.0, coverage=1.0):
    def predict(graph, known, step):
        edges = ((s, t, predicted.get(step.triple(s, t))) for s in known for t in NAMES)
        found = {}
        for source, target, score in edges:
            found.setdefault(source, []).extend([(target, score, ceiling)] if score else [])
        return found

    run, graph = on(asserted).run, Snapshot.of([Entity(n, n) for n in NAMES], asserted)
    return likely(query, run(query), TreeSearch(SCHEMA, graph, run, predict, lambda step: coverage))


def possible_tables(query, asserted, predicted):
    for present in product((False, True), repeat=len(predicted)):
        chance = math.prod(
            p if there else 1 - p for p, there in zip(predicted.values(), present, strict=True)
        )
        yield (
            chance,
            on([*asserted, *(t for t, there in zip(predicted, present, strict=True) if there)]).run(query),
        )


def random_condition(rng, depth):
    kind = rng.choice(["follow", "follow", "not", "or", "filter"] if depth else ["follow", "filter"])
    if kind == "filter":
        return Compare(Property("size"), rng.choice(["<", ">=", "!="]), 1)
    if kind == "not":
        return Not(random_condition(rng, depth - 1))
    if kind == "or":
        return AnyOf((random_condition(rng, depth - 1), random_condition(rng, depth - 1)))
    return random_follow(rng, depth)


def random_follow(rng, depth):
    far = (
        Node("N", where=(random_condition(rng, depth - 1),)) if depth else Node(entities=(rng.choice(NAMES),))
    )
    return Follow(rng.choice("rs"), far, rng.choice(["out", "in"]))


def random_case(seed):
    rng = random.Random(seed)
    triples = rng.sample([Triple(*edge) for edge in product(NAMES, "rs", NAMES)], 16)
    predicted = {triple: rng.choice([0.2, 0.5, 0.9]) for triple in triples[:6]}
    where = (
        random_follow(rng, rng.randrange(3)),
        *(random_condition(rng, 2) for _ in range(rng.randrange(2))),
    )
    return Node("N", where=where), triples[6:], predicted


@pytest.mark.parametrize("seed", range(40))
def test_probabilities_agree_with_enumerating_the_possible_graphs(seed):
    match, asserted, predicted = random_case(seed)
    top = Query(match, order_by=(Order(Property("size"), descending=True),), limit=1 + seed % 2)
    for query in (Query(match), top):
        expected = dict.fromkeys(NAMES, 0.0)
        for chance, table in possible_tables(query, asserted, predicted):
            for (entity,) in table.rows:
                expected[entity.id] += chance
        scores = {c.id: c.score for c in search(query, asserted, predicted).candidates}
        assert {name: scores.get(name, 0.0) for name in NAMES} == pytest.approx(expected, abs=SAMPLING_ERROR)


@pytest.mark.parametrize("seed", range(15))
def test_a_count_and_a_yes_agree_with_enumerating_the_possible_graphs(seed):
    match, asserted, predicted = random_case(seed)
    count = Query(match, (Aggregate("count"),))
    counts = [(chance, table.rows[0][0]) for chance, table in possible_tables(count, asserted, predicted)]
    expected, low, high = search(count, asserted, predicted).estimate
    assert expected == pytest.approx(sum(chance * n for chance, n in counts), abs=0.15)
    assert sum(chance for chance, n in counts if low <= n <= high) > 0.9 - SAMPLING_ERROR
    scores = {c.id: c.score for c in search(Query(match, exists=True), asserted, predicted).candidates}
    assert scores[YES] == pytest.approx(sum(chance for chance, n in counts if n), abs=SAMPLING_ERROR)


def led_to_from(name):
    return Follow("r", Node(entities=(name,)), "in")


def test_guesses_that_nothing_backs_add_up_to_no_more_than_their_shared_doubt():
    predicted = {Triple("a", "r", name): 0.2 for name in NAMES}
    query = Query(Node(where=(led_to_from("a"),)), exists=True)
    scores = {
        c.id: c.score for c in search(query, [Triple("b", "s", "c")], predicted, ceiling=0.25).candidates
    }
    assert 0.2 < scores[YES] <= 0.25


def test_a_count_allows_for_the_edges_that_nothing_predicts():
    asserted, query = (
        [Triple("a", "r", x) for x in "bcde"],
        Query(Node(where=(led_to_from("a"),)), (Aggregate("count"),)),
    )
    assert search(query, asserted, {}).estimate == (4, 4, 4)
    expected, low, high = search(query, asserted, {}, coverage=0.5).estimate
    assert low < expected == pytest.approx(8, abs=0.7) and high > 10


def test_the_answer_may_be_any_variable_or_its_property():
    match = Node(entities=("a",), where=(Follow("r", Node(var="end")),))
    asserted, predicted = [Triple("a", "r", "b")], {Triple("a", "r", "f"): 0.75}
    nodes, values = (
        search(Query(match, (cell,)), asserted, predicted)
        for cell in (Variable("end"), Property("size", "end"))
    )
    assert [(c.id, c.score) for c in nodes.candidates] == [("b", 1), ("f", 0.75)]
    assert values.candidates[1].evidence == (("a", "r", "f", 0.75), ("f", "size", "value:2", 1))


def test_an_intersection_starts_from_its_small_side_and_a_cut_is_reported(monkeypatch):
    monkeypatch.setattr(tree, "MAX_ANSWERS", 2)
    asserted, predicted = [Triple("a", "r", x) for x in "bcde"], {Triple("b", "r", "e"): 0.75}
    small, large = led_to_from("b"), Follow("r", Node("N", ("a", "c")), "in")
    both = search(Query(Node(where=(large, small))), asserted, predicted)
    assert ([(c.id, c.score) for c in both.candidates], both.truncated) == ([("e", 0.75)], False)
    assert search(Query(Node(where=(large,))), asserted, predicted).truncated


def test_an_edge_that_has_ended_is_not_predicted_as_missing():
    ending = SCHEMA.relations["r"].model_copy(
        update={"ended_by": "until", "fields": {"until": Field(type="date")}}
    )
    schema = SCHEMA.model_copy(update={"relations": {"r": ending}})
    run = Oracle(schema, NODES, [PlainEdge("a", "r", "b", {"until": "2001-01-01"})]).run
    graph, query = Snapshot.of([Entity(n, n) for n in NAMES], []), Query(Node(where=(led_to_from("a"),)))
    walker = TreeSearch(schema, graph, run, lambda *_: {"a": [("b", 0.9, 1.0), ("c", 0.9, 1.0)]})
    assert [candidate.id for candidate in likely(query, run(query), walker).candidates] == ["c"]


def test_several_sure_guesses_still_make_no_certainty():
    predicted = {Triple(name, "r", "f"): 0.999 for name in "abc"}
    query = Query(Node(where=(AnyOf(tuple(map(led_to_from, "abc"))),)))
    (candidate,) = search(query, [Triple("d", "s", "e")], predicted).candidates
    assert 0.999 < candidate.score < 1
