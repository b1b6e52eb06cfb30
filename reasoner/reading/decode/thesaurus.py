"""The kinds and ideas of `thesaurus.toml`."""

import tomllib
from importlib.resources import files
from typing import NamedTuple


class Idea(NamedTuple):
    nouns: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    objects: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()

    @property
    def words(self) -> tuple[str, ...]:
        """Those that name it."""
        return self.nouns + self.verbs + self.ends


_DATA = tomllib.loads(files(__package__).joinpath("thesaurus.toml").read_text("utf-8"))
KINDS: list[list[str]] = [kind.split() for kind in _DATA["kinds"]]
IDEAS = [Idea(**{part: tuple(words.split(", ")) for part, words in idea.items()}) for idea in _DATA["ideas"]]


def kind_words(word: str) -> list[str]:
    return next((kind for kind in KINDS if word in kind), [])


def mates(word: str) -> list[str]:
    """The other words for the same kind or idea, as the same part of speech."""
    groups = [*KINDS, *(part for idea in IDEAS for part in idea)]
    return [other for group in groups if word in group for other in group if other != word]


def idea_of(word: str) -> Idea:
    return next((idea for idea in IDEAS if word in idea.words), Idea())
