"""Scores with no labelled questions, against the whole graph: `python -m benchmarks.missing_edges ROW...`.

A row is a graph and the percentage hidden, such as `company:15` or `wn18rr:30`. It needs no server.
"""

import argparse
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks import generated
from benchmarks.generated import Generated
from benchmarks.inputs import share_of
from kgstore.files.graphs import read_graph
from kgstore.graph import Entity, Step, Triple
from kgstore.snapshot import Snapshot
from reasoner.checking import suspects_in
from reasoner.edges.explanation import ScoredEdge
from reasoner.edges.knowledge import Knowledge
from reasoner.edges.reads import EVERY
from reasoner.edges.scorer import EdgeScorer
from reasoner.model import Model

Measures = Iterator[tuple[str, str]]

BAND, LEAST_IN_BAND = 0.2, 50
QUEUE = 0.01  # the least score of the edges that count as the queue
VERDICTS = 150
RECOVERED = ("IN_DEPARTMENT", "REPORTS_TO", "MEMBER_OF")
PLANTED, CHECKED = 15, 50


def graph_of(row: str, data: Path, seed: int) -> Generated:
    name, _, percent = row.partition(":")
    hidden = int(percent or 0) / 100
    if name in {"company", "family"}:
        return getattr(generated, name)(seed, hidden)
    facts = read_graph(*(data / name / f"{split}.txt.gz" for split in ("train", "valid", "test")))
    entities = [Entity(id_, id_) for id_ in facts.ids]
    return Generated(entities, frozenset(facts.triples), frozenset(share_of(facts.triples, 1 - hidden)))


def calibration(queue: Sequence[ScoredEdge], facts: Collection[Triple], when: str) -> Measures:
    scores, true = np.array([e.score for e in queue]), np.array([e.triple in facts for e in queue])
    bands = [own for band in range(5) if (own := scores // BAND == band).sum() >= LEAST_IN_BAND]
    shown = (f"{scores[own].mean():.2f}: {true[own].mean():.2f} of {own.sum():,}" for own in bands)
    yield f"{when}, each band's mean score and share true", "; ".join(shown)
    gaps = np.bincount((scores[scores > 0.1] * 10).astype(int), (scores - true)[scores > 0.1])
    yield f"{when}, calibration error above 0.1", f"{np.abs(gaps).sum() / max((scores > 0.1).sum(), 1):.3f}"


def recovered(scorer: EdgeScorer, graph: Snapshot, world: Generated, when: str) -> Measures:
    """Hidden edges that a step from their head gives at 0.5 or more, and the false ones beside them."""
    found = []
    for relation in RECOVERED:
        heads, step = {t.head for t in world.facts if t.relation == relation}, Step(relation)
        guesses = scorer.step(graph, graph.neighbours(heads, step, EVERY), step)
        given = {step.triple(head, g.target) for head, own in guesses.items() for g in own if g.score >= 0.5}
        hidden = {t for t in world.missing - scorer.knowledge.accepted if t.relation == relation}
        found.append(f"{relation} {len(given & hidden) / len(hidden):.0%} ({len(given - hidden)} false)")
    yield f"{when}, hidden edges recovered", ", ".join(found)


def measure(model: Model, world: Generated) -> Measures:
    scorer, graph = EdgeScorer(model), model.snapshot
    is_company = set(RECOVERED) <= set(graph.relations)
    queue = list(scorer.best(graph, least=QUEUE))
    true = np.array([edge.triple in world.facts for edge in queue])
    yield from calibration(queue, world.facts, "no verdicts")
    yield (
        "share true in each tenth of the queue",
        " ".join(f"{part.mean():.2f}" for part in np.array_split(true, 10)),
    )
    yield "true among the first 1,000", f"{true[:1000].sum()}"

    judged = {edge.triple for edge in queue[:VERDICTS]}
    verdicts = Knowledge(accepted=frozenset(judged & world.facts), rejected=frozenset(judged - world.facts))
    later, taught = Snapshot.of(world.entities, world.asserted | verdicts.accepted), scorer.knowing(verdicts)
    after = list(taught.best(later, least=QUEUE))
    yield from calibration(after, world.facts, f"{VERDICTS} verdicts")
    if is_company:
        yield from recovered(taught, later, world, f"{VERDICTS} verdicts")
        leaders = [edge.score for edge in islice(taught.best(later, ["LEADS"]), 1)]
        yield "highest score of an invented leader", f"{max(leaders, default=0):.4f}"
        told = scorer.knowing(Knowledge(required={"Staff": RECOVERED}))
        yield from calibration(list(told.best(graph, RECOVERED, QUEUE)), world.facts, "required slots")
        yield from recovered(told, graph, world, "required slots")


def planted(seed: int) -> Measures:
    """A seconded member of staff looks just like one whose department is wrong."""
    for seconded in (0, generated.SECONDED):
        world = generated.company(seed, seconded=seconded).with_mistakes("IN_DEPARTMENT", PLANTED, seed)
        found = sum(s.triple not in world.facts for s in suspects_in(world.snapshot(), CHECKED))
        yield (
            f"wrong departments in check's first {CHECKED}, {seconded:.0%} seconded",
            f"{found} of {PLANTED}",
        )


def main() -> None:
    from reasoner.training.pipeline import train

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="+")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--seed", type=int, default=1, help="of a generated graph; 0 was used in development")
    arguments = parser.parse_args()
    print("| row | measure | value |\n|---|---|---|")
    for row in arguments.rows:
        world = graph_of(row, arguments.data, arguments.seed)
        measures = [*measure(train(world.snapshot(), []), world)]
        for name, value in measures + ([*planted(arguments.seed)] if row.startswith("company") else []):
            print(f"| {row} | {name} | {value} |", flush=True)


if __name__ == "__main__":
    main()
