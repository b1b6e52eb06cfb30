"""The beam search against brute force, on random small graphs."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgstore.graph import Entity, Step, Triple
from kgstore.snapshot import Snapshot
from reasoner.search import beam
from reasoner.search.beam import search
from reasoner.search.paths import Walk

NAMES = "abcdef"
triples = st.builds(Triple, st.sampled_from(NAMES), st.sampled_from("rs"), st.sampled_from(NAMES))
graphs = st.sets(triples, min_size=1, max_size=14)
guesses = st.dictionaries(triples, st.sampled_from([0.1, 0.4, 0.7, 0.95]), max_size=10)
steps = st.builds(Step, st.sampled_from("rs"), st.booleans())
walks = st.builds(
    Walk, st.sampled_from(NAMES), st.lists(steps, min_size=1, max_size=3).map(tuple), st.booleans()
)
seeded = settings(max_examples=150, derandomize=True, deadline=None)


def graph_of(asserted):
    return Snapshot.of([Entity(n, n) for n in NAMES], asserted)


def predictor(predicted, ceiling=1.0):
    def predict(graph, ids, step):
        return {
            s: [(t, predicted[step.triple(s, t)], ceiling) for t in NAMES if step.triple(s, t) in predicted]
            for s in ids
        }

    return predict


def run(asserted, predicted, walk, ceiling=1.0, **options):
    return next(search(graph_of(asserted), predictor(predicted, ceiling), [walk], **options))


def brute_force(scores, walk):
    """The score of every chain to each entity."""
    chains = [(walk.start, 1.0)]
    for step in walk.path:
        chains = [
            (target, score * scores[step.triple(source, target)])
            for source, score in chains
            for target in NAMES
            if step.triple(source, target) in scores and (walk.revisit or target != walk.start)
        ]
    return {end: [score for entity, score in chains if entity == end] for end, _ in chains}


@seeded
@given(graphs, guesses, walks, st.integers(0, 2))
def test_whatever_known_edges_reach_is_found_at_any_beam_width(asserted, predicted, walk, width):
    hits = run(asserted, predicted, walk, beam=width).hits
    known = {entity for entity, hit in hits.items() if hit.best == 1}
    assert known == set(brute_force(dict.fromkeys(asserted, 1.0), walk))
    assert all(hits[entity].probability == 1 for entity in known)


@seeded
@given(graphs, guesses, walks)
def test_a_wide_beam_agrees_with_brute_force(asserted, predicted, walk):
    scores = predicted | dict.fromkeys(asserted, 1.0)
    expected, hits = brute_force(scores, walk), run(asserted, predicted, walk, beam=10_000).hits
    assert hits.keys() == expected.keys()
    for entity, hit in hits.items():
        assert hit.best == pytest.approx(max(expected[entity]))
        assert hit.best - 1e-9 <= hit.probability <= 1 - math.prod(1 - p for p in expected[entity]) + 1e-9
        stops = [
            walk.start,
            *(e.head if s.reverse else e.tail for s, e in zip(walk.path, hit.chain, strict=True)),
        ]
        crossed = [step.triple(a, b) for step, a, b in zip(walk.path, stops, stops[1:], strict=False)]
        assert stops[-1] == entity
        assert list(hit.chain) == [(*edge, scores[edge]) for edge in crossed]
        assert math.prod(scores[edge] for edge in crossed) == pytest.approx(hit.best)


def test_guesses_that_nothing_backs_add_up_to_no_more_than_their_shared_doubt():
    asserted, guessed = {Triple(x, "s", "f") for x in "bcde"}, {Triple("a", "r", x): 0.2 for x in "bcde"}
    walk = Walk("a", (Step("r"), Step("s")))
    assert run(asserted, guessed, walk).hits["f"].probability == pytest.approx(1 - 0.8**4)
    assert run(asserted, guessed, walk, ceiling=0.25).hits["f"].probability == 0.25


def test_chains_behind_one_guess_are_no_likelier_than_the_guess():
    asserted = {Triple("b", "r", x) for x in "cde"} | {Triple(x, "s", "f") for x in "cde"}
    walk = Walk("a", (Step("s"), Step("r"), Step("s")))
    assert run(asserted, {Triple("a", "s", "b"): 0.4}, walk).hits["f"].probability == pytest.approx(0.4)


def test_an_answer_set_past_the_limit_says_that_it_is_truncated(monkeypatch):
    asserted, walk = {Triple("a", "r", x) for x in "bcde"}, Walk("a", (Step("r"),))
    assert not run(asserted, {}, walk).truncated
    monkeypatch.setattr(beam, "MAX_ANSWERS", 3)
    found = run(asserted, {}, walk)
    assert found.truncated
    assert len(found.hits) == 3


@seeded
@given(graphs, guesses, st.lists(walks, max_size=5), st.integers(0, 2))
def test_walks_that_advance_together_find_what_each_does_alone(asserted, predicted, several, width):
    together = list(search(graph_of(asserted), predictor(predicted), several, beam=width))
    assert together == [run(asserted, predicted, walk, beam=width) for walk in several]
