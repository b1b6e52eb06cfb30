"""Hits@1, exact set and F1 for answers; filtered ranks for edges."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import Triple
from kgstore.snapshot import Adjacency, Snapshot, directed
from reasoner.results import Answer, AnswerMetrics, RankMetrics, Result

if TYPE_CHECKING:
    from reasoner.answering import Answerer

DEPTH = 100


def answer_metrics(
    results: Iterable[Result], questions: Sequence[Question], snapshot: Snapshot | None = None
) -> AnswerMetrics:
    """A declined question is wrong. A listed answer matches by id, or else by a name that is unique."""
    if not questions:
        raise InputError("There are no questions to evaluate.")
    totals, snapshot = np.zeros(4), snapshot or Snapshot.of([], [])
    for result, question in zip(results, questions, strict=True):
        right = {
            text if (n := snapshot.resolve(text)) is None else snapshot.ids[n] for text in question.answers
        }

        def key(answer: Answer, right: set[str] = right) -> str:
            is_new = answer.id not in snapshot.index and answer.name in right
            return answer.name if is_new else answer.id

        given = set(map(key, result.answers))
        totals += (
            bool(result.candidates) and key(result.candidates[0]) in right,
            given == right,
            2 * len(given & right) / max(len(given) + len(right), 1),
            result.status not in {"answered", "nothing_known"},
        )
    hits, exact, f1, declined = (totals / len(questions)).tolist()
    return AnswerMetrics(hits, exact, f1, len(questions), declined)


def rank_metrics(
    answerer: "Answerer",
    triples: Collection[Triple],
    *,
    filters: Collection[Triple] = (),
    tails_only: bool = False,
) -> RankMetrics:
    """Other true ends are filtered out, and every tie counts against the model.

    The ranker's candidates come first, and then every other entity by its ComplEx score. A triple
    with an entity or relation that the model lacks has a reciprocal rank of 0.
    """
    if not triples:
        raise InputError("There are no triples to evaluate.")
    snapshot, embeddings = answerer.model.snapshot, answerer.model.embeddings
    tested = snapshot.numbered(sorted(triples))
    true = Adjacency.of(
        np.concatenate([snapshot.triples, tested, snapshot.numbered(filters)]), len(snapshot.nodes)
    )
    asked: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for source, step, target in directed(tested)[: len(tested) * (2 - tails_only)].tolist():
        asked[step][source].append(target)
    ranks, chunk = [], max(1, 20_000_000 // len(snapshot.nodes))
    for step, slots in asked.items():
        for start in range(0, len(slots), chunk):
            sources = np.array(list(slots)[start : start + chunk])
            ranked = answerer.predictor.rank(sources, step, DEPTH)
            table = embeddings.queries(sources, np.full(len(sources), step)) @ embeddings.entities.T
            for source, row in zip(sources.tolist(), table, strict=True):
                scores = row.astype(float) - row.max() - 1  # below every probability
                scores[list(ranked[source])] = list(ranked[source].values())
                scores[snapshot.adjacency.targets[snapshot.adjacency.span(source, step)]] = 1
                right = scores[slots[source]]
                scores[true.targets[true.span(source, step)]] = -np.inf
                ranks += [1 + int(np.count_nonzero(scores >= score)) for score in right]
    found, count = np.array(ranks, float), len(triples) * (2 - tails_only)
    mrr, first, ten = (float(values.sum() / count) for values in (1 / found, found <= 1, found <= 10))
    return RankMetrics(mrr, first, ten, len(triples))
