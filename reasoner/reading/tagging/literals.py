"""Numbers and dates, as people write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

from reasoner.reading.english.lexicon import singular
from reasoner.reading.english.tables import MONTHS, MULTIPLIERS, NUMBERS, WEEKDAYS
from reasoner.reading.question import Question
from reasoner.reading.sorts import YEARS
from reasoner.reading.tagging.tags import Period

CURRENCIES = ("$", "€", "£")
SHORT_MULTIPLIERS = {"": 1, "k": 10**3, "m": 10**6, "bn": 10**9}
MONTHS_IN = {"year": 12, "quarter": 3, "month": 1}
DAYS_IN = {"week": 7, "day": 1}
SHIFTS = {"this": 0, "current": 0, "last": -1, "previous": -1, "next": 1}
DAY_LAYOUTS = ("%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%d-%b-%Y")
QUARTERS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 4}


def number(question: Question, i: int) -> tuple[int, int | float] | None:
    """The end and the value of a number that starts here."""
    i += question[i] in CURRENCIES
    sign = 1
    if question[i] == "-" and question[i + 1][:1].isdigit():
        if i and question.tokens[i - 1].end == question.tokens[i].start:
            return None
        i, sign = i + 1, -1
    word, value = question[i], 0.0
    if re.fullmatch(r"[1-9]\d{0,2}\.\d00", word):
        return None  # thousands in one country, and a fraction in another
    if found := re.fullmatch(r"([0-9][0-9,]{0,20}(?:\.[0-9]+)?)(k|m|bn|)", word):
        value = float(found[1].replace(",", "")) * SHORT_MULTIPLIERS[found[2]]
    elif word in NUMBERS:
        value, units = NUMBERS[word], i + 1 + (question[i + 1] == "-")
        if value >= 20 and 0 < NUMBERS.get(question[units], 0) < 10:
            i, value = units, value + NUMBERS[question[units]]
    elif word == "a" and question[i + 1][:1].isdigit() and question[i - 1] in ("over", "under", "than"):
        return number(question, i + 1)
    elif word in ("a", "an") and (question[i + 1] in MULTIPLIERS or question.says(i - 2, "at least")):
        value = 1
    elif question.says(i, "half a") and question[i + 2] in MULTIPLIERS:
        i, value = i + 1, 0.5
    else:
        return None
    while question[i + 1] in MULTIPLIERS:
        i, value = i + 1, value * MULTIPLIERS[question[i + 1]]
    return i + 1, sign * (int(value) if value % 1 == 0 else value)


def is_year(value: object) -> bool:
    return isinstance(value, int) and YEARS[0] < value < YEARS[1]


def month(word: str) -> int | None:
    return next((n for n, name in enumerate(MONTHS, 1) if word in (name, name[:3], name[:4])), None)


def years(first: int, last: int) -> Period:
    return Period(f"{first:04}-01-01", f"{last + 1:04}-01-01")


def years_ago(count: int) -> Period:
    """The day on which one who is now just this old was born."""
    return _days(date.today() - timedelta(round(365.25 * count)))


def period(question: Question, i: int, today: date) -> tuple[int, Period] | None:
    """The end and the extent of a date that starts here. A bare year is a number."""
    try:
        return _numeric(question, i) or _spelt(question, i) or _relative(question, i, today)
    except (ValueError, OverflowError):  # no such day
        return None


def first_day(words: Sequence[str], last: Period) -> str | None:
    """Of a range that says its year or month once: "1 to 20 June 2024", "October to December 2025"."""
    (parts, months, days), end = _parts(words), date.fromisoformat(last.start[:10])
    if not parts or len(months) > 1 or len(days) > 1 or len(months) + len(days) < len(parts):
        return None
    try:
        first = date(end.year, months[0] if months else end.month, days[0] if days else 1)
    except ValueError:
        return None
    return first.isoformat() if first <= end else None


def _parts(words: Sequence[str]) -> tuple[list[str], list[int], list[int]]:
    """The words of a date that count, and the months and the days among them."""
    parts = [word for word in words if word not in ("of", ",", ".", "the")]
    days = [int(found[1]) for word in parts if (found := re.fullmatch(r"(\d\d?)(st|nd|rd|th)?", word))]
    return parts, [n for word in parts if (n := month(word))], days


def _months(year: int, first: int, length: int) -> Period:
    start, stop = (divmod(12 * year + first - 1 + n, 12) for n in (0, length))
    return Period(*(date(y, m + 1, 1).isoformat() for y, m in (start, stop)))


def _days(first: date, length: int = 1) -> Period:
    return Period(first.isoformat(), (first + timedelta(length)).isoformat())


def written_days(question: Question, i: int) -> list[tuple[int, date]]:
    """The end of a date such as 24/02/2024, with each day that it may be. 03/04/2024 may be two."""
    days = set()
    is_figure = question[i][:1].isdigit() and question[i + 1] in ("/", "-", ".")
    for end in (i + 3, i + 5) if is_figure else ():
        for layout in DAY_LAYOUTS if end <= question.size else ():
            with suppress(ValueError):
                days.add((end, datetime.strptime(question.typed(i, end), layout).date()))
    return sorted(days)


def _numeric(question: Question, i: int) -> tuple[int, Period] | None:
    word = question[i].upper()
    if re.match(r"\d{4}-\d\d-\d\d", word):
        moment = datetime.fromisoformat(word)
        if moment.time() == datetime.min.time():
            return i + 1, _days(moment.date())
        return i + 1, Period(moment.isoformat(), (moment + timedelta(seconds=1)).isoformat())
    if re.fullmatch(r"\d{3}0S", word):
        return i + 1, years(int(word[:4]), int(word[:4]) + 9)
    is_joined = question[i - 1] in ("/", "-") and question[i - 2].isdigit() and word.isdigit()
    if is_joined and question.tokens[i - 1].end == question.tokens[i].start:
        return None  # the 04/2024 of 03/04/2024
    if len(days := written_days(question, i)) == 1:
        return days[0][0], _days(days[0][1])
    if found := re.fullmatch(r"(0?[1-9]|1[0-2])/(\d{4})", "".join(question.words[i : i + 3])):
        return i + 3, _months(int(found[2]), int(found[1]), 1)
    if found := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])", "".join(question.words[i : i + 3])):
        return i + 3, _months(int(found[1]), int(found[2]), 1)
    return None


def _spelt(question: Question, i: int) -> tuple[int, Period] | None:
    if question[i] in WEEKDAYS and (found := _spelt(question, i + 1 + (question[i + 1] == ","))):
        return found if WEEKDAYS[date.fromisoformat(found[1].start).weekday()] == question[i] else None
    if not (
        month(question[i]) or question[i][:1].isdigit() or question[i][:1] in "qh" or question[i] in QUARTERS
    ):
        return None
    for end in range(i + 2, min(question.size, i + 6) + 1):
        if not re.fullmatch(r"[12]\d{3}", question[end - 1]):
            continue
        year = int(question[end - 1])
        parts, months, days = _parts(question.words[i : end - 1])
        if len(months) == 1 and len(days) == len(parts) - 1 < 2:
            return end, _days(date(year, months[0], days[0])) if days else _months(year, months[0], 1)
        if len(parts) == 1 and re.fullmatch(r"q[1-4]", parts[0]):
            return end, _months(year, 3 * int(parts[0][1]) - 2, 3)
        if parts in (["first", "half"], ["second", "half"], ["h1"], ["h2"]):
            return end, _months(year, 1 if parts[0] in ("first", "h1") else 7, 6)
        if parts[1:] == ["quarter"] and parts[0] in QUARTERS:
            return end, _months(year, 3 * QUARTERS[parts[0]] - 2, 3)
    return None


def _relative(question: Question, i: int, today: date) -> tuple[int, Period] | None:
    word, unit = question[i], question[i + 1]
    if word in ("today", "yesterday"):
        return i + 1, _days(today - timedelta(word == "yesterday"))
    if word in SHIFTS and unit in MONTHS_IN and question[i - 1] != "the":
        length = MONTHS_IN[unit]
        return i + 2, _months(
            today.year, (today.month - 1) // length * length + 1 + SHIFTS[word] * length, length
        )
    if word in SHIFTS and unit == "week" and question[i - 1] != "the":
        return i + 2, _days(today + timedelta(7 * SHIFTS[word] - today.weekday()), 7)
    if word in ("within", "over") and unit == "the" and question[i + 2] in ("last", "past", "next"):
        return _relative(question, i + 2, today)
    if word in ("last", "past", "next") and (counted := number(question, i + 1)):
        end, unit = counted[0] + 1, singular(question[counted[0]])
        if unit in DAYS_IN or unit in MONTHS_IN:
            length = round(counted[1] * (DAYS_IN.get(unit) or MONTHS_IN[unit] * 365.25 / 12))
            return end, _days(today if word == "next" else today - timedelta(length), length + 1)
    return None
