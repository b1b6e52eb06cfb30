"""One entry point for graph data: files, pandas frames and iterables of triples."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from kgstore.bulk import collector_paused
from kgstore.errors import InputError
from kgstore.files import text
from kgstore.files.dataset import Dataset
from kgstore.files.tables import Header, add_rows, read_table

Source = str | PathLike[str] | Iterable[Any]


@collector_paused()
def read_graph(
    *sources: Source, entities: Source | None = None, columns: Mapping[str, str] | None = None
) -> Dataset:
    dataset = Dataset()
    for source in sources:
        _read(source, dataset, columns or {}, entities=False)
    if entities is not None:
        _read(entities, dataset, columns or {}, entities=True)
    return dataset


def _read(source: Source, into: Dataset, columns: Mapping[str, str], *, entities: bool) -> None:
    if isinstance(source, str | PathLike):
        path = Path(source)
        if text.suffix(path) in {".nt", ".ttl"}:
            from kgstore.files.rdf import read_rdf

            read_rdf(path, into)
        else:
            read_table(path, into, columns, entities=entities)
    elif hasattr(source, "itertuples"):
        _read_frame(source, into, columns, entities=entities)
    else:
        for number, item in enumerate(source, 1):
            if isinstance(item, Mapping):
                item = [item[key] for key in ("head", "relation", "tail", "id", "name") if key in item]
            single = isinstance(item, str) or not isinstance(item, Iterable)
            cells = [str(item)] if single else ["" if x is None else str(x) for x in item]
            if entities and len(cells) in {1, 2}:
                into.node(cells[0], f"Entity {number}").call("".join(cells[1:]))
            elif len(cells) == 3 and not entities:
                into.add(cells[0], cells[1], cells[2], f"Triple {number}")
            else:
                expected = "an id or (id, name)" if entities else "(head, relation, tail)"
                raise InputError(f"Item {number}: expected {expected}, not {str(item)[:80]}.")


def _read_frame(frame: Any, into: Dataset, columns: Mapping[str, str], *, entities: bool) -> None:
    cells = frame.convert_dtypes().astype("string").fillna("").itertuples(index=False)
    rows = [(number, [cell.strip() for cell in row]) for number, row in enumerate(cells, 1)]
    names = [str(name) for name in frame.columns]
    header = Header(names, columns)
    if columns or header.find("id") is not None or None not in {header.find("head"), header.find("tail")}:
        rows.insert(0, (0, names))
    if rows:
        add_rows(rows, "Frame, row", into, columns, entities=entities)
