"""RDF: `rdf:type` gives labels, literals give names and properties, and all other triples are edges."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from kgstore.errors import InputError
from kgstore.files import streams, vocabulary
from kgstore.files.dataset import Builder, check_token
from kgstore.files.formats import Format
from kgstore.files.options import FileOptions
from kgstore.files.table import CHUNK
from kgstore.files.vocabulary import Naming, last_part
from kgstore.schema import TERM_LABEL

_FORMATS = {
    Format.TURTLE: RdfFormat.TURTLE,
    Format.TRIG: RdfFormat.TRIG,
    Format.N_QUADS: RdfFormat.N_QUADS,
    Format.N3: RdfFormat.N3,
    Format.RDF_XML: RdfFormat.RDF_XML,
    Format.JSON_LD: RdfFormat.JSON_LD,
}
SHARED_BASE = "urn:local:/"  # against which version 0.1 resolved the relative IRIs of every file


def read_rdf(files: Sequence[tuple[Path, Format]], options: FileOptions, into: Builder) -> None:
    """The files are read together, since one may name what another uses."""
    reader = _Reader(options, into)
    for path, format_ in files:
        reader.read(path, format_)
    reader.finish()


class _Reader:
    def __init__(self, options: FileOptions, into: Builder) -> None:
        self.options, self.into = options, into
        self.names: defaultdict[str, list[tuple[tuple[int, bool, int], str, str]]] = defaultdict(list)
        self.terms: dict[str, str] = {}  # the relation or the property key of each predicate
        self.bases: list[str] = []
        self.iris: set[str] = set()

    def read(self, path: Path, format_: Format) -> None:
        where, terms, identify = str(path), self._terms(path, format_), _Ids(path, self.options, self.iris)
        namings = {predicate: vocabulary.naming_of(predicate) for predicate in terms}
        quads = self._quads(path, format_)
        while chunk := list(islice(quads, CHUNK)):
            edges = []
            for quad in chunk:
                id_, predicate, value = identify(quad.subject), quad.predicate.value, quad.object
                term = terms[predicate]
                if isinstance(value, Literal):
                    node = self.into.node(id_, where)
                    if (naming := namings[predicate]) is not None:
                        rank = vocabulary.rank_of(naming, value.language)
                        self.names[id_].append((rank, streams.tidy(value.value), term))
                    elif (typed := vocabulary.literal_value(value.value, value.datatype.value)) is not None:
                        node.properties.add("id_" if term == "id" else term, typed)
                elif predicate == vocabulary.TYPE:
                    check_token(label := last_part(identify(value, entity=False)), "label", where)
                    self.into.node(id_, where).label(label)
                else:
                    edges.append((id_, term, identify(value)))
            self.into.add_triples(edges, lambda _: where)
        self.terms |= terms
        self.bases.append(_base(path))

    def finish(self) -> None:
        nodes = self.into.nodes
        for id_, names in self.names.items():
            best = min(names)[0]
            for rank, name, term in sorted(names):
                if rank[0] == Naming.TITLE and best[0] < Naming.TITLE:
                    nodes[id_].properties.add(term, name)
                else:
                    nodes[id_].call(name)
            declared = any(map(vocabulary.PROPERTY_CLASS.fullmatch, nodes[id_].labels))
            if id_ in self.terms or declared:
                nodes[id_].labels = tuple(sorted({*nodes[id_].labels, TERM_LABEL}))
                nodes[id_].properties["term"] = self.terms.get(id_) or last_part(id_)
        folders = Counter(map(vocabulary.folder_of, self.iris))
        classes = self.into.labels()
        for iri in self.iris:
            node = self.into.node(iri, "RDF")
            if node.name is None:
                node.name, node.name_is_given = vocabulary.name_of(iri, folders, classes), False
            if iri.startswith("file:"):
                self._note_shared_id(iri)

    def _note_shared_id(self, iri: str) -> None:
        for base in self.bases:
            for start in (base, vocabulary.folder_of(base)):
                if iri.startswith(start):
                    self.into.other_ids[iri] = SHARED_BASE + iri.removeprefix(start)
                    if start == base:
                        return

    def _terms(self, path: Path, format_: Format) -> dict[str, str]:
        """A predicate goes by its last part, unless another in the file ends alike."""
        predicates = {quad.predicate.value for quad in self._quads(path, format_)}
        if not predicates:
            raise InputError(f"{path} holds no triples.")
        uses = Counter(map(last_part, predicates))
        terms = {iri: last_part(iri) if uses[last_part(iri)] == 1 else iri for iri in predicates}
        for term in terms.values():
            check_token(term, "predicate", str(path))
        return terms

    def _quads(self, path: Path, format_: Format) -> Iterator[Quad]:
        """Named graphs are merged."""
        try:
            with streams.open_text(path, self.options) as text:
                for quad in parse(text, _FORMATS[format_], base_iri=_base(path)):
                    if format_ is Format.N3 and isinstance(quad.graph_name, BlankNode):
                        raise InputError(f"{path}: a formula in braces is not a fact. Remove the rules.")
                    yield quad
        except (SyntaxError, RuntimeError, ValueError) as error:
            line = f", line {error.lineno}" if isinstance(error, SyntaxError) and error.lineno else ""
            raise InputError(f"{path}{line}: not valid {format_.value} ({error.args[0]}).") from None


class _Ids:
    """Blank nodes are numbered as they occur in a file's text, so that loading it twice adds nothing."""

    def __init__(self, path: Path, options: FileOptions, iris: set[str]) -> None:
        self._path, self._iris, self._blanks = path, iris, dict[str, str]()
        digest = hashlib.sha256()
        with streams.open_text(path, options) as text:
            while block := text.read(streams.BLOCK):
                digest.update(block.encode())
        self._scope = digest.hexdigest()[:8]

    def __call__(self, term: object, *, entity: bool = True) -> str:
        if isinstance(term, NamedNode):
            if entity:
                self._iris.add(iri := term.value)
                return iri
            return term.value
        if isinstance(term, BlankNode):
            return self._blanks.setdefault(term.value, f"_:{self._scope}-{len(self._blanks)}")
        raise InputError(f"{self._path}: a triple inside a triple cannot be loaded. Remove {term}.")


def _base(path: Path) -> str:
    return path.resolve().as_uri().removesuffix(".gz")
