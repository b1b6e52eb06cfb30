"""Link and parse together: a question's likeliest entities and paths settle one another."""

import math
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from kgstore.files.questions import Question
from kgstore.graph import Entity, Graph, Step
from kgstore.snapshot import Array, Snapshot, relation_of, reverse_of
from reasoner.graph.entity_types import ONE_VALUE, EntityTypes
from reasoner.graph.walks import NOBODY, follow, new_marks
from reasoner.reading.decode.language import Language, is_typed
from reasoner.reading.decode.layouts import Layout, Linked, link_questions
from reasoner.reading.decode.link import EXACT, Linker, Mention, keeps_name
from reasoner.reading.decode.routes import ANY_LABEL, Route
from reasoner.reading.decode.senses import Senses
from reasoner.reading.decode.unread import Said, hear
from reasoner.reading.decode.wording import TOPIC
from reasoner.results import Link
from reasoner.search.paths import PathQuery, Walk

Routes = list[tuple[Route, float]]
UNDERSTOOD = 0.12  # below this probability for its best reading, a question is declined
GUESSED = 0.4  # the same, where the topic is a guess at words with no sign of being a name
TEMPERATURE = 1.5  # the parser is too sure of wordings that it has not met, on every dev set
CACHED_WORDINGS = 50_000
SAMPLE = 20  # of a step's targets, which show whether they are numbers or dates
REACH = 200  # edges that are crossed at each hop, to see where a route leads

# What a route's probability is multiplied by:
UNSUITED = 0.003  # where no entity like the topic has its first step
LEAST_EMPTINESS = 0.07  # where it leads nowhere in a complete graph. The words keep the last say
OTHER_CAPITALS = 0.7  # where the asker uses capitals, and the entity's name has others
DECLINING = 0.3  # for the parser's own decline, which its training makes too eager

UNLISTED = 0.002  # the probability of the routes that the parser's beam has dropped
ALIKE_ENDS = 0.3  # the overlap from which a relation's heads and tails are the same kind of thing
RIVAL = 0.8  # of the best one's support, from which a namesake is as likely to be meant
NAMED = 0.5  # the support that a further entity needs, where nothing marks its words as a name
MENTION_WEIGHT, FAME_WEIGHT = 2.5, 0.25  # beside the log of a layout's support
NAMESAKE_FAME = 0.1  # the power of its edges that a namesake's support is multiplied by


@dataclass(frozen=True)
class Decoded:
    """With no `query`, the decoder has no reading to propose."""

    query: PathQuery | None = None
    confidence: float = 0.0
    wording: str = ""
    linked: tuple[Link, ...] = ()
    alternatives: tuple[Link, ...] = ()
    may_be_turned: bool = False  # neither types nor labelled questions tell which way round a step goes


class _Option(NamedTuple):
    """One way to take a mention: which namesake, and by which route."""

    mention: Mention
    entity: Entity
    route: Route
    support: float  # the parser's probability, weighted by how well the route suits the entity
    confidence: float


class _Weighed(NamedTuple):
    score: float
    layout: Layout
    options: list[list[_Option]]  # for each mention, best first
    said: Said | None  # None for a settled wording, whose answers have accounted for its words


