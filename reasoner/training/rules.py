"""Mining rules: sample edges, collect the other trails between their ends, and measure each body."""

import numpy as np

from kgstore.snapshot import Adjacency, Array
from reasoner.edges.rules import BODY, HUB, PSEUDO_COUNT, Rules, RuleTable, measure
from reasoner.graph.walks import NO_STEP, kernel, mark, new_marks
from reasoner.progress import Progress

SAMPLES = 60_000  # edges over all steps
MAX_PAIRS = 1500  # two-step trails tried from one edge's source
TRIED, KEPT = 120, 40  # bodies per step


def mine_rules(graph: Adjacency, steps: int, rng: np.random.Generator, progress: Progress) -> Rules:
    """`graph` is a `rule_graph`, which has two steps more."""
    base = steps + 3
    sources = np.repeat(np.arange(len(graph.indptr) - 1), np.diff(graph.indptr))
    order = np.argsort(graph.steps, kind="stable")
    bounds = np.searchsorted(graph.steps[order], np.arange(steps + 1))
    size, marks = int(np.clip(SAMPLES // steps, 100, 2000)), (new_marks(graph), new_marks(graph))
    parts = []
    for step in range(steps):
        sample = rng.permutation(order[bounds[step] : bounds[step + 1]])[:size]
        codes = _bodies(graph, sources[sample], graph.targets[sample], base, marks[0], marks[1])
        codes, counts = np.unique(codes, return_counts=True)
        keep = (counts >= 2) & (codes != step + 1)
        # Short bodies first: there are few, and long ones are frequent by chance.
        priority = counts[keep] * np.where(codes[keep] < base**2, 10, 1)
        codes = codes[keep][np.argsort(-priority, kind="stable")[:TRIED]]
        bodies = codes[:, None] // base ** np.arange(BODY) % base + NO_STEP
        bodies = bodies[(bodies != steps + 1).all(axis=1)]  # sharing a name reads the same both ways
        heads = rng.permutation(np.unique(sources[order[bounds[step] : bounds[step + 1]]]))[:size]
        hits, total, walk_hits, walk_total = measure(graph, heads, step, bodies, *marks).T
        confidence = hits / (total + PSEUDO_COUNT)
        walk_confidence = walk_hits / (walk_total + 1)
        best = np.argsort(-(confidence + walk_confidence) * np.log1p(hits), kind="stable")[:KEPT]
        best = best[hits[best] >= 2]
        parts.append((np.full(len(best), step), bodies[best], confidence[best], walk_confidence[best]))
        progress(step / steps)
    return Rules(RuleTable(*map(np.concatenate, zip(*parts, strict=True))))


@kernel
def _bodies(graph: Adjacency, sources: Array, targets: Array, base: int, near: Array, back: Array) -> Array:
    """The bodies that join each pair, once per pair, as numbers with one digit per step."""
    codes = [np.int64(0)][:0]
    for n in range(len(sources)):
        source, target, found = sources[n], targets[n], {np.int64(0)}
        first, last = graph.indptr[target], min(graph.indptr[target + 1], graph.indptr[target] + 50 * HUB)
        stamp = mark(near, graph.targets[first:last])
        for i in range(first, last):  # one step from each neighbour of the target to it, varied by pair
            if back[graph.targets[i]] // base != stamp or (i + n) % 2:
                back[graph.targets[i]] = stamp * base + (graph.steps[i] ^ 1) + 1
        start, end = graph.indptr[source], graph.indptr[source + 1]
        end = min(end, start + 50 * HUB)
        for i in range(start, end):
            a, code = graph.targets[i], np.int64(graph.steps[i] + 1)
            if a == target:
                found.add(code)
            elif a != source:
                if near[a] == stamp:
                    found.add(code + base * (back[a] % base))
                low, high = graph.indptr[a], graph.indptr[a + 1]
                stride = 1 + (high - low) * (end - start) // MAX_PAIRS
                for j in range(low + (n + i) % stride, high, stride):
                    b = graph.targets[j]
                    if near[b] == stamp and b != source and b != target and b != a:
                        found.add(code + base * (graph.steps[j] + 1 + base * (back[b] % base)))
        found.discard(np.int64(0))
        codes.extend(found)
    back[:] = 0
    return np.array(codes)
