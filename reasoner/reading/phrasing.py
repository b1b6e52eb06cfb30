"""The schema's names as English: a label as a noun, and a relation as what is said of its two ends."""

# ruff: noqa: E501
import re
from typing import Literal, NamedTuple

_PREPOSITIONS = frozenset(
    [
        "about",
        "after",
        "against",
        "among",
        "as",
        "at",
        "before",
        "behind",
        "below",
        "between",
        "by",
        "during",
        "for",
        "from",
        "in",
        "inside",
        "into",
        "near",
        "of",
        "on",
        "onto",
        "over",
        "through",
        "to",
        "under",
        "via",
        "with",
        "within",
    ]
)
# After these participles, a preposition follows "is": a town is located in a state, but an actor acted in a film.
_STATES = frozenset(
    [
        "affiliated",
        "assigned",
        "associated",
        "based",
        "born",
        "called",
        "classified",
        "connected",
        "contained",
        "derived",
        "employed",
        "enrolled",
        "filed",
        "found",
        "headquartered",
        "held",
        "included",
        "involved",
        "issued",
        "known",
        "linked",
        "listed",
        "located",
        "made",
        "married",
        "mentioned",
        "named",
        "placed",
        "published",
        "registered",
        "related",
        "released",
        "set",
        "situated",
        "sold",
        "stored",
        "tagged",
        "used",
        "written",
    ]
)
_PAST = {"bought": "bought", "gave": "given", "took": "taken", "won": "won", "wrote": "written"} | {
    word: word for word in ("built", "held", "led", "made", "paid", "read", "sent", "sold", "taught")
}
_PLURALS = {"person": "people", "child": "children", "man": "men", "woman": "women"} | {
    word: word for word in ("aircraft", "data", "equipment", "news", "series", "species", "staff")
}
_SINGULARS = {plural: singular for singular, plural in _PLURALS.items()} | {"movies": "movie"}


def words(name: str) -> str:
    """`releaseYear` as "release year". Capitals that stand alone in a mixed name stay, as in "ISBN code"."""
    name = re.sub(r"^[a-z][a-z0-9]*__(?=.)", "", name.strip("_"))  # neosemantics' namespace
    parts = re.split(r"[\s_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", name)
    keep = not name.isupper()
    text = " ".join(
        part if keep and len(part) > 1 and part.isupper() else part.lower() for part in parts if part
    )
    return "".join(letter if letter.isprintable() else " " for letter in text) or name


def singular(noun: str) -> str:
    """Also the form of a verb after "they"."""
    start, _, last = noun.rpartition(" ")
    if last in _SINGULARS:
        last = _SINGULARS[last]
    elif not last.endswith(("ss", "us", "is")) and len(last) > 3:
        last = re.sub(r"(?<=\w\w)ies$", "y", last)
        last = re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<=[^aeo]us)es$|s$", "", last)
    return f"{start} {last}".strip()


def plural(noun: str) -> str:
    start, _, last = noun.rpartition(" ")
    if last in _PLURALS:
        last = _PLURALS[last]
    elif re.search(r"[^aeiou]y$", last):
        last = last[:-1] + "ies"
    else:
        last += "es" if last.endswith(("s", "x", "ch", "sh")) else "s"
    return f"{start} {last}".strip()


def indefinite(noun: str) -> str:
    return f"{'an' if re.match(r'(?!uni|use|eu)[aeiou]', noun) else 'a'} {noun}"


def joined(items: list[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


class Predicate(NamedTuple):
    """What is said of the head of an edge: it "acted in", "works at" or "is part of" the tail, or has it as a
    "genre"."""

    form: Literal["past", "present", "state", "noun"]
    text: str

    @classmethod
    def of(cls, relation: str | None) -> "Predicate":
        if relation is None:
            return cls("state", "linked to")
        text = words(relation)
        first, _, rest = text.partition(" ")
        last = text.rpartition(" ")[2]
        if rest and first in ("has", "have") and last not in _PREPOSITIONS:
            return cls("noun", singular(rest))
        if rest and first in ("is", "are"):
            return cls("state", rest)
        if last == "by" or first in _PREPOSITIONS or (first in _STATES and last in _PREPOSITIONS):
            return cls("state", text)
        if not rest or last in _PREPOSITIONS:
            if first in _PAST or (first.endswith("ed") and not first.endswith("eed")):
                return cls("past", text)
            if singular(first) != first and last != "of":
                return cls("present", text)
        return cls("state" if last in _PREPOSITIONS else "noun", text)

    def verb(self, many: bool, negated: bool) -> str:
        first, _, rest = self.text.partition(" ")
        if self.form == "past":
            first = f"{'have' if many else 'has'} not {_PAST.get(first, first)}" if negated else first
        elif self.form == "present":
            bare = {"has": "have", "goes": "go", "does": "do"}.get(first) or singular(first)
            first = f"{'do' if many else 'does'} not {bare}" if negated else bare if many else first
        else:
            return f"{be(many, negated)} {self.text}"
        return f"{first} {rest}".strip()

    @property
    def passive(self) -> str | None:
        """Such as "directed by"."""
        return (
            f"{_PAST.get(self.text, self.text)} by" if self.form == "past" and " " not in self.text else None
        )


def be(many: bool, negated: bool = False) -> str:
    return ("are" if many else "is") + " not" * negated
