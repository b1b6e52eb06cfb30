"""What answers say about missing edges: BiNet's Lemma 1, made explicit.

For a listed answer that the graph cannot reach, any single edge that joins the walk forward from
the topic to the walk back from the answer is an explanation.
"""

import numpy as np
from scipy import sparse

from kgstore.snapshot import Adjacency, Array, distinct_rows, stored
from reasoner.graph.examples import MAX_WALK, Examples
from reasoner.graph.walks import (
    advance,
    follow,
    kernel,
    length,
    mark,
    new_marks,
    ranks_within,
    span,
)

MAX_BACK = 100  # edges crossed in one hop back from an answer; behind a hub, nothing can be singled out
MAX_FORWARD = 300  # edges crossed in one hop onward from a proposal
MAX_FRONTIER = 500
PER_SLOT = 16  # explanations kept for a slot, beside those that an answer all but states
UNEXPLAINED = 0.03  # the weight of "two or more edges are missing" when an answer shares its vote

(
    ASKED,
    AGAINST,
    AGREE,
    EXPLAINS,
    VOTES,
    BEST_VOTE,
    SURPRISE,
    BEST_SURPRISE,
    MISSES,
    STATED,
    DENIED,
    COVER,
    EVEN,
) = range(13)
TALLIES = (
    "asked",
    "against",
    "agree",
    "explains",
    "votes",
    "best_vote",
    "surprise",
    "best_surprise",
    "misses",
    "stated",
    "denied",
    "cover",
    "even_votes",
)


def explanations(graph: Adjacency, examples: Examples, steps: int, lost_rate: float) -> Array:
    """The triples that get the most votes in their slots."""
    slots, rows, voters, targets, weights = _ends(graph, examples, steps, min(max(lost_rate, 0.02), 0.5))
    keys, slots = np.unique(slots, return_inverse=True)
    size = examples.paths.size
    passing = sparse.csr_array((np.ones(len(rows), np.float32), (slots, rows)), shape=(len(keys), size))
    wanted = sparse.csr_array((weights, (voters, targets)), shape=(size, len(graph.indptr) - 1))
    found = [np.zeros((0, 3), np.int64)]
    for start in range(0, len(keys), 20_000):
        votes = (passing[start : start + 20_000] @ wanted).tocoo()  # (slots, targets)
        keep = (ranks_within(votes.row, votes.data) < PER_SLOT) | (votes.data > 0.45)
        sources, along = np.divmod(keys[start + votes.row[keep]], steps)
        found.append(stored(np.stack([sources, along, votes.col[keep]], axis=1)))
    return distinct_rows(np.concatenate(found))


@kernel
def frontiers(graph: Adjacency, examples: Examples, i: int, marks: Array) -> list[Array]:
    """The entities reached after each hop, from the topic on. Empty if a hub makes them too many."""
    found = [np.full(1, examples.topics[i], np.int32)]
    for hop in range(length(examples.paths[i])):
        reached, whole = advance(graph, found[-1], examples.paths[i, hop], examples.avoid[i], marks, MAX_WALK)
        if not whole or len(found[-1]) > MAX_FRONTIER:
            return found[:0]
        found.append(reached)
    return found


@kernel
def _ends(
    graph: Adjacency, examples: Examples, steps: int, lost_rate: float
) -> tuple[Array, Array, Array, Array, Array]:
    """Two sparse matrices over (example, hop): the slots passed, and the targets wanted with their votes."""
    marks, listed, reached = new_marks(graph), new_marks(graph), new_marks(graph)
    width = examples.paths.shape[1]
    fits = np.zeros((width, len(marks)), np.float32)  # how well a target's onward walk keeps to the answers
    judged, wanted = np.full((width, len(marks)), -1, np.int32), np.zeros((width, len(marks)), np.float32)
    slots, rows, voters = [np.int64(0)][:0], [np.int32(0)][:0], [np.int32(0)][:0]
    targets, weights = [np.int32(0)][:0], [np.float32(0)][:0]
    for i in range(len(examples.topics)):
        forward = frontiers(graph, examples, i, marks)
        if len(forward) == 0:
            continue
        path, avoid, hops = examples.paths[i], examples.avoid[i], len(forward) - 1
        answers = examples.answers[examples.indptr[i] : examples.indptr[i + 1]]
        is_listed, is_reached = mark(listed, answers), mark(reached, forward[hops])
        touched = [(0, np.int32(0))][:0]
        for answer in answers:
            if reached[answer] == is_reached or answer == avoid:
                continue
            back, total, options = np.full(1, answer, np.int32), 0.0, [(0, np.int32(0))][:0]
            for hop in range(hops - 1, -1, -1):
                for target in back if len(forward[hop]) else back[:0]:
                    if judged[hop, target] != i:
                        ends, whole = follow(graph, target, path[hop + 1 :], avoid, marks, MAX_FORWARD)
                        misses = 0
                        for end in ends:
                            misses += listed[end] != is_listed
                        excess = max(0.0, misses - lost_rate * len(ends))
                        judged[hop, target], fits[hop, target] = i, whole * lost_rate**excess
                        touched.append((hop, target))
                    total += fits[hop, target] * len(forward[hop])
                    options.append((hop, target))
                if hop:
                    back, whole = advance(graph, back, path[hop] ^ 1, avoid, marks, MAX_BACK)
                    if not whole:
                        break
            for hop, target in options:
                wanted[hop, target] += fits[hop, target] / (total + UNEXPLAINED)
        used = np.zeros(hops, np.bool_)
        for hop, target in touched:
            if wanted[hop, target] > 0.01:
                voters.append(np.int32(i * width + hop))
                targets.append(target)
                weights.append(wanted[hop, target])
                used[hop] = True
            wanted[hop, target] = 0
        for hop in range(hops):
            for source in forward[hop] if used[hop] else forward[hop][:0]:
                slots.append(np.int64(source) * steps + path[hop])
                rows.append(np.int32(i * width + hop))
    return np.array(slots), np.array(rows), np.array(voters), np.array(targets), np.array(weights)


