"""A misspelt name in the `[graph]` table would hide nothing, in silence. So each must have matched."""

from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from typing import Literal, NamedTuple

from kgstore.errors import InputError
from kgstore.schema import Overrides, as_tuple

What = Literal["label", "relationship type", "property"]


class Mention(NamedTuple):
    setting: str
    what: What
    name: str

    def __str__(self) -> str:
        return f"{self.what} {self.name}"


def mentions(overrides: Overrides) -> Iterator[Mention]:
    """Every label, type and property that the configuration names."""
    lists: dict[What, tuple[str, ...]] = {
        "label": ("labels", "include_labels", "exclude_labels"),
        "relationship type": ("relations", "include_types", "exclude_types"),
        "property": ("include_properties", "exclude_properties", "allow_secrets"),
    }
    for what, settings in lists.items():
        for setting in settings:
            yield from (Mention(f"graph.{setting}", what, name) for name in getattr(overrides, setting) or ())
    for label, own in overrides.labels.items():
        for key in (
            *as_tuple(own.key),
            *as_tuple(own.name),
            *(own.aliases or ()),
            *(own.properties or ()),
            *own.types,
        ):
            yield Mention(f"[graph.labels.{label}]", "property", f"{label}.{key}")
    for name, relation in overrides.relations.items():
        for key in filter(None, (relation.ended_by or "", relation.predicate or "", *relation.types)):
            yield Mention(f"[graph.relations.{name}]", "property", f"{name}.{key}")


def check_names(
    overrides: Overrides, present: Mapping[What, Collection[str]], matched: Collection[str]
) -> list[str]:
    """Refuse a name that is not `present` and never `matched`. Gives a note for each that is only gone."""
    notes = []
    for mention in mentions(overrides):
        setting, what, name = mention
        if what not in present or name in present[what]:
            continue
        if str(mention) not in matched:
            folded = {known.casefold(): known for known in sorted(present[what])}
            near = [repr(folded[known]) for known in get_close_matches(name.casefold(), folded, 2)]
            advice = f"Did you mean {' or '.join(near)}?" if near else "Correct it or take it out."
            raise InputError(f"{setting} names the {what} {name!r}, which this graph does not have. {advice}")
        notes.append(f"{setting} names the {what} {name}, which is no longer there.")
    return notes
