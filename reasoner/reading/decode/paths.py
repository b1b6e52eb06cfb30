"""Link and parse together: a question's likeliest entities and paths settle one another."""

import math
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgstore.files.questions import Question
from kgstore.graph import Entity, Graph, Step
from kgstore.snapshot import Snapshot, relation_of, reverse_of
from reasoner.graph.entity_types import ONE_VALUE, EntityTypes
from reasoner.graph.walks import NOBODY, follow, new_marks
from reasoner.reading.decode.language import Language, is_typed
from reasoner.reading.decode.link import EXACT, Linker, Mention, keeps_name
from reasoner.reading.decode.routes import ANY_LABEL, Route
from reasoner.reading.decode.unread import unread_words
from reasoner.reading.decode.wording import TOPIC, Span, bracketed, fold, mask, words
from reasoner.results import Link
from reasoner.search.paths import PathQuery, Walk

Routes = list[tuple[Route, float]]
MENTIONS = 4  # tried as the topic of one question
MAX_ENTITIES = 4  # in one question
UNDERSTOOD = 0.12  # below this probability for its best reading, a question is declined
GUESSED = 0.4  # the same, where the topic is a guess at words with no sign of being a name
CACHED_WORDINGS = 50_000
NOWHERE = Span(0, 0)


@dataclass(frozen=True)
class Decoded:
    """With no `query`, the decoder has no reading to propose."""

    query: PathQuery | None = None
    confidence: float = 0.0
    wording: str = ""
    linked: tuple[Link, ...] = ()
    alternatives: tuple[Link, ...] = ()


