"""A name beside the topic that only says which one is meant: "Duluth, Minnesota", "the comedy Big"."""

from kgstore.graph import Entity
from kgstore.snapshot import Snapshot, reverse_of
from reasoner.graph.entity_types import EntityTypes
from reasoner.reading.decode.link import EXACT, Mention
from reasoner.reading.decode.operators import is_operator
from reasoner.reading.decode.wording import SMALL_WORDS, folded_words, part_of_speech

# A step leads to a group where a thing has few such targets, and each of those has several times as many
# members. Neighbours and friends are no groups, so "France, Spain" stays two entities.
FEW_GROUPS, MORE_MEMBERS = 3, 2


class Appositions:
    def __init__(self, snapshot: Snapshot, types: EntityTypes) -> None:
        self._snapshot, fan_out = snapshot, types.fan_out.tolist()
        self._to_groups = {
            step
            for step, own in enumerate(fan_out)
            if own <= FEW_GROUPS and MORE_MEMBERS * own <= fan_out[reverse_of(step)]
        }

    def joined(self, text: str, topic: Mention, other: Mention) -> Mention | None:
        """The topic with the other name as its gloss, if the graph says that it belongs to the other."""
        first, second = sorted((topic.span, other.span))
        if other.quality != EXACT or not first.end or text[first.end : second.start] not in (" ", ", "):
            return None
        if any(word.isdigit() or is_operator(word) for word in folded_words(text[slice(*other.span)])):
            return None  # it stays in the wording, where the reader's gate sees it
        if other.span == second and text[first.end] == " " and _opens_with_a_noun(text[second.end :]):
            return None  # it may narrow that noun: "Ann Lee French books"
        groups = {self._snapshot.index.get(entity.id) for entity in other.entities}
        members = tuple(entity for entity in topic.entities if not groups.isdisjoint(self._groups(entity)))
        if not members:
            return None
        return topic._replace(entities=members, weight=topic.weight + other.weight, gloss=other.span)

    def _groups(self, entity: Entity) -> list[int]:
        graph, number = self._snapshot.adjacency, self._snapshot.index.get(entity.id)
        if number is None:
            return []
        slots = (graph.targets[graph.span(number, step)] for step in self._to_groups)
        return [group for slot in slots if len(slot) <= FEW_GROUPS for group in slot.tolist()]


def _opens_with_a_noun(text: str) -> bool:
    return any(word not in SMALL_WORDS and part_of_speech(word) == "n" for word in folded_words(text)[:1])
