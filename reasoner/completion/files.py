"""Edges as files: exports, and the review file that comes back with verdicts."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from kgstore.errors import InputError
from kgstore.files import text
from kgstore.graph import Triple
from kgstore.provenance import triple_key

EDGE_COLUMNS = ("head", "relation", "tail", "score", "run", "model", "created_at", "evidence")
REVIEW_COLUMNS = ("verdict", "head_name", "relation", "tail_name", "score", "evidence", "head", "tail", "key")
DELIMITERS = {".csv": ",", ".tsv": "\t", ".jsonl": None}
VERDICTS = {
    **dict.fromkeys(("accept", "a", "yes", "y", "true"), True),
    **dict.fromkeys(("reject", "r", "no", "n", "false"), False),
    **dict.fromkeys(("skip", "s", ""), None),
}
# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def check_format(path: Path) -> None:
    if path.suffix.lower() not in DELIMITERS:
        raise InputError(f"{path}: the name must end in one of {', '.join(DELIMITERS)}.")


def export(path: Path, records: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
    check_format(path)
    try:
        with path.open("w", encoding="utf-8", newline="") as stream:
            if delimiter := DELIMITERS[path.suffix.lower()]:
                writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
                writer.writerow(columns)
                writer.writerows([_inert(record.get(column)) for column in columns] for record in records)
            else:
                stream.writelines(
                    json.dumps({c: record.get(c) for c in columns}) + "\n" for record in records
                )
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def read_verdicts(path: Path) -> tuple[list[Triple], list[Triple]]:
    """The accepted triples and the rejected ones. A row with no verdict is skipped."""
    check_format(path)
    judged: dict[bool, list[Triple]] = {True: [], False: []}
    for number, record in _records(path):
        where = f"{path}, line {number}"
        if not isinstance(record, dict) or not {"verdict", *Triple._fields} <= record.keys():
            raise InputError(f"{where}: expected the fields verdict, head, relation and tail.")
        word = "" if record["verdict"] is None else str(record["verdict"]).strip().casefold()
        if word not in VERDICTS:
            raise InputError(f"{where}: {word!r} is no verdict. Write accept or reject, or leave it empty.")
        if (verdict := VERDICTS[word]) is not None:
            triple = Triple(*(str(record[field]) for field in Triple._fields))
            if record.get("key") and record["key"] != triple_key(triple):
                raise InputError(
                    f"{where}: the triple is not the one exported; a spreadsheet may have changed an id "
                    "(007 to 7). Restore it, or empty the key if you meant to change it."
                )
            judged[verdict].append(triple)
    return judged[True], judged[False]


def _records(path: Path) -> Iterator[tuple[int, Any]]:
    if DELIMITERS[path.suffix.lower()]:
        (_, header), *rows = text.table(path, text.delimiter_of(path, "\t;,"))
        for number, cells in rows:
            yield number, dict(zip(map(str.casefold, header), map(_original, cells), strict=True))
    else:
        for number, line in text.filled_lines(path):
            try:
                yield number, json.loads(line)
            except ValueError:
                raise InputError(f"{path}, line {number}: not JSON.") from None


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _original(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
