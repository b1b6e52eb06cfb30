"""What the composer knows of a schema's parts: sorts of thing, their attributes, and the steps between them.

A relation that has properties is a sort of its own, halfway between its ends, so that "the price of a wine"
reads alike whether wines are nodes or edges.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from kgstore.schema import Field, Relation
from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import (
    AUTHORING,
    CATEGORIES,
    CONNECTING,
    CONTAINING,
    FALSE,
    FORMER,
    FUNCTION_WORDS,
    IDENTIFIERS,
    PEOPLE,
    PREPOSITIONS,
    TECHNICAL,
    TRUE,
)

YEARS = (1500, 2100)
CALLED = ("code", "content", "description", "text")  # after the label's own word
CODES = (("number",), ("code",), ("ref",), ("reference",))
STARTS = frozenset({"start", "starts", "started", "begin", "begins", "from", "since"})
ENDS = frozenset({"end", "ends", "ended", "finish", "to", "until", "till", "expiry", "expires"})
NAME_PARTS = (frozenset({"first", "given", "personal"}), frozenset({"last", "family"}))
PERSONAL = frozenset({"gender", "sex", "birth", "born", "age", "surname", "first", "salary"})


def content(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in FUNCTION_WORDS) or words


def _is_a_person(word: str) -> bool:
    """A number called `advisor` says which one, and one called `advisors` how many."""
    return not lexicon.is_plural(word) and lexicon.categories(word) == ["person"]


def _is_someone(words: Sequence[str]) -> bool:
    return bool(words) and (lexicon.categories(words[-1])[:1] == ["person"] or not PEOPLE.isdisjoint(words))


def repeats(word: str, label: Sequence[str]) -> bool:
    """It is the label over again, in full or cut short, as in `StuID`."""
    stem = lexicon.singular(word)
    is_cut = not lexicon.is_common(word) or len(word) < 3
    return any(lexicon.singular(w) == stem or (is_cut and w.startswith(stem)) for w in label)


@dataclass(eq=False)
class Attribute:
    sort: Sort
    key: str
    field: Field
    words: tuple[str, ...]
    formula: tuple[Any, ...] = ()  # where it is computed: a function or an operator, and then its attributes

    def __repr__(self) -> str:
        return f"{self.sort.name}.{self.key}"

    @cached_property
    def is_id(self) -> bool:
        is_serial = self.words[-1:] == ("number",) and self.is_unique
        is_key = self is self.sort.key and not self.is_year
        is_somebody = self.field.type == "number" and len(self.words) == 1 and _is_a_person(self.words[0])
        return (
            is_serial
            or is_key
            or is_somebody
            or self.is_reference
            or not {*IDENTIFIERS, "code"}.isdisjoint(self.words)
        )

    @cached_property
    def is_reference(self) -> bool:
        """It repeats a relation, as the foreign key of an imported table does."""
        stem = [lexicon.singular(w) for w in self.words if w not in (*IDENTIFIERS, "number", "code")]
        links = [step.link for step in self.sort.steps if step.to_one and step.forward and not self.sort.link]
        names = [[lexicon.singular(w) for w in content(link.words) if w != "code"] for link in links]
        is_code = self.field.type == "number" or len(stem) < len(self.words)
        is_qualified = (
            self.words[-1:] == ("id",)
            and any(  # `referred_by_patient_id`
                repeats(word, link.tail.short_name or link.tail.words[-1:])
                for link in links
                for word in stem[1:][-1:]
            )
        )
        return ((is_code and stem in names) or is_qualified) and self is not self.sort.key

    @cached_property
    def is_unique(self) -> bool:
        return self.field.distinct >= self.field.count and not self.field.is_list

    @cached_property
    def is_year(self) -> bool:
        least, most = self.field.least, self.field.most
        if not isinstance(least, int | float) or not isinstance(most, int | float) or "id" in self.words:
            return False
        return ("year" in self.words and most > YEARS[0]) or (
            YEARS[0] < least <= most < YEARS[1] and most % 1 == 0
        )

    @cached_property
    def is_time(self) -> bool:
        return self.is_year or self.field.type == "date"

    @cached_property
    def end(self) -> Attribute | None:
        """When it ends, where this is when a thing starts."""
        times = [attribute for attribute in self.sort.attributes.values() if attribute.is_time]
        starts, ends = ([a for a in times if not words.isdisjoint(a.words)] for words in (STARTS, ENDS))
        return ends[0] if starts == [self] and len(ends) == 1 and ends[0].is_year == self.is_year else None

    @cached_property
    def is_ordered(self) -> bool:
        return self.field.type in ("number", "date") and not self.flag

    @cached_property
    def is_quantity(self) -> bool:
        return self.field.type == "number" and not (self.is_id or self.is_year or self.flag)

    @cached_property
    def is_own_name(self) -> bool:
        """`customer_last_name` is a customer's, and `contact_name` is not."""
        called, parts = self.sort.words + self.sort.short_name, NAME_PARTS[0] | NAME_PARTS[1] | {"full"}
        return self.words[-1:] == ("name",) and all(w in parts or repeats(w, called) for w in self.words[:-1])

    @cached_property
    def is_rank(self) -> bool:
        """The highest is the first, which has the smallest number."""
        return self.field.type == "number" and self.words[-1:] in (("rank",), ("ranking",))

    @cached_property
    def flag(self) -> dict[bool, bool | int | float | str]:
        """The stored forms of yes and no, if it holds nothing else."""
        if self.field.type == "boolean":
            return {True: True, False: False}
        spelt = {str(value).lower().removesuffix(".0"): value for value in self.field.examples}
        if self.field.distinct > 2 or not spelt.keys() <= TRUE | FALSE or not spelt.keys() & TRUE:
            return {}
        return {} if "id" in self.words else {text in TRUE: value for text, value in spelt.items()}


