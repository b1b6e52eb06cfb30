"""What a user can say about files that do not say it themselves."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from kgstore.errors import InputError

ROLES = ("head", "relation", "tail", "id", "name", "label")
DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy"]


@dataclass(frozen=True)
class FileOptions:
    columns: Mapping[str, str] = field(default_factory=dict)  # a role, and its column's name or number
    relation: str | None = None  # for the edge tables that have no relation column
    header: bool | None = None  # whether the first row names the columns
    separator: str | None = None
    encoding: str = "utf-8"  # of a file with no byte-order mark
    sheet: str | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    offered: bool = True  # whether the command has these options, so that an error may suggest one

    def __post_init__(self) -> None:
        if unknown := set(self.columns) - set(ROLES):
            raise InputError(f"Unknown column role {min(unknown)!r}. Choose from {', '.join(ROLES)}.")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(f"The separator must be one character, such as ';', not {self.separator!r}.")
        if self.decimal not in {None, ".", ","}:
            raise InputError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.date_order not in {None, "dmy", "mdy"}:
            raise InputError(f"The date order must be dmy or mdy, not {self.date_order!r}.")

    def remedy(self, by_hand: str, option: str) -> str:
        return f"{by_hand}, or give {option}." if self.offered else f"{by_hand}."


NO_OPTIONS = FileOptions(offered=False)
