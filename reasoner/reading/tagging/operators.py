"""The words that count, add up, group and negate. They mean the same on every graph."""

from itertools import takewhile

from reasoner.reading.english.lexicon import is_plural, singular, verbness
from reasoner.reading.english.tables import (
    BE,
    DETERMINERS,
    HAVE,
    IDLE,
    NEGATIONS,
    POSSESSIVES,
    PREPOSITIONS,
    REQUESTS,
)
from reasoner.reading.question import Question
from reasoner.reading.tagging.operator_words import (
    AGGREGATES,
    COUNTS,
    DISTINCT,
    MARKS,
    ORDERING,
    PERIODS,
    SHARES,
    Found,
    operator,
)
from reasoner.reading.tagging.ranks import (
    limiting,
    ordering,
    ranking,
    superlative,
)
from reasoner.reading.tagging.tags import Tag


def counting(question: Question, i: int) -> Found:
    word = question[i]
    if question.says(i, "how many times") or question.says(i, "number of times"):
        yield operator(i, i + 3, "counts", kind="tally")
    if question.says(i, "how often") or word in ("frequency", "frequencies"):
        yield operator(i, i + 1 + (word == "how"), "counts", kind="tally")
    if question.says(i, "how many"):
        yield operator(i, i + 2, "counts")
        at = question.past(i + 2, DISTINCT)[-1]
        is_said = question.is_content(at) and is_plural(question[at]) and singular(question[at]) not in IDLE
        features = ["count_of_nothing_said", *["count_of_other_than_said"] * is_said]
        yield operator(i, i + 2, "counts", True, *features, kind="tally")
    if question.says(i, "how much"):
        yield operator(i, i + 2, "much")
    if word in ("amount", "quantity") and question[i + 2] in DETERMINERS:
        return
    if word in COUNTS and question[i + 1] == "of":
        yield operator(
            i, i + 2, "counts", True, f"count:{word}", *[f"count:{word}_of_the"] * (question[i + 2] == "the")
        )
    elif word in ("count", "counts", "number", "numbers"):
        features = ["count_of_nothing_said", *["count_broken_down"] * is_broken_down(question, i)]
        yield operator(i, i + 1, "counts", True, *features, kind="tally")
        if word == "count":
            yield operator(i, i + 1, "counts", True, "count:bare")
    if word in SHARES and question[i + 1] == "of":
        yield operator(
            i, i + 2, "counts", "percent" if word.startswith("percent") else "share", "count:share"
        )
    if word in ("multiple", "several"):
        yield operator(i, i + 1, "test", (">", 1))
    if is_exactly_one(question, i):
        yield operator(i, i + 1, "test", ("=", 1))


def is_exactly_one(question: Question, i: int) -> bool:
    """ "has a single author", but not "in a single order" or "not a single sale"."""
    is_object = question[i - 2] not in PREPOSITIONS - {"with"} | BE | {"than"}
    return question.says(i - 1, "a single") and is_object and NEGATIONS.isdisjoint(question.words)


def aggregating(question: Question, i: int) -> Found:
    word = question[i]
    if word in AGGREGATES:
        yield operator(i, i + 1, "functions", AGGREGATES[word])
    if word in AGGREGATES and question[i - 1] in ("the", "and") and not question[i + 1][:1].isalnum():
        yield operator(i, i + 1, "measure", AGGREGATES[word], kind="tally")  # "list the name and the total"
    if word in ("combined", "altogether", "totals", "overall", "summed") or (
        word in ("total", "average") and question[i - 1] in ("in", "on")
    ):
        yield operator(i, i + 1, "functions", AGGREGATES.get(word, "sum"), kind="tally")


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
        yield operator(i, i + 1, "mark", "each", kind="tally")
    if word in ("each", "every", "per") and not is_universal(question, i):
        yield operator(i, i + 1, "each", True, f"each:{word}")
    before = question[i - 1 - (question[i - 1] == "the")]
    is_measured = not AGGREGATES.keys().isdisjoint(question.words[:i]) and question[i - 2] not in COUNTS[:2]
    if word in ("different", "various") and before in PREPOSITIONS and (before != "of" or is_measured):
        yield operator(i, i + 1, "each", True, "each:different")
    for phrase in ("grouped by", "group by", "broken down by", "split by"):
        if question.says(i, phrase):
            yield operator(i, i + len(phrase.split()), "each")
    if word == "by" and (_follows_measure(question, i) or is_breakdown(question, i)):
        yield operator(i, i + 1, "each", True, f"each:by:{question[i - 1].endswith('ed')}")


