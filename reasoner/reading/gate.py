"""The gate: the chance that the best reading is what the question means.

A logistic model, fitted by `benchmarks.reading.fit`, sees the best reading's features, its lead on others,
and whether the close ones give the same rows.
"""

import json
import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from kgstore.query.table import Table
from kgstore.query.tree import Aggregate, Query
from reasoner.reading.ranking import Weights

RIVALS = 1  # other readings that are run. Neo4j plans each anew, and more do not help the gate
CLOSE = 0.15  # and only those with this share of the ranker's belief
TIED = 0.42  # a reading with other rows and this share of the belief is as good as the best
SUREST = 0.99
DOUBTS = {
    "terms": "doubt missing verb_doubt verb_missing worse another only_light unsaid_head unsaid_modifier "
    "tie: marked unfit inside not_a converse unlabelled",
    "values": "value name_is code_ guess: out_of",
    "nouns": "skip_noun skip_term skip_near skip_unused skip_listed skip_first skip_inexact skip_before "
    "mention_left skip_idle_term",
    "verbs": "skip_verb",
}
"""The starts of the features whose costs are summed, so that a rare doubt counts as the common ones do."""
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
    asked: frozenset[int]  # a digest of each column that was asked for
    shown: frozenset[int]  # and of every column
    rows: int
    is_empty: bool  # no rows, or only a count of none
    oddities: tuple[str, ...]  # what is seldom true of a table that someone asked for


def _oddities(query: Query, table: Table) -> Iterator[str]:
    columns = list(zip(*table.rows, strict=True))
    if query.limit == 1 and query.order_by and len(table.rows) > 1:  # a longer list often ends in a tie
        yield "many ties" if len(table.rows) > 3 else "ties"
    if query.limit and len(table.rows) < query.limit:
        yield "too few"
    for expression, cells in zip(query.select, columns, strict=False):
        if all(cell is None for cell in cells):
            yield "blank column"
        if isinstance(expression, Aggregate) and len(cells) > 1 and all(cell == 1 for cell in cells):
            yield "counts of one"


def outcome(query: Query, asked: int, table: Table) -> Outcome:
    """`asked` is the number of columns that were asked for, which come first."""
    cells = (
        [str(getattr(cell, "name", cell)) for cell in column] for column in zip(*table.rows, strict=True)
    )
    digests = [zlib.crc32("\0".join(sorted(set(column))).encode()) for column in cells]
    return Outcome(
        frozenset(digests[:asked]),
        frozenset(digests),
        len(set(map(str, table.rows))),
        all(cell is None or (cell == 0 and cell is not False) for row in table.rows for cell in row),
        tuple(_oddities(query, table)),
    )


def shares(costs: Sequence[float]) -> list[float]:
    weights = [math.exp(min(costs) - cost) for cost in costs]
    return [weight / sum(weights) for weight in weights]


def evidence(
    ranked: Sequence[Scored], run: Callable[[int], Outcome], words: int, weights: Weights
) -> dict[str, float]:
    """`run` gives the outcome of the reading at a rank. `words` counts the question's content words."""
    belief, best = shares([scored.cost for scored in ranked]), run(0)
    rivals = {i: run(i) for i in range(1, min(len(ranked), RIVALS + 1)) if belief[i] >= CLOSE}
    agreeing = [
        i for i, rival in rivals.items() if rival.asked <= best.shown and rival.is_empty == best.is_empty
    ]
    mass = min(SUREST, belief[0] + sum(belief[i] for i in agreeing))
    found: dict[str, float] = defaultdict(float)
    found |= {
        "all bias": 1,
        "all belief": math.log(mass / (1 - mass)),
        "all belief in empty rivals": sum(
            belief[i] for i in rivals if rivals[i].is_empty and i not in agreeing
        ),
        "all length": words,
        "all doubt": max(0.0, 0.8 - mass),
        "all rival": max((belief[i] for i in rivals if i not in agreeing), default=0.0),
        "all many for one": "asks_one" in ranked[0].features and best.rows > 1,
    }
    found |= dict.fromkeys((f"all {oddity}" for oddity in best.oddities), 1)
    for name, value in ranked[0].features.items():
        if "<" in name or ">" in name or name.startswith("idle:"):
            continue
        found[name] = value
        if ":" in name:
            found[name.split(":")[0] + ":"] += value
        for doubt, prefixes in DOUBTS.items():
            if name.startswith(tuple(prefixes.split())):
                found[f"all doubt of {doubt}"] += max(0, weights[name] * value)
    return found


class Gate(NamedTuple):
    weights: dict[str, float]
    threshold: float
    empty_odds: float  # how much less often a right reading finds nothing than a wrong one does

    def confidence(self, found: dict[str, float], is_empty: bool) -> float:
        if is_empty and not GUESSES.isdisjoint(found):
            return 0.0
        logit = sum(self.weights.get(name, 0) * value for name, value in found.items())
        chance = 1 / (1 + math.exp(-logit) / (self.empty_odds if is_empty else 1))
        return min(chance, 0.5 if found["all rival"] > TIED else 1)


@cache
def fitted() -> Gate:
    return Gate(**json.loads(files(__package__).joinpath("gate.json").read_text("utf-8")))
