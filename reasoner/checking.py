"""`score` and `check`: the user's own triples, and the graph's own edges, against the rest of the graph."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import TYPE_CHECKING, Any

from kgstore.errors import InputError
from kgstore.graph import VALUE_PREFIX, Triple
from reasoner.scoring import ended, scorer

if TYPE_CHECKING:
    from kgstore.files.graphs import Source
    from kgstore.neo4j.live import LiveGraph
    from kgstore.snapshot import Snapshot
    from reasoner.edges.explanation import ScoredEdge
    from reasoner.edges.suspects import Suspect
    from reasoner.workspace import Workspace

BATCH = 20_000  # triples that are looked up and scored together
ENDED = "The graph has this edge, and it has ended."


def score(workspace: Workspace, triples: Source) -> list[ScoredEdge]:
    """The probability and evidence of each distinct triple, in order. Entities go by id or by name.

    A triple that names something unknown has the score 0 and the basis "unknown".
    """
    from kgstore.files.graphs import read_triples
    from reasoner.edges.explanation import ScoredEdge

    given, edge_scorer = read_triples(triples), scorer(workspace)
    graph, edges = workspace.graph(edge_scorer.model.source["mapping"]), []
    for start in range(0, len(given), BATCH):
        resolved = _resolved(workspace, graph, given[start : start + BATCH])
        scored = iter(edge_scorer.score(graph, [own for own in resolved if isinstance(own, Triple)]))
        edges += [next(scored) if isinstance(own, Triple) else own for own in resolved]
    if not edges:
        raise InputError("There are no triples to score.")
    if all(edge.basis == "unknown" for edge in edges):
        raise InputError(
            f"No triple can be scored. In the first: {edges[0].evidence} Give head, relation and tail, "
            "in that order or under those headings."
        )
    over = ended(graph, (edge.triple for edge in edges if edge.basis not in {"asserted", "unknown"}))
    return [ScoredEdge(*e.triple, 0.0, ENDED, basis="ended") if e.triple in over else e for e in edges]


def _resolved(workspace: Workspace, graph: LiveGraph, given: Sequence[Triple]) -> list[Triple | ScoredEdge]:
    """Each triple by ids, or else why it cannot be scored."""
    from reasoner.edges.explanation import ScoredEdge

    values, relations = graph.schema.properties, {*graph.schema.types, *graph.schema.properties}
    triples = [
        t._replace(tail=VALUE_PREFIX + t.tail.removeprefix(VALUE_PREFIX)) if t.relation in values else t
        for t in given
    ]
    texts = {text for triple in triples for text in triple[::2]}
    ids = defaultdict(list, {id_: [id_] for id_ in graph.entities(texts)})
    for entity in graph.named(sorted(texts - ids.keys())):
        ids[entity.name].append(entity.id)
    if unmatched := sorted(texts - ids.keys()):
        for text, matches in workspace.catalog.values().find(unmatched).items():
            recased = (match for match in matches if match.text.casefold() == text.casefold())
            ids[text] = sorted({entity.id for match in recased for entity in match.entities})
    faults = {name: _unknown_relation(name, relations) for name in {t.relation for t in triples} - relations}
    resolved: list[Triple | ScoredEdge] = []
    for head, relation, tail in triples:
        fault = faults.get(relation) or _unclear(head, ids[head]) or _unclear(tail, ids[tail])
        resolved.append(
            ScoredEdge(head, relation, tail, 0.0, fault, basis="unknown")
            if fault
            else Triple(ids[head][0], relation, ids[tail][0])
        )
    return resolved


def _unknown_relation(name: str, relations: Collection[str]) -> str:
    spelled = {relation.casefold(): relation for relation in relations}
    near = [spelled[found] for found in get_close_matches(name.casefold(), spelled, n=1)]
    return f"There is no relation {name!r}." + "".join(f" Did you mean {other}?" for other in near)


def _unclear(text: str, ids: Sequence[str]) -> str | None:
    if len(ids) > 1:
        return f"{len(ids)} entities are named {text!r}. Give an id: {', '.join(sorted(ids)[:5])}."
    return None if ids else f"No entity has the id or name {text!r}."


def check(workspace: Workspace, *, limit: int = 50) -> list[Suspect]:
    """The asserted edges that are likeliest to be wrong. It needs no model, and changes nothing."""
    if limit < 1:
        raise InputError(f"The limit must be 1 or more, not {limit}.")
    snapshot = workspace.graph(workspace.discover()).snapshot()
    accepted = workspace.registry.verdicts.accepted()
    return suspects_in(snapshot, limit, workspace.config.completion.rules, accepted)


def suspects_in(
    snapshot: Snapshot, limit: int, declared: Sequence[str] = (), accepted: Collection[Triple] = ()
) -> list[Suspect]:
    """Rules are mined afresh, since a mistake may be newer than any model."""
    import numpy as np

    from reasoner.edges.rules import rule_graph, with_declared
    from reasoner.edges.suspects import suspects
    from reasoner.progress import SILENT
    from reasoner.training.rules import mine_rules

    if not len(snapshot.triples):
        raise InputError("The graph has no edges to check. Load some with `reasoner load FILE`.")
    graph = rule_graph(snapshot, snapshot.triples)
    mined = mine_rules(graph, len(snapshot.steps), np.random.default_rng(0), SILENT)
    found = suspects(snapshot, with_declared(mined.table, snapshot, declared))
    return list(islice((suspect for suspect in found if suspect.triple not in accepted), limit))


def as_records(graph: LiveGraph, edges: Sequence[ScoredEdge] | Sequence[Suspect]) -> list[dict[str, Any]]:
    """For JSON, with the names of the ends."""
    entities = graph.entities({id_ for edge in edges for id_ in edge.triple[::2]})
    return [
        {
            **{key: _plain(value) for key, value in edge._asdict().items() if key != "witness"},
            "head_name": entities[edge.head].name if edge.head in entities else edge.head,
            "tail_name": entities[edge.tail].name if edge.tail in entities else edge.tail,
        }
        for edge in edges
    ]


def _plain(value: Any) -> Any:
    if isinstance(value, Triple):
        return value._asdict()
    return list(map(_plain, value)) if isinstance(value, tuple) else value
