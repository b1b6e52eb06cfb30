"""Superlatives, "top five" and orders."""

from itertools import takewhile

from reasoner.reading.english.lexicon import graded, is_plural, singular
from reasoner.reading.english.tables import (
    GENERIC,
    IDLE,
    ORDINALS,
    SCALES,
)
from reasoner.reading.question import Question
from reasoner.reading.tagging.literals import number
from reasoner.reading.tagging.operator_words import (
    ASCENDING,
    BY,
    COUNTS,
    DESCENDING,
    EXTREMES,
    FREQUENT,
    ORDER_WORDS,
    ORDERING,
    SORTING,
    Found,
    operator,
)

MAX_LIMIT = 1_000
BOUNDING = ("minimum", "maximum", "min", "max")


def superlative(question: Question, i: int) -> tuple[int, str | None, int] | None:
    """The end, the adjective if there is one, and 1 for "most" or -1 for "least"."""
    word, grade = question[i], graded(question[i])
    if question[i - 1] == "at" and word in ("least", "most"):
        return None
    if grade and grade[0] == "est":
        return i + 1, grade[1], 1
    if word in ("most", "least") and question[i + 1] in SCALES:
        return i + 2, question[i + 1], EXTREMES[word]
    if (
        grade
        and "or" in question.words[i:]
        and "than" not in question.words
        and question[i - 1] not in ("or", "and")
    ):
        return i + 1, grade[1], 1  # "which is older, A or B"
    if word in ("more", "less", "fewer") and question[i - 1] != "or" and is_choice(question):
        return None if "than" in question.words else (i + 1, None, 1 if word == "more" else -1)
    if word in ("first", "last"):
        return i + 1, "early" if word == "first" else "late", 1
    return (i + 1, None, EXTREMES[word]) if word in EXTREMES else None


def is_choice(question: Question) -> bool:
    """ "which is older, A or B"."""
    words = question.words
    is_compared = any(
        graded(word) or word in (*EXTREMES, "more", "less", "fewer", "first", "last") for word in words
    )
    return is_compared and "or" in words and not {",", ":", "-"}.isdisjoint(words[: words.index("or")])


def ranking(question: Question, i: int) -> Found:
    word = question[i]
    if found := superlative(question, i):
        end, adjective, sign = found
        sign *= SCALES[adjective].sign if adjective else 1
        yield operator(
            i, end, "extreme", (sign, adjective), *["extreme:ordinal"] * (word in ("first", "last"))
        )
        if adjective is None or adjective in GENERIC:
            if question[end] in COUNTS and question[end + 1] == "of":
                yield operator(i, end + 2, "most", sign)
                if question[end + 2] == "times":
                    yield operator(i, end + 3, "most", sign, kind="tally")
            if question[end] in ("count", "frequency"):
                yield operator(i, end + 1, "most", sign, kind="tally")
        if question[end] in ("and", ",") and adjective not in ("old", "young", "senior", "junior"):
            yield operator(i, end, "functions", "max" if sign > 0 else "min")
    if word in ("most", "least", "fewest") and question[i - 1] != "at":
        yield operator(i, i + 1, "most", EXTREMES[word])
        if question[i + 1] in FREQUENT and question[i + 2] not in ("among", "across", "in", "for"):
            yield operator(i, i + 2, "mode", EXTREMES[word])
        if question[i + 1] in (*FREQUENT, "times"):
            yield operator(i, i + 2, "most", EXTREMES[word], kind="tally")
        elif question[i + 1] != "money" and (
            not is_plural(question[i + 1]) or singular(question[i + 1]) in IDLE
        ):
            yield operator(
                i, i + 1, "most", EXTREMES[word], f"bare_most:{question.is_content(i + 1)}", kind="tally"
            )
    if (
        word in ("more", "fewer")
        and "or" in question.words[i + 2 :]
        and "than" not in question.words
        and question[i - 1] != "or"
    ):
        yield operator(i, i + 1, "most", 1 if word == "more" else -1)
    if word == "busiest":
        yield operator(i, i + 1, "mode", 1)
    if word in ORDINALS and superlative(question, i + 1):
        yield operator(i, i + 1, "skip", ORDINALS[word] - 1)


