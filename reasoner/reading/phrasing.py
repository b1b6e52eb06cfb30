"""The schema's names as English: a label as a noun, and a relation as what is said of its two ends."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Literal, NamedTuple

from kgstore.neo4j.naming import local

_ENGLISH = tomllib.loads(files("reasoner.reading").joinpath("phrasing.toml").read_text(encoding="utf-8"))
_PREPOSITIONS, _STATES = frozenset(_ENGLISH["prepositions"]), frozenset(_ENGLISH["states"])
_PARTICIPLES: dict[str, str] = _ENGLISH["participles"]
_PLURALS: dict[str, str] = _ENGLISH["plurals"]
_SINGULARS = {plural: singular for singular, plural in _PLURALS.items()}


class Phrase(NamedTuple):
    text: str
    open: bool = False  # it ends in a clause, to which whatever follows would seem to belong

    @property
    def closed(self) -> str:
        return f"({self.text})" if self.open else self.text

    def after(self, start: str) -> "Phrase":
        return Phrase(f"{start} {self.text}", self.open)


def words(name: str) -> str:
    """`releaseYear` as "release year". Capitals that stand alone in a mixed name stay, as in "ISBN code"."""
    parts = re.split(r"[\s_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", local(name))
    kept = (
        part if len(part) > 1 and part.isupper() and not name.isupper() else part.lower() for part in parts
    )
    return " ".join(filter(None, kept)) or name


def singular(noun: str) -> str:
    """This is also how "works" becomes "work"."""
    start, space, last = noun.rpartition(" ")
    if last in _SINGULARS:
        last = _SINGULARS[last]
    elif len(last) > 3 and not last.endswith(("ss", "us", "is")):
        last = re.sub(r"(?<=\w\w)ies$", "y", last)
        last = re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<=[^aeo]us)es$|s$", "", last)
    return start + space + last


def plural(noun: str) -> str:
    start, space, last = noun.rpartition(" ")
    if last in _PLURALS:
        return start + space + _PLURALS[last]
    if re.search(r"[^aeiou]y$", last):
        return noun[:-1] + "ies"
    return noun + ("es" if last.endswith(("s", "x", "ch", "sh")) else "s")


def indefinite(noun: str) -> str:
    return f"{'an' if re.match(r'(?!uni|use|eu)[aeiou]', noun) else 'a'} {noun}"


def be(many: bool, negated: bool = False) -> str:
    return ("are" if many else "is") + " not" * negated


def joined(items: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def chained(clauses: Sequence[Phrase], word: str = "and") -> Phrase:
    texts = [*(clause.closed for clause in clauses[:-1]), clauses[-1].text]
    return Phrase(f" {word} ".join(texts), clauses[-1].open)


class Predicate(NamedTuple):
    """What is said of an edge's head: it "acted in", "works at" or is "part of" the tail, its "genre"."""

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
            if first in _PARTICIPLES or (first.endswith("ed") and not first.endswith("eed")):
                return cls("past", text)
            if (first == "has" or singular(first) != first) and text.split(" ")[1:] != ["of"]:
                return cls("present", text)
        return cls("state", text) if last in _PREPOSITIONS else cls("noun", singular(text))

    def of_head(self, tail: Phrase, many: bool, negated: bool, counted: bool) -> Phrase:
        """A clause on the head. If `counted`, the tail begins with "no" or a quantity."""
        if self.form != "noun":
            return tail.after(f"that {self._verb(many, negated)}")
        if counted:
            return Phrase(f"that {'have' if many else 'has'} {tail.closed} as {self.text}")
        return tail.after(f"whose {self.text} {be(False, negated)}")

    def of_tail(self, head: Phrase, many: bool, negated: bool, many_heads: bool) -> Phrase:
        if self.form == "noun":
            return head.after(f"that {be(many, negated)} the {self.text} of")
        if head.open and self.form == "past" and " " not in self.text:
            participle = _PARTICIPLES.get(self.text, self.text)
            return head.after(f"that {'were' if many else 'was'}{' not' * negated} {participle} by")
        return Phrase(f"that {head.closed} {self._verb(many_heads, negated)}")

    def _verb(self, many: bool, negated: bool) -> str:
        first, space, rest = self.text.partition(" ")
        if self.form == "state":
            return f"{be(many, negated)} {self.text}"
        if self.form == "present":
            bare = {"has": "have", "goes": "go", "does": "do"}.get(first) or singular(first)
            first = f"{'do' if many else 'does'} not {bare}" if negated else bare if many else first
        elif negated:
            first = f"{'have' if many else 'has'} not {_PARTICIPLES.get(first, first)}"
        return first + space + rest
