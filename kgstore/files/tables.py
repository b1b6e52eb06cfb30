"""Edge tables, node tables and entity lists."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

from kgstore.errors import InputError
from kgstore.files import text
from kgstore.files.dataset import Dataset, check_token
from kgstore.schema import ALIASES, NAME_PROPERTIES

HEADERS = {
    "head": (":start_id", "~from", "head", "subject", "source", "from", "src", "start", "h", "s"),
    "relation": (
        ":type",
        "~label",
        "relation",
        "predicate",
        "relationship",
        "rel",
        "type",
        "label",
        "r",
        "p",
    ),
    "tail": (":end_id", "~to", "tail", "object", "target", "to", "dst", "end", "t", "o"),
    "id": (":id", "~id", "id", "entity", "node", "key"),
    "name": NAME_PROPERTIES,
    "label": (":label", "~label", "labels", "label"),
}
_TYPED = re.compile(
    r"(.*):(id|start_id|end_id|label|type|ignore|string|int|long|short|byte|char|float|double|bool|boolean"
    r"|date|time|datetime|localtime|localdatetime|duration|point)(\[\])?(?:\((.*)\))?",
    re.IGNORECASE,
)


class Header:
    """Column names, plain or typed as neo4j-admin and Gremlin write them (`born:int`, `:ID(Film)`)."""

    def __init__(self, cells: Sequence[str], columns: Mapping[str, str]) -> None:
        typed = [_TYPED.fullmatch(cell) for cell in cells]
        self.names = [m[1] if m else cell for m, cell in zip(typed, cells, strict=True)]
        self.roles = [f":{m[2].lower()}" if m else "" for m in typed]
        self.lists = [bool(m and m[3]) for m in typed]
        self.spaces = [f"{m[4]}:" if m and m[4] else "" for m in typed]  # ids are unique per space
        self.columns = columns

    def find(self, role: str) -> int | None:
        names = [self.columns[role]] if role in self.columns else HEADERS[role]
        at = text.column(self.roles, names)
        return at if at is not None else text.column(self.names, names)


def read_table(path: Path, into: Dataset, columns: Mapping[str, str], *, entities: bool) -> None:
    delimiter = text.delimiter_of(path)
    if entities and not _has_columns(path, delimiter, columns):
        listed = list(text.filled_lines(path))
        skip = bool(listed) and listed[0][1].strip().casefold() in {"id", "name", "entity"}
        for number, line in listed[skip:]:
            into.node(line.strip(), f"{path}, line {number}")
    else:
        add_rows(text.table(path, delimiter), f"{path}, line", into, columns, entities=entities)


def _has_columns(path: Path, delimiter: str | None, columns: Mapping[str, str]) -> bool:
    """Names in a plain list may hold commas, so only tabs or a header make an entity file a table."""
    start = (line for _, line in islice(text.filled_lines(path), 10))
    split = ([cell.strip(' "') for cell in line.split(delimiter)] for line in start)
    return delimiter == "\t" or (
        delimiter is not None
        and any(len(cells) > 1 and Header(cells, columns).find("id") is not None for cells in split)
    )


def add_rows(
    rows: Sequence[text.Row], place: str, into: Dataset, columns: Mapping[str, str], *, entities: bool
) -> None:
    if unknown := set(columns) - set(HEADERS):
        raise InputError(f"Unknown column role {min(unknown)!r}. Choose from {', '.join(HEADERS)}.")
    line, first = rows[0]
    header = Header(first, columns)
    head, relation, tail, id_ = (header.find(role) for role in ("head", "relation", "tail", "id"))
    plain = len(first) == 3 and not entities and not columns
    if plain and any(cells[1] == first[1] and cells != first for _, cells in rows):
        head = relation = tail = id_ = None  # its relation recurs, so "entity, is_a, thing" is no header
    for role in columns if id_ is not None or head is not None or tail is not None else ():
        of_edges = role in {"head", "relation", "tail"}
        if header.find(role) is None and of_edges == (head is not None or tail is not None):
            raise InputError(f"{place} {line}: no column {columns[role]!r} among {', '.join(first)[:200]}.")
    if len(rows) == 1 and (id_ is not None or None not in {head, tail}):
        raise InputError(f"{place} {line}: there is a header, and no row below it.")
    if head is not None and tail is not None and not entities:
        if relation is None:
            raise InputError(f"{place} {line}: no relation column. Name it with --column relation=NAME.")
        from_space, to_space = header.spaces[head], header.spaces[tail]
        for number, cells in rows[1:]:
            ends = (cells[head] and from_space + cells[head], cells[tail] and to_space + cells[tail])
            into.add(ends[0], cells[relation], ends[1], f"{place} {number}")
    elif id_ is not None:
        _add_nodes(rows, header, id_, place, into)
    elif entities and len(first) <= 2 and not columns:
        for number, cells in rows:
            into.node(cells[0], f"{place} {number}").call("".join(cells[1:]))
    elif plain:
        if relation == 1 and len(first[1]) > 1 and len(rows) > 1:
            rows = rows[1:]  # a header such as "film, relation, value"
        for number, cells in rows:
            into.add(cells[0], cells[1], cells[2], f"{place} {number}")
    else:
        raise InputError(
            f"{place} {line}: found {len(first)} column(s): {', '.join(first)[:80]}. Expected head, "
            "relation and tail, or a node table with an id. Name columns with --column head=NAME and so "
            "on, and give a list of entities with --entities."
        )


def _add_nodes(rows: Sequence[text.Row], header: Header, id_: int, place: str, into: Dataset) -> None:
    name, label = header.find("name"), header.find("label")
    if name is None and label is not None and len(header.names) == 2 and header.names[label] == "label":
        name, label = label, None  # an id and a label, as in Wikidata's dumps
    others = [
        (i, ALIASES if key.casefold() in {"alias", ALIASES} else key)
        for i, key in enumerate(header.names)
        if i not in {id_, name, label} and key and header.roles[i] != ":ignore"
    ]
    others = [(i, f"{key}_" if key in {"id", "name"} else key) for i, key in others]
    for _, key in others:
        check_token(key, "column name", f"{place} {rows[0][0]}")
    for number, cells in rows[1:]:
        where = f"{place} {number}"
        node = into.node(cells[id_] and header.spaces[id_] + cells[id_], where)
        if name is not None and cells[name]:
            node.call(cells[name])
        for value in filter(None, cells[label].split(";") if label is not None else ()):
            into.label(node, value, where)
        for i, key in others:
            values = re.split("[;|]", cells[i]) if header.lists[i] or key == ALIASES else [cells[i]]
            for value in filter(None, map(str.strip, values)):
                node.add(key, value)
