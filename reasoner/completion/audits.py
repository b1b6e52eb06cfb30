"""Audits: verdicts on a random sample bound the precision of a rule or a run."""

import random
from dataclasses import dataclass
from itertools import islice

import numpy as np

from kgstore.errors import InputError
from kgstore.neo4j.inferred import inferred_edges
from kgstore.provenance import InferredEdge
from kgstore.registry.verdicts import Subject, Tally
from kgstore.snapshot import Snapshot
from reasoner.completion.candidates import TrustedRule, concluded, rule_triples
from reasoner.completion.checks import unobstructed
from reasoner.edges.precision import lower_bound
from reasoner.edges.proposals import HIGHEST_SCORE, SURE
from reasoner.model import Model
from reasoner.workspace import Workspace

SAMPLE = 299  # the fewest verdicts that can show 99% at 95% confidence
RULES_WEIGHED = 100
WORTH_AN_AUDIT = 0.5  # a rule with less confidence hardly ever passes an audit


@dataclass(frozen=True)
class Audit:
    kind: Subject
    subject: str
    drawn: int
    accepted: int
    rejected: int
    bound: float  # precision is at least this, at 95% confidence
    pending: list[InferredEdge]  # drawn, and still without a verdict

    @property
    def passed(self) -> bool:
        return self.bound >= SURE


@dataclass(frozen=True)
class RuleStanding:
    rule: str
    confidence: float  # how often the asserted graph already has what the rule predicts
    conclusions: int  # the edges that it would add
    state: str  # declared, unlocked, audit begun or unaudited


def audit(
    workspace: Workspace, *, rule: str | None = None, run: str | None = None, size: int = SAMPLE
) -> Audit:
    """How the audit of a rule or a run stands, after drawing until its sample has `size` edges.

    The sample is kept, so asking again cannot replace an unlucky one.
    """
    if (rule is None) == (run is None):
        raise InputError("An audit is of one rule or of one run. Name exactly one.")
    if size < 1:
        raise InputError(f"The sample size must be 1 or more, not {size}.")
    verdicts = workspace.registry.verdicts
    kind: Subject = "run" if rule is None else "rule"
    subject = str(run) if rule is None else _tidy(rule)
    with workspace.registry.leases.hold("audit", wait=True):  # reviewers who start together share one sample
        sample, accepted, rejected = verdicts.sample(kind, subject), verdicts.accepted(), verdicts.rejected()
        if len(sample) < size:
            seen = accepted | rejected | {edge.triple for edge in sample}
            rest = [edge for edge in _population(workspace, kind, subject) if edge.triple not in seen]
            random.shuffle(rest)
            open_ = unobstructed(workspace, workspace.model()[1], rest) if kind == "rule" else rest
            verdicts.draw(kind, subject, drawn := list(islice(open_, size - len(sample))))
            sample += drawn
    if not sample:
        raise InputError(f"The {kind} {subject} has no edges to audit.")
    true, false = (sum(edge.triple in judged for edge in sample) for judged in (accepted, rejected))
    pending = [edge for edge in sample if edge.triple not in accepted and edge.triple not in rejected]
    # An edge with no verdict counts as false, so skipping cannot help.
    return Audit(kind, subject, len(sample), true, false, lower_bound(true, len(sample)), pending)


def trusted_rules(workspace: Workspace, snapshot: Snapshot) -> list[TrustedRule]:
    """The declared rules, and the audited ones with the bound that each has earned."""
    trusted = [
        TrustedRule(_tidy(rule), HIGHEST_SCORE, "declared") for rule in workspace.config.completion.rules
    ]
    for tally in workspace.registry.verdicts.tallies():
        if _unlocks(tally) and _yield(snapshot, tally.subject):
            basis = f"audit: {tally.accepted:,} of {tally.drawn:,} true"
            trusted.append(TrustedRule(tally.subject, lower_bound(tally.accepted, tally.drawn), basis))
    return trusted


def rules(workspace: Workspace, *, limit: int = 20) -> list[RuleStanding]:
    """The model's likeliest rules. Those that would add more edges than an audit costs come first."""
    model = workspace.model()[1]
    snapshot, config = model.snapshot, workspace.config.completion
    tallies = workspace.registry.verdicts.tallies()
    states = {t.subject: "unlocked" if _unlocks(t) else "audit begun" for t in tallies if t.kind == "rule"}
    states.update((_tidy(rule), "declared") for rule in config.rules)
    barred = {*config.closed, *snapshot.properties}
    open_ = (item for item in _confidences(model).items() if _head(item[0]) not in barred)
    standings = [
        RuleStanding(rule, confidence, count, states.get(rule, "unaudited"))
        for rule, confidence in islice(open_, RULES_WEIGHED)
        if (count := _yield(snapshot, rule))
    ]
    return sorted(standings, key=lambda rule: rule.conclusions <= SAMPLE or rule.confidence < WORTH_AN_AUDIT)[
        :limit
    ]


def _confidences(model: Model) -> dict[str, float]:
    """Best first. A rule is mined from both of its ends, and has one text."""
    found: dict[str, float] = {}
    for i in np.argsort(-model.rules.confidence, kind="stable").tolist():
        found.setdefault(model.rules.text(i, model.snapshot), float(model.rules.confidence[i]))
    return found


def _population(workspace: Workspace, kind: Subject, subject: str) -> list[InferredEdge]:
    if kind == "run":
        if workspace.registry.runs.get(subject).state == "dry":
            return workspace.registry.runs.writes(subject)
        return inferred_edges(workspace.database, workspace.registry.owner, run=subject)
    model_id, model = workspace.model()
    if _head(subject) in {*workspace.config.completion.closed, *model.snapshot.properties}:
        raise InputError(f"{_head(subject)} is closed or is a property, so no audit could get it written.")
    rule = TrustedRule(subject, _confidences(model).get(subject, 0.0), "under audit")
    return list(concluded(model_id, model.snapshot, rule))


def _unlocks(tally: Tally) -> bool:
    return tally.kind == "rule" and lower_bound(tally.accepted, tally.drawn) >= SURE


def _yield(snapshot: Snapshot, rule: str) -> int:
    """The edges that a rule would add: none if they are too many, or the graph has lost a relation."""
    try:
        return len(rule_triples(snapshot, rule))
    except InputError:
        return 0


def _head(rule: str) -> str:
    return rule.partition(" <- ")[0]


def _tidy(rule: str) -> str:
    """One spelling for each rule, so that other spacing does not start another audit."""
    head, arrow, body = rule.partition("<-")
    return f"{head.strip()} <- {', '.join(step.strip() for step in body.split(','))}" if arrow else rule
