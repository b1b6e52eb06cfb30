"""The only ways in which a name or a value becomes part of a query. All else is a parameter."""

import math
import re
from datetime import date, datetime, time
from typing import Any

from neo4j.time import Date, DateTime, Duration, Time

_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9_]*|_[A-Za-z0-9_]+")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Cypher takes most keywords as names. Where a variable may stand, these would be read as something else.
_KEYWORDS = re.compile(
    r"all|and|any|as|asc|by|call|case|contains|desc|distinct|else|end|ends|exists|false|for|if|in|inf|"
    r"infinity|is|limit|match|nan|nfc|nfd|nfkc|nfkd|none|normalized|not|null|on|or|order|return|skip|starts|"
    r"then|true|typed|union|when|where|with|xor",
    re.IGNORECASE,
)


def quote(name: str) -> str:
    """A label, relationship type, property key or variable, on one line.

    Cypher decodes `\\u0060` to a backtick before it parses, so backslashes are escaped as well.
    """
    if _PLAIN.fullmatch(name) and not _KEYWORDS.fullmatch(name):
        return name
    return "`" + _printable(name.replace("\\", "\\u005C").replace("`", "``")) + "`"


def literal(value: Any) -> str:
    """A value on one line, for the schema's own words and for queries that people copy."""
    match value:
        case str():
            return "'" + _printable(value.replace("\\", "\\\\").replace("'", "\\'")) + "'"
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case float() if not math.isfinite(value):
            return "NaN" if math.isnan(value) else "-" * (value < 0) + "Infinity"
        case int() | float():
            return repr(value).replace("e+", "e")
        case Duration():
            return f"duration('{value.iso_format()}')"
        case dict():
            return "{" + ", ".join(f"{quote(key)}: {literal(item)}" for key, item in value.items()) + "}"
        case DateTime() | datetime() if value.tzinfo:
            zone = getattr(value.tzinfo, "zone", None) or getattr(value.tzinfo, "key", None)
            return f"datetime({literal(value.isoformat() + (f'[{zone}]' if zone else ''))})"
        case DateTime() | datetime():
            return f"localdatetime('{value.isoformat()}')"
        case Date() | date():
            return f"date('{value.isoformat()}')"
        case Time() | time():
            return f"{'time' if value.tzinfo else 'localtime'}('{value.isoformat()}')"
    raise TypeError(f"Cypher has no literal for {type(value).__name__}.")


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04X}", text)
