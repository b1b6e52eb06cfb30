"""Conditions and values, joined to the attributes that they may be on."""

from collections.abc import Iterator
from datetime import date

from reasoner.reading.atlas import YEARS, Attribute, Sort
from reasoner.reading.english.lexicon import graded, is_plural, verbness
from reasoner.reading.english.likeness import SURE, are_opposites
from reasoner.reading.english.tables import BE, GENERIC, HAVE, NUMBERS, SCALES
from reasoner.reading.question import Question
from reasoner.reading.tagging import literals
from reasoner.reading.tagging.conditions import TEMPORAL, Said, comparers, conditions
from reasoner.reading.tagging.fitting import TEXT_OPS, direction, fit_condition, time_features, turned_op
from reasoner.reading.tagging.names import Value
from reasoner.reading.tagging.operators import AGGREGATES, superlative
from reasoner.reading.tagging.tags import Extreme, Features, Filter, Kind, Noun, Operator, Period, Tag, Versus
from reasoner.reading.tagging.terms import Terms

LINKING = BE | {
    "of",
    "in",
    "on",
    "at",
    "a",
    "an",
    "the",
    "that",
    "which",
    "as",
    "to",
    ":",
    "=",
    "(",
    "by",
    "for",
}
LINKING |= {
    "from",
    "with",
    "either",
    "during",
    "not",
    "named",
    "called",
    "value",
    "stating",
    "saying",
    "has",
    "have",
}
SIGNS = {"negative": "<", "positive": ">", "zero": "="}
TIMES = {"once": 1, "twice": 2, "thrice": 3}
MIN_FIT = 0.4
Found = Iterator[Tag]


