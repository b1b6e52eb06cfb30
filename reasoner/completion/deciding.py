"""A run's changes: what the scorer puts forward on the live graph, against the edges that are written."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from kgstore.bulk import collector_paused
from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.neo4j.inferred import ambiguous, inferred_edges
from kgstore.provenance import InferredEdge
from kgstore.registry.runs import RunRecord
from kgstore.snapshot import Snapshot
from reasoner.completion.auditing.groups import concluded
from reasoner.completion.auditing.running import follow_for_run
from reasoner.completion.candidates import with_provenance
from reasoner.completion.checks import obstacles
from reasoner.completion.planning import EVERY_RELATION, KEYLESS, Plan, Scope, plan
from reasoner.completion.report import Report, report
from reasoner.completion.writing import by_schema
from reasoner.edges.declared import Rule, agreement
from reasoner.edges.scorer import EdgeScorer
from reasoner.scoring import scorer
from reasoner.workspace import Workspace


@collector_paused()
def decide(
    workspace: Workspace,
    live: Snapshot,
    threshold: float,
    relations: Collection[str] | None,
    max_edges: int | None,
) -> tuple[Plan, Report]:
    config, (model_id, model) = workspace.config.completion, workspace.model()
    listed = config.relations if relations is None else relations
    if listed is None:  # someone else's database is written to only when its owner asks
        listed = [EVERY_RELATION] if workspace.private else []
    cap = config.max_edges if max_edges is None else max_edges
    scope = Scope.of(model.snapshot, [listed] if isinstance(listed, str) else listed, config.closed, cap)
    waiting, notes = follow_for_run(workspace, live, threshold)

    current = scorer(workspace)
    best = list(current.best(live, least=threshold))
    passing = {edge.triple: edge for edge in with_provenance(workspace, best)}
    existing = inferred_edges(workspace.database.leader, workspace.registry.owner)
    failing = {*_put_forward(current, live, threshold), *(edge.triple for edge in existing)} - passing.keys()
    barred = obstacles(workspace, best + current.score(live, failing, stored_only=True), threshold)
    # Only an edge that is about to change needs the lookup, and in most runs those are few.
    present = {edge.triple for edge in existing}
    changing = [e for e in existing if e.triple in failing] + [
        e for t, e in passing.items() if t not in present
    ]
    barred |= dict.fromkeys(_keyless(workspace, changing), KEYLESS)
    changes = plan(passing, existing, barred, scope)

    rules = [(rule, agreement(live, rule)) for rule in map(Rule.parse, config.rules)]
    account = report(model_id, current, live, threshold, rules, passing, changes)
    return changes, replace(account, notes=notes + account.notes, waiting=waiting)


def _put_forward(current: EdgeScorer, live: Snapshot, threshold: float) -> Iterator[Triple]:
    """The triples that would pass if the graph and the reviewers had nothing against them."""
    snapshot, proposals = current.model.snapshot, current.model.proposals
    sure = proposals.triples[proposals.scores >= proposals.scores.dtype.type(threshold)]
    yield from map(snapshot.named_triple, sure.tolist())
    yield from (triple for triple, claim in current.knowledge.certified.items() if claim.score >= threshold)
    for rule in current.knowledge.rules:
        yield from concluded(live, rule)


def _keyless(workspace: Workspace, edges: Iterable[InferredEdge]) -> Iterator[Triple]:
    """Those with an end whose key another node has come to share."""
    for schema, group in by_schema(workspace, edges):
        yield from ambiguous(workspace.database.leader, schema, (edge.triple for edge in group))


def decide_again(workspace: Workspace, live: Snapshot, dry: RunRecord, identity: str) -> tuple[Plan, Report]:
    """A dry run's own changes, less those that a verdict, the graph or a closed relation has overtaken."""
    if dry.state != "dry":
        raise InputError(f"Run {dry.id} is not a dry run. Make one with `reasoner complete --dry-run`.")
    if dry.database != identity:
        raise InputError(f"Dry run {dry.id} was made for a different database. Make a new one.")
    runs, account, current = workspace.registry.runs, Report.of(dry.report), scorer(workspace)
    existing = {e.triple: e for e in inferred_edges(workspace.database.leader, workspace.registry.owner)}
    retractions = [edge for edge in runs.retractions(dry.id) if existing.get(edge.triple) == edge]
    wanted = {edge.triple: edge for edge in runs.writes(dry.id) if edge.triple not in existing}
    barred = obstacles(workspace, current.score(live, wanted, stored_only=True), account.threshold)
    barred |= dict.fromkeys(_keyless(workspace, [*wanted.values(), *retractions]), KEYLESS)
    retractions = [edge for edge in retractions if edge.triple not in barred]
    closed = workspace.config.completion.closed
    scope = Scope.of(current.model.snapshot, [EVERY_RELATION], closed, len(wanted))
    changes = replace(plan(wanted, (), barred, scope), retractions=retractions)
    overtaken = dry.written + dry.retracted - len(changes.writes) - len(retractions)
    note = f"Applies dry run {dry.id}, whose report this is. {overtaken:,} of its changes no longer apply."
    return changes, replace(account, notes=[note, *account.notes])
