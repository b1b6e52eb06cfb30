"""Attributes that are computed from two others: "quantity times price", "days from order to delivery"."""

from collections.abc import Iterator
from dataclasses import replace

from reasoner.reading.english.tables import POSSESSIVES
from reasoner.reading.question import Question
from reasoner.reading.sorts import Attribute
from reasoner.reading.tagging.operator_words import PERIODS
from reasoner.reading.tagging.tags import Tag

SIGNS = {
    "times": "*",
    "multiplied by": "*",
    "*": "*",
    "x": "*",
    "divided by": "/",
    "minus": "-",
    "+": "+",
    "per": "/",
}


SPANS = {"from": ("to", "until"), "between": ("and",)}
OWN = POSSESSIVES | {"the"}
LONGEST = 36_500  # days


def formulas(question: Question, attributes: list[Tag]) -> list[Tag]:
    return [*_products(question, attributes), *_differences(question, attributes)]


def days_between(earlier: Attribute, later: Attribute) -> Attribute | None:
    """None unless they are two dates of one thing."""
    if (
        earlier is later
        or earlier.sort is not later.sort
        or {earlier.field.type, later.field.type} != {"date"}
    ):
        return None
    field = later.field.model_copy(update={"type": "number", "least": 0, "most": LONGEST, "examples": ()})
    return Attribute(
        later.sort, f"days from {earlier.key} to {later.key}", field, ("days",), ("-", later, earlier)
    )


def _differences(question: Question, attributes: list[Tag]) -> Iterator[Tag]:
    """ "days from pickup to delivery", "the difference between list price and cost"."""
    for i, word in enumerate(question.words):
        if word not in ("days", "difference") or question[i + 1] not in SPANS:
            continue
        for first in (tag for tag in attributes if tag.start in question.past(i + 2, OWN)):
            is_joined = question[first.end] in SPANS[question[i + 1]]
            starts = question.past(first.end + 1, OWN) if is_joined else ()
            for second in (tag for tag in attributes if tag.start in starts):
                left, right = first.meaning[0], second.meaning[0]
                computed = days_between(left, right) if word == "days" else _less(left, right)
                if computed and question.says(i, "days between"):  # in either order
                    computed = replace(computed, formula=("abs", computed))
                if computed:
                    features = (*first.features, *second.features, ("formula_of_difference", 1))
                    yield Tag(i, second.end, "attribute", left.sort, (computed,), features)


def _less(left: Attribute, right: Attribute) -> Attribute | None:
    if left is right or left.sort is not right.sort or not (left.is_quantity and right.is_quantity):
        return None
    return Attribute(left.sort, f"{left.key} - {right.key}", left.field, (), ("-", left, right))


def _products(question: Question, attributes: list[Tag]) -> Iterator[Tag]:
    """The second may be of a thing that each of the first has one of, as an order's line has a product."""
    amounts = [tag for tag in attributes if tag.meaning[0].is_quantity]
    for first in amounts:
        for phrase, sign in SIGNS.items():
            is_rate = phrase == "per" and question[first.end + 1] in PERIODS  # it may be stored as one
            if not question.says(first.end, phrase) or is_rate:
                continue
            starts = question.past(first.end + len(phrase.split()), OWN)
            for second in (tag for tag in amounts if tag.start in starts):
                left, right = first.meaning[0], second.meaning[0]
                if phrase == "per" and (left is right or left.sort is not right.sort or "per" in left.words):
                    continue
                for own, other in dict.fromkeys(((left, right), (right, left))):
                    is_apart = own.sort is not other.sort
                    if not is_apart or any(s.to_one and s.target is other.sort for s in own.sort.steps):
                        key = f"{left.key} {sign} {right.key}"
                        computed = Attribute(own.sort, key, own.field, (), (sign, left, right))
                        features = (*first.features, *second.features, ("formula_of_two_sorts", is_apart))
                        yield Tag(first.start, second.end, "attribute", own.sort, (computed,), features)
                        break
