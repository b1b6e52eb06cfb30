"""From the stored values of a property to its type."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from kgstore.privacy import words
from kgstore.schema import MAX_TEXT, Field, FieldType, Form

NULLS = ("NULL", "\\N")  # how exports write a missing value
# These mean "none" only among numbers, dates or booleans. Elsewhere NA is Namibia.
PLACEHOLDERS = "n/a|na|none|null|nil|nan|unknown|tbd|present|current|ongoing|-|--|\\?|0000-00-00( 00:00:00)?"
NAN = "NaN"
EXAMPLES = 12
PROSE = 0.2  # a property is prose when this share of its values is longer than MAX_TEXT
FLOATS, INTEGERS = 8, 32  # a list of this many is an embedding, or bytes

_NATIVE: dict[str, FieldType] = {
    **dict.fromkeys(("STRING", "LOCAL TIME", "ZONED TIME", "DURATION"), "text"),
    **dict.fromkeys(("INTEGER", "FLOAT"), "number"),
    **dict.fromkeys(("DATE", "LOCAL DATETIME", "ZONED DATETIME"), "date"),
    "BOOLEAN": "boolean",
}
_CODES = re.compile(
    r"(^|_)(zip|zipcode|post(al)?_?code|\w*phone|tel|fax|mobile|version|isbn\d*|ean|upc)(_|$)"
)
_VECTORS = re.compile("embedding|vector")


class Format(NamedTuple):
    """One way to write values of a type. Python and Cypher both read the pattern."""

    type: FieldType
    pattern: str
    clock: Literal["local", "zoned"] | None = None
    form: Form | None = None


_MONTH, _DAY, _YEAR = "(0?[1-9]|1[0-2])", r"(0?[1-9]|[12]\d|3[01])", r"\d{4}"
_ISO = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
_TIME = r"[ T]([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,9})?)?"
_MIDNIGHT = r"([ T]0?0:00(:00(\.0+)?)?)?"
_WHOLE = r"(0|[1-9]\d{0,17})"  # a leading zero marks a code
FORMATS = (
    Format("boolean", "(?i:true|false)"),
    Format("number", rf" *-?({_WHOLE}(\.\d+)?|\.\d+)(?:[eE][-+]\d+|(?<=\.\d)E\d+|(?<=\d\d)E\d+)? *"),
    *(
        Format("number", rf"-?[{sign}]?([1-9]\d{{0,2}}(,\d{{3}})+|{_WHOLE})(\.\d+)?", form="grouped")
        for sign in "$€£"
    ),
    Format("date", _ISO + _MIDNIGHT),
    Format("date", f"{_ISO}({_TIME})?", "local"),
    Format("date", rf"{_ISO}({_TIME}(Z|[-+]\d\d:\d\d)?(\[.+\])?)?", "zoned"),
    Format("date", f"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}{_MIDNIGHT}", form="ymd"),
    Format("date", f"{_DAY}[-/.]{_MONTH}[-/.]{_YEAR}{_MIDNIGHT}", form="dmy"),
    Format("date", f"{_MONTH}[-/.]{_DAY}[-/.]{_YEAR}{_MIDNIGHT}", form="mdy"),
)


@dataclass
class Column:
    """One property over some nodes or edges. Its counts are exact, and its texts may be a sample."""

    stored: Counter[str] = field(default_factory=Counter)  # by Cypher's `valueType`, less the nulls
    nulls: Counter[str] = field(default_factory=Counter)
    widest: int = 1  # the longest list
    texts: Counter[str] = field(default_factory=Counter)  # each cut after MAX_TEXT + 1 characters
    sampled: int = 0  # how many of the nodes or edges gave their texts

    @classmethod
    def merged(cls, columns: Collection["Column"]) -> "Column":
        if len(columns) == 1:
            return next(iter(columns))
        whole = cls(widest=max(column.widest for column in columns))
        for column in columns:
            whole.stored.update(column.stored)
            whole.nulls.update(column.nulls)
            whole.texts.update(column.texts)
            whole.sampled += column.sampled
        return whole

    @property
    def count(self) -> int:
        return self.stored.total()

    @property
    def complete(self) -> bool:
        """Whether `texts` holds every value."""
        return self.sampled >= self.count

    @cached_property
    def types(self) -> set[str]:
        """Of the values, and of the members of lists."""
        members = (name.removeprefix("LIST<").removesuffix(">") for name in self.stored)
        return {name for member in members for name in member.split(" | ")} - {"NOTHING"}

    @property
    def scalar(self) -> bool:
        return not any(name.startswith("LIST") for name in self.stored)

    @property
    def strings(self) -> bool:
        """Whether each value is one real text."""
        return set(self.stored) == {"STRING"} and not self.nulls

    @cached_property
    def long(self) -> int:
        return sum(count for text, count in self.texts.items() if len(text) > MAX_TEXT)

    @property
    def prose(self) -> bool:
        return self.long > PROSE * self.texts.total()

    @cached_property
    def distinct(self) -> int:
        """Exact, or else grown from the sample as far as the values that were seen only once suggest."""
        if self.complete or not self.sampled:
            return len(self.texts)
        once = sum(count == 1 for count in self.texts.values())
        return len(self.texts) + round(once * (self.count / self.sampled - 1) * once / self.texts.total())

    def readable(self, key: str) -> bool:
        """Points, vectors, bytes and whatever later releases of Neo4j add are no answers."""
        floats = "LIST<FLOAT>" in self.stored and (self.widest >= FLOATS or _VECTORS.search(words(key)))
        integers = "LIST<INTEGER>" in self.stored and self.widest >= INTEGERS
        return self.types <= _NATIVE.keys() and not floats and not integers


def field_of(key: str, column: Column, wanted: str | None, all_match: Callable[[str], bool]) -> Field:
    """The field, with the type that is `wanted` if one is. `all_match` tries a pattern beyond the sample."""
    found = _format(key, column, wanted, all_match)
    nulls = set(column.nulls)
    if found.type == "text" and column.texts["null"] > 1:
        nulls.add("null")
    texts = {text: count for text, count in column.texts.items() if text not in nulls}
    values: Counter[Any] = Counter()
    for text, count in texts.items():
        if found.type == "text" or re.fullmatch(found.pattern, text, re.ASCII):
            values[_parsed(text, found)] += count
    ordered = values if found.type in {"number", "date"} else ()
    junk = column.texts.total() - values.total() if column.scalar and column.complete else 0
    shown = (value for value in values if not isinstance(value, str) or len(value) <= MAX_TEXT)
    return Field(
        type=found.type,
        is_list=not column.scalar,
        stored_as_text=found.type != "text" and "STRING" in column.types,
        clean=not nulls and _is_native(column, found),
        clock=found.clock,
        form=found.form,
        nulls=tuple(sorted(nulls)),
        long=column.prose,
        count=column.count - junk,
        distinct=len(values) if column.complete else column.distinct,
        least=min(ordered, default=None),
        most=max(ordered, default=None),
        examples=tuple(sorted(shown, key=lambda value: (-values[value], value))[:EXAMPLES]),
    )


def is_ambiguous_date(column: Column) -> bool:
    """Whether every value is a date both with the day first and with the month first."""
    return {"dmy", "mdy"} <= {found.form for found in _fitting(column, FORMATS)}


def _format(key: str, column: Column, wanted: str | None, all_match: Callable[[str], bool]) -> Format:
    text = Format("text", "")
    native = {_NATIVE[name] for name in column.types}
    if wanted == "text":
        return text
    if wanted:
        options = [found for found in FORMATS if wanted in (found.type, found.form)]
        return max(options, key=lambda found: sum(column.texts[t] for t in _matching(column.texts, found)))
    if native == {"number"}:
        return Format("number", r"-?\d.*")  # and not NaN or an infinity, which JSON cannot hold
    if native == {"text"} and (_CODES.search(words(key)) or is_ambiguous_date(column)):
        return text
    for found in _fitting(column, FORMATS):
        exact = column.complete or _is_native(column, found)
        if exact or all_match(f"{found.pattern}|(?i:{PLACEHOLDERS})"):
            return found
    if "STRING" not in column.types and native == {"date"}:  # years before 0 or after 9999
        local = "LOCAL DATETIME" in column.types
        return Format(
            "date", ".*", "zoned" if "ZONED DATETIME" in column.types else "local" if local else None
        )
    return text


def _fitting(column: Column, formats: Iterable[Format]) -> Iterable[Format]:
    """The formats that every text has, but for placeholders."""
    blank = re.compile(PLACEHOLDERS, re.IGNORECASE).fullmatch
    for found in formats:
        fits = re.compile(found.pattern, re.ASCII).fullmatch
        if all(fits(text) or blank(text) for text in column.texts) and any(map(fits, column.texts)):
            yield found


def _matching(texts: Iterable[str], found: Format) -> Iterable[str]:
    return filter(re.compile(found.pattern, re.ASCII).fullmatch, texts)


def _is_native(column: Column, found: Format) -> bool:
    """Whether Neo4j holds each value as the very type that a query wants."""
    dates = {None: "DATE", "local": "LOCAL DATETIME", "zoned": "ZONED DATETIME"}
    types = {"text": {"STRING"}, "number": {"INTEGER", "FLOAT"}, "boolean": {"BOOLEAN"}}
    lists = {name.startswith("LIST") for name in column.stored}
    return column.types <= types.get(found.type, {dates[found.clock]}) and len(lists) == 1 and not found.form


def _parsed(text: str, found: Format) -> bool | int | float | str:
    if found.type == "boolean":
        return text.lower() == "true"
    if found.type == "number":
        digits = re.sub("[ ,$€£]", "", text)
        if digits.lstrip("-").isdigit():
            return int(digits)
        return number if math.isfinite(number := float(digits)) else 0.0
    if found.form in {"ymd", "dmy", "mdy"}:
        parts = dict(zip(found.form, map(int, re.findall(r"\d+", text)), strict=False))
        return f"{parts['y']:04}-{parts['m']:02}-{parts['d']:02}"
    if found.type == "date":
        return text.replace(" ", "T") if found.clock else re.split("[ T]", text)[0]
    return text