@dataclass(eq=False)
class Sort:
    name: str
    label: str | None
    words: tuple[str, ...]
    count: int
    link: Link | None = None  # for the edges of a relation
    attributes: dict[str, Attribute] = field(default_factory=dict)
    naming: tuple[Attribute, ...] = ()
    key: Attribute | None = None
    steps: list[Step] = field(default_factory=list)
    is_induced: bool = False  # no label says what these are

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def display(self) -> Attribute | None:
        """What people call one of these by, where the schema knows no name for them."""
        texts = [a for a in self.attributes.values() if a.field.type == "text" and not a.field.is_list]
        own = {*map(lexicon.singular, self.words)}
        ranked = [a for a in texts if own.issuperset(map(lexicon.singular, a.words))]
        called = [a for word in ("name", "title", "details") for a in texts if a.words[-1:] == (word,)]
        called = [a for a in called if "other" not in a.words]
        ranked += [
            a for a in called if all(repeats(word, self.words + self.short_name) for word in a.words[:-1])
        ] + called
        ranked += [a for a in texts if len(a.words) == 2 and a.words[0] in own and a.words[1] in CALLED]
        ranked += [a for a in texts if a.is_unique and not a.is_id and len(texts) <= 2]
        is_numbered = self.key is not None and self.key.field.type == "number"  # `contract_no` beside an id
        ranked += [a for a in texts if is_numbered and a.is_unique and a.words[-1:] in CODES]
        return None if self.naming else next(iter(ranked), None)

    @cached_property
    def amount(self) -> Attribute | None:
        """What "total payments" adds up."""
        amounts = [attribute for attribute in self.attributes.values() if attribute.is_quantity]
        is_measure = any({"money", "other"} & {*lexicon.categories(word)[:1]} for word in self.words[-1:])
        amounts = [a for a in amounts if {"amount", "value", "total"} & {*a.words}] or amounts * is_measure
        return amounts[0] if len(amounts) == 1 else None

    @cached_property
    def short_name(self) -> tuple[str, ...]:
        """What its key calls it, where that is not its label: `FuneralDirectors` has a `director_id`."""
        *stem, last = self.key.words if self.key and self.key.words else ("",)
        is_label = [*map(lexicon.singular, stem)] == [*map(lexicon.singular, self.words)]
        is_other = any(
            repeats(word, step.target.words[-1:])
            for step in self.steps
            if step.to_one and step.forward and step.back.to_one
            for word in stem
        )
        return (
            tuple(stem)
            if last == "id" and not (is_label or is_other) and all(len(word) > 2 for word in stem)
            else ()
        )

    @cached_property
    def prefix(self) -> tuple[str, ...]:
        """The start of its label, where most properties begin with that: `ins_rank` of `Instructor`."""
        firsts = Counter(a.words[0] for a in self.attributes.values() if len(a.words) > 1)
        shared = (word for word, n in firsts.items() if n > max(1, len(self.attributes) / 2))
        return tuple(word for word in shared if self.words and self.words[0].startswith(word))

    @cached_property
    def is_category(self) -> bool:
        """Each of these is a kind of something else, as a species is."""
        words = [lexicon.singular(word) for word in self.words if word not in TECHNICAL]
        return not self.link and bool(words) and words[-1] in CATEGORIES

    @cached_property
    def members(self) -> list[Path]:
        """For a category, the way to it from each sort that it is a category of."""
        steps = [step.back for step in self.steps if step.target is not self and not step.target.link]
        steps = [step for step in steps if self.is_category and step.source.count > self.count]
        return [(*path, step) for step in steps for path in step.source.members or [()]]

    @cached_property
    def humanity(self) -> float:
        """How well "who" asks for one of these."""
        words = self.short_name or [word for word in self.words if word not in TECHNICAL]
        kinds = lexicon.categories(words[-1]) if words else []
        if self.link and not any("name" in attribute.words for attribute in self.attributes.values()):
            return 0.0
        if _is_someone(self.words) or _is_someone(words):
            return 1.0
        if any(PERSONAL & {*attribute.words} for attribute in self.attributes.values()):
            return 0.9
        if self.is_induced or not words:  # an `Entity` may be anything
            return 0.6
        is_named = self.naming or any("name" in attribute.words for attribute in self.attributes.values())
        is_record = not is_named and any(
            s.to_one and _is_someone(s.target.short_name or s.target.words) for s in self.steps
        )
        return 0.6 if {"person", "group"} & {*kinds} and not is_record else 0.0


