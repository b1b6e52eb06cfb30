"""`ask` and `query` for one home: the database as it is now, the owner's corrections, and any model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import partial
from itertools import islice
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

from kgstore.bulk import collector_paused
from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import Entity
from kgstore.neo4j.connection import QueryTimeoutError
from kgstore.neo4j.runner import planning, run_many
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
from reasoner.scoring import scorer
from reasoner.search.shapes import substituted
from reasoner.workspace import Workspace

if TYPE_CHECKING:
    from kgstore.registry import State
    from reasoner.catalog import Known, Moment
    from reasoner.reading.corrections import Corrections
    from reasoner.reading.decode.paths import Decoder
    from reasoner.reading.reader import Reader

T = TypeVar("T")
QueryLike = Query | Rows | dict[str, Any] | str

CHUNK = 50_000  # questions searched together
CACHED_ENTITIES = 100_000
TOO_SLOW = "The query takes longer than the time limit. Narrow the question."
EMPTY = "The graph is empty. Run `reasoner load FILE`, or set REASONER_NEO4J_URI to your own server."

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
        query = well_formed(given)

        def answer(moment: "Moment") -> Result:
            checked, linked = self.checked(query, moment)
            trained = None if known_only else self.trained(moment, self.workspace.registry.state())
            reading = Reading(query=checked, confidence=1.0, linked=linked)
            return self._answerer(moment.known, trained).results([""], [reading], searched=not known_only)[0]

        return self.workspace.catalog.at_present(answer)

    def warm_up(self) -> None:
        self.reader((moment := self.workspace.catalog.now()).known)
        if decoder := _decoder(self.trained(moment, self.workspace.registry.state())):
            decoder.warm_up()

    def checked(self, query: Query, moment: "Moment") -> tuple[Query, tuple[Link, ...]]:
        """A `well_formed` query that fits the schema, with an id for each entity that it gave by name."""
        texts, seen = entity_ids(query), self._keep("entities", (moment,), dict[str, Entity])
        entities = {text: seen[text] for text in texts if text in seen}
        entities |= resolve_entities(moment.known, [text for text in texts if text not in entities])
        if len(seen) < CACHED_ENTITIES:
            seen.update((entity.id, entity) for entity in entities.values())
        if any(text != entity.id for text, entity in entities.items()):
            query = substituted(query, {text: entity.id for text, entity in entities.items()})
        check(query, moment.known.schema)  # only now, since an id tells the label of its entity
        return query, tuple(Link(text, entity.id, entity.name) for text, entity in entities.items())

    def trained(self, moment: "Moment", state: "State") -> Trained | None:
        """For the current model and verdicts, which may have changed since the last question."""
        if state.model is None:
            return None
        grounds = (state.model, state.verdicts, self.workspace.config.completion)
        now = self._keep("scorer", grounds, lambda: scorer(self.workspace))

        def build() -> Trained:
            from reasoner.binet import BiNet
            from reasoner.mirror import Mirror

            model = now.model
            binet = self._keep("binet", (model,), lambda: BiNet(now, self.workspace.settings.device))
            mirror = self._keep("mirror", (moment, model), lambda: Mirror(moment, model))
            return Trained(binet, now, moment.known.withheld(model.source["mapping"], model.snapshot), mirror)

        return self._keep("trained", (moment, now), build)

    def reader(self, known: "Known") -> "Reader":
        config = self.workspace.config

        def build() -> "Reader":
            from reasoner.reading.composer import Composer
            from reasoner.reading.reader import Reader

            def run(query: Query) -> Table:
                table = _tables.get({})[query] = self.match(known, [query])[0]
                return table

            composer = Composer(
                known.schema, known.values, config.reading, run, synonyms=config.model.synonyms
            )
            return Reader(known.schema, known.graph, known.values, composer)

        return self._keep("reader", (known, config.reading, config.model), build)

    def match(self, known: "Known", queries: Sequence[Query]) -> list[Table]:
        """A query that was run to read its question is not run again."""
        tables = _tables.get({})
        had = [tables.get(query) for query in queries] if tables else [None] * len(queries)
        new = [query for query, table in zip(queries, had, strict=True) if table is None]
        fresh = iter(run_many(self.workspace.database, known.schema, new))
        return [table or next(fresh) for table in had]

    def _ask(self, questions: Sequence[Question], known_only: bool) -> list[Result]:
        texts = [question.text.encode(errors="replace").decode() for question in questions]

        def answer(moment: "Moment") -> list[Result]:
            known, state = moment.known, self.workspace.registry.state()
            if not known.schema.labels:
                raise InputError(EMPTY)
            trained, context = self.trained(moment, state), _tables.set({})
            try:
                corrections = self._corrections(known, state)
                hidden = trained.withheld.entities if trained else ()
                readings = self.reader(known).read(questions, corrections, _decoder(trained), hidden)
                return self._answerer(known, None if known_only else trained).results(texts, readings)
            except QueryTimeoutError:  # perhaps only by an outdated schema, which the catalog then sees
                return []
            finally:
                _tables.reset(context)

        if results := self.workspace.catalog.at_present(answer):
            return results
        if len(questions) == 1:
            return [Result(texts[0], "unsupported", TOO_SLOW)]
        return [result for question in questions for result in self._ask([question], known_only)]

    def _answerer(self, known: "Known", trained: Trained | None) -> Answerer:
        def prepare(queries: Sequence[Query]) -> AbstractContextManager[None]:
            new = [query for query in queries if query not in had] if (had := _tables.get({})) else queries
            return planning(self.workspace.database, known.schema, new)

        return Answerer(known.schema, known.graph, partial(self.match, known), trained, prepare)

    def _corrections(self, known: "Known", state: "State") -> "Corrections":
        def build() -> "Corrections":
            from reasoner.reading.corrections import Corrections

            stored = self.workspace.registry.questions.with_queries()
            return Corrections(stored, known.schema, known.graph, known.values)

        return self._keep("corrections", (known, state.questions), build)

    def _keep(self, name: str, grounds: tuple[object, ...], build: Callable[[], T]) -> T:
        with self._lock:
            if name not in self._kept or self._kept[name][0] != grounds:
                self._kept[name] = grounds, build()
            return self._kept[name][1]


def well_formed(given: QueryLike) -> Query:
    query = given.query if isinstance(given, Rows) else given
    if not isinstance(query, Query):
        return from_json(query)
    check_form(query)
    return query


def _decoder(trained: Trained | None) -> "Decoder | None":
    return trained.binet.decoder if trained and trained.binet.decoder.is_trained else None
