"""What a reviewer does: look at proposals, accept and reject triples, and correct answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import VALUE_PREFIX, Step, Triple
from kgstore.neo4j.inferred import accepted_by, inferred_edges, inferred_triples, presence
from kgstore.neo4j.live import LiveGraph
from kgstore.neo4j.writer import Writer
from kgstore.provenance import InferredEdge, triple_key
from kgstore.schema import Schema
from kgstore.snapshot import rows_among
from reasoner.completion import candidates, files
from reasoner.completion.checks import unobstructed
from reasoner.completion.listing import explain, resolve
from reasoner.completion.planning import unknown_relation
from reasoner.completion.writing import current_schema, writing
from reasoner.workspace import Workspace

TripleLike = Sequence[Any]  # starts with head, relation and tail, as a Triple and an InferredEdge do


@dataclass(frozen=True)
class Judged:
    accepted: int
    rejected: int
    missing: int = 0  # accepted triples whose entities the graph no longer has


def review(workspace: Workspace, *, limit: int = 20, relation: str | None = None) -> list[InferredEdge]:
    """The best proposals that are neither in the graph nor judged."""
    model_id, model = workspace.model()
    snapshot, proposals = model.snapshot, model.proposals
    if relation is not None and relation not in snapshot.relations:
        raise unknown_relation(relation, snapshot.relations)
    barred = {*workspace.config.completion.closed, *snapshot.properties}
    open_ = np.array([name not in barred and relation in (None, name) for name in snapshot.relations])
    written = inferred_triples(workspace.database, workspace.registry.owner)
    settled = snapshot.numbered([*written, *workspace.registry.verdicts.accepted()])
    rows = np.flatnonzero(open_[proposals.triples[:, 1]] & ~rows_among(proposals.triples, settled))
    edges = candidates.proposed(model_id, model, rows[np.argsort(-proposals.scores[rows], kind="stable")])
    return list(islice(unobstructed(workspace, model, edges), max(limit, 0)))


def accept(workspace: Workspace, head: str, relation: str, tail: str) -> Judged:
    """Make an ordinary edge of a triple. It keeps any provenance, and no `undo` removes it."""
    return judge(workspace, accepted=[(head, relation, tail)])


def reject(workspace: Workspace, head: str, relation: str, tail: str) -> Judged:
    """Remove an inferred or accepted edge. It is never again written, or used in an answer."""
    return judge(workspace, rejected=[(head, relation, tail)])


def judge(
    workspace: Workspace, *, accepted: Iterable[TripleLike] = (), rejected: Iterable[TripleLike] = ()
) -> Judged:
    """Give many verdicts. If one cannot be given, none is."""
    database, registry = workspace.database, workspace.registry
    graph = workspace.graph(current_schema(workspace))
    true, false = _resolved(graph, accepted), _resolved(graph, rejected)
    for triple in true:
        if triple in false:
            raise InputError(f"{_text(triple)} is both accepted and rejected. Keep one verdict.")
        if triple.relation in graph.schema.properties or _has_value(triple):
            raise InputError(f"{_text(triple)} is a property, which is never written. Set it in Neo4j.")
    with writing(workspace) as writer:
        asserted = {triple for triple, there in presence(database, graph.schema, false).items() if there}
        for triple in asserted - accepted_by(database, graph.schema, registry.owner, asserted):
            raise InputError(
                f"{_text(triple)} is asserted, and asserted data is never changed. Delete it in Neo4j."
            )
        written = {edge.triple: edge for edge in inferred_edges(database, registry.owner, among=true | false)}
        known = _provenance(workspace, true | false) | written
        edges = {
            t: known.get(t) or InferredEdge(*t, 0.0, "not proposed by the model", "") for t in true | false
        }
        if true or asserted or false & written.keys():
            writer.claim()  # a refusal comes before anything is recorded
        registry.verdicts.record([edges[triple] for triple in sorted(true)], accepted=True)
        registry.verdicts.record([edges[triple] for triple in sorted(false)], accepted=False)
        _enact(writer, graph.schema, [edges[triple] for triple in true], false & written.keys(), asserted)
    return Judged(len(true), len(false))


def reapply(workspace: Workspace) -> Judged:
    """Bring the graph in line with every stored verdict, as after it was loaded afresh."""
    database, registry, schema = workspace.database, workspace.registry, current_schema(workspace)
    with writing(workspace) as writer:
        true, false = registry.verdicts.edges(accepted=True), registry.verdicts.rejected()
        present = presence(database, schema, (edge.triple for edge in true))
        written = [edge.triple for edge in inferred_edges(database, registry.owner, among=false)]
        _enact(writer, schema, true, written, accepted_by(database, schema, registry.owner, false))
    return Judged(len(present), len(false), len(true) - len(present))


def export_review(workspace: Workspace, edges: Sequence[InferredEdge], path: Path | str) -> None:
    """Save edges with an empty `verdict` column, for `judge_file` to read back."""
    if Path(path).exists():
        raise InputError(f"{path} exists, and may hold verdicts. Choose another name, or remove it.")
    keys = (triple_key(edge.triple) for edge in edges)
    records = ({**record, "key": key} for record, key in zip(explain(workspace, edges), keys, strict=True))
    files.export(Path(path), records, files.REVIEW_COLUMNS)


def judge_file(workspace: Workspace, path: Path | str) -> Judged:
    accepted, rejected = files.read_verdicts(Path(path))
    return judge(workspace, accepted=accepted, rejected=rejected)


def teach(
    workspace: Workspace,
    question: str,
    answers: Sequence[str] | str,
    *,
    topic: str | None = None,
    path: Sequence[str] = (),
) -> Question:
    """Store the whole right answer to a question. The next training prefers it to any other."""
    taught = Question.of({"question": question, "answers": answers, "topic": topic, "path": path}, "teach")
    if not taught.answers:
        raise InputError("Give the question's answers, all of them.")
    graph = workspace.graph(current_schema(workspace))
    for step in taught.path:
        _check_relation(graph.schema, Step.parse(step).relation)
    texts = {*taught.answers, *filter(None, [taught.topic])}
    if workspace.registry.models.current():  # only a snapshot knows property values by name
        texts = {text for text in texts if workspace.model()[1].snapshot.resolve(text) is None}
    resolve(graph, texts)
    workspace.registry.questions.teach(taught)
    return taught


def _enact(
    writer: Writer,
    schema: Schema,
    accepted: Sequence[InferredEdge],
    inferred: Iterable[Triple],
    once_accepted: Iterable[Triple],
) -> None:
    writer.accept(schema, accepted)
    writer.remove(inferred)
    writer.withdraw(schema, once_accepted)


def _resolved(graph: LiveGraph, given: Iterable[TripleLike]) -> set[Triple]:
    triples = []
    for item in given:
        if isinstance(item, str) or len(item) < 3 or not all(isinstance(part, str) for part in item[:3]):
            raise InputError(f"A verdict is on a (head, relation, tail) of texts, not on {item!r:.80}.")
        head, relation, tail = item[:3]
        _check_relation(graph.schema, relation)
        is_value = relation in graph.schema.properties
        triples.append(
            Triple(head, relation, VALUE_PREFIX + tail.removeprefix(VALUE_PREFIX) if is_value else tail)
        )
    ids = resolve(graph, {text for triple in triples for text in (triple.head, triple.tail)})
    return {Triple(ids[head], relation, ids[tail]) for head, relation, tail in triples}


def _provenance(workspace: Workspace, triples: set[Triple]) -> dict[Triple, InferredEdge]:
    """What the model, an audit or an earlier verdict knows of triples that may not be in the graph."""
    verdicts = workspace.registry.verdicts
    edges: list[InferredEdge] = []
    if workspace.registry.models.current():
        edges += candidates.proposals_among(*workspace.model(), triples)
    for tally in verdicts.tallies():
        edges += verdicts.sample(tally.kind, tally.subject)
    edges += verdicts.edges(accepted=True) + verdicts.edges(accepted=False)
    return {edge.triple: edge for edge in edges}


def _check_relation(schema: Schema, relation: str) -> None:
    if relation not in (known := [*schema.types, *schema.properties]):
        raise unknown_relation(relation, known)


def _has_value(triple: Triple) -> bool:
    return triple.head.startswith(VALUE_PREFIX) or triple.tail.startswith(VALUE_PREFIX)


def _text(triple: Triple) -> str:
    return f"({', '.join(triple)})"
