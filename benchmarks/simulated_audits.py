"""Simulated pooled audits: how often a list of a given precision is certified, and for how many verdicts.

python -m benchmarks.simulated_audits [--repeats 400]
"""

import argparse
import random
from statistics import fmean, median
from typing import NamedTuple

from kgstore.graph import Triple
from kgstore.registry.audits import Lot, Member
from kgstore.registry.verdicts import Verdict
from reasoner.completion.auditing.protocol import Protocol, settled

Group = tuple[int, int]  # its edges, and the false ones among them
LISTS: list[tuple[float, str, list[Group]]] = [
    (0.99, "perfect", [(6000, 0)]),
    (0.99, "perfect, in 6 rules", [(1000, 0)] * 6),
    (0.99, "99.8% true", [(6000, 12)]),
    (0.99, "just under", [(6000, 61)]),
    (0.99, "just under, in 6 rules", [(1000, 11)] * 6),
    (0.99, "just under, from one bad rule", [(5500, 0), (500, 61)]),
    (0.99, "all false", [(1000, 1000)] * 6),
    (0.95, "perfect", [(2000, 0)]),
    (0.95, "just under", [(2000, 101)]),
]


class Outcome(NamedTuple):
    verdicts: int
    rounds: int
    certified: int
    false: int  # among the certified


def simulate(groups: list[Group], precision: float, slips: float, rng: random.Random) -> Outcome:
    """`slips` is the chance that the reviewer gives the wrong verdict, at each look and either way."""
    lots, false, verdicts = [], set(), dict[Triple, Verdict]()
    for number, (size, errors) in enumerate(groups):
        members = [Member(Triple(str(number), "r", str(i))) for i in range(size)]
        false.update(member.triple for member in rng.sample(members, errors))
        lots.append(Lot("rule", str(number), members))
    audit, given, rounds = Protocol(lots, precision, verdicts), 0, 0
    audit.advance(rng)
    while pending := audit.pending():
        for triple in (draw.member.triple for draw in pending):
            accepted = (triple not in false) != (rng.random() < slips)
            verdicts[triple] = Verdict(accepted, looks=1 + (triple in verdicts))
        given, rounds = given + len(pending), rounds + 1
        audit.advance(rng)
    if audit.stage() != "passed":
        return Outcome(given, rounds, 0, 0)
    pool = audit.pools[-1]
    certified = {member.triple for member in pool.members[len(settled(pool, verdicts)) :]}
    return Outcome(given, rounds, len(certified), len(certified & false))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=400)
    repeats, rng = parser.parse_args().repeats, random.Random(0)
    print("| precision | list | reviewer errs | passed | false certificates | verdicts | rounds |")
    for precision, name, groups in LISTS:
        for slips in (0, 0.01):
            outcomes = [simulate(groups, precision, slips, rng) for _ in range(repeats)]
            passed = fmean(outcome.certified > 0 for outcome in outcomes)
            wrong = fmean(outcome.false > (1 - precision) * outcome.certified for outcome in outcomes)
            verdicts, rounds = (median(column) for column in list(zip(*outcomes, strict=True))[:2])
            cells = f"{passed:.1%} | {wrong:.1%} | {verdicts:.0f} | {rounds:.0f}"
            print(f"| {precision} | {name} | {slips:.0%} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
