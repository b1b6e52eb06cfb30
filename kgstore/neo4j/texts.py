"""Read the names and text values of a graph: all of them for the index, or a few where it lacks them."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from neo4j import Record

from kgstore.bulk import collector_paused
from kgstore.neo4j.connection import Database
from kgstore.neo4j.entities import entity_fields, entity_of
from kgstore.neo4j.matching import FEW_KINDS, accepted, match_kind, starts, unclaimed, untagged
from kgstore.schema import MAX_TEXT, Field, Kind, Schema
from kgstore.value_index import Place, Row, ValueIndex
from kgstore.values import Match

MOST_TEXTS = 3_000_000  # in the index, at about 100 bytes each
_CODE = re.compile(r"[\d@]")


@dataclass(frozen=True)
class Scope:
    """Some of a graph's texts."""

    names: frozenset[str] = frozenset()  # the prefixes of kinds
    fields: frozenset[tuple[str, str]] = frozenset()  # such a prefix, and a property
    edges: frozenset[tuple[str, str]] = frozenset()  # a relation and a property
    codes: frozenset[tuple[str, str]] = frozenset()  # the fields in which each value has a digit or an @

    def __bool__(self) -> bool:
        return bool(self.names or self.fields or self.edges)

    def for_texts(self, texts: Iterable[str]) -> "Scope":
        """Without the fields that cannot hold them, so that few questions cost a scan of e-mail addresses."""
        return (
            self if any(map(_CODE.search, texts)) else Scope(self.names, self.fields - self.codes, self.edges)
        )


def scopes(schema: Schema, most: int = MOST_TEXTS) -> tuple[Scope, Scope]:
    """What the index has room for, and the rest. Names come first, and then the fields with few values."""
    parts: list[tuple[bool, int, str, Any]] = []
    codes = set()
    for kind in schema.all_kinds:
        label = schema.labels[kind.label]
        parts.append((False, label.count if kind.key or kind.name else 0, "names", kind.prefix))
        for key, own in _fields_under(schema, kind).items():
            parts.append((True, 0 if (key,) == kind.name else own.distinct, "fields", (kind.prefix, key)))
            if all(_CODE.search(str(text)) and " " not in str(text) for text in own.examples):
                codes.add((kind.prefix, key))
    for name, relation in schema.relations.items():
        parts += [
            (True, own.distinct, "edges", (name, key))
            for key, own in relation.fields.items()
            if _is_text(own)
        ]
    held: dict[str, set[Any]] = {"names": set(), "fields": set(), "edges": set()}
    rest: dict[str, set[Any]] = {"names": set(), "fields": set(), "edges": set()}
    for _, size, which, part in sorted(parts):
        (held if size <= most else rest)[which].add(part)
        most -= size if size <= most else 0
    return (
        Scope(*map(frozenset, held.values())),
        Scope(*map(frozenset, rest.values()), codes=frozenset(codes)),  # type: ignore[misc]
    )


def read_values(database: Database, schema: Schema) -> ValueIndex:
    """All of a small graph's texts, in memory."""
    rows: list[Row] = []
    Texts(database, schema).read(scopes(schema)[0], lambda found: rows.extend(list(found)))
    return ValueIndex.of(rows)


