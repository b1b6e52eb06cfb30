"""The types of a table's columns. A column has one type, so a cell that does not fit keeps it text."""

import logging
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from itertools import islice
from typing import Any, NamedTuple

import polars as pl

from kgstore.errors import InputError
from kgstore.files import spellings
from kgstore.files.documents import literal
from kgstore.files.headings import Heading
from kgstore.files.options import FileOptions
from kgstore.files.streams import tidy
from kgstore.files.table import Column, Table
from kgstore.files.values import Value, kind_of, uniform, value_of

SAMPLE = 200  # cells, from which the likely type of a column is chosen
_MISSING = r"(?i)^(n/?a|nan|nat|null|none|<na>|\\n|-+|–|—|\?|#[a-z/0]+[!?]?)$"  # only among typed values
_CODE_NAME = re.compile(
    r"(^|[\W_])(id|key|code|zip|zipcode|postcode|postal|plz|fips|phone|telephone|tel|mobile|fax"
    r"|isbn\d*|issn|ean|upc|gtin|sku|ssn|ip|version)$"
)
_DATE_NAME = re.compile(r"(^|(?<!to)[\W_])(date|dob|birthday|birthdate)($|[\W_])")
_SERIAL_DAYS = (10_000, 80_000)  # how a spreadsheet numbers the days of 1927 to 2119
_RECENT_SERIAL_DAYS = (36_526, 49_310)  # and those of 2000 to 2034
_SHORT_YEAR = r"^\d\d?/\d\d?/\d\d$"
_DECLARED = {
    **dict.fromkeys(("int", "long", "short", "byte"), "integer"),
    **dict.fromkeys(("float", "double"), "float"),
    **dict.fromkeys(("bool", "boolean"), "boolean"),
    **dict.fromkeys(("date", "datetime", "localdatetime"), "date"),
}
_CONVENTIONS = {
    "number": ("Write it without a mark for thousands", "--decimal . or --decimal ,"),
    "date": ("Write it as YYYY-MM-DD", "--date-order dmy or --date-order mdy"),
}

log = logging.getLogger(__name__)


class _Readings(NamedTuple):
    """The ways to read the text cells of one column."""

    column: Column
    heading: Heading
    rows: pl.Series  # of the text cells; a row comes once for each item of a list
    texts: pl.Series
    family: str = "text"  # or number, date or boolean
    fitting: dict[str, pl.Series] = {}  # by decimal mark or date order, where it reads every cell


def typed_columns(table: Table, columns: Sequence[Column], options: FileOptions) -> list[list[Value | None]]:
    """The value of each cell. A column's ambiguity is settled by an option, or else by the other columns."""
    readings = [_readings(table, column) for column in columns]
    shown = {way for reading in readings if len(reading.fitting) == 1 for way in reading.fitting}
    implied = {"."} if table.separator == "," else set()  # where the comma is decimal, CSV has semicolons
    preferred: list[set[Any]] = [{options.decimal, options.date_order}, shown, implied]
    return [_values(reading, _chosen(table, reading, preferred, options), table) for reading in readings]


def kind_of_column(values: Iterable[Value | None]) -> str:
    kinds = {kind_of(value) for value in islice((v for v in values if v is not None), SAMPLE)}
    return " or ".join(sorted(kinds)) or "empty"


def _readings(table: Table, column: Column) -> _Readings:
    heading = Heading.of(column.name)
    cells = pl.DataFrame({"text": column.cells}).with_row_index("row")
    if column.native is not None:
        cells = cells.filter(pl.Series([type(value) is str for value in column.native], dtype=pl.Boolean))
    if heading.is_list:
        items = pl.col("text").str.extract_all(r"[^;|]+").list.eval(pl.element().str.strip_chars())
        cells = cells.with_columns(items).explode("text")
    cells = cells.filter(pl.col("text") != "")
    text = _Readings(column, heading, cells["row"], cells["text"])
    present = cells.filter(~pl.col("text").str.contains(_MISSING))
    texts = present["text"].str.normalize("NFKC")
    if present.is_empty() and column.native is not None and not column.literal:
        return _Readings(column, heading, present["row"], texts)
    for family in _families(column, heading) if len(texts) else ():
        sample = _parse(family, texts.head(SAMPLE), column, heading)
        if all(2 * parsed.null_count() > len(parsed) for parsed in sample.values()):
            continue
        ways = _parse(family, texts, column, heading)
        if fitting := {way: parsed for way, parsed in ways.items() if not parsed.null_count()}:
            return _Readings(column, heading, present["row"], texts, family, fitting)
        odd = min(ways.values(), key=pl.Series.null_count).is_null().arg_true()[0]
        if not texts[odd].lstrip("+-").isdecimal():  # a code among digits needs no remark
            _stays_text(
                table, heading, present["row"][odd], f"{texts[odd][:60]!r} is not a {family} like the rest"
            )
        return text
    if len(texts) and not column.literal and texts.str.contains(_SHORT_YEAR).all():
        _stays_text(table, heading, present["row"][0], f"{texts[0]!r} does not give its century")
    return text


def _stays_text(table: Table, heading: Heading, row: int, reason: str) -> None:
    log.warning("%s: %s, so the column %s stays text.", table.where(row), reason, heading.name)


