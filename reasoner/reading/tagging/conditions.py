"""Conditions as they are said, before it is known what they are on: "over 30", "in 2020", "starts with A"."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from reasoner.reading.english.lexicon import base, graded, singular, verbness
from reasoner.reading.english.tables import HAVE, MULTIPLIERS, SCALES, UNITS
from reasoner.reading.question import Question
from reasoner.reading.tagging import literals
from reasoner.reading.tagging.tags import Period

_COMPARERS = {
    ">": "more than, over, above, exceeding, exceed, exceeds, exceeded, beyond, in excess of, after, >",
    "<": "less than, fewer than, under, below, before, prior to, <",
    ">=": "at least, no less than, not less than, no fewer than, since, on or after, in or after, >=, "
    "at or above, a minimum of, minimum, min, upwards of, starting from",
    "<=": "at most, no more than, not more than, up to, until, on or before, in or before, <=, "
    "at or below, a maximum of, maximum, max, till",
    "=": "equal to, equals, equal, exactly, only, just, =",
}
COMPARERS = {phrase: op for op, phrases in _COMPARERS.items() for phrase in phrases.split(", ")}
TEMPORAL = frozenset({"after", "before", "since", "until", "till", "prior"})
TIMES = {"once": 1, "twice": 2, "thrice": 3}
DEADLINES = ("by", "through", "as of", "as at", "by the end of", "until the end of", "up to the end of")
RANGE_JOINERS = ("and", "to", "-", "through", "until", "till")
ORDINAL_DAY = re.compile(r"\d\d?(st|nd|rd|th)")
AT_THE = {"latest": "<=", "earliest": ">=", "most": "<=", "least": ">="}
MAX_BOUND = 8  # tokens in the first end of a range
OPEN_ENDS = {
    **dict.fromkeys(("more", "above", "after", "over", "up"), 1),
    **dict.fromkeys(("less", "fewer", "below", "before", "under"), -1),
}
TEXT_VERBS = {
    **dict.fromkeys(("contain", "include", "mention", "like"), "contains"),
    **dict.fromkeys(("start", "begin"), "starts_with"),
    **dict.fromkeys(("end", "finish"), "ends_with"),
}
TEXT_NOUNS = {
    **dict.fromkeys(
        ("letter", "word", "substring", "string", "phrase", "text", "character", "char", "keyword"),
        "contains",
    ),
    "prefix": "starts_with",
    "suffix": "ends_with",
}
BARE = "word"  # the unit of a text to look for that has neither quotation marks nor a capital
AMOUNT = "amount"  # the unit of a number whose thousands are set apart
LETTERS = ("character", "letter")
FLIPPED = str.maketrans("<>", "><")


class Comparer(NamedTuple):
    end: int
    op: str
    adjective: str | None


class Said(NamedTuple):
    end: int
    op: str | None  # None where a number stands alone
    value: Any  # a number, a period, a text, or two numbers
    adjective: str | None = None  # which hints at the attribute, as "older" does
    unit: str | None = None


def comparers(question: Question, i: int) -> Iterator[Comparer]:
    word = question[i]
    for phrase, op in COMPARERS.items():
        if word and phrase.startswith(word) and question.says(i, phrase):
            words = phrase.split()
            yield Comparer(i + len(words), op, "late" if TEMPORAL.intersection(words) else None)
    grade, end, sign = graded(word), i + 1, 1
    if word in ("more", "less") and question[i + 1] in SCALES:
        grade, end, sign = ("er", question[i + 1]), i + 2, OPEN_ENDS[word]
    if grade and grade[0] == "er":
        op = ">" if SCALES[grade[1]].sign * sign > 0 else "<"
        if question[end] == "than":
            yield Comparer(end + 1, op, grade[1])
        elif literals.number(question, end):
            yield Comparer(end, op, grade[1])
        if question.says(end, "or equal"):
            yield Comparer(end + 2 + (question[end + 2] in ("to", "than")), op + "=", grade[1])


def _literal(question: Question, i: int, today: date) -> tuple[int, Any] | None:
    i = (
        question.past(i, {"the", "year", "years", "of", "date"})[-1]
        if question[i - 1] in TEMPORAL | {"than", "between", "and"} or ORDINAL_DAY.fullmatch(question[i + 1])
        else i
    )
    return literals.period(question, i, today) or literals.number(question, i)


def _deadline(question: Question, i: int, today: date) -> tuple[int, Any] | None:
    is_year = (
        question[i].isdecimal() and literals.is_year(int(question[i])) and not question.is_content(i + 1)
    )
    return literals.period(question, i, today) or ((i + 1, int(question[i])) if is_year else None)


def _is_bounded(question: Question, i: int, today: date) -> bool:
    """What follows "up to", "by" or "as of" is a bound, and so is no value by itself."""
    at = i - (question[i - 1] == "the")
    is_after = any(
        question.says(at - len(phrase.split()), phrase) for phrase in (*DEADLINES, "starting from")
    )
    return question.says(at - 2, "up to") or (is_after and _deadline(question, i, today) is not None)


def _comparisons(question: Question, i: int, today: date) -> Iterator[Said]:
    for end, op, adjective in comparers(question, i):
        if question.says(end, "or equal to"):
            end, op = end + 3, op + "="
        if found := _literal(question, end, today):
            yield Said(found[0], op, found[1], adjective)
    for phrase in DEADLINES:
        at = i + len(phrase.split())
        if question.says(i, phrase) and (limit := _deadline(question, at, today)):
            yield Said(limit[0], "<=", limit[1], "late")
    if question[i].endswith("+") and question[i][:-1].isdecimal():
        yield Said(i + 1, ">=", int(question[i][:-1]))
    if _is_bounded(question, i, today):
        return
    if found := _literal(question, i, today):
        end, value = found
        beyond = question[end + 1] if question[end] in ("or", "and") and question[end + 2] != "than" else ""
        grade = graded(beyond)
        sign = SCALES[grade[1]].sign if grade and grade[0] == "er" else OPEN_ENDS.get(beyond)
        if question[end] in ("onwards", "onward", "upwards", "+") or (
            question[end] == "plus" and not literals.number(question, end + 1)
        ):
            yield Said(end + 1, ">=", value)
        if question.says(end, "at the") and (bound := question[end + 2]) in AT_THE:
            yield Said(end + 3, AT_THE[bound], value, "late" if bound.endswith("est") else None)
            return
        to = end + question.says(end, "up to")
        if question[to] in ("to", "through", "\u2013") and (high := _literal(question, to + 1, today)):
            yield from _range(question, value, *high)
        if sign and not _literal(question, end + 2, today):
            adjective = grade[1] if grade else "late" if beyond in TEMPORAL else None
            yield Said(end + 2, ">=" if sign > 0 else "<=", value, adjective)
        else:
            yield Said(end, None, value)
    if question[i] in ("between", "from", "range"):
        yield from _between(question, i + 1, today)
    if (question.says(i, "divisible by") or question.says(i, "multiple of")) and (
        found := literals.number(question, i + 2)
    ):
        yield Said(found[0], "multiple", found[1])


def _between(question: Question, i: int, today: date) -> Iterator[Said]:
    low = _literal(question, i, today)
    for joiner in (n for n in range(i + 1, i + MAX_BOUND) if question[n] in RANGE_JOINERS):
        if not (high := _literal(question, joiner + 1, today)):
            continue
        if low and low[0] == joiner and isinstance(low[1], Period) == isinstance(high[1], Period):
            yield from _range(question, low[1], *high)
        elif isinstance(high[1], Period) and (first := literals.first_day(question.words[i:joiner], high[1])):
            yield Said(high[0], "=", Period(first, high[1].stop))


def _range(question: Question, low: Any, end: int, high: Any) -> Iterator[Said]:
    if isinstance(low, Period) and isinstance(high, Period):
        yield Said(end, "=", Period(low.start, high.stop))
    elif not isinstance(low, Period) and not isinstance(high, Period):
        scale = MULTIPLIERS.get(question[end - 1], 1)
        low *= scale if low * scale <= high else 1  # "between 50 and 200 million"
        yield Said(end, "between", tuple(sorted((low, high))))


def _texts(question: Question, i: int) -> Iterator[Said]:
    """ "contains the word X", "starting with 'A'", "the letter s"."""
    op = TEXT_VERBS.get(base(question[i], "v") or "")
    passed = question.past(i + 1, {"with", "in", "the", "a", "by", "from"}) if op else [i]
    end = next((n for n in passed if n in question.quotes), passed[-1])
    noun = TEXT_NOUNS.get(singular(question[end]))
    if noun:
        op, end = op if op and op != "contains" else noun, end + 1
    if not op or end >= question.size or question[i] in HAVE:
        return
    if op != "contains" and end == i + 1 and not noun and end not in question.quotes:
        return  # "who started Acme"
    if end in question.quotes:
        first = question.quotes[end]
        yield Said(first.end, op, first.text.strip("%"))
        if question[first.end] == "or" and (second := question.quotes.get(first.end + 1)):
            yield Said(second.end, op, (first.text.strip("%"), second.text.strip("%")))
    elif question[end] in (".", "@") and (
        text := re.match(r".[\w.-]*\w", question.typed(end, question.size))
    ):
        yield Said(end + Question(text[0]).size, op, text[0])  # "ending in .com"
    elif (
        question[end].isalnum()
        and question[i] != "like"
        and (len(question[end]) == 1 or question.content[end])
        and (
            noun
            or question.is_marked(end)
            or (len(question[end]) == 1 and op != "contains" and question[i + 1] == "with")
        )
    ):
        stop = next(n for n in range(end + 1, question.size + 1) if n not in question.capitals)
        yield Said(stop, op, question.typed(end, stop))
    elif _is_bare_text(question, i, end, op):
        yield from [Said(end + 1, op, question[end], unit=BARE)] * question.content[end]


def _is_bare_text(question: Question, verb: int, at: int, op: str) -> bool:
    """ "contains valve", "ending in son"."""
    if op == "contains":
        is_led = at == verb + 1 and question[verb] in ("contains", "containing", "mentions")
    else:
        is_led = at == verb + 2 and question[verb + 1] in ("with", "in") and not literals.month(question[at])
    return is_led and (not question.is_content(at + 1) or verbness(question[at + 1]) > 0.5)


def _as_typed(question: Question, start: int, said: Said) -> Said:
    """ "$2000" and "2,000" are no years."""
    words = question.words[start : said.end]
    if any(word in literals.CURRENCIES for word in words):
        return said._replace(unit="$")
    return said._replace(unit=AMOUNT) if any(word[0].isdigit() and "," in word for word in words) else said


def conditions(question: Question, i: int, today: date) -> list[Said]:
    found = [_as_typed(question, i, said) for said in _comparisons(question, i, today)]
    for said in list(found):
        end = said.end
        while singular(question[end]) in UNITS or singular(question[end]) in LETTERS:
            end += 1
        if question[end] in ("a", "an", "per") and question[end + 1] in UNITS | {"night", "head"}:
            found.append(
                said._replace(end=end + 2, unit=singular(question[end - 1]) if end > said.end else None)
            )
        if end > said.end:
            found.append(said := said._replace(end=end, unit=singular(question[end - 1])))
            if question[end] in SCALES and SCALES[question[end]].sign > 0:  # "30 years old"
                found.append(said._replace(end=end + 1, adjective=said.adjective or question[end]))
    return [*found, *_texts(question, i)]