class _Option(NamedTuple):
    """One way to take a mention: which namesake, and by which route."""

    mention: Mention
    entity: Entity
    route: Route
    support: float  # the parser's probability, weighted by how well the route suits the entity
    confidence: float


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
        self._labelled = {
            *language.labelled_steps,
            *(s for route in language.known.values() for s in route.steps),
        }
        self.is_typed = is_typed(snapshot)
        self.is_trained = bool(self._labelled or not self.is_typed)
        self.plain = frozenset(word for phrase in language.plain for word in phrase.split())
        # Squared, as a wrong route leads nowhere more often still. The floor leaves the words the last say.
        self._emptiness = max(language.empty_rate**2, 0.02)
        self._labels = frozenset(map(fold, types.labels))
        backwards = (snapshot.step_index[Step(name, reverse=True)] for name in sorted(snapshot.properties))
        self._identifying = [step for step in backwards if types.one_value[step] >= ONE_VALUE]
        self._parsed: dict[str, Routes] = {}
        self._lock = threading.Lock()
        self._marks = new_marks(snapshot.adjacency)

    def read(self, graph: Graph, questions: Sequence[Question]) -> list[Decoded]:
        return self._decoded(questions, self._layouts(graph, questions))

    def settled(self, graph: Graph, questions: Sequence[Question]) -> list[Decoded]:
        """Only the wordings whose path training has settled, which need no torch."""
        known = self.language.known
        layouts = [
            own
            if all(wording in known for layout in own for wording in _wordings(question.text, layout))
            else []
            for question, own in zip(questions, self._layouts(graph, questions), strict=True)
        ]
        return self._decoded(questions, layouts)

    def warm_up(self) -> None:
        """Index the names, and load the encoder."""
        self.linker.resembling(TOPIC)
        self._routes([TOPIC])

    def _layouts(self, graph: Graph, questions: Sequence[Question]) -> list[list[list[Mention]]]:
        unmarked = {q.text for q in questions if q.topic is None and not bracketed(q.text)}
        mentions = self._mentions(graph, unmarked)
        return [self._link(graph, question, mentions.get(question.text, [])) for question in questions]

    def _decoded(
        self, questions: Sequence[Question], layouts: Sequence[list[list[Mention]]]
    ) -> list[Decoded]:
        asked = [(question.text, own) for question, own in zip(questions, layouts, strict=True)]
        routes = self._routes(w for text, own in asked for layout in own for w in _wordings(text, layout))
        return [self._settle(text, own, routes) if own else Decoded() for text, own in asked]

    def _routes(self, wordings: Iterable[str]) -> dict[str, Routes]:
        known, cached, wanted = self.language.known, self._parsed, sorted(set(wordings))
        found = {
            w: [(known[w], 1.0)] if w in known else cached[w] for w in wanted if w in known or w in cached
        }
        if new := [wording for wording in wanted if wording not in found]:
            parsed = dict(zip(new, self._parse(new), strict=True))
            self._parsed = parsed if len(cached) > CACHED_WORDINGS else cached
            self._parsed.update(parsed)
            found.update(parsed)
        return found

    def _link(self, graph: Graph, question: Question, mentions: list[Mention]) -> list[list[Mention]]:
        """Layouts to choose among, each a topic and then any further entities."""
        text = question.text
        marked = bracketed(text)
        if question.topic is not None:
            marked = [(marked[0][0] if marked else NOWHERE, question.topic), *marked[1:]]
        if len(marked) > MAX_ENTITIES:
            return []
        named = [self._named(graph, span, name) for span, name in marked]
        if not all(mention.entities for mention in named):
            return []
        if named and named[0].span == NOWHERE:
            named[0] = named[0]._replace(span=self.linker.locate(text, named[0].entities[0]) or NOWHERE)
        layouts = [named] if named else [[mention] for mention in mentions]
        if settled := [layout for layout in layouts if self._is_settled(text, layout)]:
            return settled
        further = [[*layout, *self.linker.further(text, [m.span for m in layout])] for layout in layouts]
        return layouts + [layout[:MAX_ENTITIES] for layout in further if layout not in layouts]

    def _is_settled(self, text: str, layout: list[Mention]) -> bool:
        """A wording from training may itself hold a name, which its one path then says nothing of."""
        if _wordings(text, layout)[0] not in self.language.known:
            return False
        return not any(mention.marked for mention in self.linker.further(text, [m.span for m in layout]))

    def _named(self, graph: Graph, span: Span, name: str) -> Mention:
        """An entity that is newer than the model is found in the live graph."""
        exact = self.linker.called(name) or (*graph.entities([name]).values(),) or (*graph.named([name]),)
        return Mention(span, *((exact, EXACT) if exact else self.linker.resembling(name)), 10.0, True)

    def _mentions(self, graph: Graph, texts: Iterable[str]) -> dict[str, list[Mention]]:
        """Each text's likeliest topics. One query finds those that are newer than the model."""
        found = {text: self.linker.mentions(text) for text in texts}
        odd = {text: self.linker.unexplained(text, mentions) for text, mentions in found.items()}
        new: dict[str, list[Entity]] = {}
        names = {name for spans in odd.values() for name in spans}
        for entity in graph.named(names) if names else ():
            if entity.id not in self.snapshot.index:
                new.setdefault(entity.name, []).append(entity)
        for text, mentions in found.items():
            mentions += [
                Mention(span, tuple(sorted(new[name])), EXACT, 1.7 * len(name.split()), True)
                for name, span in odd[text].items()
                if name in new
            ]
            if any(m.marked and m.quality == EXACT for m in mentions):
                mentions[:] = [m for m in mentions if m.marked or self.linker.goes_without_capitals(m)]
            mentions.sort(key=lambda mention: -mention.weight)
            mentions[:] = [m for m in mentions if m.weight > mentions[0].weight - 2.5][: 2 * MENTIONS]
        return found

    def _options(self, text: str, mention: Mention, routes: Routes) -> list[_Option]:
        """Best first. A route suits an entity of the right type, and better still if it leads anywhere."""
        real, options = [(route, p) for route, p in routes if route.steps], []
        typed, entities = text[slice(*mention.span)], self._with_holders(mention.entities)
        for entity in entities if real else ():
            number, weights = self.snapshot.index.get(entity.id), np.array([p for _, p in real])
            if number is not None and (len(real) > 1 or not mention.marked or len(entities) > 1):
                fits = self.types.fit(np.full(len(real), number), np.array([r.steps[0] for r, _ in real]))
                empty = [self._leads_nowhere(number, route) for route, _ in real]
                # That nobody answers to the words is no reason to turn them round.
                empty = [
                    _is_turned(route, real[0][0]) if empty[0] and not own else own
                    for (route, _), own in zip(real, empty, strict=True)
                ]
                weights *= (np.sqrt(fits) + 0.003) * np.where(empty, self._emptiness, 1)
            if typed != entity.name and entity in mention.entities and typed != typed.lower():
                weights *= 0.7  # the asker uses capitals, and this name has others
            best, declined = int(weights.argmax()), sum(p for route, p in routes if not route.steps)
            confidence = weights[best] / (weights.sum() + 0.3 * declined + 0.002 * (len(real) > 1))
            options.append(_Option(mention, entity, real[best][0], float(weights[best]), float(confidence)))
        return sorted(options, key=lambda option: -option.support * self._fame(option.entity) ** 0.1)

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

    def _leads_nowhere(self, entity: int, route: Route) -> bool:
        with self._lock:
            return not len(
                follow(self.snapshot.adjacency, entity, np.array(route.steps), NOBODY, self._marks, 200)[0]
            )

    def _fame(self, entity: Entity) -> int:
        number = self.snapshot.index.get(entity.id)
        return 1 if number is None else 1 + int(self.snapshot.degree[number])

    def _weigh(
        self, text: str, layout: list[Mention], routes: dict[str, Routes]
    ) -> tuple[float, list[list[_Option]]]:
        """How well a layout reads, and the options for each of its entities."""
        wordings = _wordings(text, layout)
        options = [self._options(text, layout[0], routes[wordings[0]])]
        for mention, wording in zip(layout[1:], wordings[1:], strict=True):
            end = reverse_of(options[0][0].route.steps[-1]) if options[0] else 0
            meeting = [
                (r, p)
                for r, p in routes[wording]
                if not r.steps or self.types.shared[end, reverse_of(r.steps[-1])]
            ]
            options.append(self._options(text, mention, meeting))
        if not all(options):
            return -math.inf, options
        best = [found[0] for found in options]
        if any(not option.mention.marked and option.support < 0.5 for option in best[1:]):
            return -math.inf, options  # a plain word that merely is also a name
        score = sum(2.5 * o.mention.weight + math.log(o.support + 1e-6) for o in best)
        return score + 0.25 * math.log(self._fame(best[0].entity)), options

    def _settle(self, text: str, layouts: list[list[Mention]], routes: dict[str, Routes]) -> Decoded:
        weighed = [(*self._weigh(text, layout, routes), layout) for layout in layouts]
        score, options, layout = max(weighed, key=lambda item: item[0])
        # An entity that is plainly named must constrain the answer: it cannot be read past.
        for _, _, longer in weighed:
            if (
                len(longer) > len(layout)
                and longer[0] == layout[0]
                and any(m.marked for m in longer[len(layout) :])
            ):
                score, options, layout = next(item for item in weighed if item[2] is longer)
                break
        wording = _wordings(text, layout)[0]
        least = UNDERSTOOD if layout[0].marked or layout[0].quality == EXACT else GUESSED
        if score == -math.inf or (confidence := min(found[0].confidence for found in options)) < least:
            return Decoded()
        spans, known = [mention.span for mention in layout], wording in self.language.known
        if not known and unread_words(text, spans, self.linker.strange, self._labels):
            return Decoded()
        if any(map(self._rivals, options)):
            return Decoded()
        best = [found[0] for found in options]
        if not all(self._is_accounted_for(text, spans, option) for option in best):
            return Decoded()
        others = (option for _, found, _ in weighed for listed in found for option in listed)
        steps, label = self.snapshot.steps, best[0].route.label
        walks = tuple(
            Walk(o.entity.id, tuple(steps[s] for s in o.route.steps), self.language.revisits(o.route.steps))
            for o in best
        )
        return Decoded(
            PathQuery(walks, None if label == ANY_LABEL else self.types.labels[label]),
            confidence,
            wording,
            tuple(_link_of(text, option) for option in best),
            tuple(
                dict.fromkeys(_link_of(text, o) for o in others if all(o.entity != b.entity for b in best))
            ),
        )

    def _is_accounted_for(self, text: str, spans: Sequence[Span], option: _Option) -> bool:
        """Labelled questions vouch for the wording of their steps.

        Generated ones vouch only for their own words, and only in a graph that gives the composer no types.
        """
        if not keeps_name(text[slice(*option.mention.span)].strip("[]"), option.entity, option.mention):
            return False
        if self._labelled.issuperset(option.route.steps):
            return True
        rest = (word for word in words(text) if not any(word.span.overlaps(span) for span in spans))
        return not self.is_typed and not any(map(self.linker.strange, rest))

    def _rivals(self, options: list[_Option]) -> list[_Option]:
        """Namesakes that suit as well. A part of a name means its best known bearer, if one stands out."""
        best = options[0]
        rivals = [option for option in options[1:] if option.support > 0.8 * best.support]
        if best.mention.quality == EXACT:
            return rivals
        return [option for option in rivals if 2 * self._fame(option.entity) > self._fame(best.entity)]


def _wordings(text: str, layout: Sequence[Mention]) -> list[str]:
    """One wording for each entity, with that one as the topic."""
    spans = [mention.span for mention in layout if mention.span != NOWHERE]
    return [
        mask(text, None if m.span == NOWHERE else m.span, [span for span in spans if span != m.span])
        for m in layout
    ]


def _is_turned(route: Route, other: Route) -> bool:
    return list(map(relation_of, route.steps)) == list(map(relation_of, other.steps))


def _link_of(text: str, option: _Option) -> Link:
    return Link(text[slice(*option.mention.span)].strip("[]"), option.entity.id, option.entity.name)
