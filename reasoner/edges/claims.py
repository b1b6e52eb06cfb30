"""One step's scores on the graph as it is now: learned guesses, declared and certified edges, and the room
that the slots at both ends have for them. Every answer of the scorer passes through `Claims.weigh`."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from kgstore.graph import Step
from reasoner.edges.declared import Rule
from reasoner.edges.knowledge import Certified, Knowledge
from reasoner.edges.learned import Learned
from reasoner.edges.proposals import HIGHEST_SCORE, SURE
from reasoner.edges.reads import EVERY, Reads, back
from reasoner.graph.walks import entry

DECLARED = "the graph's owner declared that this always holds"

Scores = dict[str, dict[str, float]]  # by source, then by target
Vouched = dict[str, dict[str, Certified]]


class Weighed(NamedTuple):
    scores: Scores  # with no asserted or rejected edge
    vouched: Vouched  # the declared and certified edges among them
    crowded: dict[tuple[str, str], list[Step]]  # by source and target, the steps whose slots lacked room


class Claims:
    def __init__(self, learned: Learned, knowledge: Knowledge) -> None:
        self._learned, self._snapshot = learned, learned.snapshot
        self.declared = [Rule.parse(text) for text in knowledge.rules]
        self._rules: dict[Step, list[Rule]] = defaultdict(list)
        for rule in self.declared:
            for step in (rule.step, back(rule.step)):
                self._rules[step].append(rule.along(step))
        self._certified: dict[Step, Vouched] = defaultdict(lambda: defaultdict(dict))
        for (head, relation, tail), certified in knowledge.certified.items():
            self._certified[Step(relation)][head][tail] = certified
            self._certified[Step(relation, True)][tail][head] = certified
        self._rejected: dict[Step, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for head, relation, tail in knowledge.rejected:
            self._rejected[Step(relation)][head].add(tail)
            self._rejected[Step(relation, True)][tail].add(head)

    def weigh(
        self, read: Reads, step: Step, sources: Collection[str], guesses: Scores, *, only: bool
    ) -> Weighed:
        """Score the guesses, in place. Unless `only` those are wanted, add the edges that are vouched for."""
        asserted, rejected = read(sources, step), self._rejected.get(step, {})
        for source, own in guesses.items():
            for target in (*asserted[source], *rejected.get(source, ())):
                own.pop(target, None)
        vouched = self._vouched(read, step, sources)
        claimed = {
            source: {t: claim.score for t, claim in own.items() if not only or t in guesses.get(source, ())}
            for source, own in vouched.items()
        }
        crowded: dict[tuple[str, str], list[Step]] = defaultdict(list)
        for side, at_source in ((step, True), (back(step), False)):
            number = self._snapshot.step_index.get(side)
            if number is None or not self._learned.cardinality.limited[number]:
                continue
            tables = (guesses, claimed)
            ends = sources if at_source else {t for table in tables for own in table.values() for t in own}
            crowds = self._crowds(read, side, ends, vouched if at_source else self._vouched(read, side, ends))
            for table in tables if crowds else ():
                for source, own in table.items():
                    for target in own if not at_source or source in crowds else ():
                        end, other = (source, target) if at_source else (target, source)
                        if end in crowds and (room := self._room(crowds[end], other, table is claimed)) < 1:
                            own[target] *= room
                            if table is claimed or target not in vouched.get(source, ()):
                                crowded[source, target].append(side)
        for source, own in claimed.items():
            merged = guesses.setdefault(source, {})
            merged.update((target, max(score, merged.get(target, 0.0))) for target, score in own.items())
        return Weighed(guesses, vouched, crowded)

    def _vouched(self, read: Reads, step: Step, sources: Collection[str]) -> Vouched:
        found: Vouched = {}
        if certified := self._certified.get(step):
            found = {source: dict(certified[source]) for source in sources if source in certified}
            resting: dict[str, list[tuple[str, str]]] = defaultdict(list)
            for source, own in found.items():
                for target, claim in own.items():
                    if claim.rule:
                        resting[claim.rule].append((source, target))
            for text, pairs in resting.items():
                for source, target in set(pairs).difference(Rule.parse(text).along(step).paths(read, pairs)):
                    del found[source][target]
        for rule in self._rules.get(step, ()):
            claim = Certified(HIGHEST_SCORE, DECLARED, str(rule.along(Step(step.relation))))
            for source, targets in rule.targets(read, sources).items():
                found.setdefault(source, {}).update(dict.fromkeys(targets, claim))
        asserted, rejected = read(found, step), self._rejected.get(step, {})
        for source, own in found.items():
            for target in (*asserted[source], *rejected.get(source, ())):
                own.pop(target, None)
        return {source: own for source, own in found.items() if own}

    def _crowds(
        self, read: Reads, step: Step, ends: Collection[str], vouched: Vouched
    ) -> dict[str, "_Crowd"]:
        """The slots that have gained a value since training, or that something vouches for."""
        now, number = read(ends, step), self._snapshot.step_index[step]
        then = self._snapshot.neighbours([end for end in ends if now[end]], step, EVERY)
        crowds = {}
        for end in ends:
            gained = set(now[end]).difference(then.get(end, ())) if now[end] else ()
            if gained or end in vouched:
                crowds[end] = _Crowd(end, number, len(now[end]), gained, vouched.get(end, {}))
        return crowds

    def _room(self, crowd: "_Crowd", target: str, is_vouched: bool) -> float:
        """A guess was scored with the slot's older values in view, so only newer ones count against it."""
        cardinality = self._learned.cardinality
        if is_vouched:
            return cardinality.share(crowd.step, crowd.held, len(crowd.vouched))
        rivals = [*crowd.gained, *crowd.vouched]
        if self._answered(crowd, target):  # answers that list two values overrule the usual number
            rivals = [rival for rival in rivals if not self._answered(crowd, rival)]
        count = len(rivals) - (target in rivals)
        return cardinality.room(crowd.step, crowd.held - len(crowd.gained) + 1, count)

    def _answered(self, crowd: "_Crowd", target: str) -> bool:
        index, stored, proposals = self._snapshot.index, self._learned.stored, self._learned.model.proposals
        if crowd.end not in index or target not in index:
            return False
        at = entry(stored, index[crowd.end], crowd.step, index[target])
        return at >= 0 and bool(
            proposals.stated[stored.edges[at]] or proposals.scores[stored.edges[at]] >= SURE
        )


class _Crowd(NamedTuple):
    end: str
    step: int
    held: int
    gained: Collection[str]
    vouched: Mapping[str, Certified]
