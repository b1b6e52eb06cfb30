"""One step's scores on the graph as it is now: learned guesses, declared and certified edges, and the room
that the slots at both ends have for them. Every answer of the scorer passes through `Claims.weigh`."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from kgstore.graph import Step
from reasoner.edges.cardinality import Crowd
from reasoner.edges.declared import Rule
from reasoner.edges.knowledge import Certified, Knowledge
from reasoner.edges.learned import Learned
from reasoner.edges.proposals import HIGHEST_SCORE
from reasoner.edges.reads import EVERY, Reads, back

DECLARED = "the graph's owner declared that this always holds"

Scores = dict[str, dict[str, float]]  # by source, then by target
Vouched = dict[str, dict[str, Certified]]
Unsuited = dict[tuple[str, str], str]  # by source and target, a label of one end that never has such an edge


class Weighed(NamedTuple):
    scores: Scores  # with no asserted or rejected edge
    vouched: Vouched  # the declared and certified edges among them
    crowded: dict[tuple[str, str], list[Step]]  # by source and target, the steps whose slots lacked room
    unsuited: Unsuited  # the declared edges that were withheld


class Claims:
    def __init__(self, learned: Learned, knowledge: Knowledge) -> None:
        self._learned, self._snapshot = learned, learned.snapshot
        self._required = knowledge.required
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
        self._drop_settled(read, step, guesses)
        vouched, unsuited = self._vouched(read, step, sources)
        for source, claims in () if only else vouched.items():
            guesses[source] = dict.fromkeys(claims, 0.0) | guesses.get(source, {})
        near: dict[str, Crowd] = {}
        far: dict[str, Crowd] = {}
        crowded = {}
        if self._is_limited(step):
            near = self._crowds(read, step, guesses, vouched)
        if self._is_limited(reverse := back(step)):
            targets = {target for own in guesses.values() for target in own}
            far = self._crowds(read, reverse, targets, self._vouched(read, reverse, targets)[0])
        for source, own in guesses.items() if vouched or near or far else ():
            for target, guessed in own.items():
                claim = vouched[source].get(target) if source in vouched else None
                claimed, full = claim.score if claim else 0.0, []
                for side, crowd, value in (
                    (step, near.get(source), target),
                    (reverse, far.get(target), source),
                ):
                    if crowd:
                        for_guess, for_claim = crowd.room_for_guess(value), crowd.room_for_claim(value)
                        guessed, claimed = guessed * for_guess, claimed * for_claim
                        full += [side] * ((for_claim if claim else for_guess) < 1)
                own[target] = max(guessed, claimed)
                if full:
                    crowded[source, target] = full
        return Weighed(guesses, vouched, crowded, unsuited)

    def _drop_settled(self, read: Reads, step: Step, edges: Scores | Vouched) -> None:
        asserted, rejected = read(edges, step), self._rejected.get(step, {})
        for source, own in edges.items():
            for target in (*asserted[source], *rejected.get(source, ())):
                own.pop(target, None)

    def _is_limited(self, step: Step) -> bool:
        number = self._snapshot.step_index.get(step)
        return number is not None and self._learned.cardinality.limited[number]

    def _vouched(self, read: Reads, step: Step, sources: Collection[str]) -> tuple[Vouched, Unsuited]:
        found: Vouched = {}
        unsuited: Unsuited = {}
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
            concluded = {source: own for source, own in rule.targets(read, sources).items() if own}
            near = self._rightly_empty(read, step, concluded)
            far = self._rightly_empty(read, back(step), set().union(*concluded.values()))
            for source, targets in concluded.items():
                for target in targets:
                    if label := near.get(source) or far.get(target):
                        unsuited[source, target] = label
                    else:
                        found.setdefault(source, {})[target] = claim
        self._drop_settled(read, step, found)
        return {source: own for source, own in found.items() if own}, unsuited

    def _rightly_empty(self, read: Reads, step: Step, ids: Collection[str]) -> dict[str, str]:
        """Each such slot, with the label that never has the step. The owner's word overrules that."""
        number = self._snapshot.step_index.get(step)
        if number is None or not (barred := self._learned.types.labels_without(number)):
            return {}
        required = {label for label, steps in self._required.items() if step in map(Step.parse, steps)}
        return {
            id_: min(own)
            for id_, entity in read.entities(ids).items()
            if (own := barred.intersection(entity.labels)) and required.isdisjoint(entity.labels)
        }

    def _crowds(self, read: Reads, step: Step, ends: Collection[str], vouched: Vouched) -> dict[str, Crowd]:
        """The slots that have gained a value since training, or that something vouches for."""
        now, number = read(ends, step), self._snapshot.step_index[step]
        then = self._snapshot.neighbours([end for end in ends if now[end]], step, EVERY)
        rejected, crowds = self._rejected.get(step, {}), {}
        for end in ends:
            gained = set(now[end]).difference(then.get(end, ()))
            if gained or end in vouched:
                answered = self._learned.answered(end, number).difference(rejected.get(end, ()))
                own = (set(now[end]), gained, set(vouched.get(end, ())), answered)
                crowds[end] = Crowd(self._learned.cardinality, number, *own)
        return crowds
