"""JSON and JSON Lines, as lists of records."""

import ast
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from kgstore.errors import InputError
from kgstore.files import streams
from kgstore.files.options import FileOptions

MAX_DEPTH = 100  # of lists and objects within each other
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_LITERAL = re.compile(r"""\[\s*[]["'0-9-]|\{\s*["']""")
_TEXT = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")(\s*(?=['"]))?""")


class Items(NamedTuple):
    """One list of a document."""

    place: str  # with an item's number after it, this says where the item is
    numbered: Iterable[tuple[int, Any]]


def read_items(path: Path, options: FileOptions) -> list[Items]:
    """JSON Lines is streamed. An object that holds lists of records, like nodes and edges, gives each."""
    if _is_json_lines(path, options):
        lines = streams.filled_lines(path, options)
        return [Items(f"{path}, line", ((n, _parse(line, path, n)) for n, line in lines))]
    document = _parse("".join(streams.texts(path, options, streams.MAX_WHOLE)), path, 1)
    if isinstance(document, dict):
        if lists := {key: value for key, value in document.items() if _is_records(value)}:
            return [Items(f"{path}, {key}, record", enumerate(value, 1)) for key, value in lists.items()]
        document = _from_frame(document) or [document]
    if not isinstance(document, list):
        raise InputError(f"{path}: expected a list of JSON objects, or one object on each line.")
    return [Items(f"{path}, record", enumerate(document, 1))]


def literal(value: Any) -> Any:
    """The list or object that a cell spells out, as JSON or pandas writes it. Else the value itself."""
    if isinstance(value, str) and _LITERAL.match(value):
        for parse in (json.loads, _python):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return _checked(parse(value), value)
    return value


def _python(text: str) -> Any:
    """NumPy writes no commas between texts, and Python would join those into one."""
    return ast.literal_eval(_TEXT.sub(lambda found: found[1] + "," * (found[2] is not None), text))


def _is_json_lines(path: Path, options: FileOptions) -> bool:
    """Whether the first line is a whole value, and another follows it or the file's name says so."""
    with streams.open_text(path, options) as stream:
        lines = filter(str.strip, iter(lambda: stream.readline(streams.MAX_LINE), ""))
        start = list(islice(lines, 2))
    with suppress(ValueError, RecursionError):
        is_record = isinstance(json.loads(start[0]), dict)
        return len(start) > 1 or (is_record and streams.suffix(path) in {".jsonl", ".ndjson"})
    return False


def _parse(text: str, path: Path, line: int) -> Any:
    try:
        return _checked(json.loads(text), text)
    except json.JSONDecodeError as error:
        near = text[max(error.pos - 20, 0) : error.pos + 20].strip()
        line += text.rstrip().count("\n", 0, error.pos)
        problem = f"not valid JSON ({error.msg}, near {near!r})"
    except RecursionError:
        problem = f"the JSON is nested more than {MAX_DEPTH} deep"
    except UnicodeEncodeError:
        problem = "a \\u escape is half of a character"
    except ValueError:
        problem = "a number is too long"
    raise InputError(f"{path}, line {line}: {problem}.")


def _checked(value: Any, text: str) -> Any:
    if text.count("[") + text.count("{") > MAX_DEPTH:
        level = [value]
        for _ in range(MAX_DEPTH + 1):
            nested = (item for item in level if isinstance(item, list | tuple | dict))
            level = list(chain.from_iterable(x.values() if isinstance(x, dict) else x for x in nested))
        if level:
            raise RecursionError
    if _SURROGATE.search(text):
        json.dumps(value, ensure_ascii=False).encode()
    return value


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _from_frame(document: dict[str, Any]) -> list[dict[str, Any]]:
    """The records of a frame that was saved by column, which is pandas' default."""
    columns = list(document.values())
    if all(isinstance(column, dict) for column in columns):
        rows = dict.fromkeys(chain.from_iterable(columns))
        return [{name: column.get(row) for name, column in document.items()} for row in rows]
    if all(isinstance(column, list) for column in columns) and len(set(map(len, columns))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
    return []
