"""The constructions and word lists of `patterns.toml`."""

import re
import tomllib
from importlib.resources import files
from random import Random

_DATA = tomllib.loads(files(__package__).joinpath("patterns.toml").read_text("utf-8"))
_CHOICE = re.compile(r"\(([^()]*)\)")

Patterns = dict[str, list[str]]
PHRASES: Patterns = _DATA["phrases"]
QUESTIONS: Patterns = _DATA["questions"]
CLAUSES: Patterns = _DATA["clauses"]
PAIRS: Patterns = _DATA["pairs"]
IDLE_TALK: list[str] = _DATA["declined"]["idle"]

FOREMOST = frozenset(_DATA["words"]["foremost"].split())
DENYING = frozenset(_DATA["words"]["denying"].split())
IDLE_WORDS = frozenset(_DATA["words"]["idle"].split())
IDLE_PHRASES = re.compile(rf"\b(?:{'|'.join(_DATA['words']['idle_phrases'])})\b")
PLAIN_VERBS = frozenset(_DATA["words"]["plain_verbs"].split())
WAYS_BACK = frozenset(_DATA["words"]["ways_back"].split())
SLIPS: list[str] = _DATA["words"]["slips"].split()
TELLING = frozenset(_DATA["words"]["telling"].split())
VAGUE_VERBS: list[str] = _DATA["words"]["vague_verbs"]


def expand(pattern: str, rng: Random) -> str:
    """The pattern with each of its choices made, the innermost first."""
    while "(" in pattern:
        pattern = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), pattern)
    return " ".join(pattern.split())
