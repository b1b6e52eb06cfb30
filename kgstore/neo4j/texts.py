"""Read the names and text values of a graph: all of them for the index, or a few where it lacks them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from neo4j import Record

from kgstore.bulk import collector_paused
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.entities import entity_of, match_entities, scan_entities
from kgstore.neo4j.matching import accepted, own_name, starts, unclaimed, untagged
from kgstore.schema import INFERRED, MAX_ID, MAX_TEXT, Kind, Schema
from kgstore.text_scope import Part, divided, is_indexed, may_hold
from kgstore.value_index import Place, Row, ValueIndex
from kgstore.values import Match

Add = Callable[[Iterable[Row]], None]  # takes the rows of one query: all of them or, if it fails, none


def read_values(database: Database, schema: Schema) -> ValueIndex:
    """All of a small graph's texts, in memory."""
    return Texts(database, schema).index(divided(schema)[0])


class _Places(NamedTuple):
    """Where the texts of nodes with one kind and one set of labels occur."""

    name: Place
    alias: Place
    fields: list[tuple[Place, set[str]]]  # each with the texts that mean none


@dataclass(frozen=True)
class Texts:
    database: Database
    schema: Schema

    def index(self, parts: Sequence[Part], wanted: Collection[str] | None = None) -> ValueIndex:
        rows: list[Row] = []
        self.read(parts, lambda found: rows.extend(list(found)), wanted)
        return ValueIndex.of(rows)

    @collector_paused()
    def read(self, parts: Sequence[Part], add: Add, wanted: Collection[str] | None = None) -> None:
        """All texts of these parts, or at least those whose lower case is `wanted`."""
        if of_nodes := [part for part in parts if part.what != "edge"]:
            self._read_nodes(of_nodes, add, wanted)
        if of_edges := {(part.owner, part.key) for part in parts if part.what == "edge"}:
            self._read_edges(of_edges, add, wanted)

    def _read_nodes(self, parts: Sequence[Part], add: Add, wanted: Collection[str] | None) -> None:
        named = {part.owner for part in parts if part.what == "names"}
        keys: dict[str, list[str]] = defaultdict(list)
        for part in parts:
            keys[part.owner] += [part.key] * (part.what == "field")
        kinds = [kind for kind in self.schema.all_kinds if kind.prefix in keys]
        tagged = [at for at, kind in enumerate(kinds) if kind.naming == "rdf"]
        text = f"CASE WHEN kind IN {tagged} THEN {untagged('text')} ELSE text END" if tagged else "text"
        found = """
            WHERE toLower(toStringOrNull(entity[1])) IN $wanted
                OR any(own IN texts + [entity[3]] WHERE any(text IN own WHERE toLower(text) IN $wanted))"""
        query = f"""
            WITH *, [key IN $keys[kind] | [text IN toStringList([] + coalesce(n[key], [])) | {text}]] AS texts
            {"" if wanted is None else found}
            RETURN entity + [kind, texts, COUNT {{ (n)--() }} - COUNT {{ (n)-[:{INFERRED}]-() }}]"""

        @cache
        def places(at: int, labels: tuple[str, ...], types: tuple[str, ...]) -> _Places:
            return self._places(kinds[at], keys[kinds[at].prefix], labels, types)

        def rows(nodes: Iterable[Any]) -> Iterator[Row]:
            counts: Counter[tuple[str, Place]] = Counter()
            is_named = [kind.prefix in named for kind in kinds]
            for id_, name, labels, aliases, at, texts, degree in nodes:
                entity = entity_of(self.schema, kinds[at], id_, name, labels, aliases)
                own = places(at, tuple(labels), entity.labels)
                if is_named[at]:
                    yield Row(entity.name, own.name, degree, entity)
                    for alias in set(entity.aliases) - {entity.name} if aliases else ():
                        yield Row(alias, own.alias, degree, entity)
                for (place, nulls), values in zip(own.fields, texts, strict=True):
                    for value in set(values) - nulls:
                        if place.owners and len(value) <= MAX_TEXT:
                            counts[value, place] += 1
            yield from (Row(value, place, count) for (value, place), count in counts.items())

        parameters = {"keys": [keys[kind.prefix] for kind in kinds], "wanted": sorted(wanted or ())}
        if wanted is None:
            scan_entities(
                self.database, self.schema, kinds, query, parameters, lambda nodes: add(rows(nodes))
            )
        else:
            match, plans = match_entities(self.schema, kinds, sieve=lambda k: self._sieve(k, keys[k.prefix]))
            parameters |= plans | {"beginnings": self._beginnings(wanted)}
            add(rows(record[0] for record in self.database.scan(match + query, parameters, list)))

    def _sieve(self, kind: Kind, keys: list[str]) -> str:
        """True of any node that has a wanted text, and false of most others by one look at each property."""

        def text_of(key: str) -> str:
            """Null for a list, as for no value."""
            return f"toStringOrNull(n.{quote(key)})"

        if kind.naming == "rdf":  # its texts are changed before they are compared
            return "true"
        if kind.name:  # a name begins with its first part, unless that is missing or is no real text
            first = text_of(kind.name[0])
            named = f"coalesce(toLower({first}) IN $beginnings OR size({first}) > {MAX_ID}, true)"
        else:
            named = f"toLower(toStringOrNull({own_name(self.schema, kind, 'n')})) IN $wanted"
        others = (
            f"coalesce(toLower({text_of(key)}) IN $wanted, n.{quote(key)} IS NOT NULL)"
            for key in (*kind.aliases, *keys)
        )
        return " OR ".join([named, *others])

    def _beginnings(self, wanted: Collection[str]) -> list[str]:
        """What the first part of a wanted name may hold."""
        unreal = ("", *(null.lower() for null in self.schema.nulls))
        return sorted({*unreal, *(start for text in wanted for start in starts(text, " "))})

    def _places(
        self, kind: Kind, keys: list[str], labels: tuple[str, ...], types: tuple[str, ...]
    ) -> _Places:
        known = {label: self.schema.labels[label] for label in sorted(labels) if label in self.schema.labels}
        fields = []
        for key in keys:
            held = {
                name: label.fields[key] for name, label in known.items() if is_indexed(label.fields.get(key))
            }
            nulls = {"", *self.schema.nulls, *(null for field in held.values() for null in field.nulls)}
            fields.append((Place((*held,), key), nulls))
        lone = kind.name[0] if len(kind.name) == 1 else None
        return _Places(Place((*known,), lone, labels=types), Place((*known,), None, labels=types), fields)

    def _read_edges(self, fields: set[tuple[str, str]], add: Add, wanted: Collection[str] | None) -> None:
        relations = {name: self.schema.relations[name] for name, _ in fields}
        names = {(r.type, r.predicate[1] if r.predicate else None): name for name, r in relations.items()}
        keys = defaultdict(list)
        for type_, key in sorted({(relations[name].type, key) for name, key in fields}):
            keys[type_].append(key)
        shown = [*unclaimed(self.schema, (), "a"), *unclaimed(self.schema, (), "b"), f"NOT {accepted('r')}"]
        query = f"""
            MATCH (a)-[r]->(b) WHERE $keys[type(r)] IS NOT NULL AND {" AND ".join(shown)}
            UNWIND $keys[type(r)] AS key UNWIND toStringList([] + r[key]) AS text
            WITH r, key, text WHERE 0 < size(text) <= {MAX_TEXT}
                {"" if wanted is None else "AND toLower(text) IN $wanted"}
            RETURN type(r), toStringOrNull(r[$predicates[type(r)]]), key, text, count(*)"""

        def rows(records: Iterable[Record]) -> Iterator[Row]:
            for type_, predicate, key, text, count in records:
                owners = dict.fromkeys(names.get((type_, value), "") for value in (predicate, None))
                held = (name for name in owners if (name, key) in fields)
                if real := tuple(name for name in held if text not in relations[name].fields[key].nulls):
                    yield Row(text, Place(real, key, on_edge=True), count)

        predicates = {r.type: r.predicate[0] for r in relations.values() if r.predicate}
        parameters = {"keys": dict(keys), "predicates": predicates, "wanted": sorted(wanted or ())}
        self.database.scan(query, parameters, lambda records: add(rows(records)))


