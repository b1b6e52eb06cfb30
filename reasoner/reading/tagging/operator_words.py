"""The words of the operators, and the tag that one of them gets."""

from collections.abc import Iterator

from reasoner.reading.english.tables import (
    NEGATIONS,
    ORDINALS,
    POSSESSIVES,
)
from reasoner.reading.tagging.tags import Kind, Operator, Tag

AGGREGATES = {
    **dict.fromkeys(("average", "mean", "avg", "averages"), "avg"),
    "median": "median",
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
    **dict.fromkeys(("each other", "one another"), "mutual"),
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
        "percentage",
        "percent",
        "ratio",
    }
    | {"proportion", "difference", "why", "versus", "vs", "compare", "compared", "indirectly", "formerly"}
)
Found = Iterator[Tag]


def operator(
    start: int, end: int, name: str, value: object = True, *features: str, kind: Kind = "operator"
) -> Tag:
    return Tag(start, end, kind, None, Operator(name, value), tuple((feature, 1.0) for feature in features))
