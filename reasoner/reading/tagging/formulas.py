"""Attributes that are computed from two others: "quantity times unit price"."""

from collections.abc import Iterator

from reasoner.reading.atlas import Attribute
from reasoner.reading.question import Question
from reasoner.reading.tagging.tags import Tag

SIGNS = {"times": "*", "multiplied by": "*", "*": "*", "x": "*", "divided by": "/", "minus": "-", "+": "+"}


def formulas(question: Question, attributes: list[Tag]) -> Iterator[Tag]:
    """The second may be of a thing that each of the first has one of, as an order's line has a product."""
    amounts = [tag for tag in attributes if tag.meaning[0].is_quantity]
    for first in amounts:
        for phrase, sign in SIGNS.items():
            if not question.says(first.end, phrase):
                continue
            starts = question.past(first.end + len(phrase.split()), {"the", "its", "their"})
            for second in (tag for tag in amounts if tag.start in starts):
                left, right = first.meaning[0], second.meaning[0]
                for own, other in dict.fromkeys(((left, right), (right, left))):
                    is_apart = own.sort is not other.sort
                    if not is_apart or any(s.to_one and s.target is other.sort for s in own.sort.steps):
                        key = f"{left.key} {sign} {right.key}"
                        computed = Attribute(own.sort, key, own.field, (), (sign, left, right))
                        features = (*first.features, *second.features, ("formula_of_two_sorts", is_apart))
                        yield Tag(first.start, second.end, "attribute", own.sort, (computed,), features)
                        break
