"""Edges as files: exports, and the review file that comes back with verdicts."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from kgstore.errors import InputError
from kgstore.files.records import read_records
from kgstore.files.streams import tidy
from kgstore.graph import Triple
from kgstore.provenance import triple_key

EDGE_COLUMNS = ("head", "relation", "tail", "score", "run", "model", "created_at", "evidence")
REVIEW_COLUMNS = (
    *("verdict", "head_name", "relation", "tail_name", "score", "evidence"),
    *("head", "tail", "key", "present"),
)
DELIMITERS = {".csv": ",", ".tsv": "\t", ".jsonl": None}
VERDICTS = {
    **dict.fromkeys(("accept", "a", "yes", "y", "true"), True),
    **dict.fromkeys(("reject", "r", "no", "n", "false"), False),
    **dict.fromkeys(("skip", "s", ""), None),
}
# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class VerdictFile(NamedTuple):
    accepted: list[Triple]
    rejected: list[Triple]
    skipped: list[Triple]  # with the word, which an audit tells from an empty cell
    exported: set[Triple]  # those whose key shows that the row is as it was saved


def check_format(path: Path) -> None:
    if path.suffix.lower() not in DELIMITERS:
        raise InputError(f"{path}: the name must end in one of {', '.join(DELIMITERS)}.")


def export(path: Path, records: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
    check_format(path)
    try:
        with path.open("w", encoding="utf-8", newline="") as stream:
            if delimiter := DELIMITERS[path.suffix.lower()]:
                writer = csv.writer(
                    stream, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
                )
                stream.write(delimiter.join(columns) + "\n")
                writer.writerows([_cell(record.get(column)) for column in columns] for record in records)
            else:
                stream.writelines(
                    json.dumps({c: record.get(c) for c in columns}) + "\n" for record in records
                )
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def read_verdicts(path: Path) -> VerdictFile:
    found = VerdictFile([], [], [], set())
    for where, fields in read_records(path, ("verdict", *Triple._fields), strip=False):
        word = "" if fields["verdict"] is None else str(fields["verdict"]).strip().casefold()
        if word not in VERDICTS:
            raise InputError(
                f"{where}: {word!r:.60} is no verdict. Write accept or reject, or leave it empty."
            )
        if word:
            triple = _triple(where, [str(fields[name]) for name in Triple._fields], fields.get("key"))
            {True: found.accepted, False: found.rejected, None: found.skipped}[VERDICTS[word]].append(triple)
            if fields.get("key"):
                found.exported.add(triple)
    return found


def _triple(where: str, cells: Sequence[str], key: object) -> Triple:
    """A spreadsheet may drop the apostrophe that `export` put first, or split accents. The key tells."""
    if not key:
        return Triple(*(tidy(_original(cell.strip())) for cell in cells))
    for triple in map(
        Triple._make, product(*({cell, _original(cell), tidy(_original(cell))} for cell in cells))
    ):
        if triple_key(triple) == str(key).strip():
            return triple
    raise InputError(
        f"{where}: the triple is not the one exported; a spreadsheet may have changed an id "
        "(007 to 7). Restore it, or empty the key if you meant to change it."
    )


def _cell(value: object) -> object:
    text = "; ".join(value) if isinstance(value, list) else value
    return f"'{text}" if isinstance(text, str) and _FORMULA.match(text) else text


def _original(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
