"""Readings that the owner has given. Each holds at once, also with other names and numbers in its wording."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import Graph
from kgstore.query.check import check
from kgstore.query.scope import entity_ids, walk
from kgstore.query.serial import from_json
from kgstore.query.tree import Compare, Constant, Property, Query
from kgstore.schema import Schema
from kgstore.values import Values
from reasoner.reading.reading import Reading
from reasoner.results import Link
from reasoner.search.shapes import substituted

_NUMBER = r"-?\d+(?:\.\d+)?"


class _Slot(NamedTuple):
    """Words of a corrected question that stand for a constant of its query."""

    constant: Constant  # an entity's id, a text or a number
    words: str
    places: frozenset[tuple[str, str | None]] = frozenset()  # the labels and properties that hold such words
    is_entity: bool = False


@dataclass(frozen=True)
class _Wording:
    pattern: re.Pattern[str]
    slots: tuple[_Slot, ...]
    query: Query


class Corrections:
    """Of two corrections that fit a question, the later stands."""

    def __init__(self, stored: Sequence[Question], schema: Schema, graph: Graph, values: Values) -> None:
        self._values = values
        self._exact: dict[tuple[str, str | None], Query] = {}
        for question in stored:
            with suppress(InputError):  # it names what the graph no longer has, or no longer shows
                check(query := from_json(json.loads(question.query or "")), schema)
                self._exact[_tidy(question.text), question.topic] = query
        ids = {id_ for query in self._exact.values() for id_ in entity_ids(query)}
        self._names = {id_: entity.name for id_, entity in (graph.entities(ids) if ids else {}).items()}
        self._exact = {key: q for key, q in self._exact.items() if self._names.keys() >= {*entity_ids(q)}}
        wordings = (self._wording(text, query) for (text, topic), query in self._exact.items() if not topic)
        self._wordings = [wording for wording in wordings if wording.slots][::-1]

    def read(self, question: Question) -> Reading | None:
        if not self._exact:
            return None
        text = _tidy(question.text)
        if query := self._exact.get((text, question.topic)):
            linked = tuple(Link(self._names[id_], id_, self._names[id_]) for id_ in entity_ids(query))
            return Reading(query=query, confidence=1.0, linked=linked)
        for wording in () if question.topic else self._wordings:
            if (found := wording.pattern.fullmatch(text)) and (
                reading := self._filled(wording, found.groups())
            ):
                return reading
        return None

    def _wording(self, text: str, query: Query) -> _Wording:
        """A slot's words must occur just once, and no two slots may overlap."""
        spans = []
        for slot in set(self._slots(query)):
            found = list(re.finditer(rf"(?<![\w.]){re.escape(_tidy(slot.words))}(?!\w|\.\d)", text))
            spans += [(*found[0].span(), slot)] if len(found) == 1 else []
        pattern, at, slots = "", 0, list[_Slot]()
        for start, end, slot in sorted(spans, key=lambda span: (span[0], -span[1], str(span[2].constant))):
            if start >= at:
                pattern += re.escape(text[at:start]) + ("(.+?)" if slot.places else f"({_NUMBER})")
                at, slots = end, [*slots, slot]
        return _Wording(re.compile(pattern + re.escape(text[at:])), tuple(slots), query)

    def _slots(self, query: Query) -> Iterator[_Slot]:
        named = {id_: self._names[id_] for id_ in entity_ids(query)}
        constants = [
            (part.left.property, part.right)
            for part in walk(query)
            if isinstance(part, Compare) and isinstance(part.left, Property)
        ]
        matches = self._values.find([*named.values(), *(c for _, c in constants if isinstance(c, str))])
        for id_, name in named.items():
            own = (m for m in matches.get(name, ()) if any(entity.id == id_ for entity in m.entities))
            if places := frozenset((match.owner, match.key) for match in own):
                yield _Slot(id_, name, places, is_entity=True)
        for key, constant in constants:
            if isinstance(constant, str):
                if places := frozenset((m.owner, m.key) for m in matches.get(constant, ()) if m.key == key):
                    yield _Slot(constant, constant, places)
            elif type(constant) in (int, float) and sum(other == constant for _, other in constants) == 1:
                yield _Slot(constant, str(constant))  # type: ignore[arg-type]

    def _filled(self, wording: _Wording, typed: Sequence[str]) -> Reading | None:
        """None unless each slot's words are just one thing of the slot's own kind."""
        matches, linked = self._values.find(typed), []
        constants: dict[Constant, Constant] = {}
        for slot, words in zip(wording.slots, typed, strict=True):
            own = [
                m
                for m in matches.get(words, ())
                if (m.owner, m.key) in slot.places and _tidy(m.text) == words
            ]
            meant = (
                {e.id: e.name for m in own for e in m.entities}
                if slot.is_entity
                else {m.text: "" for m in own}
            )
            if not slot.places:
                constants[slot.constant] = float(words) if "." in words else int(words)
            elif len(meant) == 1:
                ((constants[slot.constant], name),) = meant.items()
                linked += [Link(words, str(constants[slot.constant]), name)] * slot.is_entity
            else:
                return None
        return Reading(query=substituted(wording.query, constants), confidence=1.0, linked=tuple(linked))


def _tidy(text: str) -> str:
    return " ".join(re.sub(r"[\[\]]", "", text).casefold().split()).rstrip("?.! ")
