"""Whose reading of a question stands: the owner's, a settled wording's, the composer's or the decoder's."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import VALUE_PREFIX, Graph, Step
from kgstore.query.check import check
from kgstore.query.tree import Query
from kgstore.schema import Schema
from kgstore.values import Values
from reasoner.reading.composer import Composer
from reasoner.reading.corrections import Corrections
from reasoner.reading.decode.wording import OTHER, TOPIC, is_english
from reasoner.reading.reading import Reading
from reasoner.results import Link
from reasoner.search.paths import as_paths, as_query

if TYPE_CHECKING:
    from kgstore.snapshot import Snapshot
    from reasoner.reading.decode.layouts import Linked
    from reasoner.reading.decode.paths import Decoded, Decoder

MAX_QUESTION = 1000  # characters
TRUSTED = 0.5  # the decoder's confidence from which its reading counts
CACHED_WORDINGS = 10_000


class _Proposal(NamedTuple):
    reading: Reading
    overrules: bool  # it stands whatever the composer makes of the question


class Reader:
    """Safe to share between threads."""

    def __init__(self, schema: Schema, graph: Graph, values: Values, composer: Composer) -> None:
        self.schema, self.graph, self.values, self.composer = schema, graph, values, composer
        self._operators: dict[str, list[tuple[str, str]]] = {}

    def read(
        self,
        questions: Sequence[Question],
        corrections: Corrections,
        decoder: "Decoder | None" = None,
        hidden: Collection[str] = (),
    ) -> list[Reading]:
        """`hidden` holds the entities that the decoder knows and that are excluded today."""
        asked = [Question(question.text, topic=question.topic) for question in questions]  # with no labels
        readings = {question: _refused(question.text) or corrections.read(question) for question in asked}
        rest = [question for question, reading in readings.items() if reading is None]
        if decoder:
            readings |= self._arbitrated(rest, decoder, hidden)
        return [readings[question] or self._composed(question) for question in asked]

    def _composed(self, question: Question) -> Reading:
        return self.composer.read(question.text, topic=question.topic)

    def _arbitrated(
        self, questions: Sequence[Question], decoder: "Decoder", hidden: Collection[str]
    ) -> dict[Question, Reading]:
        """The decoder goes first where it needs no torch, and where it knows types that only edges show."""
        linked = dict(zip(questions, decoder.link(self.graph, questions), strict=True))
        first = {q: each for q, each in linked.items() if each.is_settled or not decoder.is_typed}
        proposed = self._proposed(first, decoder, hidden)
        composed = {q: self._composed(q) for q in questions if not (q in proposed and proposed[q].overrules)}
        declined = {q: linked[q] for q, reading in composed.items() if q not in first and not reading.query}
        proposed |= self._proposed(declined, decoder, hidden)
        return composed | {
            q: p.reading
            for q, p in proposed.items()
            if p.overrules or self._gives_way(composed[q], p.reading)
        }

    def _gives_way(self, composed: Reading, proposed: Reading) -> bool:
        """However unsure, the composer knows better than an untaught decoder which way round a step goes."""
        if composed.query:
            return False
        own, other = self._steps(composed.best), self._steps(proposed.query)
        return own == other or [step.relation for step in own] != [step.relation for step in other]

    def _steps(self, query: Query | None) -> list[Step]:
        paths = as_paths(query, self.schema) if query else None
        return [step for walk in paths.walks for step in walk.path] if paths else []

    def _proposed(
        self, linked: Mapping[Question, "Linked"], decoder: "Decoder", hidden: Collection[str]
    ) -> dict[Question, _Proposal]:
        """The decoder's readings that are likely enough, and that pass the gate."""
        proposed = {}
        for (question, own), decoded in zip(linked.items(), decoder.decode([*linked.values()]), strict=True):
            is_likely = own.is_settled or decoded.confidence >= TRUSTED
            if is_likely and (reading := self._gated(question, decoded, decoder, hidden)):
                proposed[question] = _Proposal(reading, own.is_settled or not decoded.may_be_turned)
        return proposed

    def _gated(
        self, question: Question, decoded: "Decoded", decoder: "Decoder", hidden: Collection[str]
    ) -> Reading | None:
        """None for a skipped operator, a name with a new bearer, or a relation that is gone."""
        if decoded.query is None or any(link.id in hidden for link in decoded.linked):
            return None
        guessed = decoded.linked[question.topic is not None :]
        if not all(self._may_mean(link, decoder.snapshot) for link in guessed):
            return None
        if not all(
            decoder.plain.issuperset(words.casefold().split())
            for _, words in self._operators_of(question, decoded.wording)
        ):
            return None
        if (query := as_query(decoded.query, self.schema)) is None:
            return None
        try:
            check(query, self.schema)
        except InputError:  # the graph has lost a relation since training, or the configuration hides it
            return None
        others = tuple(link for link in decoded.alternatives if link.id not in hidden)
        bent = (
            link
            for link in decoded.linked
            if link.text.casefold() not in ("", link.id.casefold(), link.name.casefold())
        )
        message = " ".join(f"Took {link.text!r} to mean {link.name!r}." for link in bent) or None
        return Reading("answered", message, query, decoded.confidence, decoded.linked, others)

    def _operators_of(self, question: Question, wording: str) -> list[tuple[str, str]]:
        """There are none in another language, where a word such as "was" only looks like one."""
        if (found := self._operators.get(wording)) is None:
            if len(self._operators) >= CACHED_WORDINGS:
                self._operators.clear()
            is_read = is_english([word for word in wording.split() if word not in (TOPIC, OTHER)])
            found = self.composer.operators(question.text, topic=question.topic) if is_read else []
            self._operators[wording] = found
        return found

    def _may_mean(self, link: Link, trained_on: "Snapshot") -> bool:
        """The model's names are as old as the model, and the words may now be the very name of another."""
        if link.text in ("", link.id) or link.id.startswith(VALUE_PREFIX):
            return True
        matches = self.values.find([link.text]).get(link.text, ())
        bearers = {entity.id: entity.name for match in matches for entity in match.entities}
        weighed = {id_: entity.name for id_, entity in trained_on.entities(bearers).items()}
        return link.id in bearers or bearers == weighed


def _refused(text: str) -> Reading | None:
    if len(text) > MAX_QUESTION:
        return Reading("unsupported", f"A question can have up to {MAX_QUESTION:,} characters.")
    try:
        text.encode()
    except UnicodeError:
        return Reading("not_understood", "The question is not valid UTF-8. Check the terminal's encoding.")
    return None
