"""Keeping certificates in step with the live graph."""

import random
from collections.abc import Sequence

from kgstore.graph import Triple
from kgstore.registry.audits import AUDIT_LEASE, AuditRecord, Member
from kgstore.snapshot import Snapshot
from reasoner.completion.auditing.certificates import Certificate, certificates
from reasoner.completion.auditing.fixed import adopt_old_audits
from reasoner.completion.auditing.groups import concluded, writable
from reasoner.completion.auditing.protocol import Verdicts
from reasoner.edges.proposals import SURE
from reasoner.workspace import Workspace


def follow(workspace: Workspace, live: Snapshot, records: Sequence[AuditRecord], verdicts: Verdicts) -> int:
    """Put what certified rules conclude anew under their running samples. The caller holds the lease.

    Returns the number of edges that need an audit of their own.
    """
    in_force, taken, unaudited = certificates(records, verdicts), set(verdicts), set[Triple]()
    for certificate in in_force:
        taken.update(m.triple for m in certificate.covered() + certificate.held() * (not certificate.halted))
        peers = [c for c in in_force if c.score >= certificate.audit.precision and c is not certificate]
        listed = {member.triple for lot in certificate.audit.lots for member in lot.members}
        listed.update(m.triple for peer in peers for m in peer.covered())
        new = {t: Member(t, rule) for rule in certificate.rules for t in concluded(live, rule)}
        members = writable(workspace, live, [m for t, m in new.items() if t not in listed and t not in taken])
        if members and certificate.extend(members, random.Random()):
            workspace.registry.audits.save(certificate.audit)
            taken.update(member.triple for member in members)
        else:
            unaudited.update(member.triple for member in members)
        unaudited.update(member.triple for member in certificate.held() * certificate.halted)
    return len(unaudited - taken)


def follow_for_run(workspace: Workspace, live: Snapshot, threshold: float) -> tuple[int, list[str]]:
    """Before a run: the number of verdicts that it waits for, and notes on what it cannot write yet."""
    registry = workspace.registry
    if not (registry.audits.rules() or registry.verdicts.subjects("rule")):
        return 0, []
    with registry.leases.hold(AUDIT_LEASE, wait=True):
        adopt_old_audits(workspace)
        records, verdicts = registry.audits.all(), registry.verdicts.all()
        unaudited = follow(workspace, live, records, verdicts)
    in_force = certificates(records, verdicts)
    waiting = [c for c in in_force if c.score >= threshold and c.pending()]
    notes = list(map(_waiting_note, waiting))
    if unaudited:
        notes.append(
            f"{unaudited:,} new edges of certified rules are not written: a later edge was rejected, or they "
            "far outnumber the audited ones. `reasoner audit --again` audits them."
        )
    if lower := [c.score for c in in_force if c.score < threshold]:
        notes.append(
            f"Edges that an audit certified at {lower[0]:g} are written with --threshold {lower[0]:g}."
        )
    return sum(len(certificate.pending()) for certificate in waiting), notes


def _waiting_note(certificate: Certificate) -> str:
    precision = certificate.audit.precision
    command = "reasoner audit" + f" --precision {precision:g}" * (precision != SURE)
    return (
        f"{len(certificate.held()):,} new edges of certified rules wait for a verdict on "
        f"{len(certificate.pending()):,} of them. `{command}` shows those."
    )
