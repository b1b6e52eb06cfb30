"""Find the schema of a database by reading it. This needs no plugin, and no right but to read."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import partial

from kgstore.bulk import collector_paused
from kgstore.columns import NULLS, Column, field_of, is_ambiguous_date
from kgstore.configured import What, check_names, mentions
from kgstore.errors import InputError
from kgstore.graph import Step
from kgstore.neo4j import naming
from kgstore.neo4j.connection import Database
from kgstore.neo4j.cypher import quote
from kgstore.neo4j.indexes import read_indexes
from kgstore.neo4j.kinds import Kinds, Precedent, is_rdf, is_wanted
from kgstore.neo4j.matching import LANGUAGE_TAG
from kgstore.neo4j.relations import Relations
from kgstore.neo4j.survey import NODES, Group, all_match, columns_of, survey
from kgstore.schema import (
    ALIASES,
    INFERRED,
    LOADED_LABEL,
    STATE_LABEL,
    TERM_LABEL,
    Field,
    Label,
    Overrides,
    Schema,
    TypeOverrides,
    as_tuple,
)


@collector_paused()
def discover(
    database: Database,
    overrides: Overrides | None = None,
    precedent: Precedent | None = None,
    matched: Collection[str] = (),
) -> Schema:
    """`matched` holds the configuration's names that have been in this database, and so are not misspelt."""
    return _Discovery(database, overrides or Overrides()).schema(precedent or Precedent(), matched)


