"""The course of a pooled audit: screen each group, then test the union of those that are left.

Screening only chooses what to test, so it may use any rule of thumb. The promise rests on the test alone,
whose pool is fixed before its draws are made. Nothing here reads or changes a database.
"""

import math
import operator
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from kgstore.graph import Triple
from kgstore.registry.audits import Lot, Member
from kgstore.registry.verdicts import Verdict
from reasoner.completion.auditing import betting

RISKS = (0.035, 0.01, 0.005)  # of a false certificate, for each try; 5% in all
FIRST_DRAWS = 2  # from a group; two rejections out of two are no slip of the reviewer's
FIRST_ROUND = 4
GROWTH = 5  # a round, and a group's part in it, may be this many times what has been accepted
PATIENCE = 8  # no new group is begun once rejections outnumber acceptances by this many
SCREENED = (20, 30)  # edges of the smallest and the largest groups, at 99%
SOUNDED = 12  # draws from the first group of a relation, kept or not: its scores rise or fall with them
SMALLEST_SHARE = 0.02  # of the groups before it; a smaller group is not worth its screening
LOST = -3.0  # the log of the wealth at which a try is given up
LONGEST_TRY = 12  # times 1 / (1 - precision), which is some three times what a perfect list takes
NEARLY_ALL = 0.8  # a test that would take this share of a pool gives way to judging all of it

Stage = Literal["screening", "testing", "judging all", "passed", "ended"]
GroupState = Literal["waiting", "screening", "kept", "dropped", "struck"]
Verdicts = Mapping[Triple, Verdict]


class Draw(NamedTuple):
    lot: Lot
    position: int

    @property
    def member(self) -> Member:
        return self.lot.members[self.position]

    def outcome(self, verdicts: Verdicts) -> bool | None:
        """None while it waits for a verdict, or for the second look that a rejection gets."""
        verdict = verdicts.get(self.member.triple)
        if verdict is not None and (verdict.accepted or verdict.looks > 1):
            return verdict.accepted
        return False if self.position in self.lot.skipped else None


def draws(lot: Lot) -> list[Draw]:
    return [Draw(lot, position) for position in lot.draws]


def settled(pool: Lot, verdicts: Verdicts) -> list[bool]:
    """The outcomes before the first that is awaited. Counting later ones would let a reviewer choose."""
    outcomes = []
    for draw in draws(pool):
        if (outcome := draw.outcome(verdicts)) is None:
            break
        outcomes.append(outcome)
    return outcomes


def passed(pools: list[Lot], verdicts: Verdicts, precision: float) -> bool:
    """Whether the latest of an audit's pools has its certificate."""
    if not pools:
        return False
    pool, risk = pools[-1], RISKS[len(pools) - 1]
    return betting.passes(settled(pool, verdicts), len(pool.members), precision, risk)


