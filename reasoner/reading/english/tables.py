"""The word lists of `words.toml`."""

import tomllib
from importlib.resources import files
from typing import NamedTuple

_DATA = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


def _class(name: str) -> frozenset[str]:
    return frozenset(_DATA["classes"][name].split())


def _lists(name: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for words, others in _DATA[name].items():
        for word in words.split():
            found.setdefault(word, []).extend(others.split())
    return found


PREPOSITIONS = _class("prepositions")
BE, HAVE, DO = _class("be"), _class("have"), _class("do")
DETERMINERS = _class("determiners")
POSSESSIVES = _class("possessives")
PRONOUNS = _class("pronouns")
RELATIVES = _class("relatives")
JOINERS = _class("joiners")
FUNCTION_WORDS = PREPOSITIONS.union(
    BE, HAVE, DO, DETERMINERS, PRONOUNS, RELATIVES, JOINERS, _class("particles")
)
LINKING = BE | _class("linking")
REQUESTS = _class("requests")
ALSO_ASKED = _class("also_asked")
NEGATIONS = _class("negations")
IDLE = _class("idle")
CONNECTING = _class("connecting")
IDLE_HEADS = _class("idle_heads")
WHOLES = _class("wholes")
AUTHORING = _class("authoring")
EXISTENCE = _class("existence")
PLAIN_VERBS = _class("plain_verbs")
NUMBER_HEADS, TEXT_HEADS, SHARE_HEADS = _class("number_heads"), _class("text_heads"), _class("share_heads")
CATEGORIES = _class("categories")
OCCASIONS, FOCUSING = _class("occasions"), _class("focusing")
PAID_BY = _class("paid_by")
GIVING, TAKING = _class("giving"), _class("taking")
CONTAINING = _class("containing")
KIN = _class("kin")
FORMER = _class("former")
INVARIANT = _class("invariant")
CLOSING = _class("closing")
BEGINNINGS, ENDINGS = _class("beginnings"), _class("endings")
COLUMNS = _class("columns")
LIGHT_VERBS = _class("light_verbs")
UNITS = _class("units")
STORED_UNITS = _class("stored_units")
LIGHT = _class("light")
TECHNICAL = _class("technical")
IDENTIFIERS = _class("identifiers")
TRUE, FALSE = _class("true"), _class("false")
PEOPLE = _class("people")
AGENTS = _class("agents")
MONTHS: list[str] = _DATA["classes"]["months"].split()
WEEKDAYS: list[str] = _DATA["classes"]["weekdays"].split()
NUMBERS: dict[str, int] = _DATA["numbers"]
MULTIPLIERS: dict[str, int] = _DATA["multipliers"]
ORDINALS: dict[str, int] = _DATA["ordinals"]
UNIT_SIZES = {unit: (kind, size) for kind, sizes in _DATA["units"].items() for unit, size in sizes.items()}
ABBREVIATIONS: dict[str, str] = _DATA["abbreviations"]
PARAPHRASES: dict[str, str] = _DATA["paraphrases"]
VALUE_WORDS = {word: value for value, told in _DATA["values"].items() for word in told["words"].split()}
CODED_IN = {value: frozenset(told["keys"].split()) for value, told in _DATA["values"].items()}
KINDS = {noun: frozenset(relations.split()) for noun, relations in _DATA["kinds"].items()}
ABOUT, MEANS, LIMITS = _lists("about"), _lists("means"), _lists("limits")
GROUPS = [frozenset(line.split()) for line in _DATA["thesaurus"]["groups"].splitlines()]
OPPOSITES = {frozenset(line.split()) for line in _DATA["thesaurus"]["opposites"].splitlines()}
CONVERSES = [
    tuple(frozenset(side.split()) for side in line.split("/"))
    for line in _DATA["thesaurus"]["converses"].splitlines()
]
PHRASES = frozenset(word for group in GROUPS for word in group if "_" in word) | {"follow_up"}


class Scale(NamedTuple):
    sign: int  # 1 for an adjective at the high end, and -1 at the low end
    measures: list[str]


def _scales() -> dict[str, Scale]:
    scales: dict[str, Scale] = {}
    for adjectives, measures in _DATA["scales"].items():
        for sign, side in zip((1, -1), adjectives.split("/"), strict=True):
            for adjective in side.split():
                scales.setdefault(adjective, Scale(sign, [])).measures.extend(measures.split())
    return scales


SCALES = _scales()
GENERIC = frozenset({"big", "large", "great", "small", "little", "high", "low"})
"""The adjectives that grade whatever number is named beside them."""