def _families(column: Column, heading: Heading) -> list[str]:
    if heading.type:
        declared = _DECLARED.get(heading.type)
        return [] if declared is None else ["number" if declared in {"integer", "float"} else declared]
    if column.literal:
        return ["date"]  # JSON has no dates
    return [] if _CODE_NAME.search(_words(heading.name)) else ["number", "date", "boolean"]


def _parse(family: str, texts: pl.Series, column: Column, heading: Heading) -> dict[str, pl.Series]:
    if family == "number":
        if heading.type and not (plain := spellings.numbers(texts, ".", codes=True)).null_count():
            return {"": plain}
        return {mark: spellings.numbers(texts, mark) for mark in ".,"}
    if family == "date":
        if not (iso := spellings.moments(texts, None)).null_count() or (column.literal and not heading.type):
            return {"": iso}
        return {order: spellings.moments(texts, order) for order in ("dmy", "mdy")}
    return {"": spellings.booleans(texts)}


def _chosen(
    table: Table, reading: _Readings, preferred: Sequence[set[Any]], options: FileOptions
) -> pl.Series | None:
    ways = list(reading.fitting.values())
    if len(ways) < 2 or ways[0].equals(ways[1]):
        return next(iter(ways), None)
    for conventions in preferred:
        if len(settled := conventions & reading.fitting.keys()) == 1:
            return reading.fitting[settled.pop()]
    at = (ways[0] != ways[1]).arg_true()[0]
    raise InputError(
        f"{table.where(reading.rows[at])}: the {reading.family} {reading.texts[at]!r} in the column "
        f"{reading.heading.name} may be {ways[0][at]} or {ways[1][at]}. "
        + options.remedy(*_CONVENTIONS[reading.family])
    )


def _values(reading: _Readings, parsed: pl.Series | None, table: Table) -> list[Value | None]:
    column, heading = reading.column, reading.heading
    values: list[Any] = [None] * len(column.cells)
    if column.native is not None:
        values = [None if type(value) is str else value_of(value) for value in column.native]
    if (
        column.native is not None and not column.literal and not heading.is_list
    ):  # a workbook typed some cells
        if not _families(column, heading):
            return _texts(column)
        if parsed is None and len(reading.rows):
            if 2 * len(reading.rows) < len(column.filled):
                _stays_text(
                    table, heading, reading.rows[0], f"{reading.texts[0][:60]!r} is not like the rest"
                )
            return _texts(column)
    for row, value in zip(reading.rows.to_list(), _natives(reading, parsed), strict=True):
        if heading.is_list:
            values[row] = values[row] or []
            values[row].append(value)
        else:
            values[row] = value
    if heading.is_list:
        return [uniform(items) if isinstance(items, list) else items for items in values]
    values = _simplest(values, floats=column.literal or _DECLARED.get(heading.type) == "float")
    if not heading.type and not column.literal:
        _check_serials(values, heading, table)
    return values


def _texts(column: Column) -> list[Value | None]:
    return [tidy(text) or None for text in column.cells]


def _natives(reading: _Readings, parsed: pl.Series | None) -> list[Any]:
    if parsed is None:
        texts = list(map(tidy, reading.texts.to_list()))
        if not (reading.column.literal or reading.heading.type) and reading.texts.str.starts_with("[").all():
            lists = list(map(literal, texts))
            return list(map(value_of, lists)) if all(isinstance(x, list) for x in lists) else texts
        return texts
    if reading.family == "date":
        return list(map(datetime.fromisoformat, parsed.to_list()))
    if reading.family == "number":
        whole = parsed.cast(pl.Int64, strict=False)
        floats = whole.null_count() or _DECLARED.get(reading.heading.type) == "float"
        return (parsed.cast(pl.Float64) if floats else whole).to_list()
    return parsed.to_list()


def _simplest(values: list[Any], *, floats: bool) -> list[Value | None]:
    """Spreadsheets and frames keep 1964 as 1964.0, and a date as its midnight."""
    types = set(map(type, values)) - {type(None)}
    if float in types and types <= {int, float}:
        whole = not floats and all(v is None or (v % 1 == 0 and abs(v) < 2**53) for v in values)
        return [None if v is None else int(v) if whole else float(v) for v in values]
    if datetime in types and types <= {date, datetime}:
        moments = [datetime.combine(v, time()) if type(v) is date else v for v in values]
        days = all(v is None or (v.tzinfo is None and v.time() == time()) for v in moments)
        return [v and v.date() for v in moments] if days else moments
    return values


def _check_serials(values: list[Any], heading: Heading, table: Table) -> None:
    """A spreadsheet's date that has lost its format is a number. Only a column's name can make that sure."""
    dated = bool(_DATE_NAME.search(_words(heading.name)))
    least, most = _SERIAL_DAYS if dated else _RECENT_SERIAL_DAYS
    rows = (row for row, value in enumerate(values) if value is not None)
    if all(v is None or (type(v) in {int, float} and least <= v <= most) for v in values):
        for row in islice(rows, 1):
            found = f"{table.where(row)}: {values[row]} in the column {heading.name}"
            if dated:
                fix = f"Format it as a date, or name the column {heading.name}:int."
                raise InputError(f"{found} looks like a spreadsheet's serial number of a date. {fix}")
            log.warning("%s is read as a number. If it is a spreadsheet's date, format it as one.", found)


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).casefold()
