"""Which of a graph's texts the value index holds, and which are left to the live graph."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from kgstore.schema import Field, Kind, Schema

MOST_TEXTS = 3_000_000  # in the index, at about 100 bytes each
_CODE = re.compile(r"[\d@]")


class Part(NamedTuple):
    """The names of one kind's nodes, one of their fields, or a field of one relation."""

    what: Literal["names", "field", "edge"]
    owner: str  # the kind's prefix, or the relation
    key: str = ""
    size: int = 0  # distinct texts
    codes: bool = False  # each has a digit or an @, and no space


def divided(schema: Schema, most: int = MOST_TEXTS) -> tuple[list[Part], list[Part]]:
    """What the index has room for, and the rest. Names come first, and then the fields with few values."""
    held, rest = [], []
    for part in sorted(_parts(schema), key=lambda part: (part.what != "names", part.size)):
        if part.size <= most:
            held.append(part)
            most -= part.size
        else:
            rest.append(part)
    return held, rest


def may_hold(parts: Iterable[Part], texts: Iterable[str]) -> list[Part]:
    """So that few questions cost a scan of e-mail addresses or serial numbers."""
    has_code = any(map(_CODE.search, texts))
    return [part for part in parts if has_code or not part.codes]


def is_indexed(field: Field | None) -> bool:
    return field is not None and field.type == "text" and not field.long


def _parts(schema: Schema) -> Iterator[Part]:
    for kind in schema.all_kinds:
        if kind.key or kind.name:
            yield Part("names", kind.prefix, size=schema.labels[kind.label].count)
        for key, field in _fields_under(schema, kind).items():
            if (key,) != kind.name:  # which comes with the entity
                yield Part("field", kind.prefix, key, field.distinct, _holds_codes(field))
    for name, relation in schema.relations.items():
        for key, field in relation.fields.items():
            if is_indexed(field):
                yield Part("edge", name, key, field.distinct, _holds_codes(field))


def _fields_under(schema: Schema, kind: Kind) -> dict[str, Field]:
    """The text fields that a node of this kind may have, under any of its labels."""
    labels = (schema.labels[label] for label in (*schema.labels[kind.label].also, kind.label))
    fields = {key: field for label in labels for key, field in label.fields.items() if is_indexed(field)}
    if kind.loaded:  # most are their own names, and an id is found without the index
        fields.pop(kind.keys[0], None)
    return fields


def _holds_codes(field: Field) -> bool:
    return all(_CODE.search(str(text)) and " " not in str(text) for text in field.examples)
