"""question -> link -> parse -> search -> refine -> select -> Result"""

from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from rapidfuzz import process

from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import Entity, Graph, Path, Step, Triple
from reasoner.edges.predictor import Predictions, Predictor
from reasoner.edges.proposals import HIGHEST_SCORE
from reasoner.graph.entity_types import EntityTypes
from reasoner.model import Model
from reasoner.reading.decode.paths import MAX_ENTITIES, Reader, Reading
from reasoner.reading.decode.routes import Query, Walk
from reasoner.results import Answer, Edge, Result
from reasoner.search.beam import MAX_ANSWERS, Predict, search
from reasoner.search.memory import AnswerMemory
from reasoner.search.prefetch import prefetch
from reasoner.search.shortlist import Candidate, Guesses, Shortlist, Shortlister

if TYPE_CHECKING:
    from reasoner.runtime import Runtime

Retrace = Callable[[Sequence[tuple[str, Path, bool]], str | None], str]
SELECTED = 0.5
CANDIDATES = 10
RANKED = 100  # candidates from each source when one slot is ranked in full

_Searched = list[tuple[Shortlist, bool]]  # each walk's candidates, and whether its search was truncated
_Joined = list[tuple[float, str, list[Candidate]]]  # score, entity, and how each walk reaches it; best first


class Answerer:
    """Safe to share between threads."""

    def __init__(self, model: Model, *, device: str = "auto", closed: Collection[str] = ()) -> None:
        self.model, self.device, self.closed = model, device, frozenset(closed)
        snapshot = model.snapshot
        types, scored = EntityTypes(snapshot, snapshot.triples), model.arrays("graph").get("scored")
        self.reader = Reader(snapshot, types, model.language, lambda wordings: self.runtime.parse(wordings))
        ranking = cache(partial(model.ranking, device))
        self.predictor = Predictor(snapshot, types, model.proposals, scored, ranking)
        self.shortlister = Shortlister(snapshot, types, AnswerMemory(**model.arrays("recall")))
        if device == "cuda":
            _ = self.runtime  # a missing GPU is an error now, not at the first new wording

    @cached_property
    def runtime(self) -> "Runtime":
        """Only a new wording, refinement and selection need torch."""
        from reasoner.runtime import Runtime

        return Runtime(self.model, self.device)

    def ask_many(
        self,
        graph: Graph,
        questions: Sequence[Question],
        *,
        rejected: Collection[Triple] = (),
        known_only: bool = False,
        retrace: Retrace | None = None,
    ) -> list[Result]:
        readings = self.reader.read(graph, questions)
        queries = [reading.query for reading in readings if reading.query]
        walks = list(dict.fromkeys(walk for query in queries for walk in query.walks))
        graph, shortlists = self.shortlists(graph, walks, rejected, known_only=known_only)
        searched = dict(zip(walks, shortlists, strict=True))
        plain = [] if known_only else list(dict.fromkeys(query.walks[0] for query in queries if query.plain))
        refined = dict(
            zip(plain, self._refine_and_select([searched[walk][0] for walk in plain]), strict=True)
        )
        joined = {
            query: _join(
                [refined[w] if query.plain and refined else _everything(searched[w][0]) for w in query.walks]
            )
            for query in queries
        }
        # Names come from the live graph, which also drops whatever was deleted since training.
        wanted = {id_ for query, found in joined.items() for _, id_, _ in _worth_showing(query, found)}
        live = graph.entities(wanted | {walk.start for walk in walks})
        return [
            _result(question, reading, joined[query], live, any(searched[w][1] for w in query.walks), retrace)
            if (query := reading.query)
            else Result(question.text, reading.status, reading.message, alternatives=reading.alternatives)
            for question, reading in zip(questions, readings, strict=True)
        ]

    def shortlists(
        self, graph: Graph, walks: Sequence[Walk], rejected: Collection[Triple], *, known_only: bool = False
    ) -> tuple[Graph, _Searched]:
        """The graph comes back with what was read ahead for a single question."""
        rejected = frozenset(rejected)
        predict: Predict | None = None if known_only else self._predicted
        guesses = [
            self.shortlister.guesses(walk)
            if predict and self.closed.isdisjoint(step.relation for step in walk.path)
            else Guesses()
            for walk in walks
        ]
        if 0 < len(walks) <= MAX_ENTITIES:
            guessed = (id_ for own in guesses for id_ in (*own.remembered, *own.popular))
            graph, predict = prefetch(graph, self.model.snapshot, predict, walks, guessed)
        return graph, [
            (self.shortlister(walk, found, own, rejected), found.truncated)
            for walk, found, own in zip(walks, search(graph, predict, walks, rejected), guesses, strict=True)
        ]

    def _predicted(self, ids: Collection[str], step: Step) -> Predictions:
        return {} if step.relation in self.closed else self.predictor(ids, step)

    def _refine_and_select(self, shortlists: Sequence[Shortlist]) -> list[list[Candidate]]:
        if not (self.model.arrays("refiner") or self.model.arrays("selector")):
            return list(map(_everything, shortlists))
        scores = iter(
            self.runtime.stages.probabilities([s for s in shortlists if s.candidates], self.shortlister)
        )
        refined = []
        for shortlist in shortlists:
            listed = [Candidate(min(next(scores), HIGHEST_SCORE), *c[1:]) for c in shortlist.candidates]
            least = {
                known: min((c.score for c in listed if c.known == known), default=1.0)
                for known in (False, True)
            }
            refined.append(listed + [Candidate(min(c.score, least[c.known]), *c[1:]) for c in shortlist.rest])
        return refined

    def predict(
        self, graph: Graph, head: str, relation: str, *, rejected: Collection[Triple] = (), limit: int = 10
    ) -> list[Answer]:
        """The asserted ends of a slot, then the `limit` likeliest missing ones."""
        snapshot, step = self.model.snapshot, Step.parse(relation)
        if step not in snapshot.step_index:
            near = " or ".join(
                repr(name) for name, *_ in process.extract(step.relation, snapshot.relations, limit=3)
            )
            raise InputError(f"The model has no relation {step.relation!r}. Did you mean {near}?")
        source = self.reader.entity(graph, head)
        guesses = {
            id_: p
            for id_, p in self._guesses(source, step, limit)
            if step.triple(source, id_) not in rejected
        }
        expected = [
            *snapshot.neighbours([source], step, MAX_ANSWERS).get(source, ()),
            *_best_first(guesses)[:limit],
        ]
        graph = graph.prefetch({step: {source}}, set(expected), MAX_ANSWERS)
        asserted = graph.neighbours([source], step, MAX_ANSWERS).get(source)
        if asserted is None:
            raise InputError(f"{head!r} is no longer in the graph.")
        scores, count = guesses | dict.fromkeys(asserted, 1.0), len(asserted) + limit
        ranked = _best_first(scores)
        live = graph.entities(best := ranked[:count])
        if len(live) < len(best):  # some were deleted since training
            live = graph.entities(ranked)
            best = [id_ for id_ in ranked if id_ in live][:count]
        return [
            Answer(
                id_,
                live[id_].name,
                scores[id_],
                scores[id_] == 1,
                (Edge(*step.triple(source, id_), scores[id_]),),
            )
            for id_ in best
        ]

    def _guesses(self, source: str, step: Step, limit: int) -> list[tuple[str, float]]:
        snapshot = self.model.snapshot
        if source not in snapshot.index or step.relation in self.closed:
            return []
        sources = np.array([snapshot.index[source]])
        (ranked,) = self.predictor.rank(sources, snapshot.step_index[step], max(RANKED, limit)).values()
        return [(snapshot.ids[i], p) for i, p in ranked.items()]


