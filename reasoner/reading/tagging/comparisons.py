"""Comparisons with other things: "older than Tom", "above the average price", "the oldest"."""

from collections.abc import Iterator
from itertools import count

from reasoner.reading.english.lexicon import graded, is_plural
from reasoner.reading.english.likeness import SURE
from reasoner.reading.english.tables import BE, GENERIC, ORDINALS, PEOPLE, POSSESSIVES, SCALES
from reasoner.reading.question import Question
from reasoner.reading.sorts import Attribute, Sort
from reasoner.reading.tagging.conditions import TEMPORAL, TIMES, comparers
from reasoner.reading.tagging.fitting import direction, fit_condition, time_features, turned_op
from reasoner.reading.tagging.formulas import OWN, days_between
from reasoner.reading.tagging.literals import DAYS_IN
from reasoner.reading.tagging.operator_words import AGGREGATES
from reasoner.reading.tagging.phrases import Found, Phrases, filter_tag
from reasoner.reading.tagging.ranks import superlative
from reasoner.reading.tagging.tags import Extreme, Features, Filter, Operator, Rival, Tag, Versus

MIN_FIT = 0.4
POSITIONS = frozenset({"number", "no", "position", "sequence", "index", "order", "volume", "part"})
MAX_COUNTED = 7  # words between "more" and "than"


def comparative_before(phrases: Phrases, tag: Tag) -> Found:
    """ "a higher salary than", "the same city as"."""
    question, attribute, before = phrases.question, tag.meaning[0], phrases.question[tag.start - 1]
    if before == "same" and question[tag.end] == "as":
        yield Tag(tag.start - 1, tag.end + 1, "versus", tag.sort, Versus(attribute, "=", None), tag.features)
    grade = graded(before)
    sign = (
        direction(phrases.terms, attribute, grade[1])
        if grade and grade[0] == "er"
        else {"more": 1, "less": -1, "fewer": -1}.get(before)
    )
    is_counted = "alias:amount" in dict(tag.features) and not grade  # "more payments than" is no larger one
    if sign and question[tag.end] == "than" and attribute.is_ordered and not is_counted:
        op = ">" if sign > 0 else "<"
        for said in phrases.said[tag.end + 1]:
            if said.op is None and (
                fitted := fit_condition(phrases.terms, attribute, said._replace(op=op), is_named=True)
            ):
                yield filter_tag(tag.start - 1, said.end, fitted[0], tag.features + fitted[1])
        yield from versus_tags(phrases, tag.start - 1, tag.end + 1, attribute, op, tag.features)


def days_apart(phrases: Phrases, tag: Tag) -> Found:
    """ "shipped more than 3 days after the order date"."""
    question = phrases.question
    for said in phrases.said[tag.end]:
        side = question[said.end]
        if said.unit not in DAYS_IN or side not in ("after", "before") or not isinstance(said.value, int):
            continue
        for other in (
            t for i in question.past(said.end + 1, OWN | BE | {"they", "it"}) for t in phrases.attributes[i]
        ):
            ends = other.meaning[0], tag.meaning[0]
            if days := days_between(*(ends if side == "after" else ends[::-1])):
                found = Filter(days, said.op or "=", said.value * DAYS_IN[said.unit])
                yield filter_tag(
                    tag.start, other.end, found, (*tag.features, *other.features, ("two_attributes", 1))
                )


def _openings(question: Question, i: int) -> Iterator[tuple[int, str, int, str]]:
    """The end, the operator and the factor of "more" or "twice as many", and the word before the rival."""
    if question[i] in ("more", "fewer", "less"):
        yield i + 1, ">" if question[i] == "more" else "<", 1, "than"
    for at, op, _ in [(i, "=", None), *comparers(question, i)]:
        factor = TIMES.get(question[at], 1)
        at += factor > 1
        is_whole = i < at or question[i - 1] not in (*TIMES, "times", "half", "least", "most", "exactly")
        if question.says(at, "as many") and is_whole:
            yield at + 2, op, factor, "as"
        if question.says(at, "the same number of"):
            yield at + 4, op, factor, "as"


