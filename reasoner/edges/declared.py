"""A rule by its text, applied to any graph as that graph is now."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kgstore.graph import Path, Step, Triple
from kgstore.snapshot import Snapshot
from reasoner.edges.reads import Reads, back
from reasoner.edges.rules import consequences, parse_rule, rule_text
from reasoner.graph.walks import degrees, rows_of

Pair = tuple[str, str]


@dataclass(frozen=True)
class Rule:
    """Where `body` leads from one entity to another, so does `step`."""

    step: Step
    body: Path

    @classmethod
    def parse(cls, text: str) -> "Rule":
        return cls(*parse_rule(text))

    @property
    def relation(self) -> str:
        return self.step.relation

    def __str__(self) -> str:
        return rule_text(self.step, self.body)

    def along(self, step: Step) -> "Rule":
        """The same rule, read from the end at which this step of its relation starts."""
        return self if step == self.step else Rule(step, tuple(map(back, reversed(self.body))))

    def targets(self, read: Reads, sources: Collection[str]) -> dict[str, set[str]]:
        reached = {source: {source} for source in sources}
        for step in self.body:
            slots = read(set().union(*reached.values()), step)
            reached = {
                source: {target for entity in frontier for target in slots[entity]}
                for source, frontier in reached.items()
                if frontier
            }
        return {source: targets - {source} for source, targets in reached.items()}

    def paths(self, read: Reads, pairs: Collection[Pair]) -> dict[Pair, tuple[Triple, ...]]:
        """For each pair that the body joins, the edges of one path. The search meets in the middle."""
        *leading, last = self.body
        before = read((target for _, target in pairs), back(last))
        before_sets = {target: set(before[target]) for target in {target for _, target in pairs}}
        first = read((source for source, _ in pairs), leading[0]) if leading else {}
        middle = read((a for s, _ in pairs for a in first[s]), leading[1]) if len(leading) == 2 else {}
        found = {}
        for source, target in pairs:
            if len(leading) == 2:
                ways = [((source, a), middle[a]) for a in sorted(first[source])]
            else:
                ways = [((source,), first[source])] if leading else [((), (source,))]  # type: ignore[list-item]
            for start, onward in ways:
                if meeting := before_sets[target].intersection(onward):
                    stops = (*start, min(meeting, key=lambda stop: (stop in {source, target}, stop)), target)
                    edges = zip(self.body, pairwise(stops), strict=True)
                    found[source, target] = tuple(step.triple(*ends) for step, ends in edges)
                    if len(set(stops)) == len(stops):  # a path that doubles back is only a last resort
                        break
        return found


class Agreement(NamedTuple):
    """What a graph says of everything that a rule concludes."""

    asserted: int
    into_empty: int  # not asserted, and the head has no such edge
    into_filled: int  # not asserted, and the head has another value

    @property
    def share(self) -> float:
        return self.asserted / max(sum(self), 1)


def agreement(snapshot: Snapshot, rule: Rule | str) -> Agreement:
    graph, parsed = snapshot.adjacency, Rule.parse(str(rule))
    edges = consequences(snapshot, str(parsed.along(Step(parsed.relation))))
    sources, steps, _ = np.ascontiguousarray(edges[rows_of(graph, edges) < 0].T)
    filled = int(np.count_nonzero(degrees(graph, sources, steps)))
    return Agreement(len(edges) - len(sources), len(sources) - filled, filled)
