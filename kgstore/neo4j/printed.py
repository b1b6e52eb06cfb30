"""From the text that Cypher's `toString` gives, back to the value."""

import re
from contextlib import suppress
from datetime import timedelta, timezone
from typing import Any

import pytz  # type: ignore[import-untyped]  # the driver's own library of zones
from neo4j.time import Date, DateTime, Duration, Time


def readings(text: str) -> list[Any]:
    """Each value that Cypher prints as this text. Comparing `toString(n.key)` would use no index."""
    if text in {"true", "false"}:
        return [text, text == "true"]
    parsers = (_integer, float, Date.from_iso_format, _moment, _duration)
    for parse in parsers if re.match(r"[-\d]|P[-\dT]|Infinity$", text) else ():
        with suppress(ValueError, OverflowError, KeyError):
            return [text, parse(text)]
    return [text]


def _integer(text: str) -> int:
    if abs(number := int(text)) >= 2**63:
        raise OverflowError
    return number


def _moment(text: str) -> DateTime | Time:
    """The driver's own parser gives UTC as a named zone, which Neo4j does not equate with `Z`."""
    if not (match := re.fullmatch(r"(.*?:[\d:.]+)(Z|[-+][\d:]+)?(?:\[(.+)\])?", text)):
        raise ValueError(text)
    clock, offset, zone = match.groups()
    local = DateTime.from_iso_format(clock) if "T" in clock else Time.from_iso_format(clock)
    if offset is None:
        return local
    parts = [] if offset == "Z" else offset[1:].split(":")
    seconds = sum(int(part) * unit for part, unit in zip(parts, (3600, 60, 1), strict=False))
    shift = timedelta(seconds=-seconds if offset[0] == "-" else seconds)
    if isinstance(local, Time):  # the driver can send a time only with an offset from pytz
        return local.replace(tzinfo=pytz.FixedOffset(shift // timedelta(minutes=1)))
    if zone:
        return (local - shift).replace(tzinfo=pytz.UTC).as_timezone(pytz.timezone(zone))
    return local.replace(tzinfo=timezone(shift))


def _duration(text: str) -> Duration:
    """The driver's own parser takes no negative parts, and rounds nanoseconds."""
    part = r"(?:(-?\d+){})?".format
    pattern = rf"P{part('Y')}{part('M')}{part('D')}(?:T{part('H')}{part('M')}(?:(-?)(\d+)\.?(\d*)S)?)?"
    if not (match := re.fullmatch(pattern, text)):
        raise ValueError(text)
    *whole, sign, seconds, fraction = match.groups("")
    years, months, days, hours, minutes = (int(part or 0) for part in whole)
    nanoseconds = int(f"{sign}{seconds}{fraction:0<9}")
    return Duration(years, months, days=days, hours=hours, minutes=minutes, nanoseconds=nanoseconds)
