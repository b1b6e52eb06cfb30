"""`ask` and `query` for one home: the database as it is now, the owner's corrections, and any model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from itertools import islice
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

from kgstore.bulk import collector_paused
from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import Entity
from kgstore.neo4j.connection import QueryTimeoutError
from kgstore.neo4j.runner import run_many
from kgstore.query.builder import Rows
from kgstore.query.check import check
from kgstore.query.form import check_form
from kgstore.query.scope import entity_ids
from kgstore.query.serial import from_json
from kgstore.query.table import Table
from kgstore.query.tree import Query
from reasoner import declined
from reasoner.answering import Answerer, Trained
from reasoner.entities import resolve_entities
from reasoner.reading.reading import Reading
from reasoner.results import Link, Result
from reasoner.search.shapes import substituted
from reasoner.workspace import Workspace

if TYPE_CHECKING:
    from reasoner.catalog import Known
    from reasoner.reading.corrections import Corrections
    from reasoner.reading.decode.paths import Decoder
    from reasoner.reading.reader import Reader

T = TypeVar("T")
QueryLike = Query | Rows | dict[str, Any] | str

CHUNK = 10_000  # questions searched together
CACHED_ENTITIES = 100_000
TOO_SLOW = "The query takes longer than the time limit. Narrow the question."

_tables: ContextVar[dict[Query, Table]] = ContextVar("tables")  # what reading these questions has run


class Asker:
    """Safe to share between threads. What it keeps is built again when what it rests on changes."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._kept: dict[str, tuple[tuple[object, ...], Any]] = {}
        self._lock = RLock()

    def ask_each(
        self, questions: Iterable[str | Question], *, known_only: bool = False, logged: bool = False
    ) -> Iterator[Result]:
        if isinstance(questions, str):
            raise InputError("Expected a list of questions. For one question, use `ask`.")
        remaining = (q if isinstance(q, Question) else Question(q) for q in questions)
        while chunk := list(islice(remaining, CHUNK)):
            if not all(isinstance(question.text, str) for question in chunk):
                raise InputError("A question must be text.")
            with collector_paused(len(chunk) > 1):
                results = self._ask(chunk, known_only)
            if logged:
                declined.record(self.workspace, results)
            yield from results

    def query(self, given: QueryLike, *, known_only: bool = False) -> Result:
        known = self.workspace.catalog.current()
        query, linked = self.checked(given, known)
        reading = Reading(query=query, confidence=1.0, linked=linked)
        answerer = self._answerer(known, None if known_only else self.trained(known))
        return answerer.results([""], [reading], searched=not known_only)[0]

    def warm_up(self) -> None:
        self.reader(known := self.workspace.catalog.current())
        if decoder := _decoder(self.trained(known)):
            decoder.warm_up()

    def checked(self, given: QueryLike, known: "Known") -> tuple[Query, tuple[Link, ...]]:
        """A query that fits the schema, with an id for each entity that it gave by name."""
        given = given.query if isinstance(given, Rows) else given
        query = given if isinstance(given, Query) else from_json(given)
        check_form(query)
        texts, seen = entity_ids(query), self._keep("entities", (known,), dict[str, Entity])
        entities = {text: seen[text] for text in texts if text in seen}
        entities |= resolve_entities(known, [text for text in texts if text not in entities])
        if len(seen) < CACHED_ENTITIES:
            seen.update((entity.id, entity) for entity in entities.values())
        if any(text != entity.id for text, entity in entities.items()):
            query = substituted(query, {text: entity.id for text, entity in entities.items()})
        check(query, known.schema)  # only now, since an id tells the label of its entity
        return query, tuple(Link(text, entity.id, entity.name) for text, entity in entities.items())

    def trained(self, known: "Known") -> Trained | None:
        """For the current model, which a job may have changed since the last question."""
        if self.workspace.registry.models.current() is None:
            return None
        from reasoner.binet import BiNet
        from reasoner.scoring import scorer

        now = scorer(self.workspace)
        binet = self._keep("binet", (now.model,), lambda: BiNet(now, self.workspace.settings.device))
        return Trained(binet, now, known.withheld(now.model.source["mapping"], now.model.snapshot))

    def reader(self, known: "Known") -> "Reader":
        config = self.workspace.config

        def build() -> "Reader":
            from reasoner.reading.composer import Composer
            from reasoner.reading.reader import Reader

            def run(query: Query) -> Table:
                return self.match(known, [query])[0]

            composer = Composer(
                known.schema, known.values, config.reading, run, synonyms=config.model.synonyms
            )
            return Reader(known.schema, known.graph, known.values, composer)

        return self._keep("reader", (known, config.reading, config.model), build)

    def match(self, known: "Known", queries: Sequence[Query]) -> list[Table]:
        tables = _tables.get({})
        new = [query for query in queries if query not in tables]
        tables.update(zip(new, run_many(self.workspace.database, known.schema, new), strict=True))
        return [tables[query] for query in queries]

    def _ask(self, questions: Sequence[Question], known_only: bool) -> list[Result]:
        trained = self.trained(known := self.workspace.catalog.current())
        if not known.schema.labels:
            raise InputError(
                "The graph is empty. Run `reasoner load FILE`, or set REASONER_NEO4J_URI to your own server."
            )
        texts = [question.text.encode(errors="replace").decode() for question in questions]
        context = _tables.set({})
        try:
            hidden = trained.withheld.entities if trained else ()
            readings = self.reader(known).read(questions, self._corrections(known), _decoder(trained), hidden)
            return self._answerer(known, None if known_only else trained).results(texts, readings)
        except QueryTimeoutError:
            if len(questions) == 1:
                return [Result(texts[0], "unsupported", TOO_SLOW)]
        finally:
            _tables.reset(context)
        return [result for question in questions for result in self._ask([question], known_only)]

    def _answerer(self, known: "Known", trained: Trained | None) -> Answerer:
        return Answerer(known.schema, known.graph, lambda queries: self.match(known, queries), trained)

    def _corrections(self, known: "Known") -> "Corrections":
        from reasoner.reading.corrections import Corrections

        stored = self.workspace.registry.questions
        return self._keep(
            "corrections",
            (known, stored.latest()),
            lambda: Corrections(stored.with_queries(), known.schema, known.graph, known.values),
        )

    def _keep(self, name: str, grounds: tuple[object, ...], build: Callable[[], T]) -> T:
        with self._lock:
            if name not in self._kept or self._kept[name][0] != grounds:
                self._kept[name] = grounds, build()
            return self._kept[name][1]


def _decoder(trained: Trained | None) -> "Decoder | None":
    return trained.binet.decoder if trained and trained.binet.decoder.is_trained else None
