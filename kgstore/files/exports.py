"""Whole graphs as other tools export them, GraphML and APOC's JSON, as node and edge tables."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from kgstore.errors import InputError
from kgstore.files import streams
from kgstore.files.documents import literal
from kgstore.files.table import Table

Records = list[tuple[int, dict[str, Any]]]
_GRAPHML_TYPES: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("int", "long"), int),
    **dict.fromkeys(("float", "double"), float),
    "boolean": lambda text: {"true": True, "1": True, "false": False, "0": False}[text.strip().lower()],
}


def is_apoc(record: Any) -> bool:
    match record:
        case {"type": "node", "id": _} if record.keys() <= {"type", "id", "labels", "properties"}:
            return True
        case {"type": "relationship", "start": {"id": _}, "end": {"id": _}}:
            return True
    return False


def apoc_tables(place: str, records: Iterable[tuple[int, Any]]) -> list[Table]:
    """A relationship's ends count as nodes too, since an export of a query may hold nothing else."""
    nodes: dict[str, tuple[int, dict[str, Any]]] = {}

    def properties(item: dict[str, Any]) -> dict[str, Any]:
        return found if isinstance(found := item.get("properties"), dict) else {}

    def add_node(number: int, node: dict[str, Any]) -> None:
        _, known = nodes.setdefault(str(node["id"]), (number, {":ID": node["id"]}))
        known.update(properties(node), **{":LABEL": node.get("labels") or known.get(":LABEL")})

    def edges() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, record in records:
            if not is_apoc(record):
                raise InputError(f"{place} {number}: expected a node or a relationship, as APOC writes them.")
            if record["type"] == "node":
                add_node(number, record)
            else:
                add_node(number, start := record["start"])
                add_node(number, end := record["end"])
                ends = {":START_ID": start["id"], ":TYPE": record.get("label"), ":END_ID": end["id"]}
                yield number, ends | properties(record)

    edge_table = Table.of_records(place, edges())
    return [table for table in (Table.of_records(place, nodes.values()), edge_table) if len(table)]


def read_graphml(path: Path) -> list[Table]:
    """An undirected edge is read once, from its source to its target."""
    keys: dict[str, dict[str, str]] = {}
    found: dict[str, Records] = {"node": [], "edge": []}
    parser: Any = ElementTree.XMLPullParser()
    try:
        for block in streams.blocks(path, streams.MAX_WHOLE):
            parser.feed(block)
            for _, element in parser.read_events():
                tag = element.tag.rpartition("}")[2]
                if tag == "key":
                    keys[element.get("id")] = {
                        **element.attrib,
                        "default": element.findtext("{*}default", ""),
                    }
                elif tag in found:
                    number = len(found[tag]) + 1
                    found[tag].append((number, _record(element, tag, keys, f"{path}, {tag} {number}")))
                    element.clear()
                elif tag == "hyperedge":
                    raise InputError(f"{path}: a hyperedge cannot be loaded. Make it a node with edges.")
        parser.close()
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path}: not valid XML ({error}).") from None
    declared = {key.get("attr.name") for key in keys.values() if "attr.type" in key}
    tables = [Table.of_records(f"{path}, {tag}", records) for tag, records in found.items() if records]
    if not tables:
        raise InputError(f"{path} holds no nodes and no edges.")
    return [replace(t, columns=[replace(c, literal=c.name in declared) for c in t.columns]) for t in tables]


def _record(element: Any, tag: str, keys: dict[str, dict[str, str]], where: str) -> dict[str, Any]:
    texts = {id_: key["default"] for id_, key in keys.items() if key.get("for", "all") in {tag, "all"}}
    for data in element.iterfind("{*}data"):
        drawn = data.findtext(f".//{{*}}{tag.title()}Label", "")  # yEd keeps a label within its drawing
        texts[data.get("key")] = drawn if len(data) else data.text or ""
    ends = {"node": {":ID": "id"}, "edge": {":START_ID": "source", ":END_ID": "target"}}[tag]
    record: dict[str, Any] = {name: element.get(attribute) for name, attribute in ends.items()}
    for id_, text in texts.items():
        key = keys.get(id_, {})
        name = key.get("attr.name", "label" if "yfiles.type" in key else id_)
        try:
            if text.strip():
                kind = "string" if "attr.list" in key else key.get("attr.type", "string")
                record[name] = literal(text) if "attr.list" in key else _GRAPHML_TYPES.get(kind, str)(text)
        except (ValueError, KeyError):
            raise InputError(f"{where}: {name} is declared as {kind}, and holds {text[:60]!r}.") from None
    return record
