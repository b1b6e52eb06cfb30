"""N-Triples and Turtle: `rdf:type` gives labels, and literals give names and properties."""

import hashlib
import re
from collections import Counter
from decimal import Decimal, InvalidOperation
from pathlib import Path
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from kgstore.errors import InputError
from kgstore.files import text
from kgstore.files.dataset import Dataset, check_token

TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_NAME_LIKE = re.compile(r"(has_?|pref|alt|full_?)?(name|title|label)", re.IGNORECASE)


def read_rdf(path: Path, into: Dataset) -> None:
    source = "".join(text.lines(path))
    try:
        quads = list(parse(source, RdfFormat.TURTLE, base_iri="urn:local:/"))
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}.") from None
    where, scope = str(path), hashlib.sha256(source.encode()).hexdigest()[:8]
    blanks: dict[str, str] = {}
    iris: set[str] = set()

    def identify(term: object) -> str:
        # Blank nodes are numbered as they occur, so that loading a file twice adds nothing.
        if isinstance(term, BlankNode):
            return blanks.setdefault(term.value, f"_:{scope}-{len(blanks)}")
        if isinstance(term, NamedNode):
            iris.add(term.value)
            return term.value
        raise InputError(f"{path}: a triple inside a triple cannot be loaded. Remove {term}.")

    predicates = {quad.predicate.value for quad in quads}
    uses = Counter(map(_last_part, predicates))
    short = {iri: _last_part(iri) if uses[_last_part(iri)] == 1 else iri for iri in predicates}
    for name in short.values():
        check_token(name, "predicate", where)
    names: list[tuple[bool, bool, str, str]] = []
    for quad in quads:
        id_, predicate, value = identify(quad.subject), quad.predicate.value, quad.object
        node = into.node(id_, where)
        if isinstance(value, Literal):
            if _NAME_LIKE.fullmatch(_last_part(predicate)):
                foreign = not (value.language or "en").startswith("en")
                names.append((predicate != LABEL, foreign, value.value, id_))
            else:
                node.add("id_" if short[predicate] == "id" else short[predicate], _literal(value))
        elif predicate == TYPE:
            into.label(node, _last_part(identify(value)), where)
        else:
            into.add(id_, short[predicate], identify(value), where)
            into.node(identify(value), where)
    for *_, name, id_ in sorted(names):
        into.nodes[id_].call(name)
    for iri in iris & into.nodes.keys():
        into.nodes[iri].name = into.nodes[iri].name or _last_part(iri).replace("_", " ")


def _last_part(iri: str) -> str:
    return unquote(re.split("[/#]" if "/" in iri else ":", iri.rstrip("/#"))[-1]) or iri


def _literal(value: Literal) -> str:
    """A double is spelt as people would ask for it: 214, not 2.14E2."""
    if value.datatype.value.endswith(("#double", "#float")):
        try:
            number = Decimal(value.value).normalize()
        except (InvalidOperation, ArithmeticError):
            return value.value
        if abs(number.adjusted()) < 20:
            return f"{number:f}"
    return value.value
