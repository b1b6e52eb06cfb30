"""The terms of a schema: each way in which a label, a relation or a property may be named."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from reasoner.reading.english import lexicon
from reasoner.reading.english.tables import (
    FUNCTION_WORDS,
    STORED_UNITS,
    TECHNICAL,
)
from reasoner.reading.sorts import NAME_PARTS, Attribute, Link, Sort, content, repeats

PERIOD_ENDS = {"from": "start", "to": "end"}
Target: TypeAlias = Sort | Link | tuple[Attribute, ...] | str
"""A text is a label that only some nodes of a sort have."""


class Term(NamedTuple):
    target: Target
    own: tuple[str, ...]
    optional: tuple[str, ...] = ()  # such as the label's words in `customer_name`
    alias: str | None = None  # the reason, where the schema does not spell it so
    is_glued: bool = False  # the whole name as one word, which is like nothing but itself


def sort_terms(sort: Sort) -> Iterator[Term]:
    if not sort.link:
        own = tuple(word for word in sort.words if word not in TECHNICAL) or sort.words
        yield Term(sort, own, sort.words)
        yield Term(sort, ("".join(sort.words),), is_glued=len(sort.words) > 1)
        initials = "".join(word[0] for word in own)
        if len(initials) > 1 and not lexicon.is_common(initials) and initials not in FUNCTION_WORDS:
            yield Term(sort, (initials,), sort.words, "initials", is_glued=True)
        if sort.short_name:
            yield Term(sort, sort.short_name, sort.words, "key")
    called = (*sort.words, *sort.short_name, *sort.prefix)
    owner = (*called, *(sort.link.head.words + sort.link.tail.words if sort.link else ()))
    for attribute in sort.attributes.values():
        words = content(attribute.words)
        own = tuple(w for w in words if attribute.is_reference or not repeats(w, called)) or words
        units = (
            tuple(w for w in own[1:] if w in STORED_UNITS and "per" not in attribute.words)
            if attribute.is_quantity
            else ()
        )
        if units:  # `length_km` is a length, and so many kilometres
            own = tuple(w for w in own if w not in units)
            yield Term((attribute,), units[-1:], owner + words, "unit")
        yield Term((attribute,), own, owner + words)
        yield Term((attribute,), (_glued(attribute.key),), owner, is_glued=len(attribute.words) > 1)
        if len(own) == 2 and lexicon.is_spelt_right("".join(own)):  # "headcount"
            yield Term((attribute,), ("".join(own),), owner, is_glued=True)
        if attribute.is_time and (ends := [PERIOD_ENDS[w] for w in attribute.words if w in PERIOD_ENDS]):
            yield Term((attribute,), (*ends, "date"), owner + words, "period_end")
        if len(own) > 1 and all(lexicon.categories(word)[:1] == ["place"] for word in own):
            yield from (Term((attribute,), (word,), owner + words) for word in own)  # `town_city`
        is_label = len(words) == 2 and repeats(words[0], sort.words) and words[1] in ("name", "code")
        if is_label and attribute.field.distinct < 0.7 * attribute.field.count:
            yield Term((attribute,), words[:1], owner, "repeated_name")
        if attribute is sort.key and attribute.is_id and "id" not in own:
            yield Term((attribute,), ("id",), owner + words, "id")
        if attribute is sort.key and attribute.is_id and "number" not in own:
            yield Term((attribute,), ("number",), owner + words, "number")
    if sort.amount:
        yield Term((sort.amount,), sort.link.own_words if sort.link else sort.words[-1:], owner, "amount")
    for shown in (*sort.naming, sort.display) if len(sort.naming) < 2 else ():
        if shown and shown.field.distinct < 0.7 * shown.field.count:  # "each sport", where rows repeat sports
            yield Term((shown,), tuple(w for w in sort.words if w not in TECHNICAL), (), "repeated_name")
    names = [attribute for attribute in sort.attributes.values() if "name" in attribute.words]
    parts = tuple(a for part in NAME_PARTS for a in names if not part.isdisjoint(a.words))
    if len(parts) == 2:
        yield Term(parts, ("name",), (*owner, "full"))
    elif sort.naming and not any("name" in attribute.words for attribute in sort.naming):
        yield Term(sort.naming, ("name",), (*owner, "full"), "name")
    elif sort.naming:
        yield Term(sort.naming, ("name",), (*owner, "full"), "main_name")
        yield Term(sort.naming, ("title",), owner, "title")
    elif sort.display and (names or not _is_a_role(sort)):
        yield Term((sort.display,), ("name",), owner, "main_name" if names else "guessed_name")


def _is_a_role(sort: Sort) -> bool:
    """Each is one person, who has the name."""
    return sort.humanity == 1 and any(
        step.to_one and step.back.to_one and step.target.humanity == 1 for step in sort.steps
    )


def _glued(identifier: str) -> str:
    return "".join(filter(str.isalnum, lexicon.local_name(identifier).lower()))


def link_terms(link: Link) -> Iterator[Term]:
    if link.own_words:
        yield Term(link, link.own_words, tuple(w for w in link.words if w not in FUNCTION_WORDS))
    elif link.relation.fields or link.is_verb:
        yield Term(link, content(link.words), (), "ends")
    if len(link.words) > 1:
        yield Term(link, (_glued(link.name),), is_glued=True)
