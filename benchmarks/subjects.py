"""What a benchmark row drives: the public interface on a private Neo4j, or the same models from files."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.inputs import write_questions
from kgstore.files.graphs import Source, read_graph
from kgstore.files.questions import Question
from kgstore.graph import Triple
from reasoner.binet import BiNet
from reasoner.config import Learning
from reasoner.edges.proposals import SURE
from reasoner.edges.scorer import EdgeScorer
from reasoner.link_prediction import rank_metrics
from reasoner.model import Model
from reasoner.results import RankMetrics, Result


class Served:
    """`Reasoner` in an empty home."""

    def __init__(self, reasoner: Any, folder: Path) -> None:
        self.reasoner, self.folder = reasoner, folder

    def load(self, *sources: Source, entities: Source | None = None) -> None:
        self.reasoner.load(*sources, entities=entities)

    def train(self, questions: Sequence[Question], seed: int = 0) -> None:
        self.reasoner.train([write_questions(self.folder, questions)] if questions else [], seed=seed)
        self.model: Model = self.reasoner.workspace.model()[1]

    def ask(self, questions: Sequence[Question], known_only: bool = False) -> list[Result]:
        return self.reasoner.ask_many(questions, known_only=known_only)

    def rank(self, triples: Path, filters: Sequence[Path], tails_only: bool = False) -> RankMetrics:
        return self.reasoner.evaluate_triples(triples, filters=filters, tails_only=tails_only)

    def complete(self) -> set[Triple]:
        self.reasoner.complete()
        return {edge.triple for edge in self.reasoner.inferred()}


class FromFiles:
    """No server, and so no composer: the model alone. `complete` gives the edges that would be written."""

    def __init__(self, learning: Learning) -> None:
        self.learning = learning

    def load(self, *sources: Source, entities: Source | None = None) -> None:
        self.snapshot = read_graph(*sources, entities=entities).snapshot()

    def train(self, questions: Sequence[Question], seed: int = 0) -> None:
        from reasoner.training.pipeline import train

        self.model = train(self.snapshot, questions, learning=self.learning, seed=seed)
        self.scorer = EdgeScorer(self.model)
        self.binet = BiNet(self.scorer)

    def ask(self, questions: Sequence[Question], known_only: bool = False) -> list[Result]:
        if known_only:
            raise SystemExit("This row needs a server. Leave out --from-files.")
        return self.binet.ask_many(self.snapshot, questions)

    def rank(self, triples: Path, filters: Sequence[Path], tails_only: bool = False) -> RankMetrics:
        tested, true = read_graph(triples).triples, read_graph(*filters).triples
        return rank_metrics(self.scorer, tested, filters=true, tails_only=tails_only)

    def complete(self) -> set[Triple]:
        proposals = self.model.proposals
        sure = map(self.snapshot.named_triple, proposals.triples[proposals.scores >= SURE].tolist())
        return {triple for triple in sure if triple.relation not in self.snapshot.properties}


Subject = Served | FromFiles


@contextmanager
def served(home: Path | None) -> Iterator[Served]:
    from reasoner import Reasoner

    with tempfile.TemporaryDirectory() as folder, Reasoner(home=home or Path(folder) / "home") as reasoner:
        try:
            yield Served(reasoner, Path(folder))
        finally:
            reasoner.workspace.server.stop()
