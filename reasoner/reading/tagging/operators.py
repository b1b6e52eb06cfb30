"""The words that count, rank, group, order and negate. They mean the same on every graph."""

from collections.abc import Iterator
from itertools import takewhile

from reasoner.reading.english.lexicon import graded, is_plural, singular, verbness
from reasoner.reading.english.tables import (
    BE,
    DETERMINERS,
    GENERIC,
    HAVE,
    IDLE,
    NEGATIONS,
    ORDINALS,
    POSSESSIVES,
    PREPOSITIONS,
    REQUESTS,
    SCALES,
)
from reasoner.reading.question import Question
from reasoner.reading.tagging.literals import number
from reasoner.reading.tagging.tags import Kind, Operator, Tag

AGGREGATES = {
    **dict.fromkeys(("average", "mean", "avg", "averages"), "avg"),
    **dict.fromkeys(("total", "sum", "combined", "summed", "totals", "overall", "cumulative"), "sum"),
    **dict.fromkeys(("maximum", "max", "maximal"), "max"),
    **dict.fromkeys(("minimum", "min", "minimal"), "min"),
}
EXTREMES = {"most": 1, "top": 1, "maximum": 1, "max": 1, "least": -1, "fewest": -1, "minimum": -1, "min": -1}
COUNTS = ("number", "numbers", "count", "counts", "amount", "quantity")
DISTINCT = frozenset({"different", "distinct", "unique"})
PERIODS = ("hour", "day", "night", "week", "month", "year", "annum")
SHARES = ("percentage", "percent", "proportion", "share", "fraction")
FREQUENT = ("common", "frequent", "popular", "prevalent", "usual", "commonly", "frequently", "often")
DESCENDING = frozenset({"descending", "decreasing", "reverse", "reversed", "desc", "descendingly"})
ALPHABETICAL = frozenset(
    {"alphabetical", "alphabetically", "alphabetic", "lexicographical", "lexicographic", "lexicographically"}
)
ASCENDING = frozenset({"ascending", "ascendingly", "increasing", "asc"})
SORTING = DESCENDING | ASCENDING | ALPHABETICAL | {"sort", "sorted", "sorting", "arranged"}
ORDER_WORDS = {
    "in",
    "by",
    "of",
    "the",
    "their",
    "a",
    "an",
    "on",
    "them",
    "results",
    "result",
    "data",
    "first",
}
ORDERING = SORTING | {"order", "ordered", "ordering", "ranked", "rank"}
BY = ("by", "in terms of", "based on", "according to")
TRANSITIVE = (
    "directly or indirectly",
    "directly and indirectly",
    "direct or indirect",
    "direct and indirect",
)
MARKS = {
    **dict.fromkeys(
        (*TRANSITIVE, "indirectly", "transitively", "transitive", "ultimately", "recursively"), "chain"
    ),
    **dict.fromkeys(("formerly", "previously", "former", "used to", "no longer", "in the past"), "ended"),
    **dict.fromkeys(("directly", "direct"), "direct"),
    **dict.fromkeys(("currently", "current", "now", "still", "presently", "at the moment"), "current"),
    **dict.fromkeys(("only", "solely", "exclusively", "nothing but", "always", "only ever"), "only"),
    **dict.fromkeys(("anywhere", "somewhere"), "within"),
    **dict.fromkeys((f"{whose} own" for whose in POSSESSIVES), "own"),
    "ever": "ever",
    **dict.fromkeys(("same", "co -", "share a", "shares a", "shared a", "sharing a"), "same"),
    **dict.fromkeys(("other", "else", "another"), "other"),
    "before ?": "ever",
    "before .": "ever",
}
OPERATOR_WORDS = frozenset(
    {
        *NEGATIONS,
        *AGGREGATES,
        *EXTREMES,
        *SORTING,
        *ORDINALS,
        "number",
        "count",
        "many",
        "much",
        "each",
        "every",
    }
    | {"more", "less", "fewer", "than", "between", "same", "first", "last", "other", "only", "above", "below"}
    | {
        "after",
        "before",
        "since",
        "until",
        "twice",
        "once",
        "half",
        "median",
        "percentage",
        "percent",
        "ratio",
    }
    | {"proportion", "difference", "why", "versus", "vs", "compare", "compared", "indirectly", "formerly"}
)
MAX_LIMIT = 1_000
Found = Iterator[Tag]