def surprises(examples: Examples, entities: int) -> Array:
    """Per listed answer, minus the log of how often its path lists it: agreeing on a common one is cheap."""
    kinds = examples.kinds[examples.owners]
    _, inverse, counts = np.unique(
        kinds * entities + examples.answers, return_inverse=True, return_counts=True
    )
    return np.log((np.bincount(examples.kinds)[kinds] + 1) / counts[inverse]).astype(np.float32)


@kernel
def tally(
    graph: Adjacency, examples: Examples, surprise: Array, proposed: Adjacency, beliefs: Array
) -> tuple[Array, Array]:
    """Judge each proposal by every example that passes either of its ends.

    Each unreached answer shares one vote among its explanations in proportion to `beliefs`.
    Returns (proposals, 2 directions, TALLIES), and for the example that each explains best
    (proposals, 4): its number, the hop, the entities before that hop and its unreached answers.
    """
    marks, listed, reached = new_marks(graph), new_marks(graph), new_marks(graph)
    counts = np.zeros((len(beliefs), 2, len(TALLIES)), np.float32)
    witness, strongest = np.full((len(beliefs), 4), -1, np.int32), np.zeros(len(beliefs), np.float32)
    rarity, total = np.zeros(len(marks), np.float32), np.zeros(len(marks), np.float32)
    rivals, single = np.zeros(len(marks), np.float32), np.zeros(1, np.int32)
    for i in range(len(examples.topics)):
        forward = frontiers(graph, examples, i, marks)
        if len(forward) == 0:
            continue
        path, avoid, hops = examples.paths[i], examples.avoid[i], len(forward) - 1
        first, last = examples.indptr[i], examples.indptr[i + 1]
        is_listed, is_reached = mark(listed, examples.answers[first:last]), mark(reached, forward[hops])
        unreached = 0
        for at in range(first, last):
            unreached += reached[examples.answers[at]] != is_reached
            rivals[examples.answers[at]] = 0
            rarity[examples.answers[at]], total[examples.answers[at]] = surprise[at], UNEXPLAINED
        claims = [(np.int32(0), 0, np.int32(0), 0.0)][:0]
        for hop in range(hops):
            side = path[hop] & 1
            for source in forward[hop]:
                start, stop = span(proposed, source, path[hop])
                for at in range(start, stop):
                    target, edge = proposed.targets[at], proposed.edges[at]
                    if target == avoid:
                        continue
                    single[0], ends = target, single
                    if hop + 1 < hops:
                        ends, _ = follow(graph, target, path[hop + 1 :], avoid, marks, MAX_FORWARD)
                    hits, misses, new, news = 0, 0, 0, 0.0
                    for end in ends:
                        if reached[end] == is_reached:
                            continue
                        misses += listed[end] != is_listed
                        if listed[end] == is_listed:
                            new, news = new + 1, news + rarity[end]
                    for end in ends:
                        hits += listed[end] == is_listed
                        if listed[end] == is_listed and reached[end] != is_reached:
                            weight = beliefs[edge] * new / (new + 4.0 * misses)
                            total[end] += weight
                            rivals[end] += misses == 0
                            claims.append((edge, hop, end, weight))
                    counts[edge, side, ASKED] += 1
                    counts[edge, side, AGAINST] += misses > 0
                    counts[edge, side, AGREE] += misses == 0 and hits > 0
                    counts[edge, side, EXPLAINS] += new > 0
                    counts[edge, side, MISSES] += misses
                    counts[edge, side, SURPRISE] += news
                    counts[edge, side, BEST_SURPRISE] = max(counts[edge, side, BEST_SURPRISE], news)
                    counts[edge, side, COVER] = max(counts[edge, side, COVER], new / max(unreached, 1))
                    counts[edge, side, STATED] += hops == 1 and new > 0
                    counts[edge, side, DENIED] += hops == 1 and misses > 0
        for edge, hop, end, weight in claims:
            side, vote = path[hop] & 1, weight / total[end]
            counts[edge, side, VOTES] += vote
            counts[edge, side, EVEN] += 1 / max(rivals[end], 1)
            counts[edge, side, BEST_VOTE] = max(counts[edge, side, BEST_VOTE], vote)
            if vote > strongest[edge]:
                strongest[edge] = vote
                witness[edge, 0], witness[edge, 1] = i, hop
                witness[edge, 2], witness[edge, 3] = len(forward[hop]), unreached
    return counts, witness
