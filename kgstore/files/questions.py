"""Question files: `question<TAB>answer|answer` lines, or records in any table format."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from kgstore.errors import InputError
from kgstore.files.documents import literal
from kgstore.files.formats import Format, format_of
from kgstore.files.options import NO_OPTIONS
from kgstore.files.records import Record, names_all, read_records
from kgstore.files.streams import tidy

_ASKS = re.compile(r"\w \[.+\]|\w .*\?$")  # words and then a [topic], or a question mark

Cell = str | int | float | bool | None | tuple["Cell", ...]
Rows = tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    answers: tuple[str, ...] = ()  # a number or a boolean is spelt as in JSON
    topic: str | None = None
    path: tuple[str, ...] = ()
    taught: bool = False  # a correction, which overrides other answers to the same query
    query: str | None = None  # the query that it means, as JSON text
    rows: Rows | None = None  # the whole table, where several columns are asked for
    tied: tuple[str, ...] = ()  # where a limit cuts a tie: further answers that may appear
    tied_rows: Rows = ()
    count: int | None = None  # how many answers or rows must appear, the tied ones included
    expect: str | None = None  # "no answer" for a question that must not be answered
    empty: bool = False  # the answer is known to be the empty set

    @property
    def labelled(self) -> bool:
        told = self.answers or self.query or self.tied or self.tied_rows or self.expect or self.empty
        return bool(told) or self.rows is not None or self.count is not None

    @classmethod
    def of(cls, record: Mapping[str, Any], where: str) -> "Question":
        fields = {str(key).casefold(): value for key, value in record.items()}
        question, answers = fields.get("question"), fields.get("answers", fields.get("answer"))
        if not isinstance(question, str) or not question.strip():
            raise InputError(f"{where}: there is no question.")
        found = cls(
            tidy(question.strip()),
            _items(answers, where),
            "|".join(_items(fields.get("topic"), where)) or None,
            _items(fields.get("path"), where),
            query=_query(fields.get("query")),
            rows=_rows(fields.get("rows"), where),
            tied=_items(fields.get("tied"), where),
            tied_rows=_rows(fields.get("tied_rows"), where) or (),
            count=_count(fields.get("count"), where),
            expect=str(fields.get("expect") or "").strip() or None,
        )
        nothing = not (found.answers or found.tied or found.rows or found.tied_rows or found.expect)
        return replace(found, empty=True) if nothing and isinstance(literal(answers), list | tuple) else found


def read_questions(path: Path, *, labelled: bool = True) -> list[Question]:
    """Every question in the file. With `labelled`, each must say what its answer is."""
    questions = []
    for where, fields in _records(path):
        question = Question.of(fields, where)
        if labelled and not question.labelled:
            raise InputError(
                f"{where}: the question has no answers: {question.text[:80]!r}. Put them after a tab, "
                "separated by |, or in a column or field named 'answers'."
            )
        questions.append(question)
    if not questions:
        raise InputError(f"{path} holds no questions.")
    return questions


def _items(value: Any, where: str) -> tuple[str, ...]:
    if value is None:
        return ()
    value = literal(value)
    items = value.split("|") if isinstance(value, str) else value
    items = sorted(items, key=str) if isinstance(items, set) else items
    items = items if isinstance(items, list | tuple) else [items]
    flat = [
        x for item in items for x in (item if isinstance(item, list | tuple) else [item]) if x is not None
    ]
    if not all(isinstance(item, str | int | float) for item in flat):
        raise InputError(f"{where}: expected text or a list of texts, not {str(value)[:60]}.")
    texts = (json.dumps(item) if isinstance(item, bool) else tidy(str(item).strip()) for item in flat)
    return tuple(filter(None, texts))


def _query(value: Any) -> str | None:
    """Text in any other language, such as SQL, says nothing that can be used."""
    value = literal(value)
    return json.dumps(value, default=str) if isinstance(value, dict) else None


def _rows(value: Any, where: str) -> Rows | None:
    def frozen(cell: Any) -> Cell:
        if isinstance(cell, list | tuple):
            return tuple(map(frozen, cell))
        return cell if cell is None or isinstance(cell, str | int | float) else str(cell)

    rows = literal(value)
    if rows is None or rows == "":
        return None
    if not isinstance(rows, list | tuple) or not all(isinstance(row, list | tuple) for row in rows):
        raise InputError(f"{where}: expected a list of rows, each a list, not {str(value)[:60]}.")
    return tuple(tuple(map(frozen, row)) for row in rows)


def _count(value: Any, where: str) -> int | None:
    if value is None or value == "":
        return None
    if not (digits := str(value).removesuffix(".0")).isdecimal():
        raise InputError(f"{where}: the count must be a whole number, not {str(value)[:60]}.")
    return int(digits)


def _records(path: Path) -> Iterator[Record]:
    if format_of(path, NO_OPTIONS) is Format.DELIMITED:
        from kgstore.files.delimited import find_dialect, line_rows  # these import Polars
        from kgstore.files.table import Shape

        if not find_dialect(path, NO_OPTIONS, Shape(partial(names_all, ["question"]))).known_header:
            return _line_records(path, list(line_rows(path, NO_OPTIONS, "\t")))
    return read_records(path, ["question"])


def _line_records(path: Path, rows: Sequence[tuple[int, Sequence[str]]]) -> Iterator[Record]:
    def asks(cells: Sequence[str]) -> bool:
        return any(_ASKS.search(cell) for cell in cells)

    if len(rows) > 1 and all(asks(cells[1:]) and not asks(cells[:1]) for _, cells in rows):
        raise InputError(
            f"{path}: the questions seem to come after their answers. Swap them, or add a header."
        )
    for number, cells in rows:
        if any(map(str.strip, cells[2:])):
            raise InputError(f"{path}, line {number}: more than one tab. Separate answers by |.")
        if any(map(str.strip, cells)):
            yield Record(f"{path}, line {number}", dict(zip(("question", "answers"), cells, strict=False)))