class Decoder:
    def __init__(
        self,
        snapshot: Snapshot,
        types: EntityTypes,
        language: Language,
        parse: Callable[[list[str]], list[Routes]],
    ) -> None:
        self.snapshot, self.types, self.language, self._parse = snapshot, types, language, parse
        self.linker = Linker(snapshot, language.vocabulary, language.nicknames)
        self._senses = Senses(language)
        self._labelled = {
            *language.labelled_steps,
            *(s for route in language.known.values() for s in route.steps),
        }
        self.is_typed = is_typed(snapshot)
        self.is_trained = bool(self._labelled or not self.is_typed)
        self.plain = frozenset(word for phrase in language.plain for word in phrase.split())
        # Squared, as a wrong route leads nowhere more often still.
        self._emptiness = max(language.empty_rate**2, LEAST_EMPTINESS)
        backwards = (snapshot.step_index[Step(name, reverse=True)] for name in sorted(snapshot.properties))
        self._identifying = [step for step in backwards if types.one_value[step] >= ONE_VALUE]
        self._parsed: dict[str, Routes] = {}
        self._lock = threading.Lock()
        self._marks = new_marks(snapshot.adjacency)

    def read(self, graph: Graph, questions: Sequence[Question]) -> list[Decoded]:
        return self.decode(self.link(graph, questions))

    def link(self, graph: Graph, questions: Sequence[Question]) -> list[Linked]:
        return link_questions(self.linker, graph, questions, self.language.known)

    def decode(self, questions: Sequence[Linked]) -> list[Decoded]:
        routes = self._routes(w for each in questions for layout in each.layouts for w in layout.wordings)
        return [self._settle(each, routes) if each.layouts else Decoded() for each in questions]

    def warm_up(self) -> None:
        """Index the names, and load the encoder."""
        self.linker.resembling(TOPIC)
        self._routes([TOPIC])

    def _routes(self, wordings: Iterable[str]) -> dict[str, Routes]:
        known, cached, wanted = self.language.known, self._parsed, sorted(set(wordings))
        found = {
            w: [(known[w], 1.0)] if w in known else cached[w] for w in wanted if w in known or w in cached
        }
        if new := [wording for wording in wanted if wording not in found]:
            parsed = dict(zip(new, map(_softened, self._parse(new)), strict=True))
            self._parsed = parsed if len(cached) > CACHED_WORDINGS else cached
            self._parsed.update(parsed)
            found.update(parsed)
        return found

    def _settle(self, question: Linked, routes: Mapping[str, Routes]) -> Decoded:
        text, weighed = question.text, [self._weigh(question.text, each, routes) for each in question.layouts]
        chosen = max(weighed, key=lambda each: each.score)
        # An entity that is plainly named must constrain the answer: it cannot be read past.
        chosen = next((each for each in weighed if _adds_a_name(each.layout, chosen.layout)), chosen)
        if chosen.score == -math.inf:
            return Decoded()
        best = [options[0] for options in chosen.options]
        topic, confidence = best[0].mention, min(option.confidence for option in best)
        if (
            confidence < (UNDERSTOOD if topic.marked or topic.quality == EXACT else GUESSED)
            or any(map(self._has_rival, chosen.options))
            or not all(keeps_name(_typed(text, o.mention), o.entity, o.mention) for o in best)
            or (chosen.said and not self._accounts_for(chosen.said, best))
        ):
            return Decoded()
        steps, label, meant = self.snapshot.steps, best[0].route.label, {option.entity for option in best}
        walks = tuple(
            Walk(o.entity.id, tuple(steps[s] for s in o.route.steps), self.language.revisits(o.route.steps))
            for o in best
        )
        others = (o for each in weighed for options in each.options for o in options if o.entity not in meant)
        return Decoded(
            PathQuery(walks, None if label == ANY_LABEL else self.types.labels[label]),
            confidence,
            chosen.layout.wordings[0],
            tuple(_link_of(text, option) for option in best),
            tuple(dict.fromkeys(_link_of(text, option) for option in others)),
            any(self._goes_either_way(step) for option in best for step in option.route.steps),
        )

    def _weigh(self, text: str, layout: Layout, routes: Mapping[str, Routes]) -> _Weighed:
        """How well a layout reads, and the options for each of its entities."""
        (topic, *further), (wording, *other_wordings) = layout
        said = None if wording in self.language.known else hear(text, layout.spans, self._senses)
        alone = None if further else said  # the words of several entities' paths are not told apart
        options = [self._options(text, topic, routes[wording], alone)]
        for mention, own in zip(further, other_wordings, strict=True):
            end = reverse_of(options[0][0].route.steps[-1]) if options[0] else 0
            meeting = [
                (r, p)
                for r, p in routes[own]
                if not r.steps or self.types.shared[end, reverse_of(r.steps[-1])]
            ]
            options.append(self._options(text, mention, meeting, None))
        best = [found[0] for found in options if found]
        if not all(options) or any(not o.mention.marked and o.support < NAMED for o in best[1:]):
            return _Weighed(-math.inf, layout, options, said)
        score = sum(MENTION_WEIGHT * o.mention.weight + math.log(o.support + 1e-6) for o in best)
        return _Weighed(score + FAME_WEIGHT * math.log(self._fame(best[0].entity)), layout, options, said)

    def _options(self, text: str, mention: Mention, routes: Routes, said: Said | None) -> list[_Option]:
        """Best first."""
        real, options = [route for route, _ in routes if route.steps], []
        chances = np.array([p for route, p in routes if route.steps])
        if said:
            chances *= [said.odds([*map(relation_of, route.steps)]) for route in real]
        rest = DECLINING * sum(p for route, p in routes if not route.steps) + UNLISTED * (len(routes) > 1)
        typed, entities = text[slice(*mention.span)], self._with_holders(mention.entities)
        for entity in entities if real else ():
            weights, ends = chances, [frozenset[int]()] * len(real)
            has_choice = len(real) > 1 or len(entities) > 1 or not mention.marked
            if has_choice and entity.id in self.snapshot.index:
                ends = [frozenset(self._ends(entity, route.steps).tolist()) for route in real]
                weights = chances * self._suitability(entity, real, ends)
            if typed != entity.name and entity in mention.entities and typed != typed.lower():
                weights = weights * OTHER_CAPITALS
            best = int(weights.argmax())
            agreeing = [own == ends[best] for own in ends] if ends[best] else best  # the answer is the same
            confidence = float(weights[agreeing].sum() / (weights.sum() + rest))
            options.append(_Option(mention, entity, real[best], float(weights[best]), confidence))
        return sorted(options, key=lambda o: -o.support * self._fame(o.entity) ** NAMESAKE_FAME)

    def _suitability(self, entity: Entity, routes: Sequence[Route], ends: Sequence[frozenset[int]]) -> Array:
        """A route suits an entity of the right type, and better still if it leads anywhere."""
        firsts = np.array([route.steps[0] for route in routes])
        fits = self.types.fit(np.full(len(routes), self.snapshot.index[entity.id]), firsts)
        # That nobody answers to the words is no reason to turn them round.
        empty = [
            not own or (not ends[0] and _is_turned(r, routes[0])) for r, own in zip(routes, ends, strict=True)
        ]
        return (np.sqrt(fits) + UNSUITED) * np.where(empty, self._emptiness, 1)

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

    def _fame(self, entity: Entity) -> int:
        number = self.snapshot.index.get(entity.id)
        return 1 if number is None else 1 + int(self.snapshot.degree[number])

    def _goes_either_way(self, step: int) -> bool:
        return step not in self._labelled and self.types.overlap[step, reverse_of(step)] >= ALIKE_ENDS

    def _has_rival(self, options: list[_Option]) -> bool:
        """A namesake that suits as well. A part of a name means its best known bearer, if one stands out."""
        best = options[0]
        return any(
            best.mention.quality == EXACT or 2 * self._fame(option.entity) > self._fame(best.entity)
            for option in options[1:]
            if option.support > RIVAL * best.support
        )

    def _accounts_for(self, said: Said, options: Sequence[_Option]) -> bool:
        """Generated wordings alone vouch for a step only in a graph that gives the composer no types."""
        steps = [step for option in options for step in option.route.steps]
        is_labelled = self._labelled.issuperset(steps)
        if self.is_typed and not is_labelled:
            return False
        if not said.is_read_by([*map(relation_of, steps)], is_labelled=is_labelled):
            return False
        if not self._is_of_the_kind_asked(said, options[0].route):
            return False
        if not (said.foremost or said.numbers):
            return True
        return len(options) == 1 and self._narrows_nothing(said, options[0].entity, options[0].route.steps)

    def _is_of_the_kind_asked(self, said: Said, route: Route) -> bool:
        last = route.steps[-1]
        dropped = (
            self.types.labels[label] for label in self.types.narrowing_labels(last) if label != route.label
        )
        sample = [self.snapshot.nodes[i].name for i in self.types.members(reverse_of(last))[:SAMPLE]]
        return said.may_ask_for(sample) and not any(map(said.names, dropped))

    def _narrows_nothing(self, said: Said, topic: Entity, steps: tuple[int, ...]) -> bool:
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


def _softened(routes: Routes) -> Routes:
    powers = [p ** (1 / TEMPERATURE) for _, p in routes]
    total = sum(powers)
    return [(route, power / total) for (route, _), power in zip(routes, powers, strict=True)]


def _adds_a_name(layout: Layout, other: Layout) -> bool:
    added = layout.mentions[len(other.mentions) :]
    return layout.mentions[0] == other.mentions[0] and any(mention.marked for mention in added)


def _is_turned(route: Route, other: Route) -> bool:
    return list(map(relation_of, route.steps)) == list(map(relation_of, other.steps))


def _typed(text: str, mention: Mention) -> str:
    """With the symbols that end a name, as in C++."""
    start, end = mention.span
    return text[start : len(text) - len(text[end:].lstrip("+#")) if end else 0].strip("[]")


def _link_of(text: str, option: _Option) -> Link:
    return Link(_typed(text, option.mention), option.entity.id, option.entity.name)