class Protocol:
    """One audit under the verdicts given so far. `advance` adds draws and pools to its lots."""

    def __init__(self, lots: list[Lot], precision: float, verdicts: Verdicts) -> None:
        self.lots, self.precision, self.verdicts = lots, precision, verdicts
        self.groups = [lot for lot in lots if lot.kind not in ("pool", "later")]

    @property
    def pools(self) -> list[Lot]:
        return [lot for lot in self.lots if lot.kind == "pool"]

    def advance(self, rng: random.Random) -> None:
        """Draw the next round, once each edge of the last has had its first look."""
        while not self._unseen() and self._draw(rng):
            pass  # what was drawn may have been judged already, outside the audit

    def pending(self) -> list[Draw]:
        """First looks, then second looks. Each group's first few come early, in case the reviewer stops."""
        if self.pools:
            lots = self.pools[-1:] if self._testing() else []
        else:
            lots = [group for group in self.groups if self.state(group) == "screening"]
        waiting = [draw for lot in lots for draw in draws(lot) if draw.outcome(self.verdicts) is None]
        for group in (g for g in self._sounded() if g not in lots):  # dropped, so it needs no second looks
            unseen = (draw for draw in draws(group) if draw.member.triple not in self.verdicts)
            waiting += (draw for draw in unseen if draw.position not in group.skipped)
        return sorted(
            waiting, key=lambda draw: (draw.member.triple in self.verdicts, draw.position >= SOUNDED)
        )

    def stage(self) -> Stage:
        """After `advance`."""
        if passed(self.pools, self.verdicts, self.precision):
            return "passed"
        if not self.pending():
            return "ended"
        if not self.pools:
            return "screening"
        return "judging all" if self._goal() == len(self.pools[-1].members) else "testing"

    def left(self) -> int:
        """The verdicts still to give if all are acceptances, for the groups begun so far."""
        if not (waiting := len(self.pending())):
            return 0
        if self.pools:
            return waiting + self._goal() - len(self.pools[-1].draws)
        standing = self._standing()
        screening = sum(self._quota(group) - len(group.draws) for group in standing)
        size = sum(len(group.members) - self._quota(group) for group in standing)
        return waiting + screening + self._length([], size, RISKS[0])

    def state(self, group: Lot) -> GroupState:
        if group.struck:
            return "struck"
        if not group.draws:
            return "waiting"
        accepted, rejected = self.tally(group)
        outcomes = [draw.outcome(self.verdicts) for draw in draws(group)]
        allowed = round(self._quota(group) * (1 - self.precision) / 2)  # none at 99%
        if outcomes.count(False) > allowed + len(group.skipped) or rejected >= max(accepted, FIRST_DRAWS):
            return "dropped"
        if None in outcomes or len(group.draws) < self._quota(group):
            return "screening"
        return "kept" if accepted > len(group.skipped) else "dropped"

    def tally(self, *lots: Lot) -> tuple[int, int]:
        """How many of their draws are accepted, and how many rejected."""
        given = (self.verdicts.get(draw.member.triple) for lot in lots for draw in draws(lot))
        counts = Counter(verdict.accepted for verdict in given if verdict)
        return counts[True], counts[False]

    def _unseen(self) -> bool:
        return any(draw.member.triple not in self.verdicts for draw in self.pending())

    def _draw(self, rng: random.Random) -> bool:
        """Returns whether there was anything to draw."""
        room = max(GROWTH * self.tally(*self.lots)[0], FIRST_ROUND)
        if not self.pools:
            return self._screen(room) or (not self.pending() and self._pool(self._standing(), rng))
        if self._testing():
            pool = self.pools[-1]
            return _extend(pool, min(self._goal() - len(pool.draws), room)) > 0
        return self._retry(rng)

    def _screen(self, room: int) -> bool:
        """The least screened groups go first, so that early verdicts tell of every relation."""
        going = [group for group in self.groups if self.state(group) == "screening"]
        accepted, rejected = self.tally(*self.groups)
        affordable = max(PATIENCE + accepted - rejected - len(self.pending()), 0) // FIRST_DRAWS
        new = list(self._worth_beginning())[:affordable]
        drawn = 0
        awaited = {draw.lot for draw in self.pending()}
        quotas = {group: self._quota(group) for group in going + new if group not in awaited}
        quotas = {group: min(SOUNDED, self._quota(group)) for group in self._sounded()} | quotas
        for group in sorted(quotas, key=lambda group: len(group.draws)):
            if room - drawn >= FIRST_DRAWS:
                goal = min(max(GROWTH * len(group.draws), FIRST_DRAWS), quotas[group])
                drawn += _extend(group, min(goal - len(group.draws), room - drawn))
        return drawn > 0

    def _sounded(self) -> list[Lot]:
        """The groups that are drawn from whatever their errors, as long as half their edges seem true."""
        rules = (group for group in reversed(self.groups) if group.kind == "rule")
        firsts = {group.members[0].triple.relation: group for group in rules} if not self.pools else {}
        begun = (group for group in firsts.values() if self.state(group) in ("screening", "dropped"))
        return [group for group in begun if operator.ge(*self.tally(group))]

    def _worth_beginning(self) -> Iterator[Lot]:
        ahead, bands_hold = 0, True
        for group in self.groups:
            state = self.state(group)
            worth = len(group.members) >= SMALLEST_SHARE * ahead and (bands_hold or group.kind != "band")
            if state == "waiting" and worth:
                yield group
            if state in ("screening", "kept") or (state == "waiting" and worth):
                ahead += len(group.members)
            if group.kind == "band" and state not in ("screening", "kept"):
                bands_hold = False  # each band ranks below the last

    def _quota(self, group: Lot) -> int:
        """More of a large group, since its errors weigh more in the pool, and fewer at a low precision."""
        fewest, most = SCREENED
        at_99 = min(max(math.sqrt(2 * len(group.members)), fewest), most)
        return min(math.ceil(at_99 * min(0.01 / (1 - self.precision), 1) ** 0.5), len(group.members))

    def _standing(self) -> list[Lot]:
        return [group for group in self.groups if self.state(group) in ("screening", "kept")]

    def _pool(self, groups: list[Lot], rng: random.Random) -> bool:
        shown = {draw.member.triple for lot in self.lots for draw in draws(lot)}.union(self.verdicts)
        members = [member for group in groups for member in group.members if member.triple not in shown]
        rng.shuffle(members)
        if members:
            self.lots.append(Lot("pool", "", members))
        return bool(members)

    def _testing(self) -> bool:
        """Whether the latest pool may yet pass, or is being judged whole."""
        pool = self.pools[-1]
        size, outcomes = len(pool.members), [draw.outcome(self.verdicts) for draw in draws(pool)]
        if passed(self.pools, self.verdicts, self.precision) or len(settled(pool, self.verdicts)) == size:
            return False
        if any(group.struck for group in self.groups) and any(group.struck for group in self._pooled()):
            return False
        if outcomes.count(False) < 2:
            return True
        if len(self.pools) < len(RISKS) and 0 < len(self._innocent()) < len(self._pooled()):
            return False
        hoped = [outcome is not False for outcome in outcomes]
        too_long = self._goal() > LONGEST_TRY / (1 - self.precision)
        return not too_long and betting.log_wealth(hoped, size, self.precision) > LOST

    def _retry(self, rng: random.Random) -> bool:
        """Pool again without the groups that let the last pool down."""
        if passed(self.pools, self.verdicts, self.precision) or len(self.pools) == len(RISKS):
            return False
        innocent = self._innocent()
        return len(innocent) < len(self._pooled()) and self._pool(innocent, rng)

    def _pooled(self) -> list[Lot]:
        """The groups in the latest pool."""
        triples = {member.triple for member in self.pools[-1].members}
        return [group for group in self.groups if any(member.triple in triples for member in group.members)]

    def _innocent(self) -> list[Lot]:
        """Those of them that are not struck, and whose errors so far are within the tolerance."""
        outcomes = {d.member.triple: d.outcome(self.verdicts) for lot in self.lots for d in draws(lot)}
        found = []
        for group in self._pooled():
            own = [outcomes[member.triple] for member in group.members if member.triple in outcomes]
            if not group.struck and own.count(False) <= (1 - self.precision) * len(own):
                found.append(group)
        return found

    def _goal(self) -> int:
        """How many draws the latest pool takes in all, if every awaited one is accepted."""
        pool = self.pools[-1]
        hoped = [draw.outcome(self.verdicts) is not False for draw in draws(pool)]
        return self._length(hoped, len(pool.members), RISKS[len(self.pools) - 1])

    def _length(self, outcomes: list[bool], size: int, risk: float) -> int:
        length = len(outcomes) + betting.verdicts_needed(outcomes, size, self.precision, risk)
        return size if length > NEARLY_ALL * size else length


def _extend(lot: Lot, count: int) -> int:
    """Draw the next members, and return their number."""
    added = range(len(lot.draws), len(lot.draws) + count)
    lot.draws.extend(added)
    return len(added)
