"""`audit` and `rules`: what could be certified, and how its audit stands.

What they rest on brings numba, so it is imported only when one is called.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.registry.audits import AUDIT_LEASE
from reasoner.completion.auditing.certificates import certificates
from reasoner.completion.auditing.protocol import draws
from reasoner.completion.candidates import open_relations
from reasoner.completion.files import read_verdicts
from reasoner.completion.verdicts import judge
from reasoner.edges.proposals import SURE
from reasoner.scoring import scorer
from reasoner.workspace import Workspace

if TYPE_CHECKING:
    from reasoner.completion.auditing.standing import Audit

SAMPLE = 299  # the fewest verdicts that can show 99% at 95% confidence
PRECISIONS = (0.5, 0.999)  # the highest takes some 4,000 verdicts
RULES_WEIGHED = 100
WORTH_AN_AUDIT = 0.5  # a rule with less confidence hardly ever passes an audit


@dataclass(frozen=True)
class RuleStanding:
    rule: str
    confidence: float  # the share of what it concludes that is asserted
    conclusions: int  # the edges that it would add
    state: str  # declared, unlocked, audit begun or unaudited
    words: str


def audit(
    workspace: Workspace,
    *,
    rule: str | None = None,
    run: str | None = None,
    size: int = SAMPLE,
    precision: float = SURE,
    strike: Collection[str] = (),
    skip: Iterable[Sequence[Any]] = (),
    again: bool = False,
) -> Audit:
    """How an audit stands, and the edges that wait for a verdict. Asking again never redraws them.

    With no `rule` and no `run` it is the pooled audit of the whole graph. `strike` takes rules out of it,
    `skip` goes on without pending edges that nobody can judge, and `again` begins a new one.
    The audit of one rule or one run has a sample of `size` edges.
    """
    from reasoner.completion.auditing.fixed import rule_audit, run_audit
    from reasoner.completion.auditing.pooled import pooled_audit

    if rule is None and run is None:
        if not PRECISIONS[0] <= precision <= PRECISIONS[1]:
            raise InputError(
                f"The precision must be from {PRECISIONS[0]} to {PRECISIONS[1]}, not {precision}."
            )
        if size != SAMPLE:
            raise InputError("The pooled audit chooses its own size. Give `size` with a rule or a run.")
        struck = [strike] if isinstance(strike, str) else strike
        return pooled_audit(workspace, precision, struck, {Triple(*edge[:3]) for edge in skip}, again)
    if rule is not None and run is not None:
        raise InputError("An audit is of one rule, of one run, or with neither of the whole graph.")
    if precision != SURE or strike or skip or again:
        raise InputError(
            "`precision`, `strike`, `skip` and `again` are for the pooled audit. Name no rule or run."
        )
    if size < 1:
        raise InputError(f"The sample size must be 1 or more, not {size}.")
    return run_audit(workspace, str(run), size) if rule is None else rule_audit(workspace, rule, size)


def audit_file(
    workspace: Workspace, path: Path | str, *, precision: float | None = None, reviewer: str | None = None
) -> Audit:
    """Give a round's verdicts, and go on with the pooled audit that drew its edges."""
    given = read_verdicts(Path(path))
    if precision is None:
        triples = {*given.accepted, *given.rejected, *given.skipped}
        drew = [
            record.precision
            for record in workspace.registry.audits.all()
            if any(draw.member.triple in triples for lot in record.lots for draw in draws(lot))
        ]
        precision = drew[-1] if drew else SURE
    judge(
        workspace, accepted=given.accepted, rejected=given.rejected, force=given.exported, reviewer=reviewer
    )
    return audit(workspace, precision=precision, skip=given.skipped)


def rules(workspace: Workspace, *, limit: int = 20) -> list[RuleStanding]:
    """The model's likeliest rules. Those that would add more edges than an audit costs come first."""
    from reasoner.completion.auditing.fixed import adopt_old_audits
    from reasoner.completion.auditing.groups import concluded
    from reasoner.edges.declared import Rule
    from reasoner.edges.wording import rule_in_words

    snapshot, registry = workspace.model()[1].snapshot, workspace.registry
    relations = open_relations(workspace)
    with registry.leases.hold(AUDIT_LEASE, wait=True):
        adopt_old_audits(workspace)
    states = dict.fromkeys(registry.audits.rules(), "audit begun")
    for certificate in certificates(registry.audits.all("pool"), registry.verdicts.all()):
        states.update(dict.fromkeys(certificate.rules, "unlocked"))
    states.update((str(Rule.parse(rule)), "declared") for rule in workspace.config.completion.rules)
    mined = [
        (rule, share) for rule, share in scorer(workspace).mined() if Rule.parse(rule).relation in relations
    ]
    standings = [
        RuleStanding(rule, share, count, states.get(rule, "unaudited"), rule_in_words(rule))
        for rule, share in mined[:RULES_WEIGHED]
        if (count := len(concluded(snapshot, rule)))
    ]
    standings.sort(key=lambda rule: rule.conclusions <= SAMPLE or rule.confidence < WORTH_AN_AUDIT)
    return standings[:limit]
