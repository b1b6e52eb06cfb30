"""Choose how the nodes of each label get their ids and names."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from kgstore.columns import NAN, Column
from kgstore.errors import InputError
from kgstore.neo4j import naming
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.indexes import Indexes
from kgstore.neo4j.matching import key_of, match_kind
from kgstore.neo4j.survey import Group, columns_of
from kgstore.privacy import is_included
from kgstore.schema import ALIASES, JOINER, LOADED_LABEL, Kind, Overrides, Schema, as_tuple

Key = tuple[str, ...]

MARKS = 4  # properties in an id for reading only
FEW_SHARED = 20  # a key that is new may have this many shared values, each of which lengthens every query
MOST_SHARED = 10_000  # and a key that ids already rest on, this many


@dataclass(frozen=True)
class Precedent:
    """How ids were given before. They must stay the same, since verdicts and inferred edges hold them."""

    model: Sequence[Kind] = ()
    home: Sequence[Kind] = ()


@dataclass
class Kinds:
    """Takes the labels in turn, and gives each the nodes that no earlier one has taken."""

    database: Database
    overrides: Overrides
    frame: Schema  # says which nodes are shown
    groups: Mapping[str, list[Group]]  # by label
    indexes: Indexes
    precedent: Precedent
    keyed: list[Kind] = field(default_factory=list)
    keyless: list[Kind] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    owners: dict[tuple[str, ...], list[str]] = field(default_factory=dict)  # each group's kinds, by label
    _have_key: set[tuple[str, ...]] = field(default_factory=set)  # groups whose every node has some key
    _have_id: set[tuple[str, ...]] = field(default_factory=set)

    def choose(self) -> None:
        labels = sorted(self.groups, key=self._rank)
        for label in labels:
            if groups := [group for group in self.groups[label] if group.names not in self._have_key]:
                self._add_keyed(label, groups)
        for label in labels:
            if groups := [group for group in self.groups[label] if group.names not in self._have_id]:
                self._add_keyless(label, groups)

    def _rank(self, label: str) -> tuple[bool, bool, int, bool, int, str]:
        """A node goes to `load`'s label, a configured one, its former, a constrained one, the commonest."""
        before = [kind.label for kind in self.precedent.model or self.precedent.home]
        return (
            not self._is_loaded(label),
            not self.overrides.label(label).key,
            before.index(label) if label in before else len(before),
            label not in self.indexes.unique,
            -sum(group.count for group in self.groups[label]),
            label,
        )

    def _is_loaded(self, label: str) -> bool:
        return self.indexes.loaded and label == LOADED_LABEL

    def _add_keyed(self, label: str, groups: list[Group]) -> None:
        columns = columns_of(groups)
        unkeyed = self._described(label, groups, columns, ())
        found = (("id",), ()) if self._is_loaded(label) else self._key(unkeyed, groups, columns)
        if found is None:
            return
        key, shared = found
        if key[0] in columns and NAN in columns[key[0]].nulls:  # which equals nothing, so it finds no node
            shared = tuple(sorted({*shared, NAN}))
        kind = self._described(label, groups, columns, key).model_copy(update={"shared": shared})
        self.keyed.append(kind)
        for group in (group for group in self.groups[label] if group.names not in self._have_id):
            self.owners.setdefault(group.names, []).append(label)  # an earlier kind's namesakes may come here
        for group in groups:
            stored = [c.count + c.nulls.total() if (c := group.columns.get(part)) else 0 for part in key]
            if kind.loaded or min(stored) == group.count:
                self._have_key.add(group.names)
                self._have_id.update([] if shared else [group.names])
        if key not in self.indexes.unique.get(label, ()) and (label, key[0]) not in self.indexes.indexed:
            self.notes.append(_advise_index(kind))

    def _key(self, kind: Kind, groups: list[Group], columns: Mapping[str, Column]) -> tuple[Key, Key] | None:
        """The key, and those of its values that several nodes share."""
        label, count = kind.label, sum(group.count for group in groups)
        fit = {key: column for key, column in columns.items() if column.scalar and column.count}
        rank = {key: naming.key_rank(label, key, kind.name) for key, column in fit.items() if not column.long}
        model = [other.keys for other in self.precedent.model if other.label == label]
        home = [other.keys for other in self.precedent.home if other.label == label]
        constrained = sorted(
            self.indexes.unique.get(label, ()),
            key=lambda key: (
                key not in home,
                len(key),
                -fit.get(key[0], Column()).count,
                rank.get(key[0], 0),
            ),
        )
        given = as_tuple(self.overrides.label(label).key)
        for key in (given, *model, *constrained, *home):
            if not key or not set(key) <= fit.keys():
                continue
            shared = self._shared(kind, key, columns, MOST_SHARED)
            if key == given and shared != () and key not in (*model, *home):
                raise InputError(
                    f"[graph.labels.{label}]: two nodes share a value of {' + '.join(key)!r}. "
                    "Choose another key."
                )
            if shared is not None and (key[1:] or key == given or _mostly_distinct(fit[key[0]], shared)):
                return key, shared
        ranked = sorted(rank, key=lambda key: (rank[key], key))
        for part in ranked:
            plausible = rank[part] < naming.UNLIKELY or fit[part].strings
            if plausible and fit[part].count == count and self._shared(kind, (part,), columns, 0) == ():
                return (part,), ()
        for part in ranked:  # a few namesakes cost only themselves
            likely = rank[part] < naming.INCIDENTAL and 2 * fit[part].distinct > count
            if likely and (shared := self._shared(kind, (part,), columns, FEW_SHARED)) is not None:
                return (part,), shared
        return None

    def _shared(self, kind: Kind, key: Key, columns: Mapping[str, Column], most: int) -> Key | None:
        """The values of a key that several nodes have, or None if there are more than `most`."""
        first = columns[key[0]]
        if key in self.indexes.unique.get(kind.label, ()):
            # A constraint lets 1 stand beside "1", and ("a|b", "c") beside ("a", "b|c").
            joined = key[1:] and any(JOINER in text for part in key for text in columns[part].texts)
            if not joined and all(len(columns[part].types) == 1 for part in key):
                return ()
        repeated = sorted(text for text, count in (first.texts + first.nulls).items() if count > 1)
        if len(key) == 1 and len(repeated) > most:
            return None
        overlaps = any(other.shared and other.label in (kind.after or ()) for other in self.keyed)
        if len(key) == 1 and first.complete and not first.long and not overlaps:
            return tuple(repeated)
        trial = kind.model_copy(update={"key": key[0], "more_keys": key[1:]})
        query = f"""
            {match_kind(self._so_far(), trial, "n")} WITH {key_of(trial, "n")} AS key, count(*) AS nodes
            WHERE nodes > 1 RETURN key LIMIT $limit"""
        shared = sorted(row[0] for row in self.database.scan(query, {"limit": most + 1}, list))
        return tuple(shared) if len(shared) <= most else None

    def _add_keyless(self, label: str, groups: list[Group]) -> None:
        columns = columns_of(groups)
        keyed = next((kind for kind in self.keyed if kind.label == label), None)
        kind = self._described(label, groups, columns, keyed.keys if keyed else ())
        kind = kind.model_copy(update={"key": None, "more_keys": (), "text_key": False})
        others = sorted(kind.properties, key=lambda key: (-columns[key].distinct, key))
        options = dict.fromkeys((*kind.name, *(keyed.keys if keyed else ()), *others))
        marks = [key for key in options if key in columns and columns[key].scalar and not columns[key].long]
        trials = [
            kind.model_copy(update={"marks": tuple(marks[:n])}) for n in range(min(len(marks), MARKS) + 1)
        ]
        counts = ", ".join(f"count(DISTINCT {key_of(trial, 'n')})" for trial in trials)
        query = f"{match_kind(self._so_far(), kind, 'n')} RETURN count(n), {counts}"
        count, *distinct = self.database.scan(query, {}, list)[0]
        self._have_id.update(group.names for group in groups)
        if not count:
            return
        kind = trials[max(distinct.index(max(distinct)), min(len(marks), 1))]
        always = {key for key, column in columns.items() if column.count == sum(g.count for g in groups)}
        seekable = [key for key in kind.marks[:1] if key in always and (label, key) in self.indexes.indexed]
        indexed = dict.fromkeys([*seekable, *(key for key in kind.indexed if key not in kind.marks[:1])])
        self.keyless.append(
            kind.model_copy(update={"numbered": max(distinct) < count, "indexed": (*indexed,)})
        )
        for group in groups:
            self.owners.setdefault(group.names, []).append(label)
        reason = f"lack or share their {' + '.join(keyed.keys)}" if keyed else "have no key"
        self.notes.append(
            f"{count:,} {label} nodes {reason}. They can be asked about, but write-back leaves them out. "
            f"To change that, give each a unique property, and name it as `key` under [graph.labels.{label}]."
        )

    def _so_far(self) -> Schema:
        return self.frame.replace(kinds=self.keyed, keyless=self.keyless)

    def _described(self, label: str, groups: list[Group], columns: Mapping[str, Column], key: Key) -> Kind:
        """The kind that this key would give, with its name, aliases and properties."""
        given, loaded = self.overrides.label(label), self._is_loaded(label)
        rdf = is_rdf(label, columns)
        usable = {k: c for k, c in columns.items() if loaded or not (c.prose or "LIST<FLOAT>" in c.stored)}
        name, aliases = (("name",), [ALIASES]) if loaded else _names(label, groups, usable, key, rdf)
        name = name if given.name is None else as_tuple(given.name)
        name = tuple(part for part in name if part in columns)
        aliases = aliases if given.aliases is None else list(given.aliases)
        withheld = {part for group in groups for part in group.withheld}
        aliases = [part for part in aliases if part not in withheld]
        surrogates = [part for part in key if loaded or (len(key) == 1 and naming.is_surrogate(label, part))]
        hidden = {*surrogates, *(name if len(name) == 1 else ()), *aliases, *(["name"] * loaded)}
        wanted = [k for k in usable if k not in hidden] if given.properties is None else given.properties
        properties = [k for k in wanted if k in columns and is_wanted(self.overrides, groups, k)]
        seekable = [k for k in properties if columns[k].scalar and NAN not in columns[k].nulls]
        plain = len(name) <= 2 and all(columns[part].strings for part in name)
        return Kind(
            label=label,
            key=key[0] if key else None,
            more_keys=key[1:],
            name=name,
            aliases=tuple(aliases),
            properties=tuple(properties),
            indexed=tuple(k for k in seekable if (label, k) in self.indexes.indexed),
            text_key=loaded or (len(key) == 1 and set(columns[key[0]].stored) == {"STRING"}),
            loaded=loaded,
            naming="rdf" if rdf else "plain" if plain else "any",
            after=tuple(sorted({other for group in self.groups[label] for other in group.names} - {label})),
        )