def _tag(
    start: int, end: int, name: str, value: object = True, *features: str, kind: Kind = "operator"
) -> Tag:
    return Tag(start, end, kind, None, Operator(name, value), tuple((feature, 1.0) for feature in features))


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


def counting(question: Question, i: int) -> Found:
    word = question[i]
    if question.says(i, "how many times") or question.says(i, "number of times"):
        yield _tag(i, i + 3, "counts", kind="tally")
    if question.says(i, "how often") or word in ("frequency", "frequencies"):
        yield _tag(i, i + 1 + (word == "how"), "counts", kind="tally")
    if question.says(i, "how many"):
        yield _tag(i, i + 2, "counts")
        at = question.past(i + 2, DISTINCT)[-1]
        is_said = question.is_content(at) and is_plural(question[at]) and singular(question[at]) not in IDLE
        features = ["count_of_nothing_said", *["count_of_other_than_said"] * is_said]
        yield _tag(i, i + 2, "counts", True, *features, kind="tally")
    if question.says(i, "how much"):
        yield _tag(i, i + 2, "much")
    if word in ("amount", "quantity") and question[i + 2] in DETERMINERS:
        return
    if word in COUNTS and question[i + 1] == "of":
        yield _tag(
            i, i + 2, "counts", True, f"count:{word}", *[f"count:{word}_of_the"] * (question[i + 2] == "the")
        )
    elif word in ("count", "counts", "number", "numbers"):
        features = ["count_of_nothing_said", *["count_broken_down"] * is_broken_down(question, i)]
        yield _tag(i, i + 1, "counts", True, *features, kind="tally")
        if word == "count":
            yield _tag(i, i + 1, "counts", True, "count:bare")
    if word in SHARES and question[i + 1] == "of":
        yield _tag(i, i + 2, "counts", "percent" if word.startswith("percent") else "share", "count:share")
    if word in ("multiple", "several"):
        yield _tag(i, i + 1, "test", (">", 1))


def aggregating(question: Question, i: int) -> Found:
    word = question[i]
    if word in AGGREGATES:
        yield _tag(i, i + 1, "functions", AGGREGATES[word])
    if word in AGGREGATES and question[i - 1] in ("the", "and") and not question[i + 1][:1].isalnum():
        yield _tag(i, i + 1, "measure", AGGREGATES[word], kind="tally")  # "list the name and the total"
    if word in ("combined", "altogether", "totals", "overall", "summed") or (
        word in ("total", "average") and question[i - 1] in ("in", "on")
    ):
        yield _tag(i, i + 1, "functions", AGGREGATES.get(word, "sum"), kind="tally")


def ranking(question: Question, i: int) -> Found:
    word = question[i]
    if found := superlative(question, i):
        end, adjective, sign = found
        sign *= SCALES[adjective].sign if adjective else 1
        yield _tag(i, end, "extreme", (sign, adjective), *["extreme:ordinal"] * (word in ("first", "last")))
        if adjective is None or adjective in GENERIC:
            if question[end] in COUNTS and question[end + 1] == "of":
                yield _tag(i, end + 2, "most", sign)
                if question[end + 2] == "times":
                    yield _tag(i, end + 3, "most", sign, kind="tally")
            if question[end] in ("count", "frequency"):
                yield _tag(i, end + 1, "most", sign, kind="tally")
        if question[end] in ("and", ",") and adjective not in ("old", "young", "senior", "junior"):
            yield _tag(i, end, "functions", "max" if sign > 0 else "min")
    if word in ("most", "least", "fewest") and question[i - 1] != "at":
        yield _tag(i, i + 1, "most", EXTREMES[word])
        if question[i + 1] in FREQUENT and question[i + 2] not in ("among", "across", "in", "for"):
            yield _tag(i, i + 2, "mode", EXTREMES[word])
        if question[i + 1] in (*FREQUENT, "times"):
            yield _tag(i, i + 2, "most", EXTREMES[word], kind="tally")
        elif question[i + 1] != "money" and (
            not is_plural(question[i + 1]) or singular(question[i + 1]) in IDLE
        ):
            yield _tag(
                i, i + 1, "most", EXTREMES[word], f"bare_most:{question.is_content(i + 1)}", kind="tally"
            )
    if (
        word in ("more", "fewer")
        and "or" in question.words[i + 2 :]
        and "than" not in question.words
        and question[i - 1] != "or"
    ):
        yield _tag(i, i + 1, "most", 1 if word == "more" else -1)
    if word == "busiest":
        yield _tag(i, i + 1, "mode", 1)
    if word in ORDINALS and superlative(question, i + 1):
        yield _tag(i, i + 1, "skip", ORDINALS[word] - 1)


