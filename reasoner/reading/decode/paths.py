"""Link and parse together: a question's likeliest entities and paths settle one another."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kgstore.files.questions import Question
from kgstore.graph import Graph
from kgstore.snapshot import Snapshot, relation_of, reverse_of
from reasoner.graph.entity_types import EntityTypes
from reasoner.reading.decode.apposition import Appositions
from reasoner.reading.decode.language import Language, is_typed
from reasoner.reading.decode.layouts import Layout, Linked, link_questions
from reasoner.reading.decode.link import CACHED_WORDINGS, EXACT, Linker, Mention, keeps_name
from reasoner.reading.decode.options import Option, Weigher
from reasoner.reading.decode.routes import ANY_LABEL, Route, Routes
from reasoner.reading.decode.senses import Senses
from reasoner.reading.decode.unread import Said, hear
from reasoner.reading.decode.wording import TOPIC
from reasoner.results import Link
from reasoner.search.paths import PathQuery, Walk

UNDERSTOOD = 0.12  # below this probability for its best reading, a question is declined
GUESSED = 0.4  # the same, where the topic is a guess at words with no sign of being a name
SAMPLE = 20  # of a step's targets, which show whether they are numbers or dates
ALIKE_ENDS = 0.3  # the overlap from which a relation's heads and tails are the same kind of thing
NAMED = 0.5  # the support that a further entity needs, where nothing marks its words as a name
MENTION_WEIGHT, FAME_WEIGHT = 2.5, 0.25  # beside the log of a layout's support


@dataclass(frozen=True)
class Decoded:
    """With no `query`, the decoder has no reading to propose."""

    query: PathQuery | None = None
    confidence: float = 0.0
    wording: str = ""
    linked: tuple[Link, ...] = ()
    alternatives: tuple[Link, ...] = ()
    may_be_turned: bool = False  # neither types nor labelled questions tell which way round a step goes


class _Weighed(NamedTuple):
    score: float
    layout: Layout
    options: list[list[Option]]  # for each mention, best first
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
        self._senses, self._weigher = Senses(language), Weigher(snapshot, types, language)
        self._appositions = Appositions(snapshot, types)
        self._labelled = {
            *language.labelled_steps,
            *(s for route in language.known.values() for s in route.steps),
        }
        self.is_typed = is_typed(snapshot)
        self.is_trained = bool(self._labelled or not self.is_typed)
        # Words that look like operators, and that labelled questions have shown to be none.
        self.plain = frozenset(word for phrase in language.plain for word in phrase.split())
        self._parsed: dict[str, Routes] = {}

    def read(self, graph: Graph, questions: Sequence[Question]) -> list[Decoded]:
        return self.decode(self.link(graph, questions))

    def link(self, graph: Graph, questions: Sequence[Question]) -> list[Linked]:
        return link_questions(self.linker, self._appositions, graph, questions, self.language.known)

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
            parsed = dict(zip(new, self._parse(new), strict=True))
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
            or any(map(self._weigher.has_rival, chosen.options))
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
        options = [self._weigher.options(text, topic, routes[wording], alone, is_settled=not said)]
        for mention, own in zip(further, other_wordings, strict=True):
            end = reverse_of(options[0][0].route.steps[-1]) if options[0] else 0
            meeting = [
                (r, p)
                for r, p in routes[own]
                if not r.steps or self.types.shared[end, reverse_of(r.steps[-1])]
            ]
            options.append(
                self._weigher.options(text, mention, meeting, None, is_settled=own in self.language.known)
            )
        best = [found[0] for found in options if found]
        if not all(options) or any(not o.mention.marked and o.support < NAMED for o in best[1:]):
            return _Weighed(-math.inf, layout, options, said)
        score = sum(MENTION_WEIGHT * o.mention.weight + math.log(o.support + 1e-6) for o in best)
        return _Weighed(
            score + FAME_WEIGHT * math.log(self._weigher.fame(best[0].entity)), layout, options, said
        )

    def _goes_either_way(self, step: int) -> bool:
        return step not in self._labelled and self.types.overlap[step, reverse_of(step)] >= ALIKE_ENDS

    def _accounts_for(self, said: Said, options: Sequence[Option]) -> bool:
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
        return len(options) == 1 and self._weigher.narrows_nothing(
            said, options[0].entity, options[0].route.steps
        )

    def _is_of_the_kind_asked(self, said: Said, route: Route) -> bool:
        last = route.steps[-1]
        dropped = (
            self.types.labels[label] for label in self.types.narrowing_labels(last) if label != route.label
        )
        sample = [self.snapshot.nodes[i].name for i in self.types.members(reverse_of(last))[:SAMPLE]]
        return said.may_ask_for(sample) and not any(map(said.names, dropped))


def _adds_a_name(layout: Layout, other: Layout) -> bool:
    added = layout.mentions[len(other.mentions) :]
    return layout.mentions[0] == other.mentions[0] and any(mention.marked for mention in added)


def _typed(text: str, mention: Mention) -> str:
    """With the symbols that end a name, as in C++."""
    start, end = mention.span
    return text[start : len(text) - len(text[end:].lstrip("+#")) if end else 0].strip("[]")


def _link_of(text: str, option: Option) -> Link:
    return Link(_typed(text, option.mention), option.entity.id, option.entity.name)
