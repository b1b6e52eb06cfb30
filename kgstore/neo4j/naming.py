"""What a property's name suggests about its role."""

import re
from collections.abc import Collection

from kgstore.schema import NAME_PROPERTIES

_PAIRS = (
    ("firstname", "lastname"),
    ("givenname", "familyname"),
    ("firstname", "surname"),
    ("forename", "surname"),
)
_QUALIFIED = (
    "company",
    "business",
    "organization",
    "organisation",
    "official",
    "common",
    "short",
    "user",
    "screen",
)
_ALIASES = ("aliases", "alias", "synonyms", "aka", "nickname", "altname", "altnames", "altlabel")
_IDS = ("id", "uuid", "guid", "uri", "iri", "key")
_CODES = ("code", "number", "no", "sku", "isbn", "slug", "email", "url")


def names(label: str, keys: Collection[str]) -> list[tuple[str, ...]]:
    """The ways to name a node of this label, best first. Each is one property, or two to be joined."""
    own, folded = _fold(label), {_fold(key): key for key in sorted(keys)}
    ranked = [
        ("name",),
        ("fullname",),
        *_PAIRS,  # before "title", which for a person is a job
        (f"{own}name",),
        *((f"{word}name",) for word in _QUALIFIED[:4]),
        *((_fold(word),) for word in NAME_PROPERTIES if word != "desc"),
        (f"{own}title",),
        *((f"{word}name",) for word in _QUALIFIED[4:]),
        *((word,) for word in ("label", "preflabel", "desc", f"{own}description")),
    ]
    found = (tuple(folded[word] for word in words) for words in ranked if set(words) <= set(folded))
    return list(dict.fromkeys(found))


def aliases(keys: Collection[str]) -> list[str]:
    return sorted(key for key in keys if _fold(key) in _ALIASES)


def is_surrogate(label: str, key: str) -> bool:
    """Whether the property is a machine's id for the node, which nobody asks about."""
    return _fold(key).removeprefix(_fold(label)) in _IDS


def key_rank(label: str, key: str, name: tuple[str, ...]) -> int:
    """How likely the property is meant as the key: 0 is best, and `UNLIKELY` is worst."""
    word = _fold(key)
    tests = (
        is_surrogate(label, key),
        word.removeprefix(_fold(label)) in _CODES,
        (key,) == name,
        word.endswith((*_IDS, *_CODES, "name")),
    )
    return tests.index(True) if any(tests) else UNLIKELY


UNLIKELY = 4


def _fold(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
