"""The usual spellings of numbers, dates and booleans. A cell that does not fit is read as null."""

import re

import polars as pl

_CODE = r"^[+-]?(0\d|\d{19})|^\+\d{7}"  # 007, a phone number, or too many digits for a number
_UNIT = r"^[$€£¥] ?| ?[$€£¥%]$"
_TRUTHS = (("true", "false"), ("yes", "no"), ("y", "n"), ("wahr", "falsch"), ("vrai", "faux"))
_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y")
_ORDERED_DAYS = {"dmy": ("%d/%m/%Y", "%d-%m-%Y"), "mdy": ("%m/%d/%Y", "%m-%d-%Y")}
_TIMES = ("%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p")
_MOMENT = (
    r"^(?<day>.*?)(?:,?[ T](?<time>\d\d?:\d\d[\d:.]*(?: [AaPp][Mm])?) ?(?<zone>Z|UTC|[+-][\d:]{2,5})?)?$"
)
_FIRST_YEAR = 1000  # or the 24 of 1/2/24 would be a year of the first century


def numbers(texts: pl.Series, decimal: str, *, codes: bool = False) -> pl.Series:
    """Spelt as Python reads them. With `codes`, 007 is a number too."""
    texts = texts.str.replace("\N{MINUS SIGN}", "-")
    if (units := texts.str.extract(_UNIT, 0)).n_unique() == 1 and units[0]:
        texts = texts.str.replace(_UNIT, "")
    point, groups = re.escape(decimal), "[" + {".": ",", ",": "."}[decimal] + " '’]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({groups}\d{{3}})+)"
    fits = texts.str.contains(rf"^[+-]?({whole}({point}\d+)?|{point}\d+)([eE][+-]?\d{{1,3}})?$")
    plain = texts.str.replace_all(groups, "").str.replace(",", ".")
    fits &= plain.cast(pl.Float64, strict=False).is_finite().fill_null(False)
    return _where(fits if codes else fits & ~plain.str.contains(_CODE), plain)


def moments(texts: pl.Series, order: str | None) -> pl.Series:
    """Dates, with any time and zone, in ISO 8601. With no `order`, only that spelling is read."""
    parts = texts.str.extract_groups(_MOMENT).struct.unnest()
    formats = (*_DAYS, *_ORDERED_DAYS[order]) if order else _DAYS[:1]
    days = (pl.col("day").str.to_date(format_, strict=False) for format_ in formats)
    day = pl.coalesce(pl.when(d.dt.year().is_between(_FIRST_YEAR, 9999)).then(d) for d in days)
    time = pl.coalesce(pl.col("time").str.to_time(format_, strict=False) for format_ in _TIMES)
    zone = pl.col("zone").replace("UTC", "Z").fill_null("")
    clock = pl.when(pl.col("time").is_null()).then(pl.lit("")).otherwise(time.dt.to_string("T%T%.6f") + zone)
    known_zone = zone.str.contains(r"^(Z|[+-](0\d|1[0-4])(:?[0-5]\d)?)?$")
    return parts.select(pl.when(known_zone).then(day.dt.to_string("%F") + clock)).to_series()


def booleans(texts: pl.Series) -> pl.Series:
    """A column that says only "NO" may be about Norway, so a word for no needs its word for yes."""
    folded = texts.str.to_lowercase()
    yes, no = next((pair for pair in _TRUTHS if (folded == pair[0]).any()), _TRUTHS[0])
    return _where(folded.is_in([yes, no]), folded == yes)


def _where(condition: pl.Series, values: pl.Series) -> pl.Series:
    return pl.select(pl.when(condition).then(values)).to_series()