@dataclass(eq=False)
class Link:
    """A relation between two sorts."""

    name: str
    relation: Relation
    words: tuple[str, ...]
    head: Sort
    tail: Sort
    edges: int
    forward: tuple[Step, ...] = ()
    backward: tuple[Step, ...] = ()

    @cached_property
    def own_words(self) -> tuple[str, ...]:
        """What its name says beyond the names of its ends."""
        named = [word for end in (self.head, self.tail) if not end.is_induced for word in end.words]
        own = [word for word in self.words if word not in FUNCTION_WORDS and word not in IDENTIFIERS]
        return tuple(word for word in own if not repeats(word, named))

    @cached_property
    def is_verb(self) -> bool:
        """It is named for what one end does, as `MANAGES` is, and not for what one end is, as `MANAGER`."""
        words = content(self.words)
        is_role = self.words[-1:] == ("of",) and PREPOSITIONS.isdisjoint(self.words[:-1])
        if self.words[:1] in (("has",), ("have",), ("is",), ("in",)) or is_role:
            return False
        inflected = [w for w in words[:1] + words[-1:] if lexicon.base(w, "v") not in (None, w)]
        return bool(inflected) or (bool(words) and lexicon.verbness(words[0]) > 0.7)

    @cached_property
    def is_specific(self) -> bool:
        """Its name is a verb that says more than that two things belong together, as `TREATS` does."""
        return self.is_verb and any(CONNECTING.isdisjoint(lexicon.lemmas(word)) for word in self.own_words)

    @cached_property
    def head_is_agent(self) -> bool:
        """The head is the one that manages, or that is the manager."""
        if self.words[-1:] in (("by",), ("of",)):
            return self.words[-1] == "of"
        return self.is_verb or self.words[-1:] in (("to",), ("for",))

    @cached_property
    def is_former(self) -> bool:
        return not FORMER.isdisjoint(self.words)

    @cached_property
    def is_authorship(self) -> bool:
        return any(AUTHORING & lexicon.lemmas(word) for word in self.own_words)

    @cached_property
    def rivals(self) -> list[Link]:
        """The other relations between the same two sorts."""
        links = {step.link for step in self.head.steps} - {self}
        return [link for link in links if {link.head, link.tail} == {self.head, self.tail}]


@dataclass(eq=False)
class Step:
    link: Link
    forward: bool
    source: Sort
    target: Sort
    to_one: bool
    total: bool  # every source has a target
    back: Step = field(init=False)

    def __repr__(self) -> str:
        return f"{'' if self.forward else '~'}{self.link.name}"

    @cached_property
    def leads_out(self) -> bool:
        """From a thing to the larger one of its kind that it lies in."""
        words = {lemma for word in self.link.words for lemma in lexicon.lemmas(word)}
        is_named = not CONTAINING.isdisjoint(words) or any(word.startswith("sub") for word in words)
        return self.source is self.target and is_named and self.to_one and not self.back.to_one

    @cached_property
    def hops(self) -> float:
        is_twin = self.to_one and self.back.to_one and not self.link.own_words  # one thing kept as two nodes
        return 0.5 if self.source.link or self.target.link or is_twin else 1.0


Path = tuple[Step, ...]


def reverse(path: Path) -> Path:
    return tuple(step.back for step in reversed(path))


def turns_back(path: Path) -> int:
    """How often it returns over the relation that it came by, as "co-star" does."""
    return sum(second is first.back and not first.link.relation.symmetric for first, second in pairwise(path))
