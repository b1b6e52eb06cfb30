"""Whether a model that a job has trained may replace the current one."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np

from kgstore.errors import UnavailableError
from kgstore.files.questions import Question
from kgstore.graph import Triple
from kgstore.snapshot import Snapshot, rows_among
from reasoner.model import Model
from reasoner.progress import Progress
from reasoner.workspace import Workspace

FEWEST = 20  # questions or edges; fewer show nothing
MAX_COMPARED = 600
WITHHELD_SHARE = 0.2
MARGIN = 0.02  # of F1 or Hits@10, about what another seed changes on a small graph


class Comparison(NamedTuple):
    data: str
    size: int
    held_out: bool  # neither model was trained on it
    metric: str
    current: float
    new: float
    worse: bool

    def __str__(self) -> str:
        return f"{self.metric} {self.new:.3f} against {self.current:.3f} on {self.size} {self.data}"


class Decision(NamedTuple):
    promote: bool
    reason: str
    comparisons: Sequence[Comparison] = ()


def withhold(workspace: Workspace) -> set[int]:
    """The questions to keep from the next model: some of those stored since the current one was trained.

    None are needed where dev questions are stored. The training after the next one learns them.
    """
    current, questions = _current(workspace), workspace.registry.questions
    if current is None or questions.count(dev=True) >= FEWEST:
        return set()
    old = {*current.source["questions"], *current.source["held_out"]}
    new = sorted(
        {id_ for id_, each in questions.all() if id_ not in old and each.answers and not each.taught}
    )
    count = min(int(len(new) * WITHHELD_SHARE), MAX_COMPARED)
    return set(new[:count]) if count >= FEWEST else set()  # ids are hashes, so these are a random sample


def compare(workspace: Workspace, id_: str, progress: Progress) -> Decision:
    if (current := _current(workspace)) is None:
        return Decision(True, f"Model {id_} is now current. There was no sound model to compare it with.")
    new = Model.open(workspace.settings.models / id_)
    comparisons = list(_comparisons(workspace, current, new, progress))
    if worse := [str(comparison) for comparison in comparisons if comparison.worse]:
        reason = f"Model {id_} is clearly worse than the current one, which stays: {'; '.join(worse)}."
        return Decision(False, f"{reason} `reasoner models use {id_}` switches to it anyway.", comparisons)
    reason = f"Model {id_} is now current" + "".join(f"; {comparison}" for comparison in comparisons) + "."
    if not any(comparison.held_out for comparison in comparisons):
        reason += " No held-out data could check it. `reasoner train --dev FILE` stores some."
    return Decision(True, reason, comparisons)


def paired(current: Sequence[float], new: Sequence[float]) -> tuple[float, float, bool]:
    """Both means, and whether the new scores are lower by the margin and by two standard errors."""
    losses = [a - b for a, b in zip(current, new, strict=True)]
    return fmean(current), fmean(new), fmean(losses) > max(MARGIN, 2 * stdev(losses) / len(losses) ** 0.5)


def _current(workspace: Workspace) -> Model | None:
    """None also for a damaged one, which a new model is the way to be rid of."""
    if workspace.registry.models.current() is None:
        return None
    try:
        (model := workspace.model()[1]).verify()
    except UnavailableError:
        return None
    return model


def _comparisons(
    workspace: Workspace, current: Model, new: Model, progress: Progress
) -> Iterator[Comparison]:
    from reasoner.binet import BiNet
    from reasoner.edges.knowledge import Knowledge
    from reasoner.edges.scorer import EdgeScorer
    from reasoner.evaluation import answer_metrics
    from reasoner.link_prediction import rank_metrics

    closed, rejected = workspace.config.completion.closed, workspace.registry.verdicts.rejected()
    knowledge = Knowledge(closed=frozenset(closed), rejected=frozenset(rejected))
    device = workspace.settings.device
    scorers = [EdgeScorer(model, knowledge, device) for model in (current, new)]
    binets = [BiNet(scorer, device) for scorer in scorers]
    # Both answer on the graph as it is now, so that only the models differ.
    graph = workspace.graph(new.source["mapping"]).snapshot()

    def f1(binet: BiNet, questions: list[Question]) -> float:
        # A given path would spare the model the parse, which is half of what is being compared.
        unlabelled = [Question(question.text, topic=question.topic) for question in questions]
        return answer_metrics(binet.ask_many(graph, unlabelled), questions).f1

    def hits(scorer: EdgeScorer, triples: list[Triple]) -> float:
        # Not MRR: other missing edges are true too, and their order among themselves means nothing.
        return rank_metrics(scorer, triples, filters=added).hits_at_10

    unseen, shared = _questions(workspace, current, new)
    added = _unseen_edges(graph, current, new)
    f1s: list[Callable[[Any], float]] = [partial(f1, binet) for binet in binets]
    checks: list[tuple[str, bool, str, list[Callable[[Any], float]], list[Any]]] = [
        ("questions that neither was trained on", True, "F1", f1s, unseen),
        (
            "edges that neither has seen",
            True,
            "Hits@10",
            [partial(hits, scorer) for scorer in scorers],
            added,
        ),
        # Not held out, but equally known to both. It exposes a model that has lost what it once knew.
        ("questions that both were trained on", False, "F1", f1s, shared),
    ]
    for i, (data, held_out, metric, measures, items) in enumerate(checks):
        progress(i / len(checks))
        if len(items) >= FEWEST:
            sample = random.Random(0).sample(items, min(len(items), MAX_COMPARED))
            groups = [sample[start::FEWEST] for start in range(FEWEST)]
            scores = ([measure(group) for group in groups] for measure in measures)
            yield Comparison(data, len(sample), held_out, metric, *paired(*scores))


def _questions(workspace: Workspace, current: Model, new: Model) -> tuple[list[Question], list[Question]]:
    """The stored questions that neither model was trained on, and those that both were."""
    questions = workspace.registry.questions
    stored = {id_: each for id_, each in questions.all() + questions.all(dev=True) if each.answers}
    old_ids, new_ids = set(current.source["questions"]), set(new.source["questions"])
    unseen, shared = stored.keys() - old_ids - new_ids, stored.keys() & old_ids & new_ids
    return [stored[id_] for id_ in sorted(unseen)], [stored[id_] for id_ in sorted(shared)]


def _unseen_edges(graph: Snapshot, *models: Model) -> list[Triple]:
    """Edges asserted while the new model was training, between entities that both models know."""
    unseen = np.ones(len(graph.triples), dtype=bool)
    for seen in (model.snapshot for model in models):
        entity = np.array([seen.index.get(id_, -1) for id_ in graph.ids])
        relation = np.array([seen.relations.index(r) if r in seen.relations else -1 for r in graph.relations])
        heads, relations, tails = graph.triples.T
        rows = np.stack([entity[heads], relation[relations], entity[tails]], axis=1)
        unseen &= (rows >= 0).all(axis=1) & ~rows_among(rows.clip(min=0), seen.triples)
    return [graph.named_triple(row) for row in graph.triples[unseen]]