def _best_first(scores: dict[str, float]) -> list[str]:
    return sorted(scores, key=lambda id_: (-scores[id_], id_))


def _everything(shortlist: Shortlist) -> list[Candidate]:
    return shortlist.candidates + shortlist.rest


def _join(reached: Sequence[list[Candidate]]) -> _Joined:
    """The entities that every walk reaches. Ties keep the first walk's order."""
    joined = [(c.score, c.id, [c]) for c in reached[0]]
    for candidates in reached[1:]:
        other = {c.id: c for c in candidates}
        joined = [
            (score * other[id_].score, id_, [*ways, other[id_]])
            for score, id_, ways in joined
            if id_ in other
        ]
    return sorted(joined, key=lambda item: -item[0])


def _selected(score: float, ways: list[Candidate]) -> bool:
    return score >= SELECTED or all(c.known for c in ways)


def _worth_showing(query: Query, found: _Joined) -> _Joined:
    spare = len(found) if query.label else CANDIDATES + 2  # some may be deleted, or of another label
    return [item for i, item in enumerate(found) if i < spare or _selected(item[0], item[2])]


def _result(
    question: Question,
    reading: Reading,
    found: _Joined,
    live: dict[str, Entity],
    truncated: bool,
    retrace: Retrace | None,
) -> Result:
    query = reading.query
    assert query is not None
    if gone := [link for link in reading.linked if link.id not in live]:
        return Result(question.text, "no_entity", f"{gone[0].name!r} is no longer in the graph.")
    answers, candidates = [], []
    for score, id_, ways in _worth_showing(query, found):
        if id_ in live and (query.label is None or query.label in live[id_].labels):
            evidence = tuple(
                edge for walk, c in zip(query.walks, ways, strict=True) for edge in _edges(walk, c)
            )
            candidates.append(Answer(id_, live[id_].name, score, all(c.known for c in ways), evidence))
            if _selected(score, ways):
                answers.append(candidates[-1])
    topic, *conditions = query.walks
    return Result(
        question.text,
        "answered" if answers else "nothing_known",
        None if answers else "The graph holds no answer, and no missing edge is likely enough to give one.",
        topic.start,
        tuple(map(str, topic.path)),
        tuple((walk.start, tuple(map(str, walk.path))) for walk in conditions),
        reading.confidence,
        retrace(query.walks, query.label) if retrace else None,
        truncated or len(answers) > MAX_ANSWERS,
        tuple(answers[:MAX_ANSWERS]),
        tuple(candidates[:CANDIDATES]),
        reading.linked,
        reading.alternatives,
    )


def _edges(walk: Walk, candidate: Candidate) -> list[Edge]:
    source, edges = walk.start, []
    if len(walk.path) == 1 and not candidate.known:
        return [Edge(*walk.path[0].triple(source, candidate.id), candidate.score)]
    for step, (target, score) in zip(walk.path, candidate.hit.chain, strict=False):
        edges.append(
            Edge(target, step.relation, source, score)
            if step.reverse
            else Edge(source, step.relation, target, score)
        )
        source = target
    return edges
