"""The entities that an asker settles, with brackets or a topic, and the sorts that entities are of."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from kgstore.graph import Entity
from kgstore.query.table import Table
from kgstore.query.tree import Aggregate, Follow, Function, Node, Query, Variable
from kgstore.values import Values, fold
from reasoner.reading.atlas import Atlas
from reasoner.reading.question import Question
from reasoner.reading.sorts import Sort
from reasoner.reading.tagging.names import Value, closest
from reasoner.reading.tagging.tags import Filter, Named

PRONOUNS = ("it", "its", "he", "she", "his", "her", "him", "they", "their", "them")


class UnknownEntityError(Exception):
    """Its argument is the text that names nothing."""


class Entities:
    def __init__(self, atlas: Atlas, values: Values, run: Callable[[Query], Table]) -> None:
        self._atlas, self._values, self._run = atlas, values, run
        self._steps = lru_cache(maxsize=10_000)(self._read_steps)

    def sorts_of(self, label: str, entities: Sequence[Entity]) -> list[Sort]:
        """Where sorts are induced, an entity's edges tell which it is of."""
        sorts = self._atlas.by_label.get(label, [])
        if len(sorts) < 2 or not entities:
            return sorts
        own = {self._atlas.by_role.get((label, step)) for step in self._steps(tuple(e.id for e in entities))}
        return [sort for sort in sorts if sort in own] or sorts

    def _read_steps(self, ids: tuple[str, ...]) -> frozenset[str]:
        def relations(follow: Follow) -> Aggregate:
            return Aggregate("list", Function("relation", Variable(follow.var or "")), follow, distinct=True)

        select = (relations(Follow(None, var="a")), relations(Follow(None, direction="in", var="b")))
        rows = self._run(Query(Node(entities=ids), select)).rows
        lists = [(prefix, cell) for row in rows for prefix, cell in zip(("", "~"), row, strict=True)]
        return frozenset(
            f"{prefix}{name}" for prefix, cell in lists if isinstance(cell, list) for name in cell
        )

    def given(self, question: Question, topic: str | None) -> list[Value]:
        spans = [
            (q.start, q.end, self._named(q.text))
            for q in question.quotes.values()
            if q.bracketed and not topic
        ]
        if topic:
            entities = self._named(topic)
            spans = [(*_mention(question, topic, entities), entities)]
            spans += [
                (q.start, q.end, self._named(q.text))
                for q in question.quotes.values()
                if q.bracketed and q.start != spans[0][0]
            ]
        values = []
        for start, end, entities in spans:
            labels = {label for entity in entities for label in entity.labels or self._labels(entity)}
            for sort in dict.fromkeys(s for label in sorted(labels) for s in self.sorts_of(label, entities)):
                own = tuple(e for e in entities if sort.label in (e.labels or self._labels(e)))
                named = Named(question.typed(start, end), tuple({e.name: None for e in own}), own, len(own))
                values.append(Value(start, end, sort, Filter(None, "named", named), (), True))
        return values

    def _labels(self, entity: Entity) -> tuple[str, ...]:
        kind = self._atlas.schema.kind_of(entity.id)
        return (kind.label,) if kind else ()

    def _named(self, text: str) -> list[Entity]:
        """By id, or else by name."""
        matches = closest(text, self._values.find([text]).get(text, ()))
        matches = [match for match in matches if match.text == text] or matches
        named = list({entity.id: entity for match in matches for entity in match.entities}.values())
        if not any(entity.id == text for entity in named) and self._atlas.schema.kind_of(text):
            named += [
                cell for (cell,) in self._run(Query(Node(entities=(text,)))).rows if isinstance(cell, Entity)
            ]
        if not named:
            raise UnknownEntityError(text)
        return [entity for entity in named if entity.id == text][:1] or named


def _mention(question: Question, topic: str, entities: list[Entity]) -> tuple[int, int]:
    """Where the question speaks of the topic: in brackets, by a name, by a part of one, or by a pronoun."""
    names = {fold(name) for entity in entities for name in (topic, entity.name, *entity.aliases)}
    bracketed = [(quote.start, quote.end) for quote in question.quotes.values() if quote.bracketed]
    spans = [
        (i, j)
        for i in range(question.size)
        for j in range(question.size, i, -1)
        if question[j - 1][0].isalnum()
    ]
    named = [span for span in (*bracketed, *spans) if fold(question.typed(*span)) in names]
    words = {word for entity in entities for word in Question(entity.name).words}
    parts = [(i, j) for i, j in spans if question.is_content(i) and words.issuperset(question.words[i:j])]
    pronouns = [(i, i + 1) for i, word in enumerate(question.words) if word in PRONOUNS]
    return next(iter(named or bracketed or parts or pronouns), (0, 0))