def negating(question: Question, i: int) -> Found:
    if question[i] in NEGATIONS or question[i] == "zero":
        yield operator(i, i + 1, "negation")
    if question[i] in ("lack", "lacks", "lacking", "missing"):
        yield operator(i, i + 1, "negation")
    for phrase in ("other than", "apart from", "yet to", "no longer"):
        if question.says(i, phrase):
            yield operator(i, i + 2, "negation", True, *["no_longer_as_not"] * (phrase == "no longer"))


def marking(question: Question, i: int) -> Found:
    if question[i] in ("per", "a", "an", "each") and question[i + 1] in PERIODS:  # "a month"
        yield operator(i, i + 2, "per", question[i + 1], kind="tally")
    if is_floating(question, i):
        yield operator(i, i + 1 + (question[i + 1] == "of"), "mark", "only", "all_as_only", kind="tally")
    if is_just(question, i):
        yield operator(i, i + 1, "mark", "only", kind="tally")
    for phrase, mark in MARKS.items():
        is_request = phrase == "only" and question[i - 1] == "count"
        if phrase.startswith(question[i]) and question.says(i, phrase) and not is_request:
            yield operator(i, i + len(phrase.split()), "mark", mark, kind="tally")


def is_just(question: Question, i: int) -> bool:
    """Who "ordered just Chai" ordered only Chai."""
    before = question[i - 1]
    is_verb = before in HAVE or (
        question.is_content(i - 1) and verbness(before) > 0.5 and before not in REQUESTS
    )
    return question[i] == "just" and is_verb and question.is_marked(i + 1)


def is_floating(question: Question, i: int) -> bool:
    """ "whose projects are all active" have only active ones."""
    if question[i] != "all":
        return False
    after = question[i + 1 + (question[i + 1] == "of")]
    if after in POSSESSIVES | {"them"}:  # "passed all their tests"
        return question[i - 1] in HAVE or (question.is_content(i - 1) and verbness(question[i - 1]) > 0.5)
    if question[i - 1] in ("where", "with") and question[i - 2] not in ("along", "together", ","):
        has_predicate = question[i + 2] in BE | HAVE or verbness(question[i + 2]) > 0.5
        return is_plural(question[i - 2]) and is_plural(after) and has_predicate  # "with all bills paid"
    has_auxiliary = question[i - 1] in BE | HAVE
    subject = i - 1 - has_auxiliary - (has_auxiliary and i > 2 and question[i - 2] in ("that", "which"))
    is_predicate = has_auxiliary or (question[subject - 1] == "whose" and verbness(after) > 0.2)
    is_plural_noun = question.is_content(subject) and is_plural(question[subject])
    return is_plural_noun and is_predicate and question[i + 1] not in DETERMINERS | {"of"}


def subtracting(question: Question, i: int) -> Found:
    """ "the difference between". `in_plain_order` puts the "more" of "how many more" last."""
    word = question[i]
    if word in ("difference", "gap") or (word == "between" and {"difference", "gap"} & {*question.words[:i]}):
        yield operator(i, i + 1, "difference", "apart", kind="tally")
    is_last = i == question.size - 1 and question[0] == "how" and "or" in question.words[: i - 1]
    if word in ("more", "less", "fewer") and is_last:
        yield operator(i, i + 1, "difference", "more" if word == "more" else "less", kind="tally")


def operator_tags(question: Question) -> list[Tag]:
    rules = (counting, aggregating, ranking, limiting, grouping, ordering, negating, marking, subtracting)
    return [
        tag
        for i in range(question.size)
        if i not in question.quoted
        for rule in rules
        for tag in rule(question, i)
    ]
