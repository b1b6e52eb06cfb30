"""The public interface. PyTorch is imported by the first method that needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from neo4j import Driver

from kgstore.bulk import collector_paused
from kgstore.errors import InputError
from kgstore.files.graphs import Source, read_graph
from kgstore.files.questions import Question
from kgstore.neo4j.live import LiveGraph
from kgstore.registry.jobs import Job
from kgstore.registry.models import StoredModel
from kgstore.registry.schedules import Schedule
from kgstore.schema import Schema
from reasoner import jobs as queue
from reasoner import learning, loading
from reasoner.completion import audits, listing, writing
from reasoner.completion import review as reviews
from reasoner.completion.browse import browse
from reasoner.completion.runs import complete, history
from reasoner.learning import File, Questions
from reasoner.progress import SILENT, Progress
from reasoner.results import Answer, AnswerMetrics, RankMetrics, Result
from reasoner.settings import Settings
from reasoner.status import status
from reasoner.workspace import Workspace

if TYPE_CHECKING:
    from reasoner.answering import Answerer

P = ParamSpec("P")
T = TypeVar("T")

CHUNK = 10_000  # questions searched together


def _method(function: Callable[Concatenate[Workspace, P], T]) -> Callable[Concatenate[Reasoner, P], T]:
    """A function of the workspace as a method, with its signature and its docstring."""

    @wraps(function)
    def method(self: Reasoner, /, *arguments: P.args, **options: P.kwargs) -> T:
        return function(self.workspace, *arguments, **options)

    return method


class Reasoner:
    """One home and its graph. It is safe to share between threads.

    `settings` are named like the `REASONER_*` variables, in lower case, and win over them.
    A `driver` is used as it is, and stays open after `close`.
    """

    def __init__(self, home: File | None = None, *, driver: Driver | None = None, **settings: Any) -> None:
        self.workspace = Workspace(Settings(home=home, **settings), driver)
        self._current: tuple[str, Answerer, Schema] | None = None
        self._lock = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.workspace.close()

    def train(
        self,
        questions: Questions = (),
        *,
        dev: Questions = (),
        seed: int = 0,
        forget: bool = False,
        progress: Progress = SILENT,
    ) -> str:
        """Train on the graph, these questions and those stored earlier. Returns the new model's id."""
        batches = learning.read_batches(questions) + learning.read_batches(dev, dev=True)
        id_ = learning.train_model(
            self.workspace, seed=seed, progress=progress, batches=batches, forget=forget
        )
        self.workspace.registry.models.promote(id_)
        return id_

    def queue_train(
        self, questions: Questions = (), *, dev: Questions = (), seed: int = 0, forget: bool = False
    ) -> str:
        """Store the questions and leave the training to a worker. Returns the job's id."""
        batches = learning.read_batches(questions) + learning.read_batches(dev, dev=True)
        learning.store_questions(self.workspace, batches, forget=forget)
        return queue.enqueue(self.workspace, "train", seed=seed)

    def ask(self, question: str, *, topic: str | None = None, known_only: bool = False) -> Result:
        """`topic` is an entity's id or name. With `known_only`, no missing edge is predicted."""
        return next(self.ask_each([Question(question, topic=topic)], known_only=known_only))

    def ask_many(self, questions: Iterable[str | Question], *, known_only: bool = False) -> list[Result]:
        """One result for each question, in order, and much sooner than from `ask` in a loop."""
        with collector_paused():  # also between chunks, where it would scan every result so far
            return list(self.ask_each(questions, known_only=known_only))

    def ask_each(self, questions: Iterable[str | Question], *, known_only: bool = False) -> Iterator[Result]:
        """`ask_many` as a stream, for more results than memory holds."""
        if isinstance(questions, str):
            raise InputError("Expected a list of questions. For one question, use `ask`.")
        remaining = (q if isinstance(q, Question) else Question(q) for q in questions)
        while chunk := list(islice(remaining, CHUNK)):
            if not all(isinstance(question.text, str) for question in chunk):
                raise InputError("A question must be text.")
            answerer, graph = self._answerer()
            rejected = self.workspace.registry.verdicts.rejected()
            with collector_paused(len(chunk) > 1):
                results = answerer.ask_many(
                    graph, chunk, rejected=rejected, known_only=known_only, retrace=graph.retrace
                )
            yield from results

    def predict(self, head: str, relation: str, *, limit: int = 10) -> list[Answer]:
        """The likeliest tails, or with `~relation` the likeliest heads."""
        if limit < 1:
            raise InputError(f"The limit must be 1 or more, not {limit}.")
        answerer, graph = self._answerer()
        rejected = self.workspace.registry.verdicts.rejected()
        return answerer.predict(graph, head, relation, rejected=rejected, limit=limit)

    def evaluate(self, questions: Questions, *, known_only: bool = False) -> AnswerMetrics:
        """Ask labelled questions, and judge the answers."""
        labelled = [question for _, batch, _ in learning.read_batches(questions) for question in batch]
        if not labelled:
            raise InputError("There are no questions to evaluate.")
        snapshot = self.workspace.model()[1].snapshot
        from reasoner.evaluation import answer_metrics

        return answer_metrics(self.ask_each(labelled, known_only=known_only), labelled, snapshot)

    def evaluate_triples(
        self, triples: Source, *, filters: Iterable[Source] = (), tails_only: bool = False
    ) -> RankMetrics:
        """Filtered ranks of true triples. The graph's triples and these are always filtered."""
        filters = [filters] if isinstance(filters, str | Path) else filters
        tests, true = read_graph(triples).triples, read_graph(*filters).triples
        answerer, _ = self._answerer()
        from reasoner.evaluation import rank_metrics

        return rank_metrics(answerer, sorted(tests), filters=true, tails_only=tails_only)

    load = _method(loading.load)
    schema = _method(Workspace.discover)
    status = _method(status)

    complete = _method(complete)
    runs = _method(history)
    undo = _method(writing.undo)
    undo_all = _method(writing.undo_all)
    inferred = _method(listing.inferred)
    explain = _method(listing.explain)
    browse = _method(browse)

    review = _method(reviews.review)
    accept = _method(reviews.accept)
    reject = _method(reviews.reject)
    judge = _method(reviews.judge)
    export_review = _method(reviews.export_review)
    judge_file = _method(reviews.judge_file)
    reapply = _method(reviews.reapply)
    teach = _method(reviews.teach)
    rules = _method(audits.rules)
    audit = _method(audits.audit)

    follow = _method(queue.follow)
    add_schedule = _method(queue.add_schedule)
    use_model = _method(queue.use_model)
    prune_models = _method(queue.prune_models)

    def queue_complete(self, **options: Any) -> str:
        """Leave `complete` to a worker, with any of its options but `export`. Returns the job's id."""
        return queue.enqueue(self.workspace, "complete", **options)

    def jobs(self) -> list[Job]:
        return self.workspace.registry.jobs.all()

    def cancel(self, job: str) -> Job:
        return self.workspace.registry.jobs.cancel(job)

    def retry(self, job: str) -> Job:
        return self.workspace.registry.jobs.retry(job)

    def schedules(self) -> list[Schedule]:
        return self.workspace.registry.schedules.all()

    def remove_schedule(self, schedule: str) -> None:
        self.workspace.registry.schedules.remove(schedule)

    def models(self) -> list[StoredModel]:
        return self.workspace.registry.models.all()

    def _answerer(self) -> tuple[Answerer, LiveGraph]:
        """For the current model, which a job may have changed since the last question."""
        id_, model = self.workspace.model()
        with self._lock:
            if self._current is None or self._current[0] != id_:
                from reasoner.answering import Answerer

                closed = self.workspace.config.completion.closed
                answerer = Answerer(model, device=self.workspace.settings.device, closed=closed)
                self._current = id_, answerer, Schema.model_validate(model.source["mapping"])
            _, answerer, schema = self._current
        return answerer, self.workspace.graph(schema)
