"""What only the gate sees of a reading. A long question costs much in all, so these are of its parts."""

from collections import defaultdict

from reasoner.reading.composing.sketch import Move, Sketch
from reasoner.reading.ranking import GATE, Weights
from reasoner.reading.tagging.tags import Features

PARTS = {
    **dict.fromkeys(("output_attribute", "group", "mode"), "a column"),
    **dict.fromkeys(("output_thing", "output_count"), "an answer"),
    **dict.fromkeys(("thing", "rank_count", "test_count"), "a thing"),
    **dict.fromkeys(("verb", "verb_back"), "a verb"),
    **dict.fromkeys(("rank", "extreme", "order"), "a measure"),
}
"""What a word stands for in each role. A doubtful word does more harm in some than in others."""


def doubts(sketch: Sketch, finishing: Features, weights: Weights) -> dict[str, float]:
    moves = [move for move in sketch.moves() if move.role != "skip"]
    words = [weights.cost(move.tag.features) for move in moves]
    hops = [sum(step.hops for step in move.path) for move in moves]
    places = [
        weights.cost(move.features) - word - weights["hop"] * hop
        for move, word, hop in zip(moves, words, hops, strict=True)
    ]
    found: dict[str, float] = defaultdict(float)
    found |= {
        "worst word": max(words, default=0),
        "words": sum(max(0.0, cost) for cost in words),
        "worst place": max(places, default=0),
        "hops": sum(hops),
        "longest path": max(hops, default=0),
        "finishing": weights.cost(finishing),
    }
    for move in (move for move in moves if 0 <= move.var < len(sketch.vars)):
        said, part = dict(move.tag.features), _part(sketch, move)
        found[f"unlike {part}"] += said.get("doubt", 0) + said.get("verb_doubt", 0)
        found[f"half of {part}"] += said.get("missing", 0) + said.get("verb_missing", 0)
        found[f"guess at {part}"] += "tie:vector" in said or "tie:wordnet" in said
    return {GATE + name: value for name, value in found.items()}


def _part(sketch: Sketch, move: Move) -> str:
    part = PARTS.get(move.role, "a condition")
    is_shown = any(column.var == move.var and column.attribute for column in sketch.outputs)
    return "a known thing" if part == "a thing" and (is_shown or sketch.vars[move.var].conditions) else part
