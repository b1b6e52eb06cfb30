"""A generated company as its owner would use it: `python -m benchmarks.company [--seed N]`.

It is loaded into Neo4j and trained with no questions. The owner judges the head of the review queue, and
asks in words about everyone who lacks an edge, rightly or not, and some who have it.
"""

import argparse
from collections import Counter

from benchmarks.generated import SECONDED, Generated, company
from benchmarks.missing_edges import VERDICTS, Measures, measure
from benchmarks.subjects import served
from kgstore.graph import Triple
from reasoner import Reasoner
from reasoner.checking import suspects_in

WORDINGS = {
    "IN_DEPARTMENT": "Which department is {} in?",
    "REPORTS_TO": "Who does {} report to?",
    "MEMBER_OF": "Which team is {} a member of?",
}
PLANTED, CHECKED = 15, 50
COMPLETE_SLOTS = 200  # that are asked about for each relation, beside all that lack their edge


def asked(reasoner: Reasoner, world: Generated, when: str) -> Measures:
    """What `ask` gives of the hidden edges, and the false answers beside them."""
    lacking = world.missing - reasoner.workspace.registry.verdicts.accepted()
    for relation, wording in WORDINGS.items():
        hidden = {t for t in lacking if t.relation == relation}
        filled = sorted(t.head for t in world.asserted if t.relation == relation)[:COMPLETE_SLOTS]
        empty = {e.id for e in world.entities if e.labels[0] in {"Staff", "Contractor"}}
        empty -= {t.head for t in world.facts - hidden if t.relation == relation}
        heads = [*sorted(empty), *filled]
        results = reasoner.ask_many(wording.format(head) for head in heads)
        given, first = set[Triple](), set[Triple]()
        read = [(head, own) for head, own in zip(heads, results, strict=True) if own.path == (relation,)]
        for head, result in read:
            given.update(Triple(head, relation, answer.id) for answer in result.answers)
            first.update(Triple(head, relation, a.id) for a in (*result.answers, *result.candidates)[:1])
        others = Counter(", ".join(own.path) or own.status for own in results if own.path != (relation,))
        yield (
            f"{when}, {relation}",
            f"{len(given & hidden) / len(hidden):.0%} of {len(hidden)} answered, "
            f"{len(first & hidden) / len(hidden):.0%} shown first; {len(given - world.facts)} false answers "
            f"in {len(read)} questions; read otherwise: {dict(others)}",
        )
    teams = [entity.id for entity in world.entities if "Team" in entity.labels]
    leaders = reasoner.ask_many(f"Who leads {team}?" for team in teams)
    counts = [len(result.answers) for result in leaders]
    yield f"{when}, teams with one leader, and with more", f"{counts.count(1)}, {sum(n > 1 for n in counts)}"


def owner(reasoner: Reasoner, world: Generated) -> Measures:
    yield from asked(reasoner, world, "asked with no verdicts")
    shown = reasoner.review(limit=VERDICTS)
    reasoner.judge(
        accepted=[edge for edge in shown if edge.triple in world.facts],
        rejected=[edge for edge in shown if edge.triple not in world.facts],
    )
    yield from asked(reasoner, world, f"asked after {VERDICTS} verdicts")


def planted(seed: int) -> Measures:
    """A seconded member of staff looks just like one whose department is wrong."""
    for seconded in (0, SECONDED):
        world = company(seed, seconded=seconded).with_mistakes("IN_DEPARTMENT", PLANTED, seed)
        found = sum(s.triple not in world.facts for s in suspects_in(world.snapshot(), CHECKED))
        yield (
            f"wrong departments in check's first {CHECKED}, {seconded:.0%} seconded",
            f"{found} of {PLANTED}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=3, help="lower ones were used in development")
    seed = parser.parse_args().seed
    world = company(seed)
    print("| measure | value |\n|---|---|")
    with served(None) as subject:
        subject.load(sorted(world.asserted), entities=world.write_entities(subject.folder))
        subject.train([])
        for measures in (measure(subject.model, world), owner(subject.reasoner, world), planted(seed)):
            for name, value in measures:
                print(f"| {name} | {value} |", flush=True)


if __name__ == "__main__":
    main()
