"""A trained model on path questions: decode -> search -> refine -> select."""

from collections.abc import Sequence

from kgstore.files.questions import Question
from kgstore.graph import Graph
from reasoner.answering import Answerer
from reasoner.edges.scorer import EdgeScorer
from reasoner.results import Result
from reasoner.search.shortlist import Shortlist


class BiNet:
    def __init__(self, scorer: EdgeScorer, device: str = "auto") -> None:
        self.model, self._rejected = scorer.model, scorer.knowledge.rejected
        self._answerer = Answerer(scorer.model, device=device, closed=scorer.knowledge.closed)
        self.shortlister = self._answerer.shortlister

    def ask_many(self, graph: Graph, questions: Sequence[Question]) -> list[Result]:
        return self._answerer.ask_many(graph, questions, rejected=self._rejected)

    def cases(self, questions: Sequence[Question]) -> list[tuple[Shortlist, frozenset[int]]]:
        """What refinement and selection learn from: each question's shortlist, and its right answers."""
        snapshot = self.model.snapshot
        readings = zip(self._answerer.reader.read(snapshot, questions), questions, strict=True)
        asked = [(r.query.walks[0], q) for r, q in readings if r.query and r.query.plain]
        _, shortlists = self._answerer.shortlists(snapshot, [walk for walk, _ in asked], self._rejected)
        return [
            (shortlist, frozenset(n for text in q.answers if (n := snapshot.resolve(text)) is not None))
            for (shortlist, _), (_, q) in zip(shortlists, asked, strict=True)
        ]
