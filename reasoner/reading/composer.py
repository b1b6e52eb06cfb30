"""Reads a question into a query, with no training on the graph: tag, compose, rank, gate."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import cache

from kgstore.query.table import Table
from kgstore.query.tree import Query
from kgstore.schema import Schema
from kgstore.values import Values
from reasoner.reading import demands, gate, outcomes, ranking
from reasoner.reading.atlas import Atlas
from reasoner.reading.composing.candidates import Candidate, compose
from reasoner.reading.composing.columns import asked_columns
from reasoner.reading.config import Vocabulary
from reasoner.reading.english.rewording import in_plain_order, with_roles_first
from reasoner.reading.english.tables import PARAPHRASES
from reasoner.reading.entities import Entities, UnknownEntityError
from reasoner.reading.question import Question
from reasoner.reading.reading import Reading
from reasoner.reading.tagging.lattice import Lattice
from reasoner.reading.tagging.names import Names
from reasoner.reading.tagging.terms import Terms
from reasoner.reading.vocabulary import term_synonyms, value_synonyms, with_definitions

MAX_TOKENS = 80


class Composer:
    """It keeps nothing of one question for the next but caches, so threads may share it."""

    def __init__(
        self,
        schema: Schema,
        values: Values,
        vocabulary: Vocabulary,
        run: Callable[[Query], Table],
        *,
        synonyms: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """`synonyms` holds further words for relations."""
        self.atlas = Atlas(schema)
        self._run = run
        self._terms = Terms(self.atlas, term_synonyms(self.atlas, vocabulary, synonyms or {}))
        spare = {phrase: meaning for phrase, meaning in PARAPHRASES.items() if not self._terms.has(phrase)}
        self._definitions = spare | vocabulary.definitions
        self._entities = Entities(self.atlas, values, run)
        self._names = Names(self.atlas, values, value_synonyms(vocabulary), self._entities.sorts_of)

    def _question(self, text: str) -> Question:
        question = Question(
            with_definitions(with_roles_first(in_plain_order(text), self._terms.is_role), self._definitions)
        )
        if question.size > MAX_TOKENS:
            raise outcomes.TooLongError(MAX_TOKENS)
        return question

    def tag(self, text: str, topic: str | None = None) -> Lattice:
        question = self._question(text)
        return Lattice(
            question, self._terms, self._names, self._entities.given(question, topic), date.today()
        )

    def read(self, text: str, *, topic: str | None = None) -> Reading:
        try:
            lattice = self.tag(text, topic)
        except UnknownEntityError as error:
            return Reading("no_entity", f"The graph has no entity '{error}'.")
        except outcomes.TooLongError as error:
            return Reading("not_understood", f"A question may have {error} words at most. Ask it in parts.")
        return self.judge(lattice, compose(lattice, ranking.fitted()))

    def judge(self, lattice: Lattice, candidates: list[Candidate]) -> Reading:
        if not candidates or candidates[0].unread:
            return outcomes.declined(lattice, candidates)
        run = cache(lambda rank: self._outcome(candidates[rank]))
        ranked = [gate.Scored(candidate.cost, candidate.features) for candidate in candidates]
        found = gate.evidence(ranked, run, sum(lattice.question.content), ranking.fitted())
        confidence = gate.fitted().confidence(found, run(0).is_empty)
        if outcomes.is_arbitrary(candidates[0], run(0)):
            return outcomes.unranked(candidates[0])
        if confidence >= gate.fitted().threshold:
            return outcomes.accepted(lattice, candidates[0], confidence)
        return outcomes.doubted(lattice, candidates, confidence)

    def _outcome(self, candidate: Candidate) -> gate.Outcome:
        return gate.outcome(candidate.query, len(asked_columns(candidate.sketch)), self._run(candidate.query))

    def candidates(self, text: str, *, topic: str | None = None) -> list[Query]:
        """The best readings, in order, whatever the gate makes of them."""
        try:
            return [candidate.query for candidate in compose(self.tag(text, topic), ranking.fitted())]
        except (UnknownEntityError, outcomes.TooLongError):
            return []

    def operators(self, text: str, *, topic: str | None = None) -> list[tuple[str, str]]:
        """The words that ask for more than a path, each after its kind, such as "a count"."""
        try:
            is_plain = not demands.may_have_operators(self._question(text))
            return [] if is_plain else demands.operators(self.tag(text, topic))
        except (UnknownEntityError, outcomes.TooLongError):
            return []
