"""`inferred`: the edges that this home has written, and why."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from kgstore.errors import InputError
from kgstore.graph import Step
from kgstore.neo4j.inferred import inferred_edges
from kgstore.provenance import InferredEdge
from reasoner.completion.planning import unknown_relation
from reasoner.completion.writing import current_schema
from reasoner.entities import resolve_entities
from reasoner.workspace import Workspace

VALUES_SHOWN = 5  # of those that a slot holds


def inferred(
    workspace: Workspace,
    *,
    run: str | None = None,
    relation: str | None = None,
    entity: str | None = None,
    min_score: float = 0.0,
) -> list[InferredEdge]:
    """Best first. For a dry run, the edges that it would write."""
    registry = workspace.registry
    if relation is not None or entity is not None:
        graph = workspace.graph(current_schema(workspace))
        entity = entity and resolve(workspace, [entity])[entity]
        if relation is not None and relation not in graph.schema.types:
            raise unknown_relation(relation, graph.schema.types)
    if run is not None and registry.runs.get(run).state == "dry":
        edges = registry.runs.writes(run)
    else:
        edges = inferred_edges(workspace.database, registry.owner, run=run, entity=entity)
    return [
        edge
        for edge in edges
        if edge.score >= min_score
        and relation in (None, edge.relation)
        and entity in (None, edge.head, edge.tail)
    ]


def explain(workspace: Workspace, edges: Sequence[InferredEdge]) -> list[dict[str, Any]]:
    """Each edge with its entities' names, what its slot holds now, and the question that it explains best."""
    if not edges:
        return []
    graph, heads = workspace.graph(current_schema(workspace)), defaultdict(set)
    for edge in edges:
        heads[edge.relation].add(edge.head)
    slots = {relation: graph.neighbours(own, Step(relation), VALUES_SHOWN) for relation, own in heads.items()}
    ids = {id_ for edge in edges for id_ in (edge.head, edge.tail, *slots[edge.relation].get(edge.head, ()))}
    names = {entity.id: entity.name for entity in graph.entities(ids).values()}
    stored = workspace.registry.questions.get(edge.witness for edge in edges if edge.witness is not None)
    questions: dict[int | None, str] = {id_: question.text for id_, question in stored.items()}
    return [
        {
            **edge._asdict(),
            "head_name": names.get(edge.head, edge.head),
            "tail_name": names.get(edge.tail, edge.tail),
            "present": sorted(names.get(id_, id_) for id_ in slots[edge.relation].get(edge.head, ())),
            "question": questions.get(edge.witness),
        }
        for edge in edges
    ]


def resolve(workspace: Workspace, texts: Collection[str]) -> dict[str, str]:
    """The id that write-back has for each entity, which is given by its id or its name."""
    graph = workspace.graph(current_schema(workspace))
    ids = {id_: id_ for id_ in graph.entities(texts)}
    if names := sorted(set(texts) - ids.keys()):
        found = resolve_entities(workspace.catalog.current(), names)
        known = graph.entities({entity.id for entity in found.values()})
        for text, entity in found.items():
            if entity.id not in known or known[entity.id].name != entity.name:
                raise InputError(f"The model reads {text!r} by another key or name. Run `reasoner train`.")
            ids[text] = entity.id
    return ids
