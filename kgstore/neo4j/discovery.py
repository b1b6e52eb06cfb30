"""Find the schema of a database by reading it. This needs no plugin, and no right but to read."""

from dataclasses import dataclass

from kgstore.errors import InputError
from kgstore.graph import Step
from kgstore.neo4j import naming
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.matching import unclaimed
from kgstore.schema import (
    ALIASES,
    INFERRED,
    LOADED_CONSTRAINT,
    LOADED_LABEL,
    MAX_TEXT,
    STATE_LABEL,
    Kind,
    KindOverride,
    Overrides,
    Schema,
)

VECTOR = 32  # a list of this many numbers is an embedding
PROSE = 0.2  # a property is prose when this share of its values is longer than MAX_TEXT


@dataclass(frozen=True)
class Column:
    """One property over the nodes of one label."""

    count: int
    types: frozenset[str]
    long: int
    widest: int

    @property
    def scalar(self) -> bool:
        return not any(name.startswith("LIST") for name in self.types)

    @property
    def answerable(self) -> bool:
        floats = any(name.startswith("LIST<FLOAT") for name in self.types)
        numbers = any(name.startswith("LIST<INTEGER") for name in self.types) and self.widest >= VECTOR
        return not (floats or numbers or "POINT" in self.types or self.long > PROSE * self.count)


def discover(database: Database, overrides: Overrides | None = None) -> Schema:
    return _Discovery(database, overrides or Overrides()).schema()


