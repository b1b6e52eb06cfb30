"""The public interface. PyTorch is imported by the first method that needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from neo4j import Driver

from kgstore.bulk import collector_paused
from kgstore.files.graphs import Source, read_graph
from kgstore.files.questions import Question
from kgstore.registry.jobs import Job
from kgstore.registry.models import StoredModel
from kgstore.registry.schedules import Schedule
from reasoner import checking, learning, loading, teaching
from reasoner import jobs as queue
from reasoner.asking import Asker, QueryLike
from reasoner.completion import audits, listing, verdicts, writing
from reasoner.completion import review as reviews
from reasoner.completion.browse import browse
from reasoner.completion.runs import complete, history
from reasoner.declined import most_declined
from reasoner.evaluation import answer_metrics
from reasoner.learning import File, Questions
from reasoner.predicting import predict
from reasoner.progress import SILENT, Progress
from reasoner.results import AnswerMetrics, RankMetrics, Result
from reasoner.settings import Settings
from reasoner.status import status
from reasoner.workspace import Workspace

P = ParamSpec("P")
T = TypeVar("T")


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
        self._asker = Asker(self.workspace)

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
        return learning.train_model(
            self.workspace, seed=seed, progress=progress, batches=batches, forget=forget, promote=True
        )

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
        return self._asker.ask_each(questions, known_only=known_only, logged=True)

    def query(self, query: QueryLike, *, known_only: bool = False) -> Result:
        """Answer a typed query: a result's `query`, its JSON text, or one built with `reasoner.q`."""
        return self._asker.query(query, known_only=known_only)

    def warm_up(self) -> None:
        """Do now what the first question would wait for."""
        self._asker.warm_up()

    def teach(
        self,
        question: str,
        answers: Sequence[str] | str = (),
        *,
        topic: str | None = None,
        path: Sequence[str] = (),
        query: QueryLike | None = None,
    ) -> Question:
        """Store a question's query or its whole answer. If the result has a `query`, it holds at once."""
        return teaching.teach(self._asker, question, answers, topic=topic, path=path, query=query)

    def evaluate(self, questions: Questions, *, known_only: bool = False) -> AnswerMetrics:
        """Ask labelled questions, and judge the answers."""
        labelled = [question for _, batch, _ in learning.read_batches(questions) for question in batch]
        gold = [self._with_answers(question) for question in labelled]
        return answer_metrics(self._asker.ask_each(gold, known_only=known_only), gold)

    def evaluate_triples(
        self, triples: Source, *, filters: Iterable[Source] = (), tails_only: bool = False
    ) -> RankMetrics:
        """Filtered ranks of true triples. The graph's triples and these are always filtered."""
        filters = [filters] if isinstance(filters, str | Path) else filters
        tests, true = read_graph(triples).triples, read_graph(*filters).triples
        from reasoner.link_prediction import rank_metrics
        from reasoner.scoring import scorer

        return rank_metrics(scorer(self.workspace), sorted(tests), filters=true, tails_only=tails_only)

    predict = _method(predict)
    score = _method(checking.score)
    check = _method(checking.check)
    declined = _method(most_declined)
    load = _method(loading.load)
    loads = _method(loading.loads)
    schema = _method(Workspace.discover)
    status = _method(status)
    switch_database = _method(Workspace.switch_database)

    complete = _method(complete)
    runs = _method(history)
    undo = _method(writing.undo)
    undo_all = _method(writing.undo_all)
    inferred = _method(listing.inferred)
    explain = _method(listing.explain)
    browse = _method(browse)

    review = _method(reviews.review)
    accept = _method(verdicts.accept)
    reject = _method(verdicts.reject)
    judge = _method(verdicts.judge)
    export_review = _method(reviews.export_review)
    judge_file = _method(reviews.judge_file)
    reapply = _method(verdicts.reapply)
    rules = _method(audits.rules)
    audit = _method(audits.audit)
    audit_file = _method(audits.audit_file)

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

    def _with_answers(self, question: Question) -> Question:
        """A question that is labelled by its query alone has the answers that the query gives."""
        if question.query is None or replace(question, query=None).labelled:
            return question
        gold = self.query(question.query)
        if len(gold.columns) > 1:
            return replace(question, rows=tuple(map(tuple, gold.rows)))
        return replace(question, answers=tuple(answer.id for answer in gold.answers))
