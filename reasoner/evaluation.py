"""How results compare with labelled questions: right, declined or wrong, Hits@1, exact set and F1."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import Any

from kgstore.errors import InputError
from kgstore.files.questions import Question
from kgstore.graph import VALUE_PREFIX
from reasoner.results import Answer, AnswerMetrics, Mistake, Result

SPARE_COLUMNS = 2  # that a table may have beside those that were asked for
DIGITS = 4  # in which two fractions must agree
SHOWN = 10  # of the answers of a mistake
_MIDNIGHT = re.compile(r"[T ]00:00:00(\.0+)?Z?$")
_TRUTHS = {"yes": "true", "no": "false"}


def answer_metrics(results: Iterable[Result], questions: Sequence[Question]) -> AnswerMetrics:
    """A listed answer matches by id, or else by name. A declined question scores 0 for Hits@1, set and F1."""
    if not questions:
        raise InputError("There are no questions to evaluate.")
    scores, mistakes = [], []
    for result, question in zip(results, questions, strict=True):
        declined, right = result.status not in {"answered", "nothing_known"}, is_right(result, question)
        scores.append((*_overlap(result, question, right), declined and not right, right))
        if not (declined or right):
            mistakes.append(_mistake(result, question))
    hits, exact, f1, declined_share, right_share = map(fmean, zip(*scores, strict=True))
    count = len(questions)
    return AnswerMetrics(
        hits, exact, f1, count, declined_share, right_share, len(mistakes) / count, tuple(mistakes)
    )


def is_right(result: Result, question: Question) -> bool:
    """`nothing_known` is a claim about the graph, and right only where the answer is empty."""
    if question.expect:
        return result.status != "answered"
    if result.status not in {"answered", "nothing_known"}:
        return False
    if question.rows is not None or question.tied_rows:
        wanted, tied = (
            {tuple(map(spelling, row)) for row in rows or ()} for rows in (question.rows, question.tied_rows)
        )
        return any(
            _fits(rows, wanted, tied, question.count) for rows in _projections(result.rows, wanted | tied)
        )
    listed, optional = (set(map(spelling, texts)) for texts in (question.answers, question.tied))
    given = [{_key(answer, listed | optional) for answer in result.answers}]
    if all(answer.known for answer in result.answers) and len(result.columns) <= 1 + SPARE_COLUMNS:
        given += [set(map(spelling, _flat(column))) for column in zip(*result.rows, strict=True)][1:]
    return any(_fits(answers, listed, optional, question.count) for answers in given)


def spelling(value: Any) -> str:
    """One text for values that are the same: 4 and "4.0", a date and its midnight, yes and true."""
    if isinstance(value, list | tuple):
        return "|".join(sorted(map(spelling, value)))
    text = _MIDNIGHT.sub("", unicodedata.normalize("NFC", str(value)).strip()).removeprefix(VALUE_PREFIX)
    try:
        number = float(text)
    except ValueError:
        return _TRUTHS.get(text.casefold(), text.casefold())
    return str(int(number)) if math.isfinite(number) and number == int(number) else f"{number:.{DIGITS}g}"


def _key(answer: Answer, listed: set[str]) -> str:
    """The id, the key or the name: whichever the list goes by."""
    spellings = [spelling(text) for text in (answer.id, answer.id.partition(":")[2], answer.name) if text]
    return next((text for text in spellings if text in listed), spellings[0])


def _overlap(result: Result, question: Question, right: bool) -> tuple[bool, bool, float]:
    """Hits@1, exact set and F1. Letter case counts here, since it may tell two entities apart."""
    if not question.answers or question.tied or question.rows is not None or result.is_table:
        return right, right, float(right)
    listed = set(question.answers)
    given = {answer.id if answer.id in listed else answer.name for answer in result.answers}
    first = any(answer.id in listed or answer.name in listed for answer in result.candidates[:1])
    if right and not listed & given:  # spelt another way, as 4 and 4.0
        return True, True, 1.0
    return first, given == listed, 2 * len(given & listed) / (len(given) + len(listed))


def _fits(given: set[Any], wanted: set[Any], tied: set[Any], count: int | None) -> bool:
    enough = len(given) >= min(count or bool(tied), len(wanted | tied))
    return enough and wanted <= given <= wanted | tied


def _projections(rows: Sequence[Sequence[Any]], gold: set[tuple[str, ...]]) -> Iterator[set[tuple[str, ...]]]:
    """The rows under each choice of their columns that could be the gold's."""
    columns = [list(map(spelling, column)) for column in zip(*rows, strict=True)]
    expected = [set(column) for column in zip(*gold, strict=True)]
    if not rows:
        yield set()
    elif expected and len(expected) <= len(columns) <= len(expected) + SPARE_COLUMNS:
        for chosen in product(*([c for c in columns if set(c) <= values] for values in expected)):
            yield set(zip(*chosen, strict=True))


def _flat(cells: Iterable[Any]) -> Iterator[Any]:
    for cell in cells:
        yield from _flat(cell) if isinstance(cell, list) else [cell] * (cell is not None)


def _mistake(result: Result, question: Question) -> Mistake:
    expected = (
        [question.expect] if question.expect else list(question.rows or question.answers or question.tied)
    )
    got = result.rows if question.rows else [answer.name for answer in result.answers]
    return Mistake(question.text, result.reading, expected[:SHOWN], got[:SHOWN])
