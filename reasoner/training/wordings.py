"""Labelled questions, linked to the snapshot and grouped by wording."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kgstore.bulk import collector_paused
from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import Entity, Step
from kgstore.snapshot import Snapshot
from reasoner.reading.decode.link import Linker
from reasoner.reading.decode.wording import Span, bracketed, folded_words, mask

COMMON = 4  # wordings that must use a word, or topics a wording, before it cannot be a name


class Asked(NamedTuple):
    origin: int  # the question's position
    topic: int
    answers: tuple[int, ...]


@dataclass
class Wording:
    text: str
    given: tuple[int, ...]  # the path that came with the questions, if any
    narrowed: bool  # another entity constrains the answers too, so this path reaches more than is listed
    asked: list[Asked] = field(default_factory=list)


@collector_paused()
def group_wordings(
    snapshot: Snapshot, questions: Sequence[Question], vocabulary: Collection[str]
) -> list[Wording]:
    """Questions whose topic, or whose every answer, is not in the graph are left out."""
    plain = [q.text for q in questions if q.topic is None and "[" not in q.text]
    uses = Counter(word for text in plain for word in set(folded_words(text)))
    frequent = {word for word, count in uses.items() if count >= max(COMMON, len(plain) / 200)}
    linker = Linker(snapshot, {*vocabulary, *frequent})
    linked = []
    for origin, question in enumerate(questions):
        answers = tuple(sorted({n for a in question.answers if (n := snapshot.resolve(a)) is not None}))
        if answers and (mentions := _entities(linker, question, answers)):
            spans = [span for span, _ in mentions if span]
            text = mask(question.text, mentions[0][0], spans[bool(mentions[0][0]) :])
            linked.append((origin, question, answers, mentions, text))
    topics = Counter(text for *_, text in linked)
    uses = Counter(word for text in topics for word in set(text.split()))
    linker.vocabulary |= {word for word, count in uses.items() if count >= max(COMMON, len(topics) / 20)}
    # A common wording may hold a second name too, if few entities can stand in that place.
    tried: dict[str, list[bool]] = defaultdict(list)
    for _, question, answers, mentions, text in linked:
        if len(mentions) == 1 and (first := mentions[0][0]) and len(tried[text]) < COMMON <= topics[text]:
            tried[text].append(bool(_narrowing(linker, question, first, answers)))
    narrowed = {text for text, found in tried.items() if found and all(found)}
    grouped: dict[tuple[str, tuple[int, ...]], Wording] = {}
    for origin, question, answers, mentions, text in linked:
        if len(mentions) == 1 and (first := mentions[0][0]) and (topics[text] < COMMON or text in narrowed):
            mentions = [*mentions, *_narrowing(linker, question, first, answers)]
        for span, topic in mentions:
            if len(mentions) > 1:
                text = mask(question.text, span, [s for s, _ in mentions if s and s != span])
            given = _given_path(snapshot, question) if topic == mentions[0][1] else ()
            wording = grouped.setdefault((text, given), Wording(text, given, len(mentions) > 1))
            wording.asked.append(Asked(origin, topic, answers))
    return list(grouped.values())


def _narrowing(
    linker: Linker, question: Question, topic: Span, answers: tuple[int, ...]
) -> list[tuple[Span, int]]:
    """The further entities of a question that lie next to its answers."""
    further = (
        (m.span, _nearest(linker, m.entities, answers)) for m in linker.further(question.text, [topic])
    )
    return [(span, entity) for span, entity in further if _distance(linker, entity, answers) == 1]


def nicknames(snapshot: Snapshot, questions: Sequence[Question]) -> dict[str, int]:
    """Parts of names and initials, where the questions that give their topic agree on who is meant."""
    linker, meant = Linker(snapshot, ()), defaultdict[str, set[int]](set)
    for question in [q for q in questions if q.topic is not None][:20_000]:
        for entity in linker.called(question.topic or "")[:1]:
            if span := linker.locate(question.text, entity):
                key = "".join(folded_words(question.text[slice(*span)]))
                own_name = key == "".join(folded_words(entity.name))
                meant[key].update({snapshot.index[entity.id], *[-1] * own_name})
    return {key: min(found) for key, found in meant.items() if len(found) == 1}


def usable(snapshot: Snapshot, questions: Sequence[Question]) -> None:
    questions = [question for question in questions if question.answers and not question.query]
    if questions and not any(
        group_wordings(snapshot, questions[i : i + 500], ()) for i in range(0, len(questions), 500)
    ):
        raise InputError(
            f"No question has both its topic and an answer in the graph, such as {questions[0].text!r}. "
            "Load the graph first, and name entities by their id or exact name."
        )


def _given_path(snapshot: Snapshot, question: Question) -> tuple[int, ...]:
    steps = [Step.parse(name) for name in question.path]
    if unknown := [step for step in steps if step not in snapshot.step_index]:
        raise InputError(f"The path of {question.text!r} has {unknown[0].relation!r}, which the graph lacks.")
    return tuple(snapshot.step_index[step] for step in steps)


def _entities(linker: Linker, question: Question, answers: tuple[int, ...]) -> list[tuple[Span | None, int]]:
    """The topic and any other bracketed entity. The answers settle what the words leave open."""
    marked = bracketed(question.text)
    if question.topic is not None:
        if not (called := linker.called(question.topic)):
            return []
        span = marked[0][0] if marked else linker.locate(question.text, called[0])
        return [(span, _nearest(linker, called, answers))]
    if marked:
        named = [(span, linker.called(name) or linker.resembling(name)[0]) for span, name in marked]
        return [(span, _nearest(linker, e, answers)) for span, e in named] if all(e for _, e in named) else []
    options = [(m, _nearest(linker, m.entities, answers)) for m in linker.mentions(question.text)[:4]]
    options.sort(key=lambda option: 0.2 * _distance(linker, option[1], answers) - option[0].weight)
    return [(mention.span, entity) for mention, entity in options[:1]]


def _nearest(linker: Linker, entities: Sequence[Entity], answers: tuple[int, ...]) -> int:
    numbers = [linker.snapshot.index[entity.id] for entity in entities]
    return numbers[0] if len(numbers) == 1 else min(numbers, key=lambda n: _distance(linker, n, answers))


def _distance(linker: Linker, entity: int, answers: tuple[int, ...]) -> int:
    """1 or 2 hops to one of the first answers, and 3 for anything further."""
    graph = linker.snapshot.adjacency

    def around(node: int) -> list[int]:
        return graph.targets[graph.indptr[node] : graph.indptr[node + 1]][:5000].tolist()

    near = set(around(entity))
    return 1 if not near.isdisjoint(answers) else 2 + all(near.isdisjoint(around(a)) for a in answers[:5])
