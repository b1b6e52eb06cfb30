"""Audits of one rule or one run, on a sample whose size is fixed beforehand."""

import math
import random

from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.neo4j.inferred import inferred_edges
from kgstore.provenance import InferredEdge
from kgstore.registry.audits import AUDIT_LEASE, AuditRecord, Lot, Member
from kgstore.registry.verdicts import Subject
from reasoner.completion.auditing.groups import concluded, writable
from reasoner.completion.auditing.standing import Audit, as_drawn, tally
from reasoner.completion.candidates import open_relations
from reasoner.completion.checks import live_snapshot
from reasoner.completion.writing import stored_model
from reasoner.edges.declared import Rule
from reasoner.edges.precision import lower_bound
from reasoner.edges.proposals import SURE
from reasoner.edges.rules import conclusions
from reasoner.workspace import Workspace


def rule_audit(workspace: Workspace, rule: str, size: int) -> Audit:
    registry, rule = workspace.registry, str(Rule.parse(rule))
    with registry.leases.hold(AUDIT_LEASE, wait=True):
        adopt_old_audits(workspace)
        record = next((r for r in registry.audits.all("pool") if r.rule == rule), None) or _begin(
            workspace, rule
        )
        (pool,) = record.lots
        if len(pool.draws) < min(size, len(pool.members)):
            pool.draws = list(range(min(size, len(pool.members))))
            registry.audits.save(record)
        sample = as_drawn(workspace, "rule", rule, pool.members[: len(pool.draws)])
    return _standing(workspace, "rule", rule, sample, [member.triple for member in pool.members])


def run_audit(workspace: Workspace, run: str, size: int) -> Audit:
    registry = workspace.registry
    with registry.leases.hold(AUDIT_LEASE, wait=True):
        sample = registry.verdicts.sample("run", run)
        if len(sample) < size:
            if registry.runs.get(run).state == "dry":
                edges = registry.runs.writes(run)
            else:
                edges = inferred_edges(workspace.database, registry.owner, run=run)
            seen = {*registry.verdicts.all(), *(edge.triple for edge in sample)}
            rest = [edge for edge in edges if edge.triple not in seen]
            drawn = random.sample(rest, min(size - len(sample), len(rest)))
            registry.verdicts.draw("run", run, drawn)
            sample += drawn
    if not sample:
        raise InputError(f"The run {run} has no edges to audit.")
    return _standing(workspace, "run", run, sample, [])


def adopt_old_audits(workspace: Workspace) -> None:
    """Version 0.1 kept only a rule's sample. Give each its list: what the rule has written, and what it
    concluded when the sample was drawn, if that model is still there. The caller holds the lease."""
    registry = workspace.registry
    for rule in sorted(registry.verdicts.subjects("rule") - registry.audits.rules()):
        sample = registry.verdicts.sample("rule", rule)
        rest = registry.runs.written_for(f"rule {rule} (audit: ")
        if model := stored_model(workspace, sample[0].model):
            rest.update(concluded(model.snapshot, rule))
        rest.difference_update(edge.triple for edge in sample)
        triples = [*(edge.triple for edge in sample), *random.sample(sorted(rest), len(rest))]
        pool = Lot("pool", rule, [Member(triple, rule) for triple in triples], list(range(len(sample))))
        registry.audits.save(AuditRecord(rule, SURE, sample[0].model, [pool]))


def _begin(workspace: Workspace, rule: str) -> AuditRecord:
    live, relation = live_snapshot(workspace), Rule.parse(rule).relation
    triples = map(live.named_triple, conclusions(live, rule).tolist())
    if relation not in open_relations(workspace):
        raise InputError(
            f"{relation} is closed, a property, or not among the configured `relations`, so no audit could "
            "get it written."
        )
    members = writable(workspace, live, [Member(triple, rule) for triple in triples])
    if not members:
        raise InputError(f"The rule {rule} has no edges to audit.")
    pool = Lot("pool", rule, random.sample(members, len(members)))
    return AuditRecord(rule, SURE, workspace.model()[0], [pool])


def _standing(
    workspace: Workspace, kind: Subject, subject: str, sample: list[InferredEdge], pool: list[Triple]
) -> Audit:
    verdicts = workspace.registry.verdicts.all()
    accepted, rejected, reviewers = tally((edge.triple for edge in sample), verdicts)
    pending = [edge for edge in sample if edge.triple not in verdicts]
    bound = lower_bound(
        accepted, len(sample)
    )  # an edge with no verdict counts as false: skipping cannot help
    certified = sum(triple not in verdicts for triple in pool) if bound >= SURE else 0
    stage = "judging all" if len(sample) == len(pool) else "testing"
    message = (
        f"Of {len(sample):,} drawn, {accepted:,} are accepted, {rejected:,} rejected and {len(pending):,} "
        f"without a verdict. Precision is at least {math.floor(bound * 10_000) / 10_000}, at 95% confidence."
    )
    if kind == "run":
        pass
    elif stage == "judging all":
        message += " These are all the rule's edges, and each one that you accept is written at once."
    elif certified:
        message += f" The rule's other {certified:,} edges are certified: `reasoner complete` writes them."
    elif lower_bound(len(sample) - rejected, len(sample)) >= SURE:
        message += " Nothing is certified until the rest are accepted."
    else:
        message += f" This sample cannot show {SURE}, so nothing is certified."
    if bound >= SURE or not pending:
        stage = "passed" if bound >= SURE else "ended"
    counts = len(sample), accepted, rejected
    return Audit(
        kind, subject, *counts, bound, pending, SURE, stage, len(pending), certified, reviewers, message
    )
