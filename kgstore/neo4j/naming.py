"""What the name of a property, a label or a relationship type suggests about its role."""

import re
from collections.abc import Collection

from kgstore.privacy import words
from kgstore.schema import NAME_PROPERTIES

_PAIRS = (
    ("firstname", "lastname"),
    ("givenname", "familyname"),
    ("firstname", "surname"),
    ("forename", "surname"),
    ("fname", "lname"),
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
_PREDICATES = ("predicate", "relation", "relationtype", "relationshiptype", "reltype", "relationship")
_VAGUE_PREDICATES = ("type", "name", "label", "kind")
_ENDINGS = ("invalidat", "validto", "validuntil", "validtill", "until", "endedat", "expiredat")
_GENERIC = re.compile(
    r"(has_|is_)?(rel|relat(es|ed|ion|ionship)|edge|link(s|ed)?|connect(s|ed|ion)|associated|directed|fact|"
    r"triple)(_to|_with)?"
)
_SYMMETRIC = re.compile(
    r"(is_|has_|are_)?(married|marries|spouses?|engaged_to|siblings?|cousins?|twins?|twinned|friends?|friendship|"
    r"partners?|partnered|colleagues?|co_?workers?|co_?authors?|co_?stars?|teammates?|classmates?|roommates?|"
    r"allied|ally|neighbou?rs?|borders?|bordering|shares?_(a_)?border|adjacent|adjoins|next_to|near|"
    r"interacts?(?=_with)|interaction|collaborat(es|ed)(?=_with)|work(s|ed)(?=_with)|competes?(?=_with)|"
    r"competitor|overlaps?|co_?occurs?|correlat(es|ed)|conflicts(?=_with)|(in)?compatible|similar|same_as|"
    r"equivalent|synonym(ous)?|antonym|sister_city)(_to|_with|_of)?"
)
_TOOLS = re.compile(
    r"_Bloom_\w+|_Neodash_\w+|_GraphConfig|_NsPrefDef|_Map(Def|Ns)|_n10s\w+|__(Neo4j|Liquibase)\w+"
)
BASE_LABELS = ("__Entity__", "__KGBuilder__", "__Node__", "Entity")
RDF_LABEL, RDF_KEY = "Resource", "uri"  # of every node that neosemantics imports


def names(label: str, keys: Collection[str], texts: Collection[str]) -> list[tuple[str, ...]]:
    """The ways to name a node of this label, best first. Each is one property, or two to be joined.

    `texts` are those of the keys that hold text.
    """
    own, folded = _forms(label), {_fold(key): key for key in sorted(keys)}
    worded = sorted(map(_fold, texts))
    ranked = [
        ("name",),
        ("fullname",),
        *_PAIRS,  # before "title", which for a person is a job
        *((f"{word}name",) for word in (*own, *_QUALIFIED[:4])),
        *((_fold(word),) for word in NAME_PROPERTIES if word != "desc"),
        *((f"{word}title",) for word in own),
        *((f"{word}name",) for word in _QUALIFIED[4:]),
        ("label",),
        ("preflabel",),
        *((word,) for word in worded if word in own or _abbreviates_name(word, own[0])),
        ("desc",),
        *((f"{word}description",) for word in own),
    ]
    found = (tuple(folded[word] for word in option) for option in ranked if set(option) <= set(folded))
    return list(dict.fromkeys(found))


def aliases(keys: Collection[str]) -> list[str]:
    return sorted(key for key in keys if _fold(key) in _ALIASES)


def is_surrogate(label: str, key: str) -> bool:
    """Whether the property is a machine's id for the node, which nobody asks about."""
    return _is_own(label, key, _IDS)


def key_rank(label: str, key: str, name: tuple[str, ...]) -> int:
    """How likely the property is meant as the key: 0 is best, and `UNLIKELY` is worst."""
    word = _fold(key)
    tests = (
        is_surrogate(label, key),
        _is_own(label, key, _CODES),
        (key,) == name,
        word.endswith((*_IDS, *_CODES, "name")),
    )
    return tests.index(True) if any(tests) else UNLIKELY


INCIDENTAL, UNLIKELY = 3, 4  # ranks from which a property may be unique by chance, and probably is


def reads_as_names(texts: Collection[str]) -> bool:
    """Whether most of these ids are words, as where a language model has extracted the nodes."""
    wordy = (
        re.search(r"[^\W\d_]{2}", text) and not re.search(r"[-_a-f]\d|\d[a-f]|://", text) for text in texts
    )
    return sum(map(bool, wordy)) > WORDY * len(texts)


WORDY = 0.7


def predicates(type_: str, keys: Collection[str]) -> list[str]:
    """The properties that may say what an edge of this type really is, best first."""
    generic = _GENERIC.fullmatch(words(local(type_)))
    return _having((*_PREDICATES, *_VAGUE_PREDICATES) if generic else _PREDICATES[:1], keys)


def endings(keys: Collection[str]) -> list[str]:
    """The properties that may say when an edge stopped being true, best first."""
    return _having(_ENDINGS, keys)


def is_symmetric(relation: str) -> bool:
    return bool(_SYMMETRIC.fullmatch(words(local(relation))))


def is_tool(label: str) -> bool:
    """Whether Bloom, neosemantics or the like keeps its own settings under the label."""
    return bool(_TOOLS.fullmatch(label))


def local(name: str) -> str:
    """A name without its namespace, as in `rdfs__label`, `med:treats` or an IRI."""
    return re.sub(r"^(.*[:/#]|[^\W_]+__)(?=[^\W_])", "", name)


def _forms(label: str) -> list[str]:
    """The label, and whatever its singular may be. Labels that were tables are often plural."""
    word = _fold(label)
    singulars = (re.sub(ending, rest, word) for ending, rest in (("ies$", "y"), ("s$", ""), ("es$", "")))
    return list(dict.fromkeys((word, *singulars)))


def _is_own(label: str, key: str, endings: Collection[str]) -> bool:
    return any(_fold(key).removeprefix(form) in endings for form in _forms(label))


def _abbreviates_name(word: str, label: str) -> bool:
    """As `cname` does for a course and `custnm` for a customer, but not `shipname` for an order."""
    short = re.fullmatch("(.+)(name|nm)", word)
    return bool(short and re.match(".*".join(map(re.escape, short[1])), label))


def _having(ranked: Collection[str], keys: Collection[str]) -> list[str]:
    return [key for word in ranked for key in sorted(keys) if _fold(key) == word]


def _fold(text: str) -> str:
    return re.sub(r"[\W_]", "", local(text).casefold())
