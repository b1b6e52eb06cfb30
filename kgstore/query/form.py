"""The limits of a query, and whether its fields hold what their annotations say."""

import math
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from kgstore.query import tree
from kgstore.query.constants import LARGEST_INTEGER
from kgstore.query.errors import QueryError, shown, unknown

MAX_DEPTH = 40  # levels of the tree; each edge of a path takes two
MAX_PARTS = 500
MAX_VALUES = 200_000  # ids and constants in all the lists of one query
MAX_TEXT = 10_000  # characters in one name or constant
MAX_HOPS = 100
SECONDS = 60
RANGES = {"hops": (1, MAX_HOPS), "limit": (1, 10**9), "skip": (0, 10**9)}

TOO_DEEP = f"The query is nested more than {MAX_DEPTH} levels deep. Split it into several."
TOO_LARGE = f"The query has more than {MAX_PARTS} parts. Split it into several."


class Slot(NamedTuple):
    """What a field of the tree may hold."""

    types: tuple[type, ...]
    choices: tuple[str, ...] = ()
    items: tuple[type, ...] = ()  # those of a tuple


@cache
def slots(cls: Any) -> dict[str, Slot]:
    hints = get_type_hints(cls, vars(tree))
    return {field.name: _slot(hints[field.name]) for field in fields(cls)}


def _slot(hint: Any) -> Slot:
    if get_origin(hint) is Literal:
        return Slot((str,), get_args(hint))
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    items = [_slot(get_args(option)[0]).types for option in options if get_origin(option) is tuple]
    return Slot(tuple(get_origin(option) or option for option in options), (), items[0] if items else ())


def check_form(query: tree.Query) -> None:
    """This uses no recursion, so that a query of any depth gets a clear error."""
    _check_value(query, (tree.Query,), "The query")
    pending: list[tuple[Any, int]] = [(query, 1)]
    parts = values = 0
    while pending:
        part, depth = pending.pop()
        parts += 1
        if depth > MAX_DEPTH:
            raise QueryError(TOO_DEEP)
        for name, slot in slots(part.__class__).items():
            value, place = getattr(part, name), f"`{name}`"
            _check_value(value, slot.types, place)
            if slot.choices and value not in slot.choices:
                raise unknown(f"{place} cannot be", value, slot.choices)
            if name in RANGES and value is not None and not RANGES[name][0] <= value <= RANGES[name][1]:
                raise QueryError(f"{place} must be from {RANGES[name][0]} to {RANGES[name][1]:,}.")
            if type(value) is tuple:
                if (values := values + len(value)) > MAX_VALUES:
                    raise QueryError(
                        f"The query lists more than {MAX_VALUES:,} values. Split it into several."
                    )
                for item in value:
                    _check_value(item, slot.items, f"An item of {place}")
            inner = value if type(value) is tuple else (value,)
            pending += [(each, depth + 1) for each in inner if type(each) not in _PLAIN]
        if parts + len(pending) > MAX_PARTS:
            raise QueryError(TOO_LARGE)


_PLAIN = {NoneType: "null", bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def _check_value(value: Any, types: tuple[type, ...], place: str) -> None:
    type_ = type(value)
    if type_ not in types:
        given = type_.__name__ if type_ not in _PLAIN else shown(value)
        raise QueryError(f"{place} must be {expected(types)}, and not {given}.")
    if type_ is str:
        if len(value) > MAX_TEXT:
            raise QueryError(f"{place} is longer than {MAX_TEXT:,} characters.")
        if not value.isascii() and any("\ud800" <= letter <= "\udfff" for letter in value):
            raise QueryError(f"{place} holds half of a surrogate pair, which is no character.")
    elif (type_ is int and abs(value) > LARGEST_INTEGER) or (type_ is float and not math.isfinite(value)):
        raise QueryError(f"{place} is not a number that Neo4j can compare.")


def expected(types: tuple[type, ...]) -> str:
    words = [_PLAIN.get(each, "a list") for each in types if not is_dataclass(each)]
    classes = [each.__name__ for each in types if is_dataclass(each)]
    return " or ".join(words + ([f"one of {', '.join(classes)}"] if len(classes) > 1 else classes))