def is_limit(question: Question, start: int, end: int) -> bool:
    """The number of "the three lowest prices" says how many, and is no price."""
    is_bound = question[start - 1] in ("than", "least", "most", "of", "is")
    return not is_bound and question[end] not in ("first", "last") and bool(superlative(question, end))


def limiting(question: Question, i: int) -> Found:
    counted = number(question, i)
    if counted and isinstance(counted[1], int) and 0 < counted[1] < MAX_LIMIT:
        end, limit = counted
        if question[i - 1] == "top" and question[end] in COUNTS and question[end + 1] == "of":
            yield _tag(i - 1, end, "limit", limit, "limit:top")
            yield _tag(end, end + 2, "most", 1)
        elif question[i - 1] in ("top", "first", "bottom"):
            yield _tag(i - 1, end, "limit", limit, f"limit:{question[i - 1]}")
        is_amount = question[i - 1] in ("than", "least", "most", "by", "with", "to")
        if question.is_content(end) and (not is_amount or is_limit(question, i, end)):
            yield _tag(i, end, "limit", limit, "limit:bare")
    ranks = [n for n in range(i) if question[n] in ("top", "first", "bottom") or superlative(question, n)]
    for phrase in BY:
        if ranks and question.says(i, phrase):
            yield _tag(i, i + len(phrase.split()), "by", -1 if "bottom" in question.words else 1)
    if question[i] == "top" and not number(question, i + 1):
        yield _tag(i, i + 1, "limit", 1, "limit:top")


def is_breakdown(question: Question, i: int) -> bool:
    """ "bookings by channel": a bare singular that ends the sentence is nobody who did something."""
    if question[i] != "by":
        return False
    rest = list(takewhile(question.is_content, range(i + 1, question.size)))
    is_bare = bool(rest) and not any(question.is_marked(n) or is_plural(question[n]) for n in rest)
    is_last = bool(rest) and question[rest[-1] + 1] in ("", ".", "?", ",", "please")
    is_ranked = any(
        w in ORDERING or w == "top" or superlative(question, n) for n, w in enumerate(question.words)
    )
    return is_bare and is_last and not is_ranked and not {"and", "or"} & {*question.words[i:]}


def is_broken_down(question: Question, start: int) -> bool:
    """What ends here is asked for "by channel" or "per channel"."""
    return any(is_breakdown(question, i) or question[i] == "per" for i in range(start, question.size))


def _follows_measure(question: Question, i: int) -> bool:
    return not {*AGGREGATES, *COUNTS, "many", "much"}.isdisjoint(question.words[:i])


def is_universal(question: Question, i: int) -> bool:
    """The "every" of "works on every project" means "all", and makes no groups."""
    verb = question[i - 1 - (question[i - 1] in PREPOSITIONS - {"for", "of"})]
    is_object = question[i] == "every" and (verbness(verb) > 0.4 or verb in HAVE) and verb not in REQUESTS
    return is_object and not (question[i - 1] in PREPOSITIONS and _follows_measure(question, i))


def grouping(question: Question, i: int) -> Found:
    word = question[i]
    if word in ("each", "every") and question[i + 1] in ("one", "?", ".", ",", ""):  # "and how many in each"
        yield _tag(i, i + 1, "mark", "each", kind="tally")
    if word in ("each", "every", "per") and not is_universal(question, i):
        yield _tag(i, i + 1, "each", True, f"each:{word}")
    before = question[i - 1 - (question[i - 1] == "the")]
    is_measured = not AGGREGATES.keys().isdisjoint(question.words[:i]) and question[i - 2] not in COUNTS[:2]
    if word in ("different", "various") and before in PREPOSITIONS and (before != "of" or is_measured):
        yield _tag(i, i + 1, "each", True, "each:different")
    for phrase in ("grouped by", "group by", "broken down by", "split by"):
        if question.says(i, phrase):
            yield _tag(i, i + len(phrase.split()), "each")
    if word == "by" and (_follows_measure(question, i) or is_breakdown(question, i)):
        yield _tag(i, i + 1, "each", True, f"each:by:{question[i - 1].endswith('ed')}")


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
    last = grade(first[0] + 1) if first and question[first[0]] == "to" else None
    return (last[0], first[1], first[2]) if first and last else None


