"""Whether a triple was ever put forward, and if not, which one a reviewer may have meant."""

from collections.abc import Iterator

import numpy as np

from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.neo4j.inferred import inferred_edges, presence
from kgstore.provenance import InferredEdge
from kgstore.snapshot import rows_among
from reasoner.completion.candidates import with_provenance
from reasoner.completion.writing import current_schema
from reasoner.scoring import scorer
from reasoner.workspace import Workspace

PLAUSIBLE = 0.001  # the least score at which `ask` follows an edge that training did not store


def provenance(workspace: Workspace, triples: set[Triple]) -> dict[Triple, InferredEdge]:
    """What a verdict, an audit or the scorer knows of those triples that any of them has put forward."""
    if not triples:
        return {}
    registry = workspace.registry
    kept = (
        registry.verdicts.drawn()
        + registry.verdicts.edges(accepted=True)
        + registry.verdicts.edges(accepted=False)
    )
    found = {edge.triple: edge for edge in kept if edge.triple in triples}
    if (rest := triples - found.keys()) and registry.models.current():
        current, graph = scorer(workspace), workspace.graph(current_schema(workspace))
        snapshot, rows = current.model.snapshot, current.model.snapshot.numbered(rest)
        listed = {
            *map(snapshot.named_triple, rows[rows_among(rows, current.model.proposals.triples)].tolist())
        }
        listed.update(registry.candidates.sources())
        if rest - listed:
            listed.update(
                m.triple for audit in registry.audits.all() for lot in audit.lots for m in lot.members
            )
        scored = current.score(graph, rest, stored_only=True)
        edges = [edge for edge in scored if edge.triple in listed or edge.basis == "declared"]
        if unlisted := rest.difference(edge.triple for edge in edges):
            edges += [
                e for e in current.score(graph, unlisted) if e.basis == "graph" and e.score >= PLAUSIBLE
            ]
        found.update((edge.triple, edge) for edge in with_provenance(workspace, edges))
    return found


def never_proposed(workspace: Workspace, triple: Triple) -> InputError:
    return InputError(
        f"{triple_text(triple)} was never proposed, inferred or accepted.{nearest(workspace, triple)} "
        "To give this verdict all the same, use --force, or force=True in Python."
    )


def nearest(workspace: Workspace, triple: Triple) -> str:
    """A sentence that names the triple most like this one, if any shares two of its three parts."""

    def shared(other: Triple) -> tuple[int, int]:
        ends = len({triple.head, triple.tail} & {other.head, other.tail})
        return ends + (other.relation == triple.relation), ends

    others = (pair for pair in _around(workspace, triple) if pair[0] != triple and shared(pair[0])[0] >= 2)
    if not (found := max(others, key=lambda pair: shared(pair[0]), default=None)):
        return ""
    near, standing = found
    entities = workspace.graph(current_schema(workspace)).entities(near[::2])
    head, tail = (entities[end].name if end in entities else end for end in near[::2])
    named = Triple(head, near.relation, tail)
    by_id = f", by id {triple_text(near)}" * (named != near)
    return f" Did you mean {triple_text(named)}{by_id}, which is {standing}?"


def triple_text(triple: Triple) -> str:
    return f"({', '.join(triple)})"


def _around(workspace: Workspace, triple: Triple) -> Iterator[tuple[Triple, str]]:
    """Triples that may be like this one, each with its standing. The likelier meant come first."""
    database, registry = workspace.database, workspace.registry
    for end in triple[::2]:
        yield from ((e.triple, "inferred") for e in inferred_edges(database, registry.owner, entity=end))
    yield from ((other, "accepted") for other in registry.verdicts.accepted())
    swapped = Triple(*reversed(triple))
    if presence(database, current_schema(workspace), [swapped]).get(swapped):
        yield swapped, "asserted"
    yield from ((other, "proposed") for other in registry.candidates.sources())
    if registry.models.current():
        model = workspace.model()[1]
        numbers = [model.snapshot.index.get(end, -1) for end in triple[::2]]
        own = model.proposals[np.isin(model.proposals.triples[:, ::2], numbers).nonzero()[0]]
        for row in own.triples[np.argsort(-own.scores)].tolist():
            yield model.snapshot.named_triple(row), "proposed"
