"""Giving verdicts: each is checked, recorded with who gave it, and then carried out in the graph."""

import getpass
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from kgstore.errors import InputError
from kgstore.graph import VALUE_PREFIX, Triple
from kgstore.neo4j.inferred import accepted_by, inferred_edges, presence
from kgstore.provenance import InferredEdge
from kgstore.schema import Schema
from reasoner.completion.listing import resolve
from reasoner.completion.planning import unknown_relation
from reasoner.completion.proposed import never_proposed, provenance, triple_text
from reasoner.completion.writing import by_schema, current_schema, keep_mapping, model_schema, writing
from reasoner.workspace import Workspace

TripleLike = Sequence[Any]  # starts with head, relation and tail, as a Triple and an InferredEdge do


@dataclass(frozen=True)
class Judged:
    accepted: int
    rejected: int
    missing: int = 0  # accepted triples whose entities the graph no longer has


def accept(
    workspace: Workspace,
    head: str,
    relation: str,
    tail: str,
    *,
    force: bool = False,
    reviewer: str | None = None,
) -> Judged:
    """Make an ordinary edge of a triple. It keeps any provenance, and no `undo` removes it."""
    return judge(workspace, accepted=[(head, relation, tail)], force=force, reviewer=reviewer)


def reject(
    workspace: Workspace,
    head: str,
    relation: str,
    tail: str,
    *,
    force: bool = False,
    reviewer: str | None = None,
) -> Judged:
    """Remove an inferred or accepted edge. It is never again written, or used in an answer."""
    return judge(workspace, rejected=[(head, relation, tail)], force=force, reviewer=reviewer)


def judge(
    workspace: Workspace,
    *,
    accepted: Iterable[TripleLike] = (),
    rejected: Iterable[TripleLike] = (),
    force: bool | Collection[Triple] = False,
    reviewer: str | None = None,
) -> Judged:
    """Give many verdicts. If one cannot be given, none is.

    A triple that was never proposed, inferred or judged is more likely a slip than meant, and needs `force`,
    which may also list the triples that it is for. The `reviewer` is by default the user who is logged in.
    """
    database, registry = workspace.database.leader, workspace.registry
    accepted, rejected = list(accepted), list(rejected)
    shown = {edge.triple: edge for edge in accepted + rejected if isinstance(edge, InferredEdge)}
    # Edges that were shown need no fresh schema, which every verdict would make the next one wait for.
    all_shown = registry.models.current() and all(isinstance(e, InferredEdge) for e in accepted + rejected)
    schema = model_schema(workspace) if all_shown else current_schema(workspace)
    true, false = _resolved(workspace, schema, accepted), _resolved(workspace, schema, rejected)
    for triple in true:
        if triple in false:
            raise InputError(f"{triple_text(triple)} is both accepted and rejected. Keep one verdict.")
        if triple.relation in schema.properties or any(end.startswith(VALUE_PREFIX) for end in triple[::2]):
            raise InputError(f"{triple_text(triple)} is a property, which is never written. Set it in Neo4j.")
    with writing(workspace) as writer:
        there = presence(database, schema, true | false)
        for triple in sorted(true - there.keys()):
            raise InputError(
                f"{triple_text(triple)} has an end that is gone or has no key of its own, so it cannot be "
                "written. `reasoner schema` says which nodes lack a key."
            )
        asserted = {triple for triple in false if there.get(triple)}
        for triple in sorted(asserted - accepted_by(database, schema, registry.owner, asserted)):
            raise InputError(
                f"{triple_text(triple)} is asserted, and asserted data is never changed. Delete it in Neo4j."
            )
        written = {edge.triple: edge for edge in inferred_edges(database, registry.owner, among=true | false)}
        edges = shown | written
        edges |= provenance(workspace, (true | false) - edges.keys())
        for triple in sorted((true | false) - edges.keys()):
            if not (force is True or triple in (force or ()) or there.get(triple)):
                raise never_proposed(workspace, triple)
            edges[triple] = InferredEdge(*triple, 0.0, "A reviewer gave it, and no model proposed it.", "")
        if true or asserted or false & written.keys():
            writer.claim()  # a refusal comes before anything is recorded
        keep_mapping(workspace)
        for triples, verdict in ((true, True), (false, False)):
            given = [edges[triple] for triple in sorted(triples)]
            registry.verdicts.record(given, accepted=verdict, reviewer=reviewer or _user())
        writer.accept(schema, [edges[triple] for triple in true])
        writer.remove((true | false) & written.keys())
        writer.withdraw(schema, asserted)
    return Judged(len(true), len(false))


def reapply(workspace: Workspace) -> Judged:
    """Bring the graph in line with every stored verdict, as after it was loaded afresh."""
    database, registry = workspace.database.leader, workspace.registry
    with writing(workspace) as writer:
        true, false = registry.verdicts.edges(accepted=True), registry.verdicts.edges(accepted=False)
        present = set[Triple]()
        for schema, edges in by_schema(workspace, true):
            present.update(presence(database, schema, (edge.triple for edge in edges)))
            writer.accept(schema, edges)
        for schema, edges in by_schema(workspace, false):
            writer.withdraw(schema, accepted_by(database, schema, registry.owner, (e.triple for e in edges)))
        settled = present.union(edge.triple for edge in false)
        writer.remove(edge.triple for edge in inferred_edges(database, registry.owner, among=settled))
    return Judged(len(present), len(false), len(true) - len(present))


def _resolved(workspace: Workspace, schema: Schema, given: Sequence[TripleLike]) -> set[Triple]:
    triples = set()
    for item in (item for item in given if not isinstance(item, InferredEdge)):
        if isinstance(item, str) or len(item) < 3 or not all(isinstance(part, str) for part in item[:3]):
            raise InputError(f"A verdict is on a (head, relation, tail) of texts, not on {item!r:.80}.")
        head, relation, tail = item[:3]
        if relation not in schema.types and relation not in schema.properties:
            raise unknown_relation(relation, [*schema.types, *schema.properties])
        is_value = relation in schema.properties
        triples.add(
            Triple(head, relation, VALUE_PREFIX + tail.removeprefix(VALUE_PREFIX) if is_value else tail)
        )
    shown = {item.triple for item in given if isinstance(item, InferredEdge)}
    if not triples:
        return shown
    # An inferred edge keeps the ids that it was written under, even where they now find no node.
    written = {e.triple for e in inferred_edges(workspace.database, workspace.registry.owner, among=triples)}
    ids = resolve(workspace, {text for triple in triples - written for text in triple[::2]})
    return shown | written | {Triple(ids[h], relation, ids[t]) for h, relation, t in triples - written}


def _user() -> str | None:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return None
