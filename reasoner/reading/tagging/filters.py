"""Conditions and values, joined to the attributes that they may be on."""

from reasoner.reading.english.lexicon import base, is_plural, singular, verbness
from reasoner.reading.english.tables import BE, GENERIC, HAVE, LINKING, NUMBERS, WEEKDAYS
from reasoner.reading.sorts import YEARS
from reasoner.reading.tagging import literals
from reasoner.reading.tagging.comparisons import (
    MIN_FIT,
    comparative_before,
    comparer_first,
    days_apart,
    extremes,
    nth,
    rival_counts,
    versus_tags,
)
from reasoner.reading.tagging.conditions import AMOUNT, TIMES, Said, comparers
from reasoner.reading.tagging.fitting import TEXT_OPS, direction, fit_condition, turned_op
from reasoner.reading.tagging.flags import flag, lacking, opposite_flag
from reasoner.reading.tagging.limits import past_a_limit
from reasoner.reading.tagging.names import Value
from reasoner.reading.tagging.peers import among_peers
from reasoner.reading.tagging.phrases import Found, Phrases, filter_tag
from reasoner.reading.tagging.ranks import is_limit, superlative
from reasoner.reading.tagging.tags import Extreme, Filter, Noun, Operator, Period, Tag
from reasoner.reading.tagging.validity import held_during


def filter_tags(phrases: Phrases) -> Found:
    for tag in _conditions(phrases):
        yield tag
        if tag.kind == "versus":
            yield from among_peers(phrases, tag)


def _conditions(phrases: Phrases) -> Found:
    for tag in phrases.composite:
        yield from _value_after(phrases, tag)
    for i in range(phrases.question.size):
        for value in phrases.values[i]:
            yield from _value(phrases, value)
        for tag in phrases.attributes[i]:
            for rule in (_value_after, _condition_after, flag, comparative_before, days_apart):
                yield from rule(phrases, tag)
        for said in phrases.said[i]:
            yield from _condition_first(phrases, i, said)
        for at in (
            comparer_first,
            rival_counts,
            extremes,
            nth,
            opposite_flag,
            lacking,
            past_a_limit,
            _month,
            _weekday,
            _tally,
        ):
            yield from at(phrases, i)


def _value(phrases: Phrases, value: Value) -> Found:
    """ "Paris", "engineers", "the Banking industry"."""
    start, end, sort, found, features, _ = value
    yield filter_tag(start, end, found, features, sort=sort)
    plural = is_plural(phrases.question[end - 1])
    is_modifier = phrases.question.is_content(end) and verbness(phrases.question[end]) < 0.5
    is_one_category = bool(sort.members) and found.attribute is not None and found.attribute.is_unique
    if (
        found.op == "="
        and not is_one_category
        and (plural or not (phrases.question.is_marked(start) or is_modifier))
    ):
        yield Tag(start, end, "thing", sort, Noun(plural, found), (*features, (f"value_as_noun:{plural}", 1)))
    if found.op in ("=", "named") and not (is_modifier and not plural):
        for path in sort.members:
            noun, more = Noun(plural, found, category=path), (f"category_as_noun:{plural}", 1)
            yield Tag(start, end, "thing", path[0].source, noun, (*features, more))
    for i in phrases.question.past(end, {"as", "the", "their", "its", "a", "-", "in"}):
        for tag in phrases.attributes[i]:
            if tag.meaning[0] is found.attribute:
                both = (*features, *tag.features, ("value_then_attribute", 1))
                yield filter_tag(start, tag.end, found, both)
                if (
                    found.op == "=" and i == end and is_plural(phrases.question[tag.end - 1])
                ):  # "main courses"
                    yield Tag(
                        start, tag.end, "thing", sort, Noun(True, found), (*both, ("value_as_noun:True", 1))
                    )


def _value_after(phrases: Phrases, tag: Tag) -> Found:
    """ "status is Pending"."""
    for i in phrases.question.past(tag.end, LINKING):
        negated = "not" in phrases.question.words[tag.end : i]
        for value in phrases.values[i]:
            attribute = value.filter.attribute
            is_name = attribute is None and value.sort is tag.sort and "name" in tag.meaning[0].words
            if is_name or attribute in tag.meaning:
                features = (*tag.features, *value.features, ("attribute_then_value", 1.0))
                yield filter_tag(
                    tag.start, value.end, value.filter._replace(negated=negated), features, sort=tag.sort
                )


