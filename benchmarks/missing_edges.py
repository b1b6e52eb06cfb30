"""Scores with no labelled questions, against the whole graph: `python -m benchmarks.missing_edges ROW...`.

A row is a graph and the percentage hidden, such as `company:15` or `wn18rr:30`. It needs no server.
"""

import argparse
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks import generated
from benchmarks.generated import Generated
from benchmarks.inputs import share_of
from kgstore.files.graphs import read_graph
from kgstore.graph import Entity, Step, Triple
from kgstore.snapshot import Snapshot
from reasoner.config import Learning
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
        told = scorer.knowing(Knowledge(required={"Staff": RECOVERED}))
        yield from calibration(list(told.best(graph, RECOVERED, QUEUE)), world.facts, "required slots")
        yield from recovered(told, graph, world, "required slots")


def edge_model(graph: Snapshot) -> Model:
    """No question is asked here, so the decoder is not trained."""
    from reasoner.training import language, pipeline

    with patch.object(pipeline, "learn_wordings", return_value=language.without_decoder(Learning())):
        return pipeline.train(graph, [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="+")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--seed", type=int, default=3, help="of a generated graph")
    arguments = parser.parse_args()
    print("| row | measure | value |\n|---|---|---|")
    for row in arguments.rows:
        world = graph_of(row, arguments.data, arguments.seed)
        for name, value in measure(edge_model(world.snapshot()), world):
            print(f"| {row} | {name} | {value} |", flush=True)


if __name__ == "__main__":
    main()
