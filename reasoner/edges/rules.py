"""Rules: relation paths of one to three steps that predict a step."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgstore.errors import InputError
from kgstore.graph import Path, Step
from kgstore.snapshot import Adjacency, Array, Snapshot, distinct_rows, stored
from reasoner.edges.proposals import SURE
from reasoner.graph.walks import kernel, length, mark, new_marks, padded, rows_of, span, unpadded

BODY = 3
HUB = 200  # a slot with more edges says little about any one of them, and is not walked through
MAX_TRAILS = 1500  # per source and rule
MAX_CONCLUSIONS = 20_000_000
SAME_NAME = Step("(same name)")  # only in bodies; numbered after the graph's own steps
MEASURED = 400  # sources from which a rule's share is measured
PSEUDO_COUNT = 5  # wrong predictions added to each rule, so that a lucky rare one does not lead
FEATURES = ("best", "second", "any", "count", "walk_sum", "walk_best")


class RuleTable(NamedTuple):
    steps: Array  # (rules,) the step that each predicts; sorted
    bodies: Array  # (rules, BODY), padded
    confidence: Array  # the share of its predictions that are edges, from sources that have the step
    walk_confidence: Array  # the same, weighting each prediction by a random walk's chance of ending there


class Rules:
    def __init__(self, table: RuleTable) -> None:
        self.table, self.confidence = table, table.confidence

    def __len__(self) -> int:
        return len(self.confidence)

    def named(self, rule: int, snapshot: Snapshot) -> tuple[Step, Path]:
        """The rule for its relation's stored direction."""
        step, body = int(self.table.steps[rule]), unpadded(self.table.bodies[rule])
        if step & 1:
            body = tuple(s ^ 1 for s in reversed(body))
        steps = [*snapshot.steps, SAME_NAME, SAME_NAME]
        return Step(snapshot.relations[step >> 1]), tuple(steps[s] for s in body)

    def text(self, rule: int, snapshot: Snapshot) -> str:
        return rule_text(*self.named(rule, snapshot))


def rule_text(step: Step, body: Path) -> str:
    """Such as `grandparent <- parent, parent`."""
    return f"{step} <- {', '.join(map(str, body))}"


def measured_share(graph: Adjacency, starts: Array, step: int, body: Array) -> float:
    """The share of all a rule's predictions that are edges, whether or not the source has any such edge.

    `starts` are the entities that have the body's first step.
    """
    sample = np.random.default_rng(step).permutation(starts)[:MEASURED].astype(np.int64)
    ((hits, total, _, _),) = measure(graph, sample, step, body[None], new_marks(graph), new_marks(graph))
    return float(hits / max(total, 1))


def rule_graph(snapshot: Snapshot, triples: Array) -> Adjacency:
    return Adjacency.of(np.concatenate([triples, snapshot.namesakes]), len(snapshot.nodes))


def parse_rule(rule: str) -> tuple[Step, Path]:
    head, arrow, body = rule.partition("<-")
    names = [head.strip(), *(name.strip() for name in body.split(","))]
    if not arrow or not all(names) or len(names) > 1 + BODY:
        raise InputError(f"Write the rule {rule!r} as 'relation <- step, ~step', with one to {BODY} steps.")
    step, *steps = map(Step.parse, names)
    return step, tuple(steps)


def _numbered(snapshot: Snapshot, rule: str) -> list[int]:
    """The step that a rule predicts, then those of its body."""
    head, body = parse_rule(rule)
    same_name = dict.fromkeys((SAME_NAME, Step(SAME_NAME.relation, True)), len(snapshot.steps))
    numbers = snapshot.step_index | same_name if head not in same_name else {}
    if unknown := [str(step) for step in (head, *body) if step not in numbers]:
        raise InputError(f"The rule {rule!r} names {unknown[0]!r}, which is no relation of the model.")
    return [numbers[step] for step in (head, *body)]


def with_declared(mined: RuleTable, snapshot: Snapshot, declared: Sequence[str]) -> RuleTable:
    """Each declared rule is added from both of its ends."""
    steps, bodies = [], []
    for step, *body in (_numbered(snapshot, rule) for rule in declared):
        steps += [step, step ^ 1]
        bodies += [tuple(body), tuple(s ^ 1 for s in reversed(body))]
    sure = np.full(len(steps), SURE)
    added = (np.array(steps, np.int64), padded(bodies, BODY), sure, sure)
    columns = [np.concatenate(pair) for pair in zip(mined, added, strict=True)]
    return RuleTable(*(column[np.argsort(columns[0], kind="stable")] for column in columns))


def conclusions(snapshot: Snapshot, rule: str) -> Array:
    """The triples that a rule predicts and the snapshot lacks."""
    edges = consequences(snapshot, rule)
    return distinct_rows(stored(edges[rows_of(snapshot.adjacency, edges) < 0]))


