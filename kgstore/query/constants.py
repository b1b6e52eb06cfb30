"""The types of a query's values, and how a constant is read as one of them."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, TypeAlias

from kgstore.query.errors import QueryError, shown
from kgstore.query.tree import Constant

Kind: TypeAlias = Literal["node", "edge", "text", "number", "date", "boolean"]
Clock: TypeAlias = Literal["local", "zoned"] | None

LARGEST_INTEGER = 2**63 - 1  # in Neo4j
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(?P<zone>Z|[-+](0\d|1[0-7])(:?\d\d)?)?)?",
    re.ASCII,
)
_EXPECTED = {
    "number": "a number",
    "boolean": "true or false",
    "date": "a date such as '2024-01-31' or '2024-01-31T09:30'. For a year, use the function `year`",
    "node": "an entity's id, which is text",
    "edge": "an edge. Compare one of its properties, or the function `relation` of it",
}


@dataclass(frozen=True, slots=True)
class Type:
    kind: Kind
    is_list: bool = False
    clock: Clock = None  # of a date: with none, it is a day
    owners: tuple[str, ...] | None = None  # a node has one of these labels, an edge one of these relations

    def __str__(self) -> str:
        if self.is_list:
            return f"a list of {self.kind}s"
        return {"text": "text", "edge": "an edge"}.get(self.kind, f"a {self.kind}")


def type_of_constant(constant: Constant) -> Type:
    return Type(
        "boolean" if isinstance(constant, bool) else "text" if isinstance(constant, str) else "number"
    )


def read_constant(constant: Constant, kind: Kind) -> tuple[Constant, Clock]:
    """A constant as a value of this kind. A date stays ISO 8601 text, and comes with its clock."""
    text = str(constant).lower() if isinstance(constant, bool) else str(constant)
    bare = text.strip()
    match kind:
        case "text":
            return text, None
        case "node" if isinstance(constant, str):
            return text, None
        case "boolean" if bare.lower() in ("true", "false"):
            return bare.lower() == "true", None
        case "number" if _NUMBER.fullmatch(bare) and math.isfinite(number := float(bare)):
            whole = bare.lstrip("+-").isdigit() and abs(int(bare)) <= LARGEST_INTEGER
            return int(bare) if whole else number, None
        case "date" if found := _DATE.fullmatch(bare):
            with suppress(ValueError):
                (datetime if found["time"] else date).fromisoformat(bare)
                return bare.replace(" ", "T"), "zoned" if found["zone"] else "local" if found[
                    "time"
                ] else None
    raise QueryError(f"{shown(constant)} stands where there must be {_EXPECTED[kind]}.")