@dataclass(frozen=True)
class Texts:
    database: Database
    schema: Schema

    @collector_paused()
    def read(
        self, scope: Scope, add: Callable[[Iterable[Row]], None], wanted: Collection[str] | None = None
    ) -> None:
        """Give `add` the rows of each query: all, or those near a text whose lower case is `wanted`."""
        for kind in self._kinds(scope, wanted):
            keys = [key for key in _fields_under(self.schema, kind) if (kind.prefix, key) in scope.fields]
            if keys or kind.prefix in scope.names:
                self._read_kind(kind, kind.prefix in scope.names, keys, add, wanted)
        if scope.edges:
            self._read_edges(scope, add, wanted)

    def _kinds(self, scope: Scope, wanted: Collection[str] | None) -> list[Kind]:
        """Among many kinds, one scan tells which are worth a query of their own."""
        kinds = self.schema.all_kinds
        if wanted is None or len(scope.names | {prefix for prefix, _ in scope.fields}) <= FEW_KINDS:
            return list(kinds)
        keys = {key for _, key in scope.fields} | {
            key for k in kinds for key in (*k.keys, *k.name, *k.aliases)
        }
        query = f"""
            MATCH (n) WHERE any(key IN keys(n) WHERE key IN $keys
                AND any(text IN toStringList([] + n[key]) WHERE toLower({untagged("text")}) IN $wanted))
            UNWIND labels(n) AS label RETURN DISTINCT label"""
        # A name may be joined from several properties, or be a label and a key.
        parts = {part for text in wanted for part in (*starts(text, " "), text.rpartition(" ")[2])}
        rows = self.database.scan(query, {"keys": sorted(keys), "wanted": sorted(parts)}, list)
        labels = {row[0] for row in rows}
        return [kind for kind in kinds if kind.label in labels]

    def _read_kind(
        self,
        kind: Kind,
        named: bool,
        keys: list[str],
        add: Callable[[Iterable[Row]], None],
        wanted: Collection[str] | None,
    ) -> None:
        bare = untagged("text") if kind.naming == "rdf" else "text"
        # A lone name comes with the entity.
        keys = [key for key in keys if not (named and (key,) == kind.name and kind.naming != "rdf")]
        found = (
            "WHERE any(text IN [entity[1]] + entity[3] WHERE toLower(toStringOrNull(text)) IN $wanted) "
            "OR any(own IN texts WHERE any(text IN own WHERE toLower(text) IN $wanted))"
        )
        query = f"""
            {match_kind(self.schema, kind, "n")}
            WITH n, {entity_fields(self.schema, kind)} AS entity,
                [key IN $keys | [text IN toStringList([] + coalesce(n[key], [])) | {bare}]] AS texts
            {"" if wanted is None else found}
            RETURN entity + [texts, COUNT {{ (n)--() }} - COUNT {{ (n)-[:INFERRED]-() }}]"""
        parameters = {"keys": keys, "wanted": wanted and sorted(wanted)}
        self.database.scan(
            query, parameters, lambda records: add(self._node_rows(kind, named, keys, records))
        )

    def _node_rows(
        self, kind: Kind, named: bool, keys: list[str], records: Iterable[Record]
    ) -> Iterator[Row]:
        counts: Counter[tuple[str, Place]] = Counter()
        name_key = kind.name[0] if len(kind.name) == 1 else None

        @cache
        def places(labels: tuple[str, ...], types: tuple[str, ...]) -> tuple[Place, Place, list[Any]]:
            known = {
                label: self.schema.labels[label] for label in sorted(labels) if label in self.schema.labels
            }
            holders = [
                {o: own.fields[key] for o, own in known.items() if _is_text(own.fields.get(key))}
                for key in keys
            ]
            values = [
                (Place(tuple(held), key), {null for own in held.values() for null in own.nulls})
                if held
                else None
                for key, held in zip(keys, holders, strict=True)
            ]
            return Place((*known,), name_key, labels=types), Place((*known,), None, labels=types), values

        for ((id_, name, labels, aliases, texts, degree),) in records:
            entity = entity_of(self.schema, kind, id_, name, labels, aliases)
            own_name, other_name, values = places(tuple(labels), entity.labels)
            if named and (kind.key or kind.name):
                yield Row(entity.name, own_name, degree, entity)
            for alias in set(entity.aliases) - {entity.name} if named else ():
                yield Row(alias, other_name, degree, entity)
            for held, own in zip(values, texts, strict=True):
                for text in set(own) if held else ():
                    repeats = text == entity.name and (
                        held[0].key == name_key or (kind.loaded and text == id_ and held[0].key == kind.key)
                    )
                    if text and len(text) <= MAX_TEXT and text not in held[1] and not repeats:
                        counts[text, held[0]] += 1
        yield from (Row(text, place, count) for (text, place), count in counts.items())

    def _read_edges(
        self, scope: Scope, add: Callable[[Iterable[Row]], None], wanted: Collection[str] | None
    ) -> None:
        relations = {name: self.schema.relations[name] for name, _ in scope.edges}
        names = {(r.type, r.predicate[1] if r.predicate else None): name for name, r in relations.items()}
        keys: dict[str, list[str]] = {}
        for type_, key in sorted({(relations[name].type, key) for name, key in scope.edges}):
            keys.setdefault(type_, []).append(key)
        shown = [*unclaimed(self.schema, (), "a"), *unclaimed(self.schema, (), "b"), f"NOT {accepted('r')}"]
        query = f"""
            MATCH (a)-[r]->(b) WHERE $keys[type(r)] IS NOT NULL AND {" AND ".join(shown)}
            UNWIND $keys[type(r)] AS key UNWIND toStringList([] + r[key]) AS text
            WITH r, key, text WHERE 0 < size(text) <= {MAX_TEXT}
                {"AND toLower(text) IN $wanted" * (wanted is not None)}
            RETURN type(r), toStringOrNull(r[$predicates[type(r)]]), key, text, count(DISTINCT r)"""
        predicates = {r.type: r.predicate[0] for r in relations.values() if r.predicate}

        def rows(records: Iterable[Record]) -> Iterator[Row]:
            for type_, value, key, text, count in records:
                owners = dict.fromkeys(names.get((type_, part), "") for part in (value, None))
                held = [
                    o
                    for o in owners
                    if (o, key) in scope.edges and text not in relations[o].fields[key].nulls
                ]
                yield from [Row(text, Place(tuple(held), key, on_edge=True), count)] * bool(held)

        parameters = {"keys": keys, "predicates": predicates, "wanted": wanted and sorted(wanted)}
        self.database.scan(query, parameters, lambda records: add(rows(records)))


@dataclass(frozen=True)
class LiveValues:
    """An index, and the live graph for the texts that it has no room for or that may have changed.

    There a text is found in any letter case, but with its own accents and punctuation.
    """

    index: ValueIndex
    texts: Texts
    scopes: tuple[Scope, ...]
    replaces: bool  # the scopes cover all that the index holds, which is then only a source of spellings

    def find(self, texts: Collection[str]) -> dict[str, list[Match]]:
        indexed = self.index.find(texts)
        spellings = {*texts, *(match.text for matches in indexed.values() for match in matches)}
        rows: list[Row] = []
        for scope in filter(None, (scope.for_texts(texts) for scope in self.scopes)):
            self.texts.read(
                scope, lambda found: rows.extend(list(found)), {text.lower() for text in spellings}
            )
        live = ValueIndex.of(rows).find(texts) if rows else {}
        if self.replaces:
            return live
        return {
            text: indexed.get(text, []) + live.get(text, [])
            for text in texts
            if text in indexed or text in live
        }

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


def _fields_under(schema: Schema, kind: Kind) -> dict[str, Field]:
    """The text fields that a node of this kind may have, under any of its labels."""
    labels = (*schema.labels[kind.label].also, kind.label)
    return {key: own for label in labels for key, own in schema.labels[label].fields.items() if _is_text(own)}


def _is_text(found: Field | None) -> bool:
    return found is not None and found.type == "text" and not found.long
