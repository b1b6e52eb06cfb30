"""HGMAN's subgraph and selector."""

import numpy as np
import torch

from kgstore.graph import Step, Triple
from kgstore.snapshot import Snapshot
from reasoner.edges.complex import Embeddings
from reasoner.graph.entity_types import EntityTypes
from reasoner.search import subgraph
from reasoner.search.batch import Batch
from reasoner.search.beam import search
from reasoner.search.paths import Walk
from reasoner.search.select import Selector, Subgraph
from reasoner.search.shortlist import Guesses, Shortlister


def test_local_pushes_come_close_to_personalised_pagerank():
    edges = np.random.default_rng(0).integers(20, size=(45, 2))
    graph = Snapshot.of([], [Triple(f"e{head}", "r", f"e{tail}") for head, tail in edges])
    adjacency, size = graph.adjacency, len(graph.nodes)
    moves = np.zeros((size, size))
    np.add.at(moves, (adjacency.targets, np.repeat(np.arange(size), graph.degree)), 1)
    exact = np.linalg.solve(
        np.eye(size) - (1 - subgraph.RESTART) * moves / graph.degree, subgraph.RESTART * np.eye(size)[0]
    )
    pushed = subgraph.pagerank(adjacency, 0)
    assert np.allclose([pushed.get(i, 0) for i in range(size)], exact, atol=0.01)
    assert exact[0] > 0.3 > 10 * np.sort(exact)[1]


def test_the_selector_learns_what_only_a_candidates_own_edges_show():
    """Each team has two members whose features are alike. The right one is badged, and the other tagged."""
    facts = [Triple(f"t{t}", "has", f"m{t}-{m}") for t in range(40) for m in (0, 1)]
    facts += [
        Triple(f"m{t}-{m}", "badge" if m == t % 2 else "tag", f"x{t}-{m}") for t in range(40) for m in (0, 1)
    ]
    graph = Snapshot.of([], facts)
    shortlister = Shortlister(graph, EntityTypes(graph, graph.triples), None)
    walks = [Walk(f"t{t}", (Step("has"),)) for t in range(40)]
    lists = [
        shortlister(w, found, Guesses()) for w, found in zip(walks, search(graph, None, walks), strict=True)
    ]
    embeddings = Embeddings(np.ones((len(graph.nodes), 4), np.float32), np.ones((6, 4), np.float32))
    train, test = (
        Batch.of(part, shortlister, embeddings, torch.device("cpu")) for part in (lists[:30], lists[30:])
    )
    right, held = (
        torch.tensor(
            [float(int(c.id[-1]) == int(c.id[-3]) % 2) for s in batch.shortlists for c in s.candidates]
        )
        for batch in (train, test)
    )
    torch.manual_seed(0)
    selector, edges = Selector(6, 1), Subgraph(graph, train)
    optimiser = torch.optim.Adam(selector.parameters(), 0.01)
    for _ in range(150):
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(
            selector(train, 0 * right, edges), right
        ).backward()
        optimiser.step()
    assert (selector(test, 0 * held, Subgraph(graph, test)) > 0).tolist() == (held > 0).tolist()