def _condition_after(phrases: Phrases, tag: Tag) -> Found:
    """ "price above 20", "age is the highest", "salary above the average"."""
    question, attribute = phrases.question, tag.meaning[0]
    for i in question.past(tag.end, LINKING | ({"year"} if attribute.is_time else set())):
        between = question.words[tag.end : i]
        for said in phrases.said[i]:
            is_count = question[i - 1] == "the" and question.is_content(said.end)
            if said.op is None and (is_count or is_limit(question, i, said.end)):
                continue  # "the price of the 4 dearest"
            if question[i - 1] == "in" and literals.is_year(said.value) and attribute.is_quantity:
                continue  # "the rating in 2021"
            if fitted := fit_condition(phrases.terms, attribute, said, is_named=True):
                features = (*tag.features, *fitted[1], ("attribute_then_condition", 1.0))
                yield filter_tag(tag.start, said.end, fitted[0]._replace(negated="not" in between), features)
        if question[i] in ("null", "empty", "unknown", "missing", "blank"):
            yield filter_tag(
                tag.start, i + 1, Filter(attribute, "missing", None, "not" in between), tag.features
            )
        if not attribute.is_ordered or "not" in between:
            continue
        for end, op, adjective in comparers(question, i):
            yield from versus_tags(
                phrases,
                tag.start,
                end,
                attribute,
                turned_op(phrases.terms, attribute, op, adjective),
                tag.features,
            )
        if found := superlative(question, i):
            yield from _extreme_after(phrases, tag, between, *found)


def _extreme_after(
    phrases: Phrases, tag: Tag, between: list[str], end: int, adjective: str | None, sign: int
) -> Found:
    """ "whose age is the highest", "which costs the most", "seats the most people", "opened first"."""
    question, attribute = phrases.question, tag.meaning[0]
    features = tag.features
    if BE.isdisjoint(between):
        end += adjective is None and question[end] in ("people", "money")
        is_verb = any(base(word, "v") for word in question.words[tag.start : tag.end])
        fit = (
            phrases.terms.measures(adjective).get(attribute, (0, 0))[0]
            if adjective
            else attribute.is_quantity
        )
        if between not in ([], ["the"]) or question.is_content(end) or not is_verb or fit < MIN_FIT:
            return
        features += (("extreme_after_verb", 1),)
    sign *= direction(phrases.terms, attribute, adjective)
    yield Tag(tag.start, end, "extreme", tag.sort, Extreme(attribute, sign > 0, False), features)


