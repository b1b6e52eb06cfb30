"""What RDF's common vocabularies mean: which literals are names, and what an IRI or a literal is called."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import date, datetime
from enum import IntEnum
from urllib.parse import unquote

from kgstore.files.streams import tidy
from kgstore.files.values import Value, value_of

TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
XSD = "http://www.w3.org/2001/XMLSchema#"
PROPERTY_CLASS = re.compile(r"(Object|Datatype|Annotation)?Property")
_TITLE_FOLDER = re.compile(
    r"https?://[^/]+/(resource|wiki)/"
)  # DBpedia's and Wikipedia's titles may hold a /


class Naming(IntEnum):
    """The predicates that name their subject, best first."""

    PREFERRED = 0  # skos:prefLabel
    LABEL = 1  # rdfs:label
    NAME = 2
    WORK_TITLE = 3  # dc:title
    TITLE = 4  # of a work, or of a job: a name only for a subject that has no better one
    ALTERNATIVE = 5


_NAMINGS = (
    (r".*/foaf/0\.1/title|.*/vcard/ns#title", None),  # Sir, Dr
    (r"http://www\.w3\.org/2000/01/rdf-schema#label", Naming.LABEL),
    (r"http://purl\.org/dc/.*/title", Naming.WORK_TITLE),
    (r".*[/#:]pref_?(label|name)", Naming.PREFERRED),
    (r".*[/#:](has_?|full_?)?(name|label)", Naming.NAME),
    (r".*[/#:](has_?|pref|full_?)?title", Naming.TITLE),
    (r".*[/#:](alt|alternate|alternative|hidden)_?(name|label|title)", Naming.ALTERNATIVE),
)


def _number(text: str) -> float:
    """As people would ask for it: 214, not 214.0."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


_INTEGERS = (
    *("integer", "int", "long", "short", "byte", "gYear", "nonNegativeInteger", "positiveInteger"),
    *(
        "nonPositiveInteger",
        "negativeInteger",
        "unsignedLong",
        "unsignedInt",
        "unsignedShort",
        "unsignedByte",
    ),
)
_DATATYPES: dict[str, Callable[[str], object]] = {
    **{XSD + name: int for name in _INTEGERS},
    **{XSD + name: _number for name in ("decimal", "double", "float")},
    **{XSD + name: datetime.fromisoformat for name in ("dateTime", "dateTimeStamp")},
    XSD + "date": lambda text: date.fromisoformat(text[:10]),
    XSD + "boolean": lambda text: {"true": True, "1": True, "false": False, "0": False}[text],
}


def naming_of(predicate: str) -> Naming | None:
    return next((naming for pattern, naming in _NAMINGS if re.fullmatch(pattern, predicate, re.I)), None)


def rank_of(naming: Naming, language: str | None) -> tuple[int, bool, int]:
    """The sort key of a name. Among labels, and among names, English comes first."""
    foreign = not (language or "en").startswith("en")
    return max(naming, Naming.LABEL), foreign, naming


def literal_value(text: str, datatype: str) -> Value | None:
    """A literal that is not what its datatype says stays text."""
    if parse := _DATATYPES.get(datatype):
        with suppress(ValueError, KeyError):
            return value_of(parse(text))
    return tidy(text) or None


def last_part(iri: str) -> str:
    return unquote(re.split("[/#]" if "/" in iri else ":", iri.rstrip("/#"))[-1]) or iri


def folder_of(iri: str) -> str:
    return iri[: iri.rstrip("/").rfind("/") + 1]


def name_of(iri: str, folders: Counter[str], classes: Collection[str]) -> str:
    """The IRI's last part, unless the folder before it is the start of a name, as in `resource/AC/DC`.

    Such a folder is capitalised, is not a class, and holds fewer of the IRIs than the folder above it.
    """
    name, folder = last_part(iri), folder_of(iri)
    if "#" not in iri:
        if titles := _TITLE_FOLDER.match(iri):
            rest = unquote(iri[titles.end() :].rstrip("/"))
            name = rest if rest[:1].isupper() and rest.partition("/")[0] not in classes else name
        elif folders[folder_of(folder)] > folders[folder]:
            start = last_part(folder)
            name = f"{start}/{name}" if start[:1].isupper() and start not in classes else name
    return tidy(name.replace("_", " "))