class Filters:
    """The tags of one question that narrow an attribute."""

    def __init__(
        self, question: Question, terms: Terms, attributes: list[Tag], values: list[Value], today: date
    ) -> None:
        self.question, self.terms = question, terms
        room = range(question.size + 4)
        single = [tag for tag in attributes if len(tag.meaning) == 1]
        self.attributes = [[tag for tag in single if tag.start == i] for i in room]
        self.composite = [tag for tag in attributes if len(tag.meaning) > 1]
        self.values = [[value for value in values if value.start == i] for i in room]
        self.said = [conditions(question, i, today) if i < question.size else [] for i in room]

    def tags(self) -> Found:
        for tag in self.composite:
            yield from self._value_after(tag)
        for i in range(self.question.size):
            for value in self.values[i]:
                yield from self._value(value)
            for tag in self.attributes[i]:
                for rule in (self._value_after, self._condition_after, self._flag, self._comparative_before):
                    yield from rule(tag)
            for said in self.said[i]:
                yield from self._condition_first(i, said)
            for at in (
                self._comparer_first,
                self._extreme,
                self._opposite_flag,
                self._lacking,
                self._month,
                self._tally,
            ):
                yield from at(i)

    def _named_at(self, i: int) -> list[Tag]:
        """The attributes that start here, or after "number of"."""
        is_counted = self.question[i] in ("number", "amount") and self.question[i + 1] == "of"
        return self.attributes[i] + (self.attributes[i + 2] if is_counted else [])

    def _value(self, value: Value) -> Found:
        """ "Paris", "engineers", "the Banking industry"."""
        start, end, sort, found, features, _ = value
        yield _filter(start, end, found, features, sort=sort)
        plural = is_plural(self.question[end - 1])
        is_modifier = self.question.is_content(end) and verbness(self.question[end]) < 0.5
        if found.op == "=" and (plural or not (self.question.is_marked(start) or is_modifier)):
            yield Tag(
                start, end, "thing", sort, Noun(plural, found), (*features, (f"value_as_noun:{plural}", 1))
            )
        for i in self.question.past(end, {"as", "the", "their", "its", "a", "-", "in"}):
            for tag in self.attributes[i]:
                if tag.meaning[0] is found.attribute:
                    yield _filter(
                        start, tag.end, found, (*features, *tag.features, ("value_then_attribute", 1))
                    )

    def _value_after(self, tag: Tag) -> Found:
        """ "status is Pending"."""
        for i in self.question.past(tag.end, LINKING):
            negated = "not" in self.question.words[tag.end : i]
            for value in self.values[i]:
                attribute = value.filter.attribute
                is_name = attribute is None and value.sort is tag.sort and "name" in tag.meaning[0].words
                if is_name or attribute in tag.meaning:
                    features = (*tag.features, *value.features, ("attribute_then_value", 1.0))
                    yield _filter(
                        tag.start, value.end, value.filter._replace(negated=negated), features, sort=tag.sort
                    )

    def _condition_after(self, tag: Tag) -> Found:
        """ "price above 20", "age is the highest", "salary above the average"."""
        question, attribute = self.question, tag.meaning[0]
        for i in question.past(tag.end, LINKING | ({"year"} if attribute.is_time else set())):
            between = question.words[tag.end : i]
            for said in self.said[i]:
                if said.op is None and question[i - 1] == "the" and question.is_content(said.end):
                    continue  # "the price of the 4 dearest"
                if fitted := fit_condition(self.terms, attribute, said, is_named=True):
                    features = (*tag.features, *fitted[1], ("attribute_then_condition", 1.0))
                    yield _filter(tag.start, said.end, fitted[0]._replace(negated="not" in between), features)
            if question[i] in ("null", "empty", "unknown", "missing", "blank"):
                yield _filter(
                    tag.start, i + 1, Filter(attribute, "missing", None, "not" in between), tag.features
                )
            if not attribute.is_ordered or "not" in between:
                continue
            for end, op, adjective in comparers(question, i):
                yield from self._versus(
                    tag.start, end, attribute, turned_op(self.terms, attribute, op, adjective), tag.features
                )
            if (found := superlative(question, i)) and BE.intersection(between):
                sign = found[2] * direction(self.terms, attribute, found[1])
                yield Tag(
                    tag.start,
                    found[0],
                    "extreme",
                    tag.sort,
                    Extreme(attribute, sign > 0, False),
                    tag.features,
                )

    def _comparative_before(self, tag: Tag) -> Found:
        """ "a higher salary than", "the same city as"."""
        question, attribute, before = self.question, tag.meaning[0], self.question[tag.start - 1]
        if before == "same" and question[tag.end] == "as":
            yield Tag(
                tag.start - 1, tag.end + 1, "versus", tag.sort, Versus(attribute, "=", None), tag.features
            )
        grade = graded(before)
        sign = (
            direction(self.terms, attribute, grade[1])
            if grade and grade[0] == "er"
            else {"more": 1, "less": -1, "fewer": -1}.get(before)
        )
        if sign and question[tag.end] == "than" and attribute.is_ordered:
            op = ">" if sign > 0 else "<"
            for said in self.said[tag.end + 1]:
                if said.op is None and (
                    fitted := fit_condition(self.terms, attribute, said._replace(op=op), is_named=True)
                ):
                    yield _filter(tag.start - 1, said.end, fitted[0], tag.features + fitted[1])
            yield from self._versus(tag.start - 1, tag.end + 1, attribute, op, tag.features)

    def _flag(self, tag: Tag) -> Found:
        """ "deprecated", "active is false"."""
        attribute = tag.meaning[0]
        if attribute.is_quantity and (op := SIGNS.get(self.question[tag.start - 1])):
            yield _filter(tag.start - 1, tag.end, Filter(attribute, op, 0), (*tag.features, ("flag", 1)))
        if attribute.is_quantity and self.question.says(tag.start - 2, "out of"):
            yield _filter(tag.start - 2, tag.end, Filter(attribute, "=", 0), (*tag.features, ("flag", 1)))
        if attribute.flag and "tie:vector" not in dict(tag.features):  # which may be its opposite
            yield _filter(tag.start, tag.end, _flagged(attribute, True), (*tag.features, ("flag", 1)))
            if is_plural(self.question[tag.end - 1]):  # "smokers"
                noun, features = Noun(True, _flagged(attribute, True)), (*tag.features, ("flag_as_noun", 1))
                yield Tag(tag.start, tag.end, "thing", tag.sort, noun, features)
            for end in self.question.past(tag.end, LINKING - {"not"}):
                for said in self.said[end]:
                    if said.op in (None, "=") and said.value in (0, 1):
                        yield _filter(tag.start, said.end, _flagged(attribute, said.value == 1), tag.features)
            for i in self.question.past(tag.end, LINKING - {"not"} | {"status", "set", "flag"}):
                if self.question[i] in ("true", "false", "yes", "no"):
                    yield _filter(
                        tag.start,
                        i + 1,
                        _flagged(attribute, self.question[i] in ("true", "yes")),
                        tag.features,
                    )

    def _opposite_flag(self, i: int) -> Found:
        """ "inactive", "unshipped"."""
        for attribute in self.terms.atlas.attributes if self.question.is_content(i) else ():
            word = self.question[i]
            is_denied = word.startswith("un") and self.terms.echo(word[2:], (attribute,)) > SURE
            if attribute.flag and (is_denied or any(are_opposites(word, named) for named in attribute.words)):
                yield _filter(i, i + 1, _flagged(attribute, False), (("flag_opposite", 1),))
            elif attribute.is_time and is_denied:
                yield _filter(i, i + 1, Filter(attribute, "missing"), (("flag_opposite", 1),))

    def _lacking(self, i: int) -> Found:
        """ "unassigned": it has no such edge."""
        word = self.question[i]
        if word.startswith("un") and word.endswith("ed"):
            for link in self.terms.atlas.links:
                if self.terms.echo(word[2:], link) > SURE:
                    path = (
                        link.backward if link.head_is_agent and word[2:] not in link.words else link.forward
                    )
                    yield Tag(i, i + 1, "lack", path[0].source, path, (("lack", 1),))

    def _condition_first(self, i: int, said: Said) -> Found:
        """ "older than 30", "more than 3 bedrooms", "the letter a in its name"."""
        question = self.question
        is_count = said.op is None and question.is_content(said.end) and not literals.is_year(said.value)
        if is_count and question[i - 1] in ("all", "the") and not isinstance(said.value, Period):
            return  # "all 3 builders", "the 3 costliest"
        if not (question[i] in NUMBERS and said.op is None):
            for attribute in self.terms.atlas.attributes:
                if fitted := fit_condition(self.terms, attribute, said, is_named=False):
                    is_name = any(
                        v.end == said.end and v.is_exact for n in range(i, said.end) for v in self.values[n]
                    )
                    yield _filter(
                        i,
                        said.end,
                        fitted[0],
                        (*fitted[1], ("text_is_a_value", is_name and said.op in TEXT_OPS)),
                    )
        for at in question.past(said.end, {"in", "of", "-", "as", "the", "their", "its", "his", "her"}):
            for tag in self.attributes[at]:
                is_id = tag.meaning[0].is_id and said.op not in TEXT_OPS
                if not is_id and (fitted := fit_condition(self.terms, tag.meaning[0], said, is_named=True)):
                    yield _filter(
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
        is_count = is_count and (
            said.op is not None or question[i - 1] not in ("the", "top", "first", "which", "all")
        )
        if is_count and said.unit is None and said.adjective in (None, *GENERIC) and said.op != "multiple":
            test, feature = Operator("test", (said.op or "=", said.value)), (f"test:{said.op is None}", 1.0)
            if question.is_content(said.end) or question[said.end] == "of":
                yield Tag(i, said.end, "operator", None, test, (feature,))
            times = question[said.end] in ("times", "time")
            yield Tag(
                i, said.end + times, "tally", None, test, () if times else (("test_of_nothing_said", 1),)
            )

    def _tally(self, i: int) -> Found:
        """ "at least twice", "'x' in its name"."""
        question = self.question
        for end, op, _ in [*comparers(question, i), (i, "=", None)]:
            if question[end] in TIMES:
                is_vague = end == i and question[i] == "once" and question.is_content(i + 1)  # "once a host"
                test = Operator("mark", "ever") if is_vague else Operator("test", (op, TIMES[question[end]]))
                yield Tag(i, end + 1, "tally", None, test)
        quote = question.quotes.get(i)
        if quote or i in question.capitals or (question.is_content(i) and question[i - 1] in HAVE | {"with"}):
            end = quote.end if quote else i + 1
            end += question[end] in ("mentioned", "somewhere")
            for at in (
                question.past(end + 1, {"the", "their", "its", "his", "her"}) if question[end] == "in" else ()
            ):
                for tag in self.attributes[at]:
                    if tag.meaning[0].field.type == "text":
                        text = Filter(
                            tag.meaning[0], "contains", quote.text if quote else question.typed(i, i + 1)
                        )
                        yield _filter(i, tag.end, text, (*tag.features, ("text_in_attribute", 1)))

    def _comparer_first(self, i: int) -> Found:
        """ "older than Tom", "above the average price", "above age 20"."""
        for end, op, adjective in comparers(self.question, i):
            for attribute, (fit, _) in self.terms.measures(adjective).items() if adjective else ():
                if fit > MIN_FIT:
                    yield from self._versus(
                        i,
                        end,
                        attribute,
                        turned_op(self.terms, attribute, op, adjective),
                        (("unfit", 1 - fit),),
                    )
            for at in self.question.past(end, {"the", "-", "a", "an"}):
                for tag in self._named_at(at + 1) if self.question[at] in AGGREGATES else ():
                    if tag.meaning[0].is_ordered:
                        turned = turned_op(self.terms, tag.meaning[0], op, adjective)
                        versus = Versus(tag.meaning[0], turned, AGGREGATES[self.question[at]])
                        yield Tag(i, tag.end, "versus", tag.sort, versus, tag.features)
                for tag in self.attributes[at]:
                    for said in self.said[tag.end + (self.question[tag.end] == "of")]:
                        fitted = fit_condition(
                            self.terms,
                            tag.meaning[0],
                            said._replace(op=op, adjective=adjective),
                            is_named=True,
                        )
                        if fitted and said.op is None:
                            yield _filter(i, said.end, fitted[0], tag.features + fitted[1])

    def _versus(self, start: int, end: int, attribute: Attribute, op: str, features: Features) -> Found:
        question = self.question
        if self.said[end] or op == "=":
            return
        for i in question.past(
            end, {"the", "that", "those", "of", "any", "all", "every", "in", "its", "their", "our"}
        ):
            function = AGGREGATES.get(question[i])
            if not function and (found := superlative(question, i)) and found[1] in GENERIC:
                function = "max" if SCALES[found[1]].sign > 0 else "min"
            ends = [tag.end for tag in self._named_at(i + 1) if tag.meaning[0] is attribute]
            for stop in [*ends, *[i + 1] * (question[i] in AGGREGATES)] if function else ():
                yield Tag(start, stop, "versus", attribute.sort, Versus(attribute, op, function), features)
            for tag in self.attributes[i]:
                other = tag.meaning[0]
                if (
                    other.sort is attribute.sort
                    and other is not attribute
                    and other.field.type == attribute.field.type
                ):
                    yield _filter(
                        start,
                        tag.end,
                        Filter(attribute, op, other),
                        (*features, *tag.features, ("two_attributes", 1)),
                    )
        is_named = question[end - 1] in ("above", "below") and bool(self.values[end])  # "rated above Roux"
        if (
            is_named
            or question[end - 1] in TEMPORAL | {"than"}
            or question[end] in ("any", "all", "every", "that")
        ):
            is_any = question[end] in ("any", "some") or question.says(end, "at least one")
            versus = Versus(attribute, op, "max" if (op[0] == ">") != is_any else "min")
            end += question[end] in ("every", "each")
            yield Tag(start, end, "versus", attribute.sort, versus, (*features, (f"versus_any:{is_any}", 1)))

    def _extreme(self, i: int) -> Found:
        """ "oldest", "most expensive"."""
        found = superlative(self.question, i)
        if found and found[1]:
            end, adjective, sign = found[0], found[1], found[2]
            is_ordinal = self.question[i] in ("first", "last")
            for attribute, (fit, rises) in self.terms.measures(adjective).items():
                if fit > MIN_FIT:
                    extreme = Extreme(attribute, sign * rises > 0, self.question.is_content(end))
                    features: Features = (("unfit", 1 - fit), ("extreme:ordinal", float(is_ordinal)))
                    features += time_features(attribute) if attribute.is_time else ()
                    yield Tag(i, end, "extreme", attribute.sort, extreme, features)

    def _month(self, i: int) -> Found:
        """ "in March", of any year."""
        if (
            self.question[i - 1] in ("in", "during")
            and (month := literals.month(self.question[i]))
            and not self.said[i]
        ):
            for attribute in self.terms.atlas.attributes:
                if attribute.field.type == "date":
                    yield _filter(i, i + 1, Filter(attribute, "month", month), (("guess:time", 1),))


def _flagged(attribute: Attribute, wanted: bool) -> Filter:
    if wanted in attribute.flag:
        return Filter(attribute, "=", (attribute.flag[wanted],))
    return Filter(attribute, "=", (attribute.flag[not wanted],), negated=True)


def _filter(start: int, end: int, found: Filter, features: Features, sort: Sort | None = None) -> Tag:
    kind: Kind = "name" if found.op == "named" else "filter"
    return Tag(start, end, kind, found.attribute.sort if found.attribute else sort, found, features)
