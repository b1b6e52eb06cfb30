"""Cypher that reads a property as the type that the schema gives it, however it is stored."""

import re

from kgstore.neo4j.cypher import literal
from kgstore.neo4j.matching import edge_property, untagged
from kgstore.schema import Field, Relation

# Cypher has no `dateOrNull`, and one 30 February would fail the whole query. So these match only real dates.
_DAY = (
    "[0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
    "|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29"
)
_TIME = "T([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?"
_ZONE = "Z|[-+](0[0-9]|1[0-7])(:?[0-5][0-9])?"
_PLACES = {"ymd": (0, 1, 2), "dmy": (2, 1, 0), "mdy": (2, 0, 1)}  # of the year, the month and the day

LAST_YEAR = 9999  # a larger number that says when an edge ended counts from 1970,
LAST_SECOND = 10**11  # in seconds, or above this in milliseconds


def value_of(field: Field, raw: str) -> str:
    """The value of the property `raw`, or null. A list is never empty and holds no null."""
    if not field.is_list:
        return raw if field.clean else _converted(field, raw)
    if field.clean:
        return f"nullIf({raw}, [])"
    return f"nullIf([_v IN [_i IN [] + {raw} | {_converted(field, '_i')}] WHERE _v IS NOT NULL], [])"


def ended(relation: Relation, edge: str) -> str:
    """Whether an edge has ended, which is never null. One whose end is still to come has not."""
    if not relation.ended_by:
        return "false"
    field = relation.fields[relation.ended_by]
    end = value_of(field, edge_property(edge, relation.ended_by))
    if field.is_list or field.type == "text":
        return f"({end} IS NOT NULL)"
    if field.type == "number":
        now = (
            f"CASE WHEN _e <= {LAST_YEAR} THEN date().year"
            f" WHEN _e < {LAST_SECOND} THEN timestamp() / 1000 ELSE timestamp() END"
        )
        return f"coalesce([_e IN [{end}] | _e < {now}][0], false)"
    now = {None: "date()", "local": "localdatetime()", "zoned": "datetime()"}[field.clock]
    return f"coalesce({end}{f' < {now}' * (field.type == 'date')}, false)"


def null_texts(field: Field) -> list[str]:
    """The texts that mean no value. Data frames write NaN for none, whatever the type of the column."""
    return list(dict.fromkeys((*field.nulls, "", "NaN")))


def _converted(field: Field, raw: str) -> str:
    text = f"toStringOrNull({raw})"
    if field.type == "text":
        text = untagged(text) if field.form == "tagged" else text
        return _without(null_texts(field), text)
    read = {"number": _number, "date": _date, "boolean": _boolean}[field.type](field, raw, text)
    # Other words for none are missing already, since they cannot be read.
    if readable := [null for null in field.nulls if re.search(r"\d|true|false", null, re.IGNORECASE)]:
        return f"CASE WHEN {_without(readable, text)} IS NOT NULL THEN {read} END"
    return read


def _without(nulls: list[str], text: str) -> str:
    return f"[_t IN [{text}] WHERE {' AND '.join(f'_t <> {literal(null)}' for null in nulls)}][0]"


def _number(field: Field, raw: str, text: str) -> str:
    """A whole number stays whole. NaN and infinity, less themselves, are not 0."""
    if field.form == "grouped":
        raw = f"reduce(_t = {text}, _c IN [',', '$', '€', '£'] | replace(_t, _c, ''))"
    whole = f"toIntegerOrNull({raw})"
    return (
        f"[_f IN [toFloatOrNull({raw})] WHERE _f - _f = 0"
        f" | CASE _f WHEN toFloat({whole}) THEN {whole} ELSE _f END][0]"
    )


def _boolean(field: Field, raw: str, text: str) -> str:
    return f"toBooleanOrNull({text})"


def _date(field: Field, raw: str, text: str) -> str:
    text = f"trim({text})"
    if field.form in _PLACES:
        year, month, day = (f"_p[{place}]" for place in _PLACES[field.form])
        parts = f"split(split({text}, ' ')[0], ['/', '.', '-'])"
        text = f"[_p IN [{parts}] | {year} + '-' + right('0' + {month}, 2) + '-' + right('0' + {day}, 2)][0]"
    if field.clock is None:
        return f"[_t IN [left({text}, 10)] WHERE _t =~ '{_DAY}' | date(_t)][0]"
    text = f"replace({text}, ' ', 'T')"
    if field.clock == "local":
        return f"[_t IN [{text}] WHERE _t =~ '({_DAY})({_TIME})?' | localdatetime(_t)][0]"
    return f"[_t IN [split({text}, '[')[0]] WHERE _t =~ '({_DAY})({_TIME}({_ZONE})?)?' | datetime(_t)][0]"
