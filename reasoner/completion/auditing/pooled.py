"""The pooled audit of a home: one sitting for the whole graph, resumed from the registry at every call."""

import random
from collections.abc import Collection, Sequence
from itertools import groupby

from kgstore.errors import InputError
from kgstore.graph import Triple
from kgstore.neo4j.inferred import presence
from kgstore.provenance import InferredEdge
from kgstore.registry.audits import AUDIT_LEASE, AuditRecord, Lot
from reasoner.completion.auditing.certificates import certificates, skip
from reasoner.completion.auditing.fixed import adopt_old_audits
from reasoner.completion.auditing.groups import groups
from reasoner.completion.auditing.protocol import FIRST_ROUND, GROWTH, Draw, Protocol, draws
from reasoner.completion.auditing.running import follow
from reasoner.completion.auditing.standing import Audit, Group, as_drawn, tally
from reasoner.completion.checks import live_snapshot
from reasoner.completion.writing import current_schema
from reasoner.edges.declared import Rule
from reasoner.edges.proposals import SURE
from reasoner.edges.wording import rule_in_words
from reasoner.workspace import Workspace


def pooled_audit(
    workspace: Workspace, precision: float, strike: Collection[str], skipped: Collection[Triple], again: bool
) -> Audit:
    workspace.model()  # having none is the likeliest mistake, and needs no waiting
    with workspace.registry.leases.hold(AUDIT_LEASE, wait=True):
        adopt_old_audits(workspace)
        sitting = _Sitting(workspace, precision)
        sitting.skip(skipped)
        sitting.go_on(again)
        sitting.strike(strike)
        while gone := sitting.unjudgeable():
            sitting.skip(gone)
            sitting.go_on(again=False)
        return sitting.standing()


