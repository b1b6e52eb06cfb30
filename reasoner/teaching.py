"""`teach`: the owner says what a question means, or what its answer is."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import Path, Step
from kgstore.query.check import check
from kgstore.query.serial import to_json
from kgstore.query.tree import Query
from reasoner.asking import Asker, QueryLike, well_formed
from reasoner.entities import resolve_entities
from reasoner.evaluation import spelling
from reasoner.search.paths import PathQuery, Walk, as_query

if TYPE_CHECKING:
    from reasoner.catalog import Known, Moment

PATHS = 5  # from the topic to one answer, tried as readings


def teach(
    asker: Asker,
    question: str,
    answers: Sequence[str] | str = (),
    *,
    topic: str | None = None,
    path: Sequence[str] = (),
    query: QueryLike | None = None,
) -> Question:
    """Store a question's query, or its whole answer.

    With a `query`, a `path`, or answers that some reading gives exactly, the correction holds at once, and
    what is returned has its `query`. The next training learns the answers in any case.
    """
    workspace, record = (
        asker.workspace,
        {"question": question, "answers": answers, "topic": topic, "path": path},
    )
    taught, moment = Question.of(record, "teach"), workspace.catalog.now()
    if query is None and not taught.answers:
        raise InputError("Give the question's answers, all of them, or its query.")
    if query is None:
        meant = _reading(asker, moment.known, taught)
    else:
        meant, _ = asker.checked(well_formed(query), moment)
    if meant is None:
        _check_answers(asker, moment, taught)
    stored = replace(taught, query=json.dumps(to_json(meant)) if meant else None)
    workspace.registry.questions.teach(stored)
    return stored


def _reading(asker: Asker, known: "Known", taught: Question) -> Query | None:
    composer = asker.reader(known).composer
    if taught.topic is not None:
        resolve_entities(known, [taught.topic])
    linked = composer.read(taught.text, topic=taught.topic)
    topics = list(dict.fromkeys(link.id for link in linked.linked))
    if taught.path:
        steps = tuple(map(Step.parse, taught.path))
        for step in steps:
            if step.relation not in (*known.schema.relations, *known.schema.properties):
                raise InputError(
                    f"There is no relation {step.relation!r}. `reasoner schema` lists the relations."
                )
        return next(_along(known, topics[0], [steps]), None) if len(topics) == 1 else None
    candidates = composer.candidates(taught.text, topic=taught.topic)
    if len(topics) == 1 and (ends := known.values.find(taught.answers[:1]).get(taught.answers[0])):
        for end in [entity.id for match in ends for entity in match.entities][:1]:
            found = known.graph.shortest_paths(topics[0], end, PATHS, asker.workspace.config.model.max_hops)
            candidates += _along(known, topics[0], sorted(found, key=lambda path: (len(path), path)))
    wanted = set(map(spelling, taught.answers))
    for candidate in candidates:
        answers = asker.query(candidate, known_only=True).answers
        if wanted in ({spelling(a.name) for a in answers}, {spelling(a.id) for a in answers}):
            return candidate
    return None


def _along(known: "Known", topic: str, paths: Sequence[Path]) -> Iterator[Query]:
    for path in paths:
        if query := as_query(PathQuery((Walk(topic, path, revisit=len(path) == 1),)), known.schema):
            check(query, known.schema)
            yield query


def _check_answers(asker: Asker, moment: "Moment", taught: Question) -> None:
    """Each must be an entity or a property's value, or no training could use it."""
    values = moment.known.values.find(taught.answers)
    texts = [text for text in taught.answers if all(match.entities for match in values.get(text, ()))]
    if trained := asker.trained(moment, asker.workspace.registry.state()):  # numbers and dates are values too
        texts = [text for text in texts if trained.binet.model.snapshot.resolve(text) is None]
    resolve_entities(moment.known, texts)
