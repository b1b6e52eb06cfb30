"""Question files: `question<TAB>answer|answer` lines, JSON Lines, or a table with a header."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    answers: tuple[str, ...] = ()
    topic: str | None = None
    path: tuple[str, ...] = ()
    taught: bool = False  # a correction, which overrides other answers to the same query

    @classmethod
    def of(cls, record: Mapping[str, Any], where: str) -> "Question":
        fields = {str(key).casefold(): value for key, value in record.items()}
        question, topic = fields.get("question"), _items(fields.get("topic"), where)
        if not isinstance(question, str) or not question.strip():
            raise InputError(f"{where}: there is no question.")
        answers = _items(fields.get("answers", fields.get("answer")), where)
        return cls(question.strip(), answers, "|".join(topic) or None, _items(fields.get("path"), where))


def read_questions(path: Path, *, labelled: bool = True) -> list[Question]:
    """Every question in the file. With `labelled`, each must come with an answer."""
    questions = []
    for number, record in _records(path):
        question = Question.of(record, f"{path}, line {number}")
        if labelled and not question.answers:
            raise InputError(
                f"{path}, line {number}: the question has no answers. Put them after a tab, "
                "separated by |, or in a column or field named 'answers'."
            )
        questions.append(question)
    if not questions:
        raise InputError(f"{path} holds no questions.")
    return questions


def _items(value: Any, where: str) -> tuple[str, ...]:
    if isinstance(value, str) and value.startswith('["'):
        value = _json(value, where)
    items = value.split("|") if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        items = [] if items is None else [items]
    if not all(isinstance(item, str | int | float) for item in items):
        raise InputError(f"{where}: expected text or a list of texts, not {str(value)[:60]}.")
    return tuple(filter(None, (str(item).strip() for item in items)))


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