def consequences(snapshot: Snapshot, rule: str) -> Array:
    """Every (source, step, target) that a rule predicts, by sparse products."""
    step, *steps = _numbered(snapshot, rule)
    count = len(snapshot.nodes)
    reached = sparse.eye_array(count, dtype=bool, format="csr")
    for s in steps:
        triples = snapshot.triples if s < len(snapshot.steps) else snapshot.namesakes
        heads, _, tails = triples[triples[:, 1] == s >> 1].T
        edges = sparse.csr_array((np.ones(len(heads), bool), (heads, tails)), shape=(count, count))
        edges = edges.T.tocsr() if s & 1 else edges
        if np.diff(edges.indptr)[reached.indices].sum() > MAX_CONCLUSIONS:
            raise InputError(f"The rule {rule!r} yields over {MAX_CONCLUSIONS:,} edges. Narrow it.")
        reached = reached @ edges
    sources, targets = reached.nonzero()
    rows = np.stack([sources, np.full(len(sources), step), targets], axis=1).astype(np.int64)
    return rows[sources != targets]


@kernel
def trails(graph: Adjacency, source: int, body: Array, ends: Array, chances: Array) -> int:
    """Fill in where each trail of the body ends and a walk's chance of it. Returns their number.

    No trail meets an entity twice, so none uses the edge that it predicts.
    """
    hops, count = length(body), 0
    start1, end1 = span(graph, source, body[0])
    for a in graph.targets[start1 : min(end1, start1 + MAX_TRAILS)]:
        chance1 = 1 / (end1 - start1)
        if hops == 1:
            ends[count], chances[count] = a, chance1
            count += 1
            continue
        start2, end2 = span(graph, a, body[1])
        if a == source or end2 - start2 > HUB:
            continue
        for b in graph.targets[start2:end2]:
            chance2 = chance1 / (end2 - start2)
            if b == source or b == a:  # noqa: SIM109
                continue
            if hops == 2:
                ends[count], chances[count] = b, chance2
                count += 1
                continue
            start3, end3 = span(graph, b, body[2])
            if end3 - start3 <= HUB and count < MAX_TRAILS:
                for c in graph.targets[start3:end3]:
                    if c != source and c != a and c != b:
                        ends[count], chances[count] = c, chance2 / (end3 - start3)
                        count += 1
        if count >= MAX_TRAILS:
            break
    return count


@kernel
def trail_buffers() -> tuple[Array, Array]:
    return np.empty(MAX_TRAILS + 2 * HUB, np.int32), np.empty(MAX_TRAILS + 2 * HUB, np.float32)


@kernel
def apply_rules(
    graph: Adjacency, rules: RuleTable, source: int, step: int, scores: Array, best: Array, touched: Array
) -> int:
    """Add each prediction's FEATURES to its row of `scores`, and list the entities in `touched`.

    `best` is (entities, 2): the best rule, and the last rule that was counted.
    """
    ends, chances = trail_buffers()
    count = 0
    for rule in range(np.searchsorted(rules.steps, step), np.searchsorted(rules.steps, step + 1)):
        confidence = rules.confidence[rule]
        for i in range(trails(graph, source, rules.bodies[rule], ends, chances)):
            end, walk = ends[i], chances[i] * rules.walk_confidence[rule]
            if scores[end, 3] == 0:
                touched[count] = end
                count += 1
                best[end, 1] = -1
            scores[end, 4] += walk
            scores[end, 5] = max(scores[end, 5], walk)
            if best[end, 1] != rule:
                best[end, 1] = rule
                if confidence > scores[end, 0]:
                    scores[end, 1], scores[end, 0], best[end, 0] = scores[end, 0], confidence, rule
                else:
                    scores[end, 1] = max(scores[end, 1], confidence)
                scores[end, 2] -= np.log1p(-confidence)
                scores[end, 3] += 1
    return count


@kernel
def measure(graph: Adjacency, sources: Array, step: int, bodies: Array, true: Array, seen: Array) -> Array:
    """(bodies, 4): right and all predictions, then the same weighted by a walk's chance."""
    counts = np.zeros((len(bodies), 4))
    ends, chances = trail_buffers()
    for source in sources:
        start, end = span(graph, source, step)
        is_true = mark(true, graph.targets[start:end])
        for body in range(len(bodies)):
            is_seen = mark(seen, ends[:0])
            for i in range(trails(graph, source, bodies[body], ends, chances)):
                right = true[ends[i]] == is_true
                counts[body, 2] += right * chances[i]
                counts[body, 3] += chances[i]
                if seen[ends[i]] != is_seen:
                    seen[ends[i]] = is_seen
                    counts[body, 0] += right
                    counts[body, 1] += 1
    return counts
