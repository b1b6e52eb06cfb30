"""What the graph says of the ways to take a mention: which namesake is meant, and by which route."""

import threading
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from kgstore.graph import Entity, Step
from kgstore.snapshot import Array, Snapshot, relation_of
from reasoner.graph.entity_types import ONE_VALUE, EntityTypes
from reasoner.graph.walks import NOBODY, follow, new_marks
from reasoner.reading.decode.language import Language
from reasoner.reading.decode.link import EXACT, Mention
from reasoner.reading.decode.routes import Route, Routes
from reasoner.reading.decode.unread import Said

REACH = 200  # edges that are crossed at each hop, to see where a route leads

# What a route's probability is multiplied by:
UNSUITED = 0.003  # where no entity like the topic has its first step
LEAST_EMPTINESS = 0.07  # where it leads nowhere in a complete graph. The words keep the last say
OTHER_CAPITALS = 0.7  # where the asker uses capitals, and the entity's name has others
DECLINING = 0.3  # for the parser's own decline, which its training makes too eager

UNLISTED = 0.002  # the probability of the routes that the parser's beam has dropped
RIVAL = 0.8  # of the best one's support, from which a namesake is as likely to be meant
NAMESAKE_FAME = 0.1  # the power of its edges that a namesake's support is multiplied by


class Option(NamedTuple):
    """One way to take a mention: which namesake, and by which route."""

    mention: Mention
    entity: Entity
    route: Route
    support: float  # the parser's probability, weighted by how well the route suits the entity
    confidence: float


def emptiness(empty_rate: float) -> float:
    """The odds of a route that leads nowhere. Squared, as a wrong route does so more often still."""
    return max(empty_rate**2, LEAST_EMPTINESS)


def suitability(fits: Array, is_empty: Array, odds_if_empty: float) -> Array:
    """A route suits an entity of the right type, and better still if it leads anywhere."""
    return (np.sqrt(fits) + UNSUITED) * np.where(is_empty, odds_if_empty, 1)


class Weigher:
    """Safe to share between threads."""

    def __init__(self, snapshot: Snapshot, types: EntityTypes, language: Language) -> None:
        self.snapshot, self.types, self.language = snapshot, types, language
        self._emptiness = emptiness(language.empty_rate)
        backwards = (snapshot.step_index[Step(name, reverse=True)] for name in sorted(snapshot.properties))
        self._identifying = [step for step in backwards if types.one_value[step] >= ONE_VALUE]
        self._lock = threading.Lock()
        self._marks = new_marks(snapshot.adjacency)

    def options(
        self, text: str, mention: Mention, routes: Routes, said: Said | None, *, is_settled: bool
    ) -> list[Option]:
        """Best first."""
        real, options = [route for route, _ in routes if route.steps], []
        chances = np.array([p for route, p in routes if route.steps])
        if said:
            chances *= [said.odds([*map(relation_of, route.steps)]) for route in real]
        rest = DECLINING * sum(p for route, p in routes if not route.steps) + UNLISTED * (not is_settled)
        typed, entities = text[slice(*mention.span)], self._with_holders(mention.entities)
        for entity in entities if real else ():
            weights, ends = chances, [frozenset[int]()] * len(real)
            has_choice = not is_settled or len(entities) > 1 or not mention.marked
            if has_choice and entity.id in self.snapshot.index:
                ends = [frozenset(self._ends(entity, route.steps).tolist()) for route in real]
                weights = chances * self._suitability(entity, real, ends)
            if typed != entity.name and entity in mention.entities and typed != typed.lower():
                weights = weights * OTHER_CAPITALS
            best = int(weights.argmax())
            results = [(own or route, route.label) for own, route in zip(ends, real, strict=True)]
            agreeing = [result == results[best] for result in results]  # routes with the same answers
            confidence = float(weights[agreeing].sum() / (weights.sum() + rest))
            options.append(Option(mention, entity, real[best], float(weights[best]), confidence))
        return sorted(options, key=lambda o: -o.support * self.fame(o.entity) ** NAMESAKE_FAME)

    def _suitability(self, entity: Entity, routes: Sequence[Route], ends: Sequence[frozenset[int]]) -> Array:
        firsts = np.array([route.steps[0] for route in routes])
        fits = self.types.fit(np.full(len(routes), self.snapshot.index[entity.id]), firsts)
        # That nobody answers to the words is no reason to turn them round.
        empty = [
            not own or (not ends[0] and _is_turned(r, routes[0])) for r, own in zip(routes, ends, strict=True)
        ]
        return suitability(fits, np.array(empty), self._emptiness)

    def _with_holders(self, entities: Sequence[Entity]) -> list[Entity]:
        """A value that identifies its node, as an airport's code does, may stand for that node."""
        snapshot, graph = self.snapshot, self.snapshot.adjacency
        values = [e for e in entities if e.id in snapshot.index and any(map(str.isalpha, e.name))]
        holders = (
            graph.targets[graph.span(snapshot.index[value.id], step)]
            for step in self._identifying
            for value in values
        )
        return list(dict.fromkeys([*entities, *(snapshot.nodes[own[0]] for own in holders if len(own) == 1)]))

    def _ends(self, entity: Entity, steps: tuple[int, ...]) -> Array:
        start, path = self.snapshot.index[entity.id], np.array(steps, np.int64)
        avoid = NOBODY if self.language.revisits(steps) else start
        with self._lock:
            return follow(self.snapshot.adjacency, start, path, avoid, self._marks, REACH)[0]

    def fame(self, entity: Entity) -> int:
        number = self.snapshot.index.get(entity.id)
        return 1 if number is None else 1 + int(self.snapshot.degree[number])

    def has_rival(self, options: list[Option]) -> bool:
        """A namesake that suits as well. A part of a name means its best known bearer, if one stands out."""
        best = options[0]
        return any(
            best.mention.quality == EXACT or 2 * self.fame(option.entity) > self.fame(best.entity)
            for option in options[1:]
            if option.support > RIVAL * best.support
        )

    def narrows_nothing(self, said: Said, topic: Entity, steps: tuple[int, ...]) -> bool:
        """A value is the "main" one of whatever has no other, and "which three" are all of three."""
        if topic.id not in self.snapshot.index or said.numbers - {len(self._ends(topic, steps))}:
            return False
        graph = self.snapshot.adjacency
        for hop, step in enumerate(steps):
            if said.foremost & {relation_of(step), None}:
                sources = self._ends(topic, steps[:hop]).tolist()
                values = [graph.targets[graph.span(source, step)].tolist() for source in sources]
                if {own[0] for own in values if len(own) == 1} != set(chain(*values)):
                    return False
        return True


def _is_turned(route: Route, other: Route) -> bool:
    return list(map(relation_of, route.steps)) == list(map(relation_of, other.steps))
