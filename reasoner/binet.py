"""A trained model on path questions: decode -> search -> refine -> select."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import islice
from operator import itemgetter
from typing import TYPE_CHECKING

from kgstore.bulk import collector_paused
from kgstore.files.questions import Question
from kgstore.graph import Graph, Step
from kgstore.snapshot import relation_of
from reasoner.edges.proposals import HIGHEST_SCORE
from reasoner.edges.scorer import EdgeScorer
from reasoner.reading.decode.paths import Decoder
from reasoner.results import Answer, Result, Status
from reasoner.search.answers import (
    CANDIDATES,
    NOTABLE,
    SELECTED,
    SEVERAL_CHAINS,
    Ranking,
    is_answer,
    named,
)
from reasoner.search.beam import LIMIT, Asserted, Predict, Predictions, search
from reasoner.search.memory import AnswerMemory
from reasoner.search.paths import Walk
from reasoner.search.prefetch import search_prefetched
from reasoner.search.shortlist import Candidate, Guesses, Shortlist, Shortlister

if TYPE_CHECKING:
    from reasoner.runtime import Runtime

FOUND = 0.01  # the score from which the beam, which tries only a slot's best few, mostly finds a proposal
STAGED = 256  # shortlists that refinement and selection take together


class BiNet:
    """Safe to share between threads. Methods take the scorer as it stands, since verdicts change it."""

    def __init__(self, scorer: EdgeScorer, device: str = "auto") -> None:
        self.model, self.device, self._scorer = scorer.model, device, scorer
        snapshot, language = self.model.snapshot, self.model.language
        self.decoder = Decoder(
            snapshot, scorer.types, language, lambda wordings: self.runtime.parse(wordings)
        )
        self.shortlister = Shortlister(snapshot, scorer.types, AnswerMemory(**self.model.arrays("recall")))
        self._has_stages = bool(self.model.arrays("refiner") or self.model.arrays("selector"))
        self.coverage = cache(self._coverage)
        if device == "cuda":
            _ = self.runtime  # a missing GPU is an error now, not at the first new wording

    @cached_property
    def runtime(self) -> "Runtime":
        """Only a new wording, refinement and selection need torch."""
        from reasoner.runtime import Runtime

        return Runtime(self.model, self.device)

    def ask_many(self, graph: Graph, questions: Sequence[Question]) -> list[Result]:
        """What the model makes of questions by itself and with no server, by which models are compared.

        A question about several entities needs Cypher, and is declined.
        """
        decoded = self.decoder.read(graph, questions)
        paths = [each.query if each.query and len(each.query.walks) == 1 else None for each in decoded]
        walks = list(dict.fromkeys(path.walks[0] for path in paths if path))
        graph, rankings = self.rank(graph, self._scorer, walks)
        ranked, results = dict(zip(walks, rankings, strict=True)), []
        for question, path in zip(questions, paths, strict=True):
            if path is None:
                results.append(Result(question.text, "not_understood"))
                continue
            listed = ranked[path.walks[0]].candidates
            found = named(listed, graph.entities([candidate.id for candidate in listed]), path.label)
            answers = tuple(filter(is_answer, found))
            status: Status = "answered" if answers else "nothing_known"
            results.append(
                Result(question.text, status, answers=answers, candidates=tuple(found[:CANDIDATES]))
            )
        return results

    def rank(self, graph: Graph, scorer: EdgeScorer, walks: Sequence[Walk]) -> tuple[Graph, list[Ranking]]:
        """The graph comes back with what was prefetched for a single walk."""
        graph, searched = self.shortlists(graph, scorer, walks)
        rankings = []
        while some := list(islice(searched, STAGED if self._has_stages else 1)):
            refined = self._refine_and_select([shortlist for shortlist, _ in some])
            rankings += [
                Ranking(_answers(shortlist, scores), truncated)
                for (shortlist, truncated), scores in zip(some, refined, strict=True)
            ]
        return graph, rankings

    def shortlists(
        self, graph: Graph, scorer: EdgeScorer, walks: Sequence[Walk]
    ) -> tuple[Graph, Iterator[tuple[Shortlist, bool]]]:
        """Each walk's candidates, and whether its search was truncated."""
        guesses: Iterable[Guesses] = map(partial(self._guesses, scorer), walks)
        if len(walks) == 1:
            (only,) = guesses = list(guesses)
            graph, found = search_prefetched(
                graph, self.model.snapshot, self.predictor(scorer), walks, (*only.remembered, *only.popular)
            )
        else:
            found = search(graph, self.predictor(scorer), walks)
        return graph, (
            (self.shortlister(walk, own, guessed), own.truncated)
            for walk, own, guessed in zip(walks, found, guesses, strict=True)
        )

    @collector_paused()
    def cases(self, questions: Sequence[Question]) -> list[tuple[Shortlist, frozenset[int]]]:
        """What refinement and selection learn from: each question's shortlist, and its right answers."""
        snapshot = self.model.snapshot
        decoded = zip(self.decoder.read(snapshot, questions), questions, strict=True)
        asked = [(each.query.walks[0], q) for each, q in decoded if each.query and each.query.plain]
        _, shortlists = self.shortlists(snapshot, self._scorer, [walk for walk, _ in asked])
        return [
            (shortlist, frozenset(n for text in q.answers if (n := snapshot.resolve(text)) is not None))
            for (shortlist, _), (_, q) in zip(shortlists, asked, strict=True)
        ]

    @staticmethod
    def predictor(scorer: EdgeScorer) -> Predict:
        """The scorer's beam step. It has the beam's limit, so that one prefetch serves both."""
        return partial(scorer.step, limit=LIMIT)

    def knows(self, walk: Walk) -> bool:
        """Whether the model was trained with the walk's relations, and for paths that long."""
        steps = self.model.snapshot.step_index
        return len(walk.path) <= self.model.language.max_hops and all(step in steps for step in walk.path)

    def _guesses(self, scorer: EdgeScorer, walk: Walk) -> Guesses:
        """Remembered and popular answers, less those that a rejected edge would lead to."""
        guesses = self.shortlister.guesses(walk)
        if not (scorer.knowledge.closed or scorer.knowledge.rejected):
            return guesses
        relations = {step.relation for step in walk.path}
        if not scorer.knowledge.closed.isdisjoint(relations):
            return Guesses()
        if not (rejected := [edge for edge in scorer.knowledge.rejected if edge.relation in relations]):
            return guesses

        def by_rejected_edges(graph: Graph, asserted: Asserted, step: Step) -> Predictions:
            ends: dict[str, list[tuple[str, float, float]]] = {}
            for head, relation, tail in rejected:
                source, target = (tail, head) if step.reverse else (head, tail)
                if relation == step.relation and source in asserted:
                    ends.setdefault(source, []).append((target, HIGHEST_SCORE, 1.0))
            return ends

        return guesses.without(next(search(self.model.snapshot, by_rejected_edges, [walk])).hits)

    def _refine_and_select(self, shortlists: Sequence[Shortlist]) -> list[list[float]]:
        """The score of each candidate, and then of each of the rest."""
        if not self._has_stages:
            return [[c.score for c in (*shortlist.candidates, *shortlist.rest)] for shortlist in shortlists]
        filled = [shortlist for shortlist in shortlists if shortlist.candidates]
        probabilities, refined = iter(self.runtime.stages.probabilities(filled, self.shortlister)), []
        for shortlist in shortlists:
            scores = [min(next(probabilities), HIGHEST_SCORE) for _ in shortlist.candidates]
            least = {False: 1.0, True: 1.0}  # the rest came after these, known or not, and stay behind them
            for candidate, score in zip(shortlist.candidates, scores, strict=True):
                least[candidate.known] = min(least[candidate.known], score)
            refined.append(scores + [min(c.score, least[c.known]) for c in shortlist.rest])
        return refined

    def _coverage(self, step: Step) -> float:
        """The share of a step's true edges that are asserted or that the beam finds, by their probability.

        Only labelled answers show how much is missing. Without them, nothing is taken to be.
        """
        snapshot, answers = self.model.snapshot, self.model.summary.get("answers")
        if not answers or step not in snapshot.step_index or step.relation in self._scorer.knowledge.closed:
            return 1.0
        relation, proposals = relation_of(snapshot.step_index[step]), self.model.proposals
        own = proposals.scores[proposals.triples[:, 1] == relation]
        found = 1 + float(own[own >= FOUND].sum() / (snapshot.triples[:, 1] == relation).sum())
        return min(1.0, found * (1 - answers["missing_share"]))


def _answers(shortlist: Shortlist, scores: Sequence[float]) -> list[Answer]:
    """Best first, and as yet without names."""
    candidates = zip(scores, shortlist.candidates + shortlist.rest, strict=True)
    return [
        Answer(c.id, "", score, c.known, c.hit.chain, "" if c.known else _reason(c, score))
        for place, (score, c) in enumerate(sorted(candidates, key=itemgetter(0), reverse=True))
        if c.known or place < 2 * CANDIDATES or score >= SELECTED
    ]


def _reason(candidate: Candidate, score: float) -> str:
    """What a score rests on where its likeliest chain does not explain it."""
    searched, _, (probability, best, _, branches), remembered, _ = candidate
    if remembered > probability:
        reason = "The answers of a labelled question include it."
    elif not branches:
        reason = "It is a common answer to such questions."
    else:
        reason = SEVERAL_CHAINS if probability > best + NOTABLE else ""
    if abs(score - searched) > NOTABLE:
        return f"{reason} Labelled questions like this one move its score from {searched:.2f}.".lstrip()
    return reason
