"""What the rules that make filters are given, and the tag that they make."""

from collections.abc import Iterator
from datetime import date

from reasoner.reading.question import Question
from reasoner.reading.sorts import Sort
from reasoner.reading.tagging.conditions import conditions
from reasoner.reading.tagging.names import Value
from reasoner.reading.tagging.tags import Features, Filter, Kind, Tag
from reasoner.reading.tagging.terms import Terms

Found = Iterator[Tag]


class Phrases:
    """A question's attributes, values and conditions, by where they start."""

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

    def named_at(self, i: int) -> list[Tag]:
        """The attributes that start here, or after "number of"."""
        is_counted = self.question[i] in ("number", "amount") and self.question[i + 1] == "of"
        return self.attributes[i] + (self.attributes[i + 2] if is_counted else [])


def filter_tag(start: int, end: int, found: Filter, features: Features, sort: Sort | None = None) -> Tag:
    kind: Kind = "name" if found.op == "named" else "filter"
    return Tag(start, end, kind, found.attribute.sort if found.attribute else sort, found, features)