def ordering(question: Question, i: int) -> Found:
    if question[i] in ("reverse", "reversed") and ORDERING.isdisjoint(
        question.words[:i] + question.words[i + 1 :]
    ):
        return  # "which transfers were reversed"
    if found := _direction(question, i):
        yield _tag(i, found[0], "direction", found[1:], kind="tally")
    told = [word for word in question.words[i:] + question.words[:i][::-1] if word in DESCENDING | ASCENDING]
    sign = -1 if told and told[0] in DESCENDING else 1
    if question[i] in ORDERING and (question[i] != "arranged" or question[i + 1] in ORDERING | {"by", "in"}):
        end = question.past(i, ORDERING | ORDER_WORDS)[-1]
        said = set(question.words[i:end])
        is_plain = bool(said & SORTING - {"sort"}) or question[i - 1] in ("", ".", "?")
        is_request = question[i - 1] in ("", ".", "?") and said.isdisjoint(("by", "of"))  # "sort the orders"
        if not is_request and (is_plain or "by" in said or "in" in question.words[max(0, i - 2) : i]):
            is_unsure = not is_plain and question[end - 1] not in ("by", "of", "their")
            yield _tag(i, end, "order", sign, *["order_unsure"] * is_unsure)
        if is_plain:
            yield _tag(i, end, "order", sign, kind="tally")
    for phrase in BY:
        is_sorted = SORTING.intersection(question.words) or question[0] in ORDERING
        if question.says(i, phrase) and (
            is_sorted or any(_direction(question, n) for n in range(i, question.size))
        ):
            yield _tag(i, i + len(phrase.split()), "order", sign, "order:by")


def negating(question: Question, i: int) -> Found:
    if question[i] in NEGATIONS or question[i] == "zero":
        yield _tag(i, i + 1, "negation")
    if question[i] in ("lack", "lacks", "lacking", "missing"):
        yield _tag(i, i + 1, "negation")
    for phrase in ("other than", "apart from", "yet to", "no longer"):
        if question.says(i, phrase):
            yield _tag(i, i + 2, "negation", True, *["no_longer_as_not"] * (phrase == "no longer"))


def marking(question: Question, i: int) -> Found:
    if question[i] in ("per", "a", "an", "each") and question[i + 1] in PERIODS:  # "a month"
        yield _tag(i, i + 2, "per", question[i + 1], kind="tally")
    if is_floating(question, i):
        yield _tag(i, i + 1 + (question[i + 1] == "of"), "mark", "only", "all_as_only", kind="tally")
    for phrase, mark in MARKS.items():
        if phrase.startswith(question[i]) and question.says(i, phrase):
            yield _tag(i, i + len(phrase.split()), "mark", mark, kind="tally")


def is_floating(question: Question, i: int) -> bool:
    """ "whose projects are all active" have only active ones."""
    if question[i] != "all":
        return False
    after = question[i + 1 + (question[i + 1] == "of")]
    if after in POSSESSIVES - {"our", "my"}:  # "passed all their tests"
        return question[i - 1] in HAVE or (question.is_content(i - 1) and verbness(question[i - 1]) > 0.5)
    has_auxiliary = question[i - 1] in BE | HAVE
    subject = i - 1 - has_auxiliary
    is_predicate = has_auxiliary or (question[subject - 1] == "whose" and verbness(after) > 0.2)
    is_plural_noun = question.is_content(subject) and is_plural(question[subject])
    return is_plural_noun and is_predicate and question[i + 1] not in DETERMINERS | {"of"}


def subtracting(question: Question, i: int) -> Found:
    """ "the difference between". `in_plain_order` puts the "more" of "how many more" last."""
    word = question[i]
    if word in ("difference", "gap") or (word == "between" and {"difference", "gap"} & {*question.words[:i]}):
        yield _tag(i, i + 1, "difference", "apart", kind="tally")
    is_last = i == question.size - 1 and question[0] == "how" and "or" in question.words[: i - 1]
    if word in ("more", "less", "fewer") and is_last:
        yield _tag(i, i + 1, "difference", "more" if word == "more" else "less", kind="tally")


def operator_tags(question: Question) -> list[Tag]:
    rules = (counting, aggregating, ranking, limiting, grouping, ordering, negating, marking, subtracting)
    return [
        tag
        for i in range(question.size)
        if i not in question.quoted
        for rule in rules
        for tag in rule(question, i)
    ]