class _Sitting:
    """The audits at one precision. Whatever a method changes, it stores."""

    def __init__(self, workspace: Workspace, precision: float) -> None:
        self.workspace, self.precision, registry = workspace, precision, workspace.registry
        self.records, self.verdicts = registry.audits.all(), registry.verdicts.all()
        config = workspace.config.completion
        self.inputs = (
            f"{workspace.model()[0]} {registry.candidates.count()} {config.relations} {config.closed}"
        )

    def go_on(self, again: bool) -> None:
        """Draw for the open audit. With none, sample later edges, or begin one if there is new cause."""
        for record in self._pooled():
            if not record.ended:
                self._advance(record, give_up=again)
        if self._open() or (self._sampled() and not again):
            return
        begins = again or not self._pooled() or self._pooled()[-1].inputs != self.inputs
        in_force = certificates(self.records, self.verdicts)
        if not begins and not any(certificate.rules for certificate in in_force):
            return
        live = live_snapshot(self.workspace)
        follow(self.workspace, live, self.records, self.verdicts)
        if begins and (again or not self._sampled()):
            running = (c for c in in_force if c.score >= self.precision and not c.halted)
            lots = groups(self.workspace, live, self.precision, {m.triple for c in running for m in c.held()})
            failed = self._failed()
            lots.sort(key=lambda lot: lot.subject in failed)
            self.records.append(record := AuditRecord("", self.precision, self.inputs, lots))
            self._advance(record)

    def strike(self, subjects: Collection[str]) -> None:
        if not subjects:
            return
        if not (record := self._open()):
            raise InputError("No audit is under way, so there is no rule to strike.")
        lots = self._protocol(record).groups
        for given in subjects:
            subject = str(Rule.parse(given)) if all(group.subject != given for group in lots) else given
            if not (own := [group for group in lots if group.subject == subject]):
                raise InputError(f"The audit has no rule {given!r}. `reasoner audit` lists its rules.")
            for group in own:
                group.struck = True
        self.workspace.registry.audits.save(record)
        self.go_on(again=False)

    def skip(self, triples: Collection[Triple]) -> None:
        for record, draw in self._pending() if triples else ():
            if draw.member.triple in triples:
                skip(draw)
                self.workspace.registry.audits.save(record)

    def unjudgeable(self) -> set[Triple]:
        """The pending edges that have lost an end since they were listed."""
        triples = {draw.member.triple for _, draw in self._pending()}
        schema = current_schema(self.workspace)
        return triples - presence(self.workspace.database.leader, schema, triples).keys()

    def standing(self) -> Audit:
        sampled, open_ = self._sampled(), self._open()
        record = open_ or (self._pooled()[-1] if self._pooled() else AuditRecord("", self.precision, "", []))
        protocol = self._protocol(record)
        stage: str = "ended" if record.ended else protocol.stage()
        own = [c for c in certificates(self.records, self.verdicts) if c.audit is record]
        certified = sum(member.triple not in self.verdicts for c in own for member in c.covered())
        drawn = [draw.member.triple for lot in record.lots for draw in draws(lot)]
        accepted, rejected, reviewers = tally(drawn, self.verdicts)
        left = len(sampled) + (protocol.left() if open_ else 0)
        if sampled and not open_:
            stage = "sampling"
        rows = [
            Group(g.subject, _words(g), len(g.members), *protocol.tally(g), protocol.state(g))
            for g in protocol.groups
        ]
        subjects = {m.triple: g.subject for g in protocol.groups for m in g.members} if open_ else {}
        return Audit(
            kind="pooled",
            subject="",
            drawn=len(drawn),
            accepted=accepted,
            rejected=rejected,
            bound=self.precision if own else 0.0,
            pending=self._shown(),
            precision=self.precision,
            stage=stage,
            left=left,
            certified=certified,
            reviewers=reviewers,
            message=_message(stage, self.precision, left, certified, accepted, rows),
            groups=rows,
            drawn_for=[subjects.get(draw.member.triple, "") for _, draw in self._pending()],
        )

    def _advance(self, record: AuditRecord, *, give_up: bool = False) -> None:
        protocol, before = self._protocol(record), sum(len(lot.draws) for lot in record.lots)
        protocol.advance(random.Random())
        stage = protocol.stage()
        record.ended = stage == "ended" or (give_up and stage != "passed")
        if record.ended or sum(len(lot.draws) for lot in record.lots) > before:
            self.workspace.registry.audits.save(record)

    def _pooled(self) -> list[AuditRecord]:
        return [record for record in self.records if not record.rule and record.precision == self.precision]

    def _protocol(self, record: AuditRecord) -> Protocol:
        return Protocol(record.lots, self.precision, self.verdicts)

    def _open(self) -> AuditRecord | None:
        return next((r for r in self._pooled() if not r.ended and self._protocol(r).pending()), None)

    def _sampled(self) -> list[tuple[AuditRecord, Draw]]:
        """The draws of running samples that wait for a verdict."""
        own = (c for c in certificates(self.records, self.verdicts) if c.audit.precision == self.precision)
        return [(certificate.audit, draw) for certificate in own for draw in certificate.pending()]

    def _pending(self) -> list[tuple[AuditRecord, Draw]]:
        """A running sample's rounds begin small too, and grow while its edges are accepted."""
        sampled = self._sampled()
        waiting = {draw.lot for _, draw in sampled}
        accepted = sum(bool(draw.outcome(self.verdicts)) for lot in waiting for draw in draws(lot))
        sampled = sampled[: max(FIRST_ROUND, GROWTH * accepted)]
        record = self._open()
        return sampled + ([(record, draw) for draw in self._protocol(record).pending()] if record else [])

    def _shown(self) -> list[InferredEdge]:
        edges = []
        for record, own in groupby(self._pending(), key=lambda pair: pair[0]):
            edges += as_drawn(self.workspace, "pooled", str(record.id), [draw.member for _, draw in own])
        return edges

    def _failed(self) -> set[str]:
        """The rules and sources that an earlier audit dropped or that were struck. They are screened last."""
        protocols = map(self._protocol, self._pooled())
        lots = (g for p in protocols for g in p.groups if p.state(g) in ("dropped", "struck"))
        return {lot.subject for lot in lots if lot.kind in ("rule", "source")}


def _words(group: Lot) -> str:
    if group.kind in ("rule", "doubted"):
        return rule_in_words(group.subject) + ", where the model doubts it" * (group.kind == "doubted")
    return f"Proposed {group.subject}" if group.kind == "source" else group.subject.capitalize()


def _message(
    stage: str, precision: float, left: int, certified: int, accepted: int, rows: Sequence[Group]
) -> str:
    option = f" --threshold {precision:g}" * (precision < SURE)
    untried = sum(row.state == "waiting" for row in rows)
    rest = f" `reasoner audit --again` goes on to the {untried:,} groups that were not tried." * bool(untried)
    match stage:
        case "screening" | "testing":
            return f"About {left:,} verdicts are left, if all are acceptances. The aim is {precision:g}."
        case "judging all":
            return (
                f"These edges are too few for a test to save much, so judge them all: {left:,} are left. "
                "Each one that you accept is written at once, and you may stop at any point."
            )
        case "sampling":
            return f"Certified rules have new edges, which wait for {left:,} verdicts on a sample of them."
        case "passed":
            return (
                f"{certified:,} edges are certified at {precision:g}. Write them: `reasoner complete{option}`"
            )
    if not rows:
        return "There is nothing to audit: no rule, guess or candidate would add an edge."
    kept = f" The {accepted:,} edges that were accepted are in the graph." * bool(accepted)
    return f"The audit has ended, and certifies no further edge at {precision:g}.{kept}{rest}"
