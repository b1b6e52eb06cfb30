"""A query as JSON: each part is an object with the fields of its class, less those at their default."""

import json
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType
from typing import Any

from kgstore.query.errors import QueryError, listed, unknown
from kgstore.query.form import MAX_DEPTH, MAX_PARTS, TOO_DEEP, TOO_LARGE, Slot, check_form, slots
from kgstore.query.tree import Query, Variable

MAX_CHARACTERS = 20_000_000


def to_json(query: Query) -> dict[str, Any]:
    return _plain(query)


def from_json(data: str | dict[str, Any]) -> Query:
    """A query from JSON text, or from what `json.loads` makes of it. `check` says whether it fits a graph."""
    if isinstance(data, str):
        data = parse_json(data)
    if not isinstance(data, dict):
        raise QueryError('A query is a JSON object, such as {"match": {"label": "Person"}}.')
    query = _Reader().part(data, (Query,), "query", 1)
    check_form(query)
    return query


def _plain(part: Any) -> Any:
    if type(part) is tuple:
        return [each if type(each) is str else _plain(each) for each in part]
    if not (defaults := _defaults(part.__class__)):
        return part
    plain = {}
    for name, default in defaults:
        if (value := getattr(part, name)) is not default and value != default:
            plain[name] = value if type(value) is str else _plain(value)
    return plain


@cache
def _defaults(cls: Any) -> list[tuple[str, object]]:
    """Of a class of the tree. A variable's one field is always written, since it tells what the part is."""
    return (
        [(f.name, MISSING if cls is Variable else f.default) for f in fields(cls)]
        if is_dataclass(cls)
        else []
    )


def parse_json(text: str) -> Any:
    """JSON of bounded size, in which no object has a key twice."""
    if len(text) > MAX_CHARACTERS:
        raise QueryError(f"The query is longer than {MAX_CHARACTERS:,} characters. Split it into several.")
    try:
        return json.loads(text, object_pairs_hook=_once_each)
    except RecursionError:
        raise QueryError(TOO_DEEP) from None
    except ValueError as error:
        raise QueryError(f"The query is not valid JSON: {error}.") from None


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two `where`s, Python would drop the first in silence."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise QueryError(f"An object in the query has the key {listed([key])} twice. Join the two.")
        found[key] = value
    return found


class _Reader:
    def __init__(self) -> None:
        self.parts = 0

    def part(self, data: dict[str, Any], types: tuple[type, ...], path: str, depth: int) -> Any:
        self.parts += 1
        if depth > MAX_DEPTH or self.parts > MAX_PARTS:
            raise QueryError(TOO_DEEP if depth > MAX_DEPTH else TOO_LARGE)
        cls = _class_of(data, [each for each in types if is_dataclass(each)], path)
        known = slots(cls)
        for key in data.keys() - known.keys():
            raise unknown(f"At {path}, {cls.__name__} has no key", str(key), known)
        for field in fields(cls):
            if field.default is MISSING and field.name not in data:
                raise QueryError(f"At {path}, {cls.__name__} needs the key `{field.name}`.")
        return cls(
            **{key: self._field(value, known[key], f"{path}.{key}", depth) for key, value in data.items()}
        )

    def _field(self, value: Any, slot: Slot, path: str, depth: int) -> Any:
        """What does not fit is left for `check_form`."""
        if isinstance(value, list | tuple):
            return tuple(
                self.part(item, slot.items, f"{path}[{at}]", depth + 1) if isinstance(item, dict) else item
                for at, item in enumerate(value)
            )
        if set(slot.types) <= {tuple, NoneType} and value is not None:
            raise QueryError(f"{path} must be a list. Put it in [ ].")
        return self.part(value, slot.types, path, depth + 1) if isinstance(value, dict) else value


def _class_of(data: dict[str, Any], classes: list[type], path: str) -> type:
    """A follow may have a `var` and arithmetic a `left`, so the class that knows most of the keys wins."""
    if not classes:
        raise QueryError(f"At {path} there cannot be an object.")
    tags = {fields(cls)[0].name: cls for cls in classes}
    tagged = classes if len(classes) == 1 else [cls for tag, cls in tags.items() if tag in data]
    if not tagged:
        keys = f"the keys {listed(list(map(str, data)))}" if data else "no key"
        raise QueryError(f"At {path}, the object has {keys}. It needs one of: {listed(tags)}.")
    return max(tagged, key=lambda cls: len(data.keys() & slots(cls).keys()))
