"""Which edges audits vouch for. A certificate covers the edges that were audited, and not their rule.

What a rule concludes later is under a running sample: each edge is drawn for a verdict with a chance that
falls as more are covered, and only the edges before the first draw that is not accepted are covered.
A certificate is worked out from the verdicts each time, so changing a verdict can withdraw it.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from kgstore.graph import Triple
from kgstore.registry import Registry
from kgstore.registry.audits import AuditRecord, Lot, Member
from reasoner.completion.auditing.protocol import Draw, Verdicts, draws, passed, settled
from reasoner.edges.knowledge import Certified
from reasoner.edges.precision import lower_bound

# An edge is drawn with a chance of this over the number of false edges that the covered ones may hold:
# 300 / covered at 99%. That many false ones in a row all pass unseen 5% of the time, which is exp(-3).
VIGILANCE = 3
AFRESH = 3  # times the covered edges; for more later ones, a new audit takes fewer verdicts


@dataclass(frozen=True)
class Certificate:
    audit: AuditRecord
    pool: Lot
    score: float
    basis: str
    verdicts: Verdicts

    @property
    def rules(self) -> list[str]:
        return sorted({member.rule for member in self.pool.members if member.rule})

    @property
    def later(self) -> list[Lot]:
        return [lot for lot in self.audit.lots if lot.kind == "later"]

    def covered(self) -> list[Member]:
        """The audited edges, and the later ones up to the first draw that is awaited or false."""
        members, stop = list(self.pool.members), next(self._unaccepted(), None)
        for lot in self.later:
            if stop and lot is stop.lot:
                return members + lot.members[: stop.position]
            members += lot.members
        return members

    def held(self) -> list[Member]:
        """The later edges that are not covered."""
        later = [member for lot in self.later for member in lot.members]
        return later[len(self.covered()) - len(self.pool.members) :]

    @property
    def halted(self) -> bool:
        return any(draw.outcome(self.verdicts) is False for draw in self._unaccepted())

    def pending(self) -> list[Draw]:
        return [] if self.halted else list(self._unaccepted())

    def extend(self, members: Sequence[Member], rng: random.Random) -> bool:
        """Put new conclusions under the running sample, unless they need an audit of their own."""
        before = len(self.pool.members) + sum(len(lot.members) for lot in self.later)
        if self.halted or len(members) > AFRESH * before:
            return False
        tolerance = 1 - self.audit.precision
        drawn = [at for at in range(len(members)) if rng.random() < VIGILANCE / (tolerance * (before + at))]
        self.audit.lots.append(Lot("later", "", rng.sample(members, len(members)), drawn))
        return True

    def _unaccepted(self) -> Iterator[Draw]:
        given = (draw for lot in self.later for draw in draws(lot) if draw.position not in lot.skipped)
        return (draw for draw in given if not draw.outcome(self.verdicts))


def certificates(audits: Sequence[AuditRecord], verdicts: Verdicts) -> list[Certificate]:
    """The best first, and of equals the latest."""
    found = []
    for audit in reversed(audits):
        pools = [lot for lot in audit.lots if lot.kind == "pool"]
        if audit.rule:
            true, drawn = sum(bool(d.outcome(verdicts)) for d in draws(pools[0])), len(pools[0].draws)
            score = lower_bound(true, drawn)
        elif not audit.ended and passed(pools, verdicts, audit.precision):
            outcomes = settled(pools[-1], verdicts)
            true, drawn, score = sum(outcomes), len(outcomes), audit.precision
        else:
            continue
        if score >= audit.precision:
            basis = f"an audit found {true:,} of {drawn:,} such edges true"
            found.append(Certificate(audit, pools[-1], score, basis, verdicts))
    return sorted(found, key=lambda certificate: -certificate.score)


def certified(registry: Registry, verdicts: Verdicts) -> dict[Triple, Certified]:
    """Each covered edge that has no verdict of its own, under its best certificate."""
    found = {}
    for certificate in reversed(certificates(registry.audits.all("pool", "later"), verdicts)):
        lots = certificate.audit.lots
        unjudgeable = {lot.members[position].triple for lot in lots for position in lot.skipped}
        for triple, rule in certificate.covered():
            if triple not in verdicts and triple not in unjudgeable:
                found[triple] = Certified(certificate.score, certificate.basis, rule or None)
    return found


def skip(draw: Draw) -> None:
    """Go on without a verdict. In a pool that counts as an error. In a running sample the next is drawn."""
    lot = draw.lot
    lot.skipped.append(draw.position)
    if lot.kind == "later":
        following = (at for at in range(draw.position, len(lot.members)) if at not in lot.draws)
        lot.draws = sorted([*lot.draws, *islice(following, 1)])
