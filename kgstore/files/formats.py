"""Which format a file is in, by its first bytes and its name."""

import re
from enum import Enum
from pathlib import Path

from kgstore.errors import InputError
from kgstore.files import streams
from kgstore.files.options import FileOptions


class Format(Enum):
    DELIMITED = "delimited text"
    WORKBOOK = "a workbook"
    PARQUET = "Parquet"
    JSON = "JSON"
    GRAPHML = "GraphML"
    TURTLE = "Turtle"
    TRIG = "TriG"
    N_QUADS = "N-Quads"
    N3 = "N3"
    RDF_XML = "RDF/XML"
    JSON_LD = "JSON-LD"


RDF = {Format.TURTLE, Format.TRIG, Format.N_QUADS, Format.N3, Format.RDF_XML, Format.JSON_LD}
SUPPORTED = "CSV or other delimited text, an Excel workbook, Parquet, JSON, JSON Lines, GraphML or RDF"

_MAGIC = {rb"PK\x03\x04|\xd0\xcf\x11\xe0": Format.WORKBOOK, rb"PAR1[^\t -~]": Format.PARQUET}
_OTHER_MAGIC = re.compile(
    rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|SQLite format|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf"
    rb"|ARROW1\0|\x7fELF|\x80[\x02-\x05]|[\x01-\x08].{0,8}[\0-\x08]",
    re.DOTALL,
)
_SUFFIXES = {
    **dict.fromkeys((".nt", ".ttl", ".owl"), Format.TURTLE),  # N-Triples is Turtle; OWL in XML shows itself
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Format.JSON),
    ".trig": Format.TRIG,
    ".nq": Format.N_QUADS,
    ".n3": Format.N3,
    ".jsonld": Format.JSON_LD,
}
_OTHER_SUFFIXES = {".cypher", ".cql", ".sql", ".gml", ".dot", ".yaml", ".yml", ".md"}
_XML = re.compile(r"\s*(<\?xml|<!DOCTYPE|<!--|<html|<[\w:]+\s+xmlns|<graphml)", re.IGNORECASE)
_XML_ROOTS = {
    r"<(\w+:)?graphml[\s>]": Format.GRAPHML,
    r"<(\w+:)?RDF\s|<\w+:\w+\s[^>]*:about=": Format.RDF_XML,
}
_JSON = re.compile(r"""\s*(\{\s*["}]|\[\s*(\{\s*"|\[\s*["\d[]))""")
_JSON_LD = re.compile(r'"@(context|graph|id)"\s*:')
_TURTLE = re.compile(
    r"(\s*#.*\n)*\s*((@?prefix|@?base)\s+\S*\s*<|<\w+:\S*>\s+<\w+:\S*>\s.*\.\s*$)", re.I | re.M
)


def format_of(path: Path, options: FileOptions) -> Format:
    start = next(streams.blocks(path), b"")
    for magic, found in _MAGIC.items():
        if re.match(magic, start):
            return found
    if _OTHER_MAGIC.match(start) or streams.suffix(path) in _OTHER_SUFFIXES:
        raise unsupported(path)
    text = next(filter(None, streams.texts(path, options)), "")
    if not text.strip() and len(start) < streams.BLOCK:
        raise InputError(f"{path} is empty.")
    if _XML.match(text):
        for root, found in _XML_ROOTS.items():
            if re.search(root, text):
                return found
        raise unsupported(path)
    named = _SUFFIXES.get(streams.suffix(path))
    if named is Format.JSON or (not named and _JSON.match(text)):
        return Format.JSON_LD if _JSON_LD.search(text) else Format.JSON
    return named or (Format.TURTLE if _TURTLE.match(text) and "\t" not in text else Format.DELIMITED)


def unsupported(path: Path) -> InputError:
    return InputError(f"{path} is not in a supported format. Give {SUPPORTED}, plain or gzipped.")
