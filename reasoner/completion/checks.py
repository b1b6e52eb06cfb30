"""What the live graph and the reviewers have to say against a run, or against one of its edges."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import numpy as np

from kgstore.errors import InputError
from kgstore.graph import Graph, Step, Triple
from kgstore.neo4j.inferred import BATCH, foreign_keys, presence
from kgstore.provenance import InferredEdge, triple_key
from kgstore.snapshot import Snapshot
from reasoner.model import Model
from reasoner.workspace import Workspace

SHRUNK = 0.75  # of its nodes or edges; a graph with less left is more likely half loaded than tidied
SINGLE = 0.95  # the share of heads with one tail, from which a relation counts as holding one value
VALUES_COMPARED = 100


def check_database(workspace: Workspace, model: Model, identity: str, nodes: int, edges: int) -> None:
    """Compare with the last run as well as the model, since a scheduled job retrains before it writes."""
    source = model.source
    earlier = {"the model was trained": (source["database"], source["nodes"], source["edges"])}
    if last := workspace.registry.runs.last_applied():
        earlier[f"run {last.id}"] = (last.database, last.nodes, last.edges)
    for when, (database, had_nodes, had_edges) in earlier.items():
        if database != identity:
            problem = f"This is a different database from the one in use when {when}"
        elif nodes < SHRUNK * had_nodes or edges < SHRUNK * had_edges:
            problem = (
                f"The graph has shrunk from {had_nodes:,} nodes and {had_edges:,} edges to {nodes:,} "
                f"and {edges:,} since {when}"
            )
        else:
            continue
        raise InputError(
            f"{problem}. Nothing was written. Check REASONER_NEO4J_URI and the graph; if they are as "
            "you intend, run `reasoner train` and then `reasoner complete --force`."
        )


def obstacles(workspace: Workspace, model: Model, triples: Collection[Triple]) -> dict[Triple, str]:
    """Why each of these triples must not be an inferred edge, for those that must not."""
    graph, registry = workspace.graph(model.source["mapping"]), workspace.registry
    asserted = presence(workspace.database, graph.schema, triples)
    contradicted = contradictions(model.snapshot, graph, triples)
    rejected, taken = registry.verdicts.rejected(), foreign_keys(workspace.database, registry.owner)
    found = {}
    for triple in triples:
        if triple in rejected:
            found[triple] = "rejected"
        elif triple not in asserted:
            found[triple] = "an entity is gone"
        elif asserted[triple]:
            found[triple] = "asserted"
        elif triple in contradicted:
            found[triple] = "contradicted"
        elif taken and triple_key(triple) in taken:
            found[triple] = "inferred by another home"
    return found


def unobstructed(workspace: Workspace, model: Model, edges: Iterable[InferredEdge]) -> Iterator[InferredEdge]:
    """The edges with no obstacle, checked a batch at a time as they are asked for."""
    rest = iter(edges)
    while batch := list(islice(rest, 500)):
        barred = obstacles(workspace, model, [edge.triple for edge in batch])
        yield from (edge for edge in batch if edge.triple not in barred)


def contradictions(snapshot: Snapshot, graph: Graph, triples: Iterable[Triple]) -> set[Triple]:
    """The triples of one-value relations whose head has gained another value since the snapshot."""
    single, slots = _single_valued(snapshot), defaultdict(list)
    for triple in triples:
        if triple.relation in single:
            slots[Step(triple.relation)].append(triple)
    found = set()
    for step, members in slots.items():
        for start in range(0, len(members), BATCH):
            batch = members[start : start + BATCH]
            heads = {triple.head for triple in batch}
            now = graph.neighbours(heads, step, VALUES_COMPARED)
            before = snapshot.neighbours(heads, step, len(snapshot.nodes))
            found |= {t for t in batch if set(now.get(t.head, ())) - {t.tail, *before.get(t.head, ())}}
    return found


def _single_valued(snapshot: Snapshot) -> set[str]:
    count = len(snapshot.relations)
    heads, relations, _ = snapshot.triples.astype(np.int64).T
    slots, sizes = np.unique(heads * count + relations, return_counts=True)
    filled = np.bincount(slots % count, minlength=count)
    with_one = np.bincount(slots[sizes == 1] % count, minlength=count)
    return {snapshot.relations[i] for i in np.flatnonzero(with_one >= SINGLE * filled).tolist()}