@dataclass(frozen=True)
class LiveValues:
    """An index, and the live graph for the texts that it has no room for or that may have changed.

    There a text is found in any letter case, but only with its own accents and punctuation.
    """

    index: ValueIndex
    texts: Texts
    parts: Sequence[Part]  # for the live graph
    replaces: bool  # they cover all that the index holds, which then only gives spellings

    def find(self, texts: Collection[str]) -> dict[str, list[Match]]:
        indexed = self.index.find(texts)
        spellings = {*texts, *(match.text for matches in indexed.values() for match in matches)}
        parts = self.parts if self.replaces else may_hold(self.parts, texts)
        live = self.texts.index(parts, {text.lower() for text in spellings}).find(texts) if parts else {}
        if self.replaces:
            return live
        return {text: indexed.get(text, []) + live.get(text, []) for text in indexed | live}

    def containing(self, text: str, limit: int) -> list[Match]:
        return self._confirmed(self.index.containing(text, limit))[:limit]

    def near(self, text: str, limit: int) -> list[Match]:
        return self._confirmed(self.index.near(text, limit))[:limit]

    def _confirmed(self, matches: list[Match]) -> list[Match]:
        """What has been deleted or excluded since is not suggested."""
        if not self.replaces or not matches:
            return matches
        live = self.find(dict.fromkeys(match.text for match in matches))
        return list(dict.fromkeys(match for own in live.values() for match in own))
