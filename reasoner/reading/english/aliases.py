"""What people call a label, a property, a relation or a value when they do not know its name."""

from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple, TypeAlias

Part: TypeAlias = Literal["things", "properties", "relations"]


class Usage(NamedTuple):
    aliases: tuple[str, ...] = ()  # the likeliest first
    verbs: tuple[str, ...] = ()  # which say no more than the word itself does, as "lodge" beside "appeal"


@cache
def listed(name: str) -> dict[str, str]:
    """The lines of a word list, by what stands before the colon."""
    lines = files(__package__).joinpath(f"{name}.txt").read_text("utf-8").splitlines()
    return dict(line.split(":") for line in lines if not line.startswith("#"))


def usage(part: Part, word: str) -> Usage:
    return Usage(*(tuple(side.split()) for side in listed(part).get(word, "").split("|")))


@cache
def stored_as() -> dict[str, list[str]]:
    """The values that a phrase is another name of: "postgres" is `PostgreSQL`."""
    found = defaultdict(list)
    for value, phrases in listed("values").items():
        for phrase in phrases.split(","):
            found[phrase.strip().replace("-", " - ")].append(value)
    return dict(found)
