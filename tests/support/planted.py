"""A small graph and a model with chosen proposals, so that write-back is tested apart from training."""

import secrets
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from kgstore.graph import Triple
from reasoner.edges.proposals import Proposals
from reasoner.edges.rules import Rules, RuleTable

FILMS = [
    *(Triple(f"Film {i}", "genre", genre) for i in range(8) for genre in ("Drama", "Comedy")),
    *(Triple(f"Film {i}", "director", f"Person {i}") for i in range(4, 8)),
    *(Triple(f"Person {i}", "spouse", f"Person {i + 1}") for i in (4, 6)),
    Triple("Film 7", "genre", "Horror"),
]
A = Triple("Film 0", "director", "Person 4")
B = Triple("Film 1", "director", "Person 5")
C = Triple("Film 2", "genre", "Horror")
DOUBTFUL = Triple("Film 3", "genre", "Horror")
SCORES = {A: 0.999, B: 0.995, C: 0.99, DOUBTFUL: 0.9}
SYMMETRY = "spouse <- ~spouse"


def _no_odds(evidence, triples):
    """What was not planted scores nothing, and has no rule."""
    return np.zeros(len(triples)), np.full(len(triples), -1)


def plant(reasoner, scores=SCORES, questions=()):
    """Make current a model of the graph as it is now. Its one rule is SYMMETRY."""
    workspace = reasoner.workspace
    graph = workspace.graph(workspace.discover())
    snapshot, (nodes, edges) = graph.snapshot(), graph.counts()
    proposals = Proposals.of(snapshot.numbered(scores), np.array([*scores.values()], np.float32))
    proposals = replace(proposals, stated=proposals.stated + 1, witness=proposals.witness + bool(questions))
    step = 2 * snapshot.relations.index("spouse") if "spouse" in snapshot.relations else 0
    confidence = np.array([0.8])
    model = SimpleNamespace(
        snapshot=snapshot,
        proposals=proposals,
        rules=Rules(RuleTable(np.array([step]), np.array([[step + 1, -1, -1]]), confidence, confidence)),
        arrays=lambda name: {},
        ranking=lambda device: (
            SimpleNamespace(candidates=lambda *slots, network: ()),
            SimpleNamespace(from_both_ends=_no_odds, network=None),
        ),
        summary={"rehearsal": {"director": {"sure": 400, "true": 399}}, "caution": None},
        source={
            "mapping": graph.schema.model_dump(mode="json"),
            "database": workspace.database.identity(),
            "nodes": nodes,
            "edges": edges,
            "questions": questions,
        },
    )
    id_ = secrets.token_hex(4)
    workspace.registry.models.add(id_, model.summary)
    workspace.registry.models.promote(id_)
    workspace.model = lambda: (id_, model)
    return model


def films(reasoner, config=""):
    (reasoner.workspace.settings.home / "reasoner.toml").write_text(f"[completion]\n{config}")
    reasoner.load(FILMS)
    return plant(reasoner)


def written(reasoner):
    """The INFERRED edges, read without the product's help."""
    rows = reasoner.workspace.database.read("MATCH (h)-[r:INFERRED]->(t) RETURN h.id, r.relation, t.id")
    triples = {Triple(*row) for row in rows}
    assert len(triples) == len(rows)
    return triples


def dump(reasoner, state=False):
    """Every node and relationship with its properties; the state node only if asked for."""
    query = """
        MATCH (n) WHERE $state OR NOT n:ReasonerState RETURN [labels(n), properties(n)] AS item
        UNION ALL MATCH (h)-[r]->(t) RETURN [properties(h), type(r), properties(r), properties(t)] AS item"""
    items = (row[0] for row in reasoner.workspace.database.read(query, state=state))
    return sorted(repr([sorted(x.items()) if isinstance(x, dict) else x for x in item]) for item in items)


def link(reasoner, triple, properties=None, type_=None):
    """Add a relationship as the graph's owner would."""
    head, relation, tail = triple
    reasoner.workspace.database.execute(
        f"MATCH (h {{id: $head}}), (t {{id: $tail}}) CREATE (h)-[r:{type_ or relation}]->(t) SET r = $given",
        head=head,
        tail=tail,
        given=properties or {},
    )
