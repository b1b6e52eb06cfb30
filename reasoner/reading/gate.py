"""The gate: the chance that the best reading is what the question means.

Small trees, fitted by `benchmarks.reading.fit`, see the best reading's features, its lead over the others,
and whether the close ones give the same rows.
"""

import json
import math
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from kgstore.query.table import Table

RIVALS = 2  # run at most this many other readings, since Neo4j plans each anew
CLOSE = 0.1  # and only those with this share of the ranker's belief
NO_RIVAL = 12.0
GUESSES = frozenset(
    {
        "name_is_common_word",
        "value_is_term",
        "value_is_ordinary_word",
        "value:common_part",
        "guess:any",
        "tie:vector",
    }
)
"""Where a reading rests on one of these and finds nothing, the reading is the likelier at fault."""


class Scored(NamedTuple):
    cost: float
    features: dict[str, float]


class Outcome(NamedTuple):
    digest: int  # equal for readings that give the same rows
    rows: int
    is_empty: bool  # no rows, or only a count of none


def outcome(table: Table) -> Outcome:
    rows = frozenset(tuple(str(getattr(cell, "name", cell)) for cell in row) for row in table.rows)
    return Outcome(
        hash(rows),
        len(rows),
        all(cell is None or (cell == 0 and cell is not False) for row in table.rows for cell in row),
    )


def shares(costs: Sequence[float]) -> list[float]:
    weights = [math.exp(min(costs) - cost) for cost in costs]
    return [weight / sum(weights) for weight in weights]


def evidence(ranked: Sequence[Scored], run: Callable[[int], Outcome], words: int) -> dict[str, float]:
    """`run` gives the outcome of the reading at a rank. `words` counts the question's content words."""
    belief, best = shares([scored.cost for scored in ranked]), run(0)
    rivals = {i: run(i) for i in range(1, min(len(ranked), RIVALS + 1)) if belief[i] >= CLOSE}
    agreeing = [i for i, rival in rivals.items() if rival.digest == best.digest]
    lead = next(
        (ranked[i].cost - ranked[0].cost for i in range(1, len(ranked)) if i not in agreeing), NO_RIVAL
    )
    found = {
        "belief": belief[0] + sum(belief[i] for i in agreeing),
        "belief_of_empty": sum(
            belief[i] for i, rival in rivals.items() if rival.is_empty and i not in agreeing
        ),
        "lead": min(lead, NO_RIVAL),
        "cost": ranked[0].cost,
        "cost_per_word": ranked[0].cost / max(1, words),
        "words": words,
    }
    for name, value in ranked[0].features.items():
        if "<" not in name and ">" not in name and not name.startswith("idle:"):
            found[name] = value
            if ":" in name:
                family = name.split(":")[0] + ":"
                found[family] = found.get(family, 0) + value
    return found


class Gate(NamedTuple):
    trees: list[Any]  # a tree is a leaf's value, or [feature, threshold, at most, above]
    threshold: float
    empty_odds: float  # how much less often a right reading finds nothing than a wrong one does

    def confidence(self, found: dict[str, float], is_empty: bool) -> float:
        if is_empty and not GUESSES.isdisjoint(found):
            return 0.0
        logit = math.log(self.empty_odds) if is_empty else 0.0
        for tree in self.trees:
            while isinstance(tree, list):
                tree = tree[2] if found.get(tree[0], 0) <= tree[1] else tree[3]
            logit += tree
        return 1 / (1 + math.exp(-logit))


@cache
def fitted() -> Gate:
    return Gate(**json.loads(files(__package__).joinpath("gate.json").read_text("utf-8")))