def is_limit(question: Question, start: int, end: int) -> bool:
    """The number of "the three lowest prices" says how many, and is no price."""
    is_bound = question[start - 1] in ("than", "least", "most", "of", "is")
    return not is_bound and question[end] not in ("first", "last") and bool(superlative(question, end))


def limiting(question: Question, i: int) -> Found:
    counted = number(question, i)
    if counted and isinstance(counted[1], int) and 0 < counted[1] < MAX_LIMIT:
        end, limit = counted
        if question[end] in ("%", "percent"):
            return  # "the top 10%" are not ten
        if question[i - 1] == "top" and question[end] in COUNTS and question[end + 1] == "of":
            yield operator(i - 1, end, "limit", limit, "limit:top")
            yield operator(end, end + 2, "most", 1)
        elif question[i - 1] in ("top", "first", "bottom"):
            yield operator(i - 1, end, "limit", limit, f"limit:{question[i - 1]}")
        is_amount = question[i - 1] in ("than", "least", "most", "by", "with", "to")
        is_amount = is_amount or question[i - 1 - (question[i - 1] == "of")] in BOUNDING
        if question.is_content(end) and (not is_amount or is_limit(question, i, end)):
            yield operator(i, end, "limit", limit, "limit:bare")
    ranks = [n for n in range(i) if question[n] in ("top", "first", "bottom") or superlative(question, n)]
    for phrase in BY:
        if ranks and question.says(i, phrase):
            yield operator(i, i + len(phrase.split()), "by", -1 if "bottom" in question.words else 1)
    if question[i] == "top" and not number(question, i + 1):
        yield operator(i, i + 1, "limit", 1, "limit:top")


def _direction(question: Question, i: int) -> tuple[int, str, int] | None:
    """The end of "from oldest to youngest" or "oldest first", with the first adjective and its sign."""

    def grade(n: int) -> tuple[int, str, int] | None:
        n += question[n] == "the"
        if found := superlative(question, n):
            return found[0], found[1] or "high", found[2]
        return (n + 1, question[n], 1) if question[n] in SCALES else None

    if question.says(i, "starting with") or question.says(i, "starting from"):
        return grade(i + 2)
    first = grade(i + (question[i] == "from"))
    if first and question[first[0]] == "first":
        return first[0] + 1, first[1], first[2]
    if first and question[first[0]] == "last" and not question.is_content(first[0] + 1):
        return first[0] + 1, first[1], -first[2]
    last = grade(first[0] + 1) if first and question[first[0]] == "to" else None
    return (last[0], first[1], first[2]) if first and last else None


def ordering(question: Question, i: int) -> Found:
    if question[i] in ("reverse", "reversed") and ORDERING.isdisjoint(
        question.words[:i] + question.words[i + 1 :]
    ):
        return  # "which transfers were reversed"
    if found := _direction(question, i):
        yield operator(i, found[0], "direction", found[1:], kind="tally")
    sides = (question.words[i:], question.words[:i][::-1])  # each key has its own direction
    told = [w for side in sides for w in takewhile("then".__ne__, side) if w in DESCENDING | ASCENDING]
    sign = -1 if told and told[0] in DESCENDING else 1
    if question[i] in ORDERING and (question[i] != "arranged" or question[i + 1] in ORDERING | {"by", "in"}):
        end = question.past(i, ORDERING | ORDER_WORDS)[-1]
        said = set(question.words[i:end])
        is_plain = bool(said & SORTING - {"sort"}) or question[i - 1] in ("", ".", "?")
        is_request = question[i - 1] in ("", ".", "?") and said.isdisjoint(("by", "of"))  # "sort the orders"
        if not is_request and (is_plain or "by" in said or "in" in question.words[max(0, i - 2) : i]):
            is_unsure = not is_plain and question[end - 1] not in ("by", "of", "their")
            yield operator(i, end, "order", sign, *["order_unsure"] * is_unsure)
        if is_plain:
            yield operator(i, end, "order", sign, kind="tally")
    for phrase in BY:
        is_sorted = SORTING.intersection(question.words) or question[0] in ORDERING
        if question.says(i, phrase) and (
            is_sorted or any(_direction(question, n) for n in range(i, question.size))
        ):
            yield operator(i, i + len(phrase.split()), "order", sign, "order:by")
