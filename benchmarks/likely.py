"""Generated queries with and, or, not, filters and counts, on half of MetaQA and judged on the whole of it.

python -m benchmarks.accuracy kb50-30000 --home HOME
python -m benchmarks.likely --home HOME
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.inputs import Data
from kgstore.graph import Step, Triple
from kgstore.query.tree import (
    Aggregate,
    AnyOf,
    Compare,
    Condition,
    Follow,
    Function,
    Node,
    Not,
    Query,
    Variable,
)
from reasoner import Reasoner
from reasoner.process import own_process

PEOPLE = ("starred_actors", "directed_by", "written_by")
TRAITS = ("has_genre", "release_year", "in_language", "has_tags")
SHAPES = ("and", "or", "not", "filter", "and, then a hop")
LARGEST = 500  # answers


class Case(NamedTuple):
    shape: str
    match: Node
    answers: set[str]


class Generator:
    """Each query starts from a film, so that it has an answer in the whole graph."""

    def __init__(self, truth: set[Triple], seed: int) -> None:
        self.rng, self.ends = random.Random(seed), defaultdict[tuple[str, Step], set[str]](set)
        for head, relation, tail in truth:
            self.ends[head, Step(relation)].add(tail)
            self.ends[tail, Step(relation, reverse=True)].add(head)
        self.films = sorted({head for head, _, _ in truth})

    def cases(self, count: int) -> Iterator[Case]:
        for number in range(count):
            while (
                not (case := self._case(SHAPES[number % len(SHAPES)])) or not 0 < len(case.answers) <= LARGEST
            ):
                continue
            yield case

    def _like(self, film: str, relations: tuple[str, ...]) -> tuple[Condition, set[str]] | None:
        """The films that share one of this film's edges."""
        relation = self.rng.choice(relations)
        if not (tails := sorted(self.ends[film, Step(relation)])):
            return None
        tail = self.rng.choice(tails)
        return Follow(relation, Node(entities=(tail,))), self.ends[tail, Step(relation, reverse=True)]

    def _case(self, shape: str) -> Case | None:
        film = self.rng.choice(self.films)
        first = self._like(film, PEOPLE)
        second = (
            self._like(self.rng.choice(self.films), PEOPLE)
            if shape == "or"
            else self._like(film, PEOPLE + TRAITS)
        )
        if not first or not second or first[0] == second[0]:
            return None
        (one, ones), (other, others) = first, second
        if shape == "or":
            return Case(shape, Node(where=(AnyOf((one, other)),)), ones | others)
        if shape == "not":
            return Case(shape, Node(where=(one, Not(other))), ones - others)
        if shape == "filter":
            year = str(self.rng.randrange(1950, 2010))
            after = Follow("release_year", Node(where=(Compare(Function("name", Variable()), ">", year),)))
            later = {id_ for id_ in ones if max(self.ends[id_, Step("release_year")], default="") > year}
            return Case(shape, Node(where=(one, after)), later)
        if shape == "and":
            return Case(shape, Node(where=(one, other)), ones & others)
        relation = self.rng.choice(PEOPLE)
        people = {person for id_ in ones & others for person in self.ends[id_, Step(relation)]}
        return Case(shape, Node(where=(Follow(relation, Node(where=(one, other)), "in"),)), people)


def f1(given: set[str], true: set[str]) -> float:
    return 2 * len(given & true) / (len(given) + len(true))


def measure(reasoner: Reasoner, case: Case) -> tuple[float, ...]:
    listed, counted = (
        reasoner.query(Query(case.match, (cell,))) for cell in (Variable(), Aggregate("count"))
    )
    known, true = counted.rows[0][0], len(case.answers)
    expected, low, high = counted.estimate or (known, known, known)
    return (
        100 * f1({row[0] for row in listed.rows}, case.answers),
        100 * f1({answer.id for answer in listed.answers}, case.answers),
        abs(known - true),
        abs(expected - true),
        100 * (low <= true <= high),
        high - low,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="develop with another")
    arguments = parser.parse_args()
    own_process()
    cases = list(Generator(Data(arguments.data, "test").truth, arguments.seed).cases(arguments.count))
    with Reasoner(arguments.home) as reasoner:
        measured = [measure(reasoner, case) for case in cases]
    print("| shape | F1, known | F1, likely | error, known count | error, expected | in range | width |")
    print("|---" * 7 + "|")
    for shape in (*SHAPES, "all"):
        own = [row for row, case in zip(measured, cases, strict=True) if shape in (case.shape, "all")]
        print(f"| {shape} | {' | '.join(f'{fmean(column):.2f}' for column in zip(*own, strict=True))} |")


if __name__ == "__main__":
    main()
