"""The edges that are put forward, by the scorer or from a user's file, and which of them are still open."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.provenance import InferredEdge
from kgstore.registry.audits import AUDIT_LEASE
from reasoner.completion.checks import obstacles
from reasoner.completion.planning import EVERY_RELATION, Scope
from reasoner.completion.writing import current_schema
from reasoner.scoring import scorer
from reasoner.workspace import Workspace

if TYPE_CHECKING:
    from reasoner.edges.explanation import ScoredEdge

DIGITS = 4  # of a stored score, which Browser shows as a caption
FIRST_BATCH = 100


def propose(workspace: Workspace, triples: Iterable[Sequence[str]], source: str) -> int:
    """Make candidates for review and audit of triples, given by id. Returns how many are new.

    Those that are judged already, or could never be written, are left out.
    """
    if not source.strip():
        raise InputError("Name the source of these triples, which becomes part of their provenance.")
    registry, schema = workspace.registry, current_schema(workspace)
    edges = scorer(workspace).score(
        workspace.graph(schema), (Triple(*t[:3]) for t in triples), stored_only=True
    )
    wanted = [edge.triple for edge in still_open(workspace, edges) if edge.relation in schema.types]
    with registry.leases.hold(AUDIT_LEASE, wait=True):
        return registry.candidates.add(wanted, source)


def open_relations(workspace: Workspace) -> list[str]:
    """Those that reviews and audits cover: the listed ones, or with no list every one that is not closed."""
    config, snapshot = workspace.config.completion, workspace.model()[1].snapshot
    listed = [EVERY_RELATION] if config.relations is None else config.relations
    scope = Scope.of(snapshot, listed, config.closed, config.max_edges)
    return [relation for relation in snapshot.relations if not scope.bars(relation)]


def still_open(workspace: Workspace, edges: Iterable[ScoredEdge]) -> Iterator[ScoredEdge]:
    """Those with no verdict and no obstacle, checked a batch at a time as they are asked for."""
    judged = workspace.registry.verdicts.all()
    rest, size = (edge for edge in edges if edge.triple not in judged), FIRST_BATCH
    while batch := list(islice(rest, size)):
        barred, size = obstacles(workspace, batch), 8 * size
        yield from (edge for edge in batch if edge.triple not in barred)


def with_provenance(workspace: Workspace, edges: Collection[ScoredEdge]) -> list[InferredEdge]:
    """The edges as they would be written. A question's text stays out unless the owner has opted in."""
    (model_id, model), registry = workspace.model(), workspace.registry
    sources, questions = registry.candidates.sources(), model.source["questions"]
    witnesses = [None if edge.witness is None else questions[edge.witness] for edge in edges]
    quoted = {}
    if workspace.config.completion.question_text:
        quoted = registry.questions.get(witness for witness in witnesses if witness is not None)
    found = []
    for edge, witness in zip(edges, witnesses, strict=True):
        evidence = edge.evidence
        if sources and edge.triple in sources:
            evidence = f"Proposed by {sources[edge.triple]}. {evidence}"
        if witness in quoted:
            evidence += f' One such question is "{quoted[witness].text}".'
        score = round(edge.score, DIGITS)
        found.append(InferredEdge(*edge[:3], score, evidence, model_id, witness, support=edge.support))
    return found
