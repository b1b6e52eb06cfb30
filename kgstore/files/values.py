"""The values that a property can hold, and their spelling as text."""

import json
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

Scalar = str | int | float | bool | date | datetime
Value = Scalar | list[Scalar]
MAX_INTEGER = 2**63 - 1  # Neo4j's


def value_of(item: Any) -> Value | None:
    """A library's value as a property's. What Neo4j has no type for becomes text."""
    match item:
        case None:
            return None
        case str():
            return str(item)
        case bool():
            return item
        case int():
            return item if abs(item) <= MAX_INTEGER else str(item)
        case float() | Decimal():
            return float(item) if item == item else None
        case _ if type(item).__name__ in {"NAType", "NaTType"}:  # pandas' missing values
            return None
        case datetime():
            return datetime.fromisoformat(item.isoformat())  # a plain datetime, with a fixed offset
        case date():
            return item
        case list() | tuple() if not any(isinstance(part, list | tuple | dict) for part in item):
            return uniform(part for part in map(value_of, item) if part is not None) or None
        case list() | tuple() | dict():
            return json.dumps(item, ensure_ascii=False, default=str)
    return value_of(item.tolist()) if hasattr(item, "tolist") else str(item)  # NumPy's scalars and arrays


def uniform(items: Iterable[Any]) -> list[Scalar]:
    """Neo4j stores a list only if its items are of one type."""
    values = list(items)
    kinds = {kind_of(value) for value in values}
    if len(kinds) <= 1:
        return values
    if kinds == {"integer", "float"}:
        return list(map(float, values))
    if kinds == {"date", "local datetime"}:
        return [v if isinstance(v, datetime) else datetime.combine(v, time()) for v in values]
    return list(map(spell, values))


def kind_of(value: Value) -> str:
    if isinstance(value, list):
        return f"list of {kind_of(value[0])}"
    if isinstance(value, datetime):
        return "datetime" if value.tzinfo else "local datetime"
    return {str: "text", int: "integer", float: "float", bool: "boolean", date: "date"}[type(value)]


def spell(value: Value | None) -> str:
    """As text. A whole number has no decimals, since spreadsheets and frames keep an id 7 as 7.0."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if value.is_integer() and abs(value) <= MAX_INTEGER:
            return str(int(value))
        case date():
            return value.isoformat()
    return json.dumps(value, ensure_ascii=False, default=spell)


def _tagged(value: date) -> dict[str, str]:
    return {"$datetime" if isinstance(value, datetime) else "$date": value.isoformat()}


def _untagged(value: Any) -> Any:
    match value:
        case {"$date": text}:
            return date.fromisoformat(text)
        case {"$datetime": text}:
            return datetime.fromisoformat(text)
        case list():
            return list(map(_untagged, value))
    return value


_ENCODER = json.JSONEncoder(sort_keys=True, default=_tagged, ensure_ascii=False, separators=(",", ":"))


def encode(properties: Mapping[str, Any]) -> str:
    """Properties as JSON that keeps their types. Equal properties give equal text."""
    return _ENCODER.encode(properties)


def decode(text: str) -> dict[str, Any]:
    properties = json.loads(text)
    return {key: _untagged(value) for key, value in properties.items()} if '"$' in text else properties
