"""The names and text values of a graph, found by how people type them."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from kgstore.graph import Entity

_UNCOMPOSED = str.maketrans("øłđıħ", "oldih") | str.maketrans({"æ": "ae", "œ": "oe"})
_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    """The words of a text, without case or accents. A text of signs alone is one word."""
    plain = text.casefold()
    if not plain.isascii():
        letters = unicodedata.normalize("NFKD", plain).casefold().translate(_UNCOMPOSED)
        plain = "".join(letter for letter in letters if unicodedata.category(letter)[0] != "M")
    return _WORD.findall(plain) or plain.split()


def fold(text: str) -> str:
    """What texts are compared by."""
    return "".join(words_of(text))


@dataclass(frozen=True, slots=True)
class Match:
    """A stored text, and one place where it occurs."""

    text: str
    owner: str  # a label, or with `on_edge` a relation
    key: str | None  # the property; None for a name that is an alias or is joined from several properties
    count: int  # of the nodes or edges that have it
    entities: tuple[Entity, ...] = ()  # where the text is a name: its bearers, the best connected first
    on_edge: bool = False


class Values(Protocol):
    """Texts are compared without case, accents, spaces or punctuation. The caller judges the rest."""

    def find(self, texts: Collection[str]) -> dict[str, list[Match]]:
        """The matches of each text that has any."""

    def containing(self, text: str, limit: int) -> list[Match]:
        """Stored texts that hold these whole words, the shortest first."""

    def near(self, text: str, limit: int) -> list[Match]:
        """The stored texts that are spelt most like this one, the nearest first."""
