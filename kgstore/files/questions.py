"""Question files: `question<TAB>answer|answer` lines, JSON Lines, or a table with a header."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from kgstore.errors import InputError
from kgstore.files import text

FIELDS = {
    "question": ("question", "questions"),
    "answers": ("answers", "answer"),
    "topic": ("topic",),
    "path": ("path",),
}
_LITERAL = re.compile(r"""\[\s*[]["'0-9-]|\{\s*["']""")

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
            question.strip(),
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
        return (
            replace(found, empty=True) if nothing and isinstance(_literal(answers), list | tuple) else found
        )


def read_questions(path: Path, *, labelled: bool = True) -> list[Question]:
    """Every question in the file. With `labelled`, each must say what its answer is."""
    questions = []
    for number, record in _records(path):
        question = Question.of(record, f"{path}, line {number}")
        if labelled and not question.labelled:
            raise InputError(
                f"{path}, line {number}: the question has no answers. Put them after a tab, "
                "separated by |, or in a column or field named 'answers'."
            )
        questions.append(question)
    if not questions:
        raise InputError(f"{path} holds no questions.")
    return questions


def _literal(value: Any) -> Any:
    """The list or object that a cell spells out, as JSON or pandas writes it. Else the value itself."""
    if isinstance(value, str) and _LITERAL.match(value):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(value)
    return value


def _items(value: Any, where: str) -> tuple[str, ...]:
    if value is None:
        return ()
    value = _literal(value)
    items = value.split("|") if isinstance(value, str) else value
    items = items if isinstance(items, list | tuple) else [items]
    flat = [
        x for item in items for x in (item if isinstance(item, list | tuple) else [item]) if x is not None
    ]
    if not all(isinstance(item, str | int | float) for item in flat):
        raise InputError(f"{where}: expected text or a list of texts, not {str(value)[:60]}.")
    texts = (json.dumps(item) if isinstance(item, bool) else str(item).strip() for item in flat)
    return tuple(filter(None, texts))


def _query(value: Any) -> str | None:
    """Text in any other language, such as SQL, says nothing that can be used."""
    value = _literal(value)
    return json.dumps(value, default=str) if isinstance(value, dict) else None


def _rows(value: Any, where: str) -> Rows | None:
    def frozen(cell: Any) -> Cell:
        if isinstance(cell, list | tuple):
            return tuple(map(frozen, cell))
        return cell if cell is None or isinstance(cell, str | int | float) else str(cell)

    rows = _literal(value)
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


def _json(line: str, where: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: not valid JSON ({error}).") from None


def _records(path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    start = [line for _, line in islice(text.filled_lines(path), 10)]
    if text.suffix(path) in {".jsonl", ".ndjson", ".json"} or (start and start[0].lstrip().startswith("{")):
        for number, line in text.filled_lines(path):
            record = _json(line, f"{path}, line {number}")
            if not isinstance(record, dict):
                raise InputError(f"{path}, line {number}: expected one JSON object on each line.")
            yield number, record
    elif delimiter := _header_delimiter(start):
        yield from _table_records(path, delimiter)
    else:
        for number, cells in text.rows(path, "\t"):
            if any(cells[2:]):
                raise InputError(f"{path}, line {number}: more than one tab. Separate answers by |.")
            yield number, dict(zip(FIELDS, cells[:2], strict=False))


def _header_delimiter(start: list[str]) -> str | None:
    """The delimiter of the header, if there is one among the first lines."""
    for line in start:
        for delimiter in "\t;,|":
            cells = [cell.strip(' "') for cell in line.split(delimiter)]
            if len(cells) > 1 and text.column(cells, FIELDS["question"]) is not None:
                return delimiter
    return "\t" if start and start[0].strip(' "').casefold() == "question" else None


def _table_records(path: Path, delimiter: str) -> Iterator[tuple[int, Mapping[str, Any]]]:
    (line, header), *body = text.table(path, delimiter)
    columns = {field: text.column(header, names) for field, names in FIELDS.items()}
    if columns["question"] is None:
        raise InputError(f"{path}, line {line}: expected the header, with a 'question' column.")
    for number, cells in body:
        yield number, {field: cells[i] for field, i in columns.items() if i is not None}