def _condition_first(phrases: Phrases, i: int, said: Said) -> Found:
    """ "older than 30", "more than 3 bedrooms", "the letter a in its name"."""
    question = phrases.question
    is_count = said.op is None and question.is_content(said.end) and not literals.is_year(said.value)
    if is_count and question[i - 1] in ("all", "the", "top", "first") and not isinstance(said.value, Period):
        return  # "all 3 builders", "the 3 costliest"
    if is_count and is_limit(question, i, said.end):
        return
    if not (question[i] in NUMBERS and said.op is None):
        attributes = phrases.terms.atlas.attributes
        spans = [span for start in attributes if (span := held_during(question, i, start, said))]
        yield from (filter_tag(i, said.end, span, (("guess:time", 1),)) for span in spans)
        states = {span.value.end.sort for span in spans if span.value.end.sort.link}
        is_time = (
            question[i - 1] == "in" and literals.is_year(said.value) and not question.is_content(said.end)
        )
        is_id = question[i - 1] == "#"
        attributes = [a for a in attributes if not (is_id and a.is_time)]
        attributes = [a for a in attributes if not (is_time and a.is_quantity and not a.is_time)]
        for attribute in (a for a in attributes if not (a.is_time and a.sort in states)):
            if fitted := fit_condition(phrases.terms, attribute, said, is_named=False):
                is_name = any(
                    v.end == said.end and v.is_exact for n in range(i, said.end) for v in phrases.values[n]
                )
                yield filter_tag(
                    i,
                    said.end,
                    fitted[0],
                    (*fitted[1], ("text_is_a_value", is_name and said.op in TEXT_OPS)),
                )
    for at in question.past(said.end, {"in", "of", "-", "as", "the", "their", "its", "his", "her"}):
        for tag in phrases.attributes[at]:
            is_id = tag.meaning[0].is_id and said.op not in TEXT_OPS
            is_tally = "alias:amount" in dict(tag.features) and at == said.end and said.unit is None
            is_tally = is_tally and not tag.meaning[0].sort.link  # "5 events" are five of them
            if not (is_id or is_tally) and (
                fitted := fit_condition(phrases.terms, tag.meaning[0], said, is_named=True)
            ):
                yield filter_tag(
                    i,
                    tag.end,
                    fitted[0],
                    (
                        *tag.features,
                        *fitted[1],
                        ("number_before_thing", "label_is_exact" in dict(tag.features)),
                        (f"condition_then_attribute:{said.op is None}:{tag.meaning[0].is_quantity}", 1),
                    ),
                )
    amounts = said.value if isinstance(said.value, tuple) else (said.value,)
    is_count = not isinstance(said.value, Period) and all(
        isinstance(n, int) and 0 <= n < YEARS[0] for n in amounts
    )
    is_count = is_count and not (question[i] == "one" and question[i - 2] == "never")
    is_count = is_count and (
        said.op is not None or question[i - 1] not in ("the", "top", "first", "which", "all")
    )
    if (
        is_count
        and said.unit in (None, AMOUNT)
        and said.adjective in (None, *GENERIC)
        and said.op != "multiple"
    ):
        test, feature = Operator("test", (said.op or "=", said.value)), (f"test:{said.op is None}", 1.0)
        if question.is_content(said.end) or question[said.end] == "of":
            yield Tag(i, said.end, "operator", None, test, (feature,))
        times = question[said.end] in ("times", "time")
        yield Tag(i, said.end + times, "tally", None, test, () if times else (("test_of_nothing_said", 1),))


def _tally(phrases: Phrases, i: int) -> Found:
    """ "at least twice", "'x' in its name"."""
    question = phrases.question
    for end, op, _ in [*comparers(question, i), (i, "=", None)]:
        if question[end] in TIMES and question[end + 1] not in ("as", "the"):
            is_vague = (
                end == i
                and question[i] == "once"
                and (question.is_content(i + 1) or question[i + 1] in HAVE | BE)
            )  # "once a host"
            test = Operator("mark", "ever") if is_vague else Operator("test", (op, TIMES[question[end]]))
            yield Tag(i, end + 1, "tally", None, test)
    quote = question.quotes.get(i)
    if quote or i in question.capitals or (question.is_content(i) and question[i - 1] in HAVE | {"with"}):
        end = quote.end if quote else i + 1
        end += question[end] in ("mentioned", "somewhere")
        for at in (
            question.past(end + 1, {"the", "their", "its", "his", "her"}) if question[end] == "in" else ()
        ):
            for tag in phrases.attributes[at]:
                if tag.meaning[0].field.type == "text":
                    text = Filter(
                        tag.meaning[0], "contains", quote.text if quote else question.typed(i, i + 1)
                    )
                    yield filter_tag(i, tag.end, text, (*tag.features, ("text_in_attribute", 1)))


def _weekday(phrases: Phrases, i: int) -> Found:
    """ "on a Friday", "on Mondays", "at weekends". "On Friday" may be the last one or the next."""
    question = phrases.question
    word = singular(question[i]).removesuffix("s")
    days = {"weekend": (6, 7), "weekday": (1, 2, 3, 4, 5)}.get(word)
    days = (WEEKDAYS.index(word) + 1,) if word in WEEKDAYS else days
    is_any = question[i] != word or question[i - 1] in ("a", "or")
    for attribute in phrases.terms.atlas.attributes if days and is_any and not phrases.values[i] else ():
        if attribute.field.type == "date":
            yield filter_tag(i, i + 1, Filter(attribute, "weekday", days), (("guess:time", 1),))


def _month(phrases: Phrases, i: int) -> Found:
    """ "in March", of any year."""
    if (
        phrases.question[i - 1] in ("in", "during")
        and (month := literals.month(phrases.question[i]))
        and not phrases.said[i]
    ):
        for attribute in phrases.terms.atlas.attributes:
            if attribute.field.type == "date":
                yield filter_tag(i, i + 1, Filter(attribute, "month", month), (("guess:time", 1),))
