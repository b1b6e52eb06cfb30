"""What follows the search: remembered and transferred answers, and refinement."""

import numpy as np
import pytest
import torch
from scipy.special import logit

from kgstore.files.graphs import read_graph
from kgstore.graph import Step
from kgstore.snapshot import Adjacency
from reasoner.edges.complex import Embeddings
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.examples import Examples
from reasoner.graph.walks import padded
from reasoner.search import transfer
from reasoner.search.beam import search
from reasoner.search.memory import AnswerMemory
from reasoner.search.paths import Walk
from reasoner.search.refine import Refiner
from reasoner.search.shortlist import Guesses, Shortlister
from reasoner.search.stages import Stages

WROTE_IN, DIRECTED_IN, ACTED_IN, DIRECTED_WITH = (0, 6), (2, 6), (4, 6), (2, 5)


def memory_of(asked):
    """From (topic, path, answers), on a graph that reaches none of the answers."""
    topics, paths, answers = zip(*asked, strict=True)
    count = len(asked)
    examples = Examples.of(
        np.array(topics), padded(paths, 2), np.zeros(count, bool), np.arange(count), answers
    )
    return AnswerMemory.of(Adjacency.of(np.zeros((0, 3), int), 200), examples, np.ones(count))


def test_an_answer_is_transferred_to_a_path_that_tends_to_share_it():
    asked = [(40, WROTE_IN, [150]), (41, WROTE_IN, [151]), (41, DIRECTED_IN, [152])]
    for person in range(29):
        asked += [(person, path, [100 + person]) for path in (WROTE_IN, DIRECTED_IN, DIRECTED_WITH)]
        asked.append((person, ACTED_IN, [101 + person]))
    memory = memory_of(asked)
    assert memory.answers(40, DIRECTED_IN) == {150: pytest.approx(29 / (30 + transfer.PSEUDO_COUNT))}
    assert memory.answers(40, ACTED_IN) == memory.answers(40, DIRECTED_WITH) == {}
    assert memory.answers(41, DIRECTED_IN) == {152: 1}  # a path's own answers stand
    assert memory.answers(150, (7, 1)) == {40: 1}
    assert memory.answers(150, (7, 3)) == {}  # nothing says that 40 directed at all


@pytest.mark.parametrize("seed", range(3))
def test_a_question_is_refined_alike_alone_and_among_others(seed):
    rng = np.random.default_rng(seed)
    graph = read_graph(
        (f"e{h}", f"r{r % 2}", f"e{t}") for h, r, t in rng.integers(12, size=(90, 3))
    ).snapshot()
    shortlister = Shortlister(graph, EntityTypes(graph, graph.triples), memory_of([(0, (0, 2), [5])]))
    path = (Step("r0"), Step("r1"), Step("r0", reverse=True))
    walks = [Walk(f"e{hops}", path[:hops]) for hops in (1, 2, 3)]
    shortlists = [
        shortlister(walk, found, shortlister.guesses(walk))
        for walk, found in zip(walks, search(graph, None, walks), strict=True)
    ]
    torch.manual_seed(seed)
    refiner, cpu = Refiner(4, 8, 3).eval(), torch.device("cpu")
    torch.nn.init.normal_(refiner.output.weight)
    embeddings = Embeddings(*(rng.standard_normal((rows, 8), np.float32) for rows in (12, 4)))
    stages = Stages(embeddings, cpu, refiner)
    together = stages.probabilities(shortlists, shortlister)
    alone = [p for shortlist in shortlists for p in stages.probabilities([shortlist], shortlister)]
    unrefined = Stages(embeddings, cpu).probabilities(shortlists, shortlister)
    assert np.allclose(logit(alone), logit(together), atol=1e-4)
    assert not np.allclose(logit(together), logit(unrefined), atol=0.1)


def test_a_labelled_answer_counts_once_though_it_is_remembered_and_has_voted_for_its_edge():
    graph, walk = read_graph([("a", "r", "b"), ("c", "r", "d")]).snapshot(), Walk("a", (Step("r"),))
    shortlister = Shortlister(graph, EntityTypes(graph, graph.triples), None)
    (found,) = search(graph, lambda *_: {"a": [("d", 0.7, 1.0)]}, [walk])
    assert shortlister(walk, found, Guesses({"d": 0.6})).candidates[1].score == pytest.approx(0.7)
    assert shortlister(walk, found, Guesses(popular={"d": 0.5})).candidates[1].score == pytest.approx(0.7)
