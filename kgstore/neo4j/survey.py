"""Count and sample the properties of a whole database.

No query here names a label or a type, so Neo4j plans each once, however many of them there are.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kgstore.columns import NAN, Column
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import quote
from kgstore.privacy import holds_secrets, is_secret, is_withheld, listed
from kgstore.schema import MAX_TEXT, Overrides

SAMPLE = 400_000  # values in all; a graph with no more is read whole
SHARES = (20_000, 5_000, 1_000, 200)  # values of each property: the first that keeps within SAMPLE
MEMBERS = 50  # of a list
APART = "\0"  # joins the names of a group, and is in no label or type
LOTS = 2**32


class Source(NamedTuple):
    """The start of a query that binds `x` to nodes or edges, and `group` to their names joined by APART."""

    query: str
    parameters: Mapping[str, Any]


@dataclass
class Group:
    """The nodes that have one set of labels, or the edges of one type and predicate."""

    names: tuple[str, ...]
    count: int = 0
    columns: dict[str, Column] = field(default_factory=dict)
    withheld: set[str] = field(default_factory=set)
    secrets: set[str] = field(default_factory=set)  # among the withheld
    unreadable: set[str] = field(default_factory=set)

    @property
    def keys(self) -> set[str]:
        return {*self.columns, *self.withheld, *self.unreadable}


NODES = Source(
    "MATCH (x) WITH x, reduce(names = '', label IN labels(x) | names + label + $apart) AS group",
    {"apart": APART},
)


def lot(element: str) -> str:
    """A number below LOTS that looks random and is the same in each run (Knuth's multiplicative hash)."""
    return f"id({element}) % 2147483647 * 2654435761 % {LOTS}"


def survey(
    database: Database,
    source: Source,
    overrides: Overrides,
    nulls: Collection[str],
    wanted: Callable[[Group], bool] = lambda group: True,
) -> list[Group]:
    """Every group. Values leave the server only for the wanted ones, and for what is not withheld."""
    groups = _counted(database, source, nulls)
    for group in groups.values():
        for key, column in list(group.columns.items()):
            if is_secret(overrides, group.names, key):
                group.secrets.add(key)
            if is_withheld(overrides, group.names, key):
                group.withheld.add(key)
            elif not column.readable(key):
                group.unreadable.add(key)
    _drop_unread(groups.values())
    _sample(database, source, {name: group for name, group in groups.items() if wanted(group)}, nulls)
    for group in groups.values():
        for key, column in group.columns.items():
            if holds_secrets(column.texts) and not listed(overrides.allow_secrets, group.names, key):
                group.secrets.add(key)
                group.withheld.add(key)
    _drop_unread(groups.values())
    return sorted(groups.values(), key=lambda group: group.names)


def columns_of(groups: Collection[Group]) -> dict[str, Column]:
    """The properties of these groups as one. What one of them withholds, all do."""
    parts, unread = defaultdict(list), {key for group in groups for key in group.withheld | group.unreadable}
    for group in groups:
        for key, column in group.columns.items():
            parts[key].append(column)
    return {key: Column.merged(parts[key]) for key in sorted(parts.keys() - unread)}


def all_match(
    database: Database, match: str, key: str, column: Column, pattern: str, nulls: Collection[str]
) -> bool:
    """Whether every value of a property of `x` fits a pattern, which Neo4j compiles again for each."""
    query = f"""
        {match} UNWIND toStringList([] + x.{quote(key)}) AS text
        WITH {"DISTINCT" * (column.distinct <= SAMPLE)} text
        WHERE NOT text IN $nulls AND NOT text =~ $pattern RETURN true LIMIT 1"""
    return not database.scan(query, {"pattern": pattern, "nulls": list(nulls)}, list)


def _counted(database: Database, source: Source, nulls: Collection[str]) -> dict[str, Group]:
    """A row with no key counts the group itself. NaN is the one value that differs from itself."""
    query = f"""
        {source.query} UNWIND keys(x) + [null] AS key WITH group, key, x[key] AS value
        RETURN group, key, valueType(value),
            CASE WHEN value IN $nulls THEN value WHEN value IS :: FLOAT AND value <> value THEN '{NAN}' END,
            count(*), max(CASE WHEN value IS :: LIST<ANY> NOT NULL THEN size([] + value) ELSE 1 END)"""
    groups: dict[str, Group] = {}
    rows = database.scan(query, {**source.parameters, "nulls": list(nulls)}, list)
    for name, key, type_, null, count, widest in rows:
        group = groups.setdefault(name, Group(tuple(name.split(APART)[:-1])))
        if key is None:
            group.count = count
            continue
        column = group.columns.setdefault(key, Column())
        column.widest = max(column.widest, widest)
        if null is None:
            column.stored[type_.replace(" NOT NULL", "")] += count
        else:
            column.nulls[null] += count
    return groups


def _sample(database: Database, source: Source, groups: Mapping[str, Group], nulls: Collection[str]) -> None:
    counts = [column.count for group in groups.values() for column in group.columns.values()]
    fitting = (share for share in (SAMPLE, *SHARES) if sum(min(count, share) for count in counts) <= SAMPLE)
    share = next(fitting, SHARES[-1])
    plan = {
        name: [[key, LOTS * share // column.count] for key, column in group.columns.items() if column.count]
        for name, group in groups.items()
    }
    query = f"""
        {source.query} WITH x, group, {lot("x")} AS lot
        UNWIND [column IN $plan[group] WHERE lot < column[1] | column[0]] AS key
        WITH group, key, x[key] AS value WHERE value IS NOT NULL AND NOT value IN $nulls AND value = value
        RETURN group, key,
            collect([text IN toStringList(([] + value)[..{MEMBERS}]) | left(text, {MAX_TEXT + 1})])"""
    parameters = {**source.parameters, "plan": plan, "nulls": list(nulls)}
    for name, key, values in database.scan(query, parameters, list) if counts else ():
        column = groups[name].columns[key]
        column.sampled = len(values)
        column.texts.update(text for texts in values for text in texts if text is not None)
        for null in column.texts.keys() & nulls:  # in a list
            column.nulls[null] += column.texts.pop(null)


def _drop_unread(groups: Collection[Group]) -> None:
    for group in groups:
        for key in group.withheld | group.unreadable:
            group.columns.pop(key, None)
