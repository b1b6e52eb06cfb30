"""Fitting a result into a model's context, and saying what was cut."""

from collections.abc import Iterable
from typing import Any

from pydantic_core import to_json

from kgstore.graph import VALUE_PREFIX

MAX_CHARACTERS = 20_000  # about 6,000 tokens
FIELDS_CHARACTERS = 8_000  # of all the fields but the rows and the answers
CELL_CHARACTERS = 2_000
NOTE_CHARACTERS = 600
ROWS_SHARE = 0.7  # of the room, if the answers need the rest
NARROW = "Narrow the query, count, or use `order_by` with `limit`."


def as_json(value: Any) -> bytes:
    """Neo4j can hold NaN and infinity, and JSON cannot."""
    return to_json(value, inf_nan_mode="null")


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else as_json(value).decode()


def capped(result: dict[str, Any]) -> dict[str, Any]:
    """The result without its empty fields, in at most `MAX_CHARACTERS` of JSON.

    The rows name every known answer in little room, so likely answers are kept before known ones.
    """
    rows, answers = result.get("rows", []), result["answers"]
    unneeded = {"rows", "answers", "candidates"} if answers else {"rows", "answers"}
    if repeats := bool(rows and answers) and all(map(_repeats_a_cell, answers)):
        answers = []
    fields = {
        name: value for name, value in result.items() if name not in unneeded and _says_something(value)
    }
    fitting = dict(_first(sorted(fields.items(), key=_size), FIELDS_CHARACTERS))
    too_long = [name for name in fields if name not in fitting]
    brief = {name: value for name, value in fields.items() if name in fitting}
    room = MAX_CHARACTERS - NOTE_CHARACTERS - _size(brief)

    ranked = sorted(range(len(answers)), key=lambda i: answers[i]["known"]) if rows else range(len(answers))
    needed = sum(map(_size, _first((answers[i] for i in ranked), room * (1 - ROWS_SHARE))))
    kept_rows = _first(([_short(cell) for cell in row] for row in rows), room - needed)
    count = len(_first((answers[i] for i in ranked), room - _size(kept_rows)))
    kept_answers = [answers[i] for i in sorted(ranked[:count])]

    notes = [*_cuts(rows, kept_rows, answers, kept_answers)]
    if "rows" in result:
        brief["rows"] = kept_rows
    if not repeats:
        brief["answers"] = kept_answers
    if notes:
        brief["truncated"] = True
    notes += [f"Too long to show: {', '.join(too_long)}."] * bool(too_long)
    return brief | {"note": " ".join(notes)} if notes else brief


def _repeats_a_cell(answer: dict[str, Any]) -> bool:
    """A known entity still adds its id, and evidence is in no row."""
    return answer["known"] and answer["id"].startswith(VALUE_PREFIX) and not answer["evidence"]


def _cuts(
    rows: list[Any], kept_rows: list[Any], answers: list[Any], kept_answers: list[Any]
) -> Iterable[str]:
    if len(kept_rows) < len(rows):
        yield f"Only the first {len(kept_rows):,} of {len(rows):,} rows are shown. {NARROW}"
    if len(kept_answers) < len(answers):
        likely, kept = (sum(not answer["known"] for answer in some) for some in (answers, kept_answers))
        yield f"Only {len(kept_answers):,} of {len(answers):,} answers are shown."
        if likely:
            yield f"Among them are {kept:,} of the {likely:,} likely ones."
        if rows and len(kept_rows) == len(rows):
            yield "No row is left out."
    if kept_rows != rows[: len(kept_rows)]:
        yield "Long cells are cut at …."


def _first(items: Iterable[Any], room: float) -> list[Any]:
    """As many as fit."""
    first = []
    for item in items:
        if (room := room - _size(item)) < 0:
            break
        first.append(item)
    return first


def _short(cell: Any) -> Any:
    if isinstance(cell, str) and len(cell) > CELL_CHARACTERS:
        return cell[:CELL_CHARACTERS] + "…"
    if isinstance(cell, list) and len(first := _first(cell, CELL_CHARACTERS)) < len(cell):
        return [*first, f"… and {len(cell) - len(first):,} more"]
    return cell


def _size(value: Any) -> int:
    """With the comma that follows it."""
    return len(as_json(value).decode()) + 1


def _says_something(value: Any) -> bool:
    return value not in (None, "", [], ())