class _Discovery:
    def __init__(self, database: Database, overrides: Overrides) -> None:
        self.database, self.overrides = database, overrides
        self.notes: list[str] = []
        self.kinds: list[Kind] = []
        included = overrides.include_labels or ()
        self.frame = Schema(kinds=(), types=(), excluded=overrides.exclude_labels, included=included)
        self.indexed: set[tuple[str, str]] = set()
        self.unique: set[tuple[str, str]] = set()
        self.loaded = False

    def schema(self) -> Schema:
        self._read_indexes()
        labels = [row[0] for row in self.database.read("CALL db.labels()") if row[0] != STATE_LABEL]
        types = sorted(row[0] for row in self.database.read("CALL db.relationshipTypes()"))
        self._check(labels, types)
        failed = []
        for label in self._ordered(labels):
            if kind := self._kind(label):
                self.kinds.append(kind)
            else:
                failed.append(label)
        for label in failed:
            if left := self._count(label):  # other labels may have taken its nodes
                self.notes.append(
                    f"{left:,} {label} nodes are left out: no property is a unique key for them. "
                    f"Give them one, and name it as `key` under [graph.labels.{label}] if it is not found."
                )
        found = {"kinds": tuple(self.kinds), "types": self._types(types), "notes": tuple(self.notes)}
        return Schema(**{**dict(self.frame), **found, "nulls": self.overrides.nulls})

    def _read_indexes(self) -> None:
        try:
            rows = self.database.read(
                "SHOW RANGE INDEXES YIELD entityType, labelsOrTypes, properties, owningConstraint "
                "WHERE entityType = 'NODE' AND size(properties) = 1"
            )
        except InputError:
            self.notes.append("This user may not list indexes, so keys were found from the data.")
            return
        for _, (label,), (key,), constraint in rows:
            self.indexed.add((label, key))
            self.loaded |= constraint == LOADED_CONSTRAINT
            if constraint:
                self.unique.add((label, key))

    def _check(self, labels: list[str], types: list[str]) -> None:
        """A misspelt name in the configuration would otherwise hide nothing, in silence."""
        given = self.overrides
        named = {
            "label": {*given.labels, *(given.include_labels or ()), *given.exclude_labels} - set(labels),
            "relationship type": {*(given.include_types or ()), *given.exclude_types} - set(types),
        }
        for what, unknown in named.items():
            self.notes += [
                f"The configuration names a {what} that is not there: {n}." for n in sorted(unknown)
            ]

    def _types(self, types: list[str]) -> tuple[str, ...]:
        given = self.overrides
        wanted = set(types if given.include_types is None else given.include_types) & set(types)
        wanted -= {INFERRED, *given.exclude_types}
        odd = sorted(name for name in wanted if Step.parse(name).reverse)
        self.notes += [f"The type {name} is left out: ~ marks a reversed relation." for name in odd]
        return tuple(sorted(wanted - set(odd)))

    def _ordered(self, labels: list[str]) -> list[str]:
        """A node with several labels goes to `load`'s, a configured, a constrained, or the commoner one."""
        constrained, included = {label for label, _ in self.unique}, self.frame.included

        def rank(label: str) -> tuple[bool, bool, bool, int, str]:
            count = self.database.read(f"MATCH (n:{quote(label)}) RETURN count(n)")[0][0]
            keyed = self.overrides.labels.get(label, KindOverride()).key
            return not self._is_loaded(label), not keyed, label not in constrained, -count, label

        wanted = (name for name in labels if not included or name in included or self._is_loaded(name))
        return sorted((name for name in wanted if name not in self.frame.excluded), key=rank)

    def _is_loaded(self, label: str) -> bool:
        return self.loaded and label == LOADED_LABEL

    def _match(self, label: str) -> str:
        """The nodes with this label that no kind has taken yet."""
        conditions = unclaimed(self.frame, self.kinds, "n") or ["true"]
        return f"MATCH (n:{quote(label)}) WHERE {' AND '.join(conditions)}"

    def _count(self, label: str) -> int:
        return self.database.scan(f"{self._match(label)} RETURN count(n)", {}, list)[0][0]

    def _columns(self, label: str) -> dict[str, Column]:
        query = f"""
            {self._match(label)} UNWIND keys(n) AS key WITH key, n[key] AS value
            RETURN key, count(*), collect(DISTINCT valueType(value)),
                count(CASE WHEN value IS :: STRING AND size(toStringOrNull(value)) > {MAX_TEXT} THEN 1 END),
                max(size([] + value))"""
        return {
            key: Column(count, frozenset(name.replace(" NOT NULL", "") for name in types), long, widest)
            for key, count, types, long, widest in sorted(map(tuple, self.database.scan(query, {}, list)))
        }

    def _kind(self, label: str) -> Kind | None:
        if not (count := self._count(label)):
            return None
        columns, given = self._columns(label), self.overrides.labels.get(label, KindOverride())
        name = (given.name,) if isinstance(given.name, str) else given.name
        for key in (given.key, *(name or ()), *(given.aliases or ()), *(given.properties or ())):
            if key is not None and key not in columns:
                raise InputError(
                    f"[graph.labels.{label}] names {key!r}, which no {label} node has. "
                    f"They have: {', '.join(columns)}."
                )
        allowed = {key: c for key, c in columns.items() if not self._excluded(label, key)}
        usable = {key: c for key, c in allowed.items() if c.answerable or self._is_loaded(label)}
        aliases = naming.aliases(usable)
        if self._is_loaded(label):
            key, name, aliases = "id", name or ("name",), [ALIASES]
            hidden = {key, "name"}
        else:
            options = naming.names(label, [key for key, column in usable.items() if column.scalar])
            name = next(iter(options), ()) if name is None else name
            if not (key := self._key(label, allowed, count, given.key, name)):
                return None
            if not name and columns[key].types == {"STRING"}:
                aliases.append(key)
            elif name and columns[name[0]].count < count:  # the rest may be named in another way
                aliases += [option[0] for option in options if len(option) == 1 and option != name]
            hidden = {key} if naming.is_surrogate(label, key) else set()
        aliases = list(given.aliases) if given.aliases is not None else aliases
        hidden |= {*(name if len(name) == 1 else ()), *aliases}
        properties = [key for key in usable if key not in hidden and self._included(label, key)]
        properties = properties if given.properties is None else list(given.properties)
        if left := [key for key in allowed if key not in usable and key not in properties]:
            self.notes.append(f"{label}: vectors, points and long text are left out ({', '.join(left)}).")
        return Kind(
            label=label,
            key=key,
            name=name,
            aliases=tuple(aliases),
            properties=tuple(properties),
            indexed=tuple(key for key in properties if (label, key) in self.indexed and columns[key].scalar),
            text_key=columns[key].types == {"STRING"},
            loaded=self._is_loaded(label),
        )

    def _excluded(self, label: str, key: str) -> bool:
        return not {key, f"{label}.{key}"}.isdisjoint(self.overrides.exclude_properties)

    def _included(self, label: str, key: str) -> bool:
        listed = self.overrides.include_properties
        return listed is None or not {key, f"{label}.{key}"}.isdisjoint(listed)

    def _key(
        self, label: str, columns: dict[str, Column], count: int, given: str | None, name: tuple[str, ...]
    ) -> str | None:
        """The configured key, else a uniqueness constraint, else a property that the data shows to be one."""
        if given and (label, given) not in self.unique and not self._is_unique(label, given):
            raise InputError(
                f"[graph.labels.{label}]: two nodes share a value of {given!r}. Choose another key."
            )
        rank = {
            key: naming.key_rank(label, key, name) for key, c in columns.items() if c.scalar and not c.long
        }
        ranked = sorted(
            rank, key=lambda key: ((label, key) not in self.unique, -columns[key].count, rank[key])
        )

        def fits(key: str) -> bool:
            plausible = rank[key] < naming.UNLIKELY or columns[key].types == {"STRING"}
            complete = plausible and columns[key].count == count
            return (label, key) in self.unique or (complete and self._is_unique(label, key))

        key = given or next(filter(fits, ranked), None)
        if key and key in columns and columns[key].count < count:
            self.notes.append(
                f"{count - columns[key].count:,} {label} nodes have no {key}, and are left out."
            )
        if key and (label, key) not in self.indexed:
            self.notes.append(
                f"{label}.{key} is the key but has no index, so each lookup scans the label. To add one: "
                f"CREATE CONSTRAINT FOR (n:{quote(label)}) REQUIRE n.{quote(key)} IS UNIQUE"
            )
        return key

    def _is_unique(self, label: str, key: str) -> bool:
        value = f"n.{quote(key)}"
        query = f"{self._match(label)} RETURN count({value}) = count(DISTINCT toStringOrNull({value}))"
        return self.database.scan(query, {}, list)[0][0]