def rival_counts(phrases: Phrases, i: int) -> Found:
    """ "more orders than Acme": a tag for each end, as what is counted stands between."""
    question = phrases.question
    if question[i - 1] == "than" and not AGGREGATES.keys().isdisjoint(question.words[:i]):
        at = i + (question[i] == "the")
        for v in (v for n in {i, at} for v in phrases.values[n] if v.filter.op == "named"):
            yield Tag(
                i, v.end, "tally", None, Operator("rival", Rival("named", v.sort, v.filter)), v.features
            )
    for end, op, factor, closing in _openings(question, i):
        for than in [n for n in range(end + 1, end + MAX_COUNTED) if question[n] == closing][:1]:
            at = than + 1 + (question[than + 1] == "the")
            names = [v for n in {at, than + 1} for v in phrases.values[n] if v.filter.op == "named"]
            rivals = [(v.end, Rival("named", v.sort, v.filter, factor), v.features) for v in names]
            if question[at] == "average" and factor == 1:
                rivals.append((at + 1, Rival("average"), ()))
            for stop, rival, features in rivals:
                yield Tag(i, end, "operator", None, Operator("test", (op, rival)), (("test:False", 1),))
                yield Tag(than, stop, "tally", None, Operator("rival", rival), features)


def comparer_first(phrases: Phrases, i: int) -> Found:
    """ "older than Tom", "above the average price", "above age 20"."""
    for end, op, adjective in comparers(phrases.question, i):
        for attribute, (fit, _) in phrases.terms.measures(adjective).items() if adjective else ():
            if fit > MIN_FIT:
                yield from versus_tags(
                    phrases,
                    i,
                    end,
                    attribute,
                    turned_op(phrases.terms, attribute, op, adjective),
                    (("unfit", 1 - fit),),
                )
        for at in phrases.question.past(end, {"the", "-", "a", "an"}):
            for tag in phrases.named_at(at + 1) if phrases.question[at] in AGGREGATES else ():
                if tag.meaning[0].is_ordered:
                    turned = turned_op(phrases.terms, tag.meaning[0], op, adjective)
                    versus = Versus(tag.meaning[0], turned, AGGREGATES[phrases.question[at]])
                    yield Tag(i, tag.end, "versus", tag.sort, versus, tag.features)
            for tag in phrases.attributes[at]:
                for said in phrases.said[tag.end + (phrases.question[tag.end] == "of")]:
                    bound = said._replace(op=op, adjective=adjective)
                    if said.op is None and (
                        fitted := fit_condition(phrases.terms, tag.meaning[0], bound, is_named=True)
                    ):
                        yield filter_tag(i, said.end, fitted[0], tag.features + fitted[1])


def versus_tags(
    phrases: Phrases, start: int, end: int, attribute: Attribute, op: str, features: Features
) -> Found:
    question = phrases.question
    if phrases.said[end] or op == "=":
        return
    for i in question.past(
        end, {"the", "that", "those", "of", "any", "all", "every", "in", "its", "their", "our", "overall"}
    ):
        function = AGGREGATES.get(question[i])
        if not function and (found := superlative(question, i)) and found[1] in GENERIC:
            function = "max" if SCALES[found[1]].sign > 0 else "min"
        ends = [tag.end for tag in phrases.named_at(i + 1) if tag.meaning[0] is attribute]
        for stop in [*ends, *[i + 1] * (question[i] in AGGREGATES)] if function else ():
            yield Tag(start, stop, "versus", attribute.sort, Versus(attribute, op, function), features)
        for other, stop, more in _of_a_neighbour(phrases, i, attribute):
            yield filter_tag(
                start, stop, Filter(attribute, op, other), (*features, *more, ("attribute_of_neighbour", 1))
            )
        for tag in phrases.attributes[i]:
            other = tag.meaning[0]
            if (
                other.sort is attribute.sort
                and other is not attribute
                and (other.is_id, bool(other.flag)) == (attribute.is_id, bool(attribute.flag))
                and other.field.type == attribute.field.type
            ):
                yield filter_tag(
                    start,
                    tag.end,
                    Filter(attribute, op, other),
                    (*features, *tag.features, ("two_attributes", 1)),
                )
    again = [t.end for t in phrases.attributes[end + (question[end] == "the")] if t.meaning[0] is attribute]
    of = next((i for i in (*again, end + 1) if question[i] == "of" and question[i + 1] in POSSESSIVES), None)
    if question[end] in POSSESSIVES or of:  # "than their own manager", "than that of their manager"
        end = of + 1 if of else end
        own = Versus(attribute, op, "max" if op[0] == ">" else "min", is_own=True)
        stop = end + 1 + (question[end + 1] == "own")
        yield Tag(start, stop, "versus", attribute.sort, own, features)
        return
    is_named = question[end - 1] in ("above", "below") and bool(phrases.values[end])  # "rated above Roux"
    if (
        is_named
        or question[end - 1] in TEMPORAL | {"than"}
        or question[end] in ("any", "all", "every", "that")
    ):
        is_any = question[end] in ("any", "some") or question.says(end, "at least one")
        versus = Versus(attribute, op, "max" if (op[0] == ">") != is_any else "min")
        end += question[end] in ("every", "each")
        yield Tag(start, end, "versus", attribute.sort, versus, (*features, (f"versus_any:{is_any}", 1)))