def is_rdf(label: str, keys: Collection[str]) -> bool:
    return label == naming.RDF_LABEL and naming.RDF_KEY in keys


def is_wanted(overrides: Overrides, groups: Collection[Group], key: str) -> bool:
    return all(is_included(overrides, group.names, key) for group in groups if key in group.columns)


def _names(
    label: str, groups: list[Group], columns: Mapping[str, Column], key: Key, rdf: bool
) -> tuple[Key, list[str]]:
    """The properties that name a node, and those that hold its other names."""
    fit = [k for k, column in columns.items() if column.count and (column.scalar or rdf)]
    options = naming.names(label, fit, [k for k in fit if "STRING" in columns[k].types])
    name, aliases = next(iter(options), ()), naming.aliases(columns)
    text_key = len(key) == 1 and key[0] in columns and set(columns[key[0]].stored) == {"STRING"}
    ids = [
        k
        for k, column in columns.items()
        if re.fullmatch("(entity_?)?id", k, re.IGNORECASE) and column.strings
    ]
    readable = [k for k in ids if label in naming.BASE_LABELS or naming.reads_as_names(columns[k].texts)]
    nodes = sum(group.count for group in groups)
    if readable and (not name or (name != ("name",) and 2 * columns[name[0]].count < nodes)):
        return (readable[0],), aliases  # though a few also have a `title`, say
    if not name and text_key and not rdf:
        aliases.append(key[0])
    elif name and columns[name[0]].count < nodes:  # the rest may be named in another way
        aliases += [option[0] for option in options if len(option) == 1 and option != name] + readable
    return name, aliases


def _advise_index(kind: Kind) -> str:
    """A constraint cannot be made while nodes share a key."""
    nodes, keys = f"FOR (n:{quote(kind.label)})", ", ".join(f"n.{quote(key)}" for key in kind.keys)
    unique = f"CONSTRAINT {nodes} REQUIRE {f'({keys})' if kind.more_keys else keys} IS UNIQUE"
    return (
        f"{kind.label}.{' + '.join(kind.keys)} is the key but has no index, so each lookup scans the label. "
        f"To add one: CREATE {f'INDEX {nodes} ON ({keys})' if kind.shared else unique}"
    )


def _mostly_distinct(column: Column, shared: Key) -> bool:
    """Whether a property that was unique among a few nodes has not since turned out to be a category."""
    return not shared or 2 * column.distinct >= column.count