class _Discovery:
    def __init__(self, database: Database, overrides: Overrides) -> None:
        self.database, self.overrides = database, overrides
        self.notes: list[str] = []
        self.guesses: list[str] = []
        self.nulls = ("", *(NULLS if overrides.nulls is None else overrides.nulls))
        self.labels = {row[0] for row in database.read("CALL db.labels()")} - {STATE_LABEL}
        self.types = {row[0] for row in database.read("CALL db.relationshipTypes()")} - {INFERRED}
        self.synonyms = self._synonyms() if TERM_LABEL in self.labels else {}
        included = overrides.include_labels or ()
        self.frame = Schema(
            kinds=(),
            types=(),
            excluded=(*overrides.exclude_labels, *(self.labels & {TERM_LABEL})),
            included=included,
            tools=tuple(sorted(label for label in self.labels - {*included} if naming.is_tool(label))),
        )

    def schema(self, precedent: Precedent, matched: Collection[str]) -> Schema:
        indexes = read_indexes(self.database)
        if not indexes.listed:
            self.notes.append("This user may not list indexes, so keys were found from the data.")
        groups = survey(self.database, NODES, self.overrides, self.nulls, self._is_shown)
        by_label = self._by_label(groups)
        counts = {label: sum(group.count for group in own) for label, own in by_label.items()}
        relations = Relations(self.database, self.overrides, self.frame, counts, self.nulls, self._fields)
        relations.read(self._wanted_types())
        if any(STATE_LABEL not in group.names for group in groups):
            self._check(groups, relations, matched)
        kinds = Kinds(self.database, self.overrides, self.frame, by_label, indexes, precedent)
        kinds.choose()
        labels = {label: self._label(label, own, kinds, relations) for label, own in by_label.items()}
        self._note_unread(groups, relations.groups)
        seen = {null for label in labels.values() for field in label.fields.values() for null in field.nulls}
        nulls = (
            tuple(null for null in NULLS if null in seen) if self.overrides.nulls is None else self.nulls[1:]
        )
        if nulls and self.overrides.nulls is None:
            self.guesses.append(f"{' or '.join(nulls)} as a value means that there is none.")
        withheld = {
            label: sorted({k for group in own for k in group.withheld}) for label, own in by_label.items()
        }
        found = {
            "kinds": kinds.keyed,
            "keyless": kinds.keyless,
            "types": relations.trained,
            "nulls": nulls,
            "labels": labels,
            "relations": {
                name: relation.model_copy(update={"synonyms": self.synonyms.get(name, ())})
                for name, relation in sorted(relations.found.items())
            },
            "withheld": {label: keys for label, keys in withheld.items() if keys},
            "guesses": (*self.guesses, *relations.guesses),
            "notes": (*self.notes, *kinds.notes),
        }
        return self.frame.replace(**found)

    def _is_shown(self, group: Group) -> bool:
        labels, frame = set(group.names), self.frame
        wanted = labels.intersection(frame.included) if frame.included else labels
        return bool(wanted) and labels.isdisjoint((STATE_LABEL, *frame.excluded, *frame.tools))

    def _by_label(self, groups: Iterable[Group]) -> dict[str, list[Group]]:
        by_label = defaultdict(list)
        for group in filter(self._is_shown, groups):
            for label in group.names:
                by_label[label].append(group)
        return dict(sorted(by_label.items()))

    def _wanted_types(self) -> list[str]:
        given = self.overrides
        wanted = self.types.intersection(self.types if given.include_types is None else given.include_types)
        wanted -= set(given.exclude_types)
        odd = sorted(name for name in wanted if Step.parse(name).reverse)
        self.notes += [f"The type {name} is left out: ~ marks a reversed relation." for name in odd]
        return sorted(wanted - set(odd))

    def _check(self, groups: list[Group], relations: Relations, matched: Collection[str]) -> None:
        properties = self._property_names(groups, relations)
        types = {INFERRED, *self.types, *relations.found, *relations.excluded}
        present: dict[What, set[str]] = {
            "label": self.labels,
            "relationship type": types,
            "property": properties,
        }
        self.notes += check_names(self.overrides, present, matched)
        for label, given in self.overrides.labels.items():
            withheld = {key for group in groups if label in group.names for key in group.withheld}
            for key in withheld.intersection((*as_tuple(given.key), *as_tuple(given.name))):
                raise InputError(
                    f"[graph.labels.{label}] names {key!r}, which is a secret or is excluded. "
                    "Choose another property, or list it in graph.allow_secrets."
                )

    def _property_names(self, nodes: list[Group], relations: Relations) -> set[str]:
        """Each way in which the configuration may name a property: as `key`, and as `Owner.key`."""
        keys = {row[0] for row in self.database.read("CALL db.propertyKeys()")}
        owned: dict[str, set[str]] = defaultdict(set)
        for group in (*nodes, *relations.groups):
            for name in group.names:
                owned[name] |= group.keys
        for name, relation in relations.found.items():
            owned[name] |= owned[relation.type]
        named = {name.rpartition(".")[0] for _, what, name in mentions(self.overrides) if what == "property"}
        for type_ in named & (self.types - {group.names[0] for group in relations.groups}):
            owned[type_] |= keys  # its edges were not read, so any key may be right
        return keys | {f"{owner}.{key}" for owner, own in owned.items() for key in own}

    def _label(self, label: str, groups: list[Group], kinds: Kinds, relations: Relations) -> Label:
        owners = {owner for group in groups for owner in kinds.owners.get(group.names, ())}
        own = [kind for kind in (*kinds.keyed, *kinds.keyless) if kind.label in owners]
        columns = columns_of(groups)
        essential = {key for kind in own for key in (*kind.keys, *kind.name, *kind.aliases)}
        columns = {k: c for k, c in columns.items() if k in essential or is_wanted(self.overrides, groups, k)}
        names = [kind.name for kind in own] + [(key,) for kind in own if kind.name for key in kind.aliases]
        name = next((name for name in names if name and set(name) <= columns.keys()), ())

        wanted: TypeOverrides = {key: "text" for key in name if "STRING" in columns[key].types}
        also = Counter[str]()
        for group in groups:
            also.update(dict.fromkeys(group.names, group.count))
        count = also.pop(label)
        for owner in (*also, label):
            wanted |= self.overrides.label(owner).types
        fields = self._fields(label, f"MATCH (x:{quote(label)})", columns, wanted)
        if any(kind.naming == "rdf" for kind in own):
            fields = {key: _untagged(field, columns[key]) for key, field in fields.items()}

        base = self.overrides.label(label).base
        if base is None:
            base = label in naming.BASE_LABELS or is_rdf(label, columns)
            if base and also and not (label == LOADED_LABEL and kinds.indexes.loaded):
                self.guesses.append(
                    f"{label} is a base label: the other labels of its nodes are their types."
                )
        loops = sum(any(e.head == e.tail == label for e in r.ends) for r in relations.found.values())
        return Label(
            count=count,
            fields=fields,
            key=next((kind.keys for kind in own if set(kind.keys) <= columns.keys()), ()),
            name=name,
            kinds=tuple(dict.fromkeys(kind.label for kind in own)),
            also=dict(sorted(also.items())),
            base=base,
            roles=relations.roles(label) if loops > 1 and (base or len(kinds.groups) == 1) else (),
        )

    def _fields(
        self, owner: str, match: str, columns: Mapping[str, Column], wanted: TypeOverrides
    ) -> dict[str, Field]:
        fields = {}
        for key, column in columns.items():
            everywhere = partial(all_match, self.database, match, key, column, nulls=self.nulls)
            field = field_of(key, column, wanted.get(key), everywhere)
            fields[key] = field.model_copy(update={"synonyms": self.synonyms.get(key, ())})
            if key not in wanted and field.stored_as_text:
                order = {"dmy": ", day first", "mdy": ", month first"}.get(field.form or "", "")
                self.guesses.append(f"{owner}.{key} is a {field.type} stored as text{order}.")
            elif key not in wanted and field.type == "text" and is_ambiguous_date(column):
                self.notes.append(
                    f"{owner}.{key} is read as text, since its dates may begin with the day or the month. "
                    'Give it "dmy" or "mdy" in `types`.'
                )
        return fields

    def _note_unread(self, nodes: list[Group], edges: list[Group]) -> None:
        groups = [*filter(self._is_shown, nodes), *edges]
        if secrets := _qualified((group, group.secrets) for group in groups):
            self.notes.append(
                f"Secrets are left out: {secrets}. To read one, list it in graph.allow_secrets."
            )
        if unreadable := _qualified((group, group.unreadable) for group in groups):
            self.notes.append(f"Vectors, points and bytes are left out: {unreadable}.")
        if bare := sum(group.count for group in nodes if not group.names and not self.frame.included):
            self.notes.append(f"{bare:,} nodes have no label, and are left out. Give them one.")
        if self.frame.tools:
            self.guesses.append(
                f"Other programs keep their settings under {', '.join(self.frame.tools)}, which is left out."
            )

    def _synonyms(self) -> dict[str, tuple[str, ...]]:
        query = f"MATCH (n:{TERM_LABEL}) RETURN n.term, toStringList([n.name] + coalesce(n.{ALIASES}, []))"
        return {term: tuple(filter(None, names)) for term, names in self.database.scan(query, {}, list)}


def _qualified(found: Iterable[tuple[Group, set[str]]]) -> str:
    """Each property under the first of its labels."""
    return ", ".join(sorted({f"{group.names[0]}.{key}" for group, keys in found for key in keys}))


def _untagged(field: Field, column: Column) -> Field:
    """neosemantics can keep the language of each text, as in `white@en`."""
    if field.type != "text" or not any(re.fullmatch(LANGUAGE_TAG, text) for text in column.texts):
        return field
    examples = (re.sub(r"@[a-z]{2,3}(-\w+)*$", "", str(text)) for text in field.examples)
    return field.model_copy(
        update={"form": "tagged", "clean": False, "examples": (*dict.fromkeys(examples),)}
    )