def _of_a_neighbour(
    phrases: Phrases, i: int, attribute: Attribute
) -> Iterator[tuple[Attribute, int, Features]]:
    """ "the value of its tender", "their tender's value": the other attribute, and where it ends."""
    question = phrases.question
    for step in attribute.sort.steps:
        if (
            not step.to_one
            or step.source.link
            or step.target.link
            or step.link.rivals
            or step.target is step.source
        ):
            continue

        def named_until(start: int, sort: Sort = step.target) -> int:
            return next(
                n for n in count(start) if not question[n] or phrases.terms.echo(question[n], sort) <= SURE
            )

        is_possessed = question[i - 1] in POSSESSIVES and question[named_until(i)] in ("'s", "'")
        for tag in phrases.attributes[named_until(i) + 1 if is_possessed else i]:
            other, is_of = tag.meaning[0], question[tag.end] == "of" and question[tag.end + 1] in POSSESSIVES
            if other.sort is step.target and other.field.type == attribute.field.type and not other.is_id:
                if is_possessed:
                    yield other, tag.end, tag.features
                elif is_of and (stop := named_until(tag.end + 2)) > tag.end + 2:
                    yield other, stop, tag.features


def extremes(phrases: Phrases, i: int) -> Found:
    """ "oldest", "most expensive"."""
    found = superlative(phrases.question, i)
    if found and found[1]:
        end, adjective, sign = found[0], found[1], found[2]
        is_ordinal = phrases.question[i] in ("first", "last")
        for attribute, (fit, rises) in phrases.terms.measures(adjective).items():
            if fit > MIN_FIT:
                extreme = Extreme(attribute, sign * rises > 0, phrases.question.is_content(end))
                features: Features = (("unfit", 1 - fit), ("extreme:ordinal", float(is_ordinal)))
                features += time_features(attribute) if attribute.is_time else ()
                yield Tag(i, end, "extreme", attribute.sort, extreme, features)


def nth(phrases: Phrases, i: int) -> Found:
    """ "her second order". Before anything but a label, as in "the second floor", an ordinal is a value."""
    question, terms, noun = phrases.question, phrases.terms, phrases.question[i + 1]
    if question[i] not in ORDINALS or is_plural(noun) or phrases.values[i] or phrases.attributes[i]:
        return
    sorts = [sort for sort in terms.atlas.sorts if terms.echo(noun, sort) > SURE]
    holders = {*sorts, *(step.target for sort in sorts for step in sort.steps if step.target.link)}
    numbered = (
        a for sort in holders for a in sort.attributes.values() if a.field.least == 1 and a is not sort.key
    )
    if any(not POSITIONS.isdisjoint(attribute.words) for attribute in numbered):
        return  # "the third episode" may be episode 3
    for attribute, (fit, rises) in terms.measures("early").items() if sorts or noun in PEOPLE else ():
        if fit > MIN_FIT and attribute.is_time:
            extreme = Extreme(attribute, rises > 0, True, ORDINALS[question[i]] - 1)
            features = (("unfit", 1 - fit), ("extreme:ordinal", 1), *time_features(attribute))
            yield Tag(i, i + 1, "extreme", attribute.sort, extreme, features)
