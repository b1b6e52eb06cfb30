"""The ways to lay a question out as a topic, any further entities, and the wording around them."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from kgstore.files.questions import Question
from kgstore.graph import Entity, Graph
from reasoner.reading.decode.apposition import Appositions
from reasoner.reading.decode.link import EXACT, Linker, Mention
from reasoner.reading.decode.wording import Span, bracketed, mask

MENTIONS = 8  # tried as the topic of one question
MAX_ENTITIES = 4  # in one question
BEHIND = 2.5  # the weight by which a mention may trail the best, and still be tried
BRACKETED_WEIGHT = 10.0
NEW_NAME_WEIGHT = 1.7  # for each word, a little over that of a strange word with a capital
NOWHERE = Span(0, 0)  # the span of a topic that was given, and that the words do not name


class Layout(NamedTuple):
    mentions: tuple[Mention, ...]  # the topic first
    wordings: tuple[str, ...]  # one for each, with that one as the topic

    @classmethod
    def of(cls, text: str, mentions: Sequence[Mention]) -> "Layout":
        spans = [mention.extent for mention in mentions]
        wordings = (
            mask(text, None if own == NOWHERE else own, [s for s in spans if s not in (own, NOWHERE)])
            for own in spans
        )
        return cls(tuple(mentions), tuple(wordings))

    @property
    def spans(self) -> list[Span]:
        return [mention.extent for mention in self.mentions]


class Linked(NamedTuple):
    """A question with the layouts to choose among."""

    text: str
    layouts: list[Layout]
    is_settled: bool  # training has settled the path of each wording, so reading them needs no torch


def link_questions(
    linker: Linker,
    appositions: Appositions,
    graph: Graph,
    questions: Sequence[Question],
    settled: Collection[str],
) -> list[Linked]:
    """`settled` holds the wordings whose path is known."""
    unmarked = {q.text for q in questions if q.topic is None and not bracketed(q.text)}
    topics, linked = _topics(linker, graph, unmarked), []
    for question in questions:
        if question.topic is None and question.text in topics:
            starts = [[mention] for mention in topics[question.text]]
        else:
            starts = [given] if (given := _given(linker, graph, question)) else []
        short = [_glossed(linker, appositions, question.text, start) for start in starts]
        layouts = _layouts(question.text, short, settled)
        is_settled = all(wording in settled for layout in layouts for wording in layout.wordings)
        linked.append(Linked(question.text, layouts, is_settled))
    return linked


def _glossed(
    linker: Linker, appositions: Appositions, text: str, start: list[Mention]
) -> tuple[Layout, list[Mention]]:
    """The start with any gloss of its topic, and the other entities that the question names."""
    further = linker.further(text, [mention.span for mention in start])
    for other in further:
        if topic := appositions.joined(text, start[0], other):
            return Layout.of(text, [topic, *start[1:]]), [m for m in further if m != other]
    return Layout.of(text, start), further


def _layouts(text: str, short: list[tuple[Layout, list[Mention]]], settled: Collection[str]) -> list[Layout]:
    """Each start as it is, and with its further entities."""
    # A wording from training may itself hold a name, which its one path then says nothing of.
    seen = [
        layout
        for layout, further in short
        if layout.wordings[0] in settled and not any(mention.marked for mention in further)
    ]
    longer = (
        Layout.of(text, [*layout.mentions, *further][:MAX_ENTITIES]) for layout, further in short if further
    )
    return seen or [*(layout for layout, _ in short), *longer]


def _given(linker: Linker, graph: Graph, question: Question) -> list[Mention]:
    """The entities in brackets or given as the topic. There are none unless the graph has them all."""
    marked = bracketed(question.text)
    if question.topic is not None:
        marked = [(marked[0][0] if marked else NOWHERE, question.topic), *marked[1:]]
    if len(marked) > MAX_ENTITIES:
        return []
    given = [_named(linker, graph, span, name) for span, name in marked]
    if not all(mention.entities for mention in given):
        return []
    if given[0].span == NOWHERE:
        given[0] = given[0]._replace(span=linker.locate(question.text, given[0].entities[0]) or NOWHERE)
    return given


def _named(linker: Linker, graph: Graph, span: Span, name: str) -> Mention:
    """An entity that is newer than the model is found in the live graph."""
    exact = linker.called(name) or (*graph.entities([name]).values(),) or (*graph.named([name]),)
    entities, quality = (exact, EXACT) if exact else linker.resembling(name)
    return Mention(span, entities, quality, BRACKETED_WEIGHT, marked=True)


def _topics(linker: Linker, graph: Graph, texts: Iterable[str]) -> dict[str, list[Mention]]:
    """Each text's likeliest topics. One query finds those that are newer than the model."""
    found = {text: linker.mentions(text) for text in texts}
    odd = {text: linker.unexplained(text, mentions) for text, mentions in found.items()}
    new: dict[str, list[Entity]] = {}
    names = {name for spans in odd.values() for name in spans}
    for entity in graph.named(names) if names else ():
        if entity.id not in linker.snapshot.index:
            new.setdefault(entity.name, []).append(entity)
    for text, mentions in found.items():
        mentions += [
            Mention(span, tuple(sorted(new[name])), EXACT, NEW_NAME_WEIGHT * len(name.split()), marked=True)
            for name, span in odd[text].items()
            if name in new
        ]
        if any(m.marked and m.quality == EXACT for m in mentions):
            mentions[:] = [m for m in mentions if m.marked or linker.goes_without_capitals(m)]
        mentions.sort(key=lambda mention: -mention.weight)
        mentions[:] = [m for m in mentions if m.weight > mentions[0].weight - BEHIND][:MENTIONS]
    return found
