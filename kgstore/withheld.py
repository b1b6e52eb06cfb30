"""Today's exclusions and secrets, applied to a model that was trained before them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kgstore.graph import VALUE_PREFIX, Entity
from kgstore.privacy import is_included, is_withheld
from kgstore.schema import Kind, Overrides, Schema, property_relation
from kgstore.snapshot import Snapshot


@dataclass(frozen=True)
class Withheld:
    """What a model knows and may no longer show, suggest, predict or give as evidence."""

    relations: frozenset[str] = frozenset()
    entities: frozenset[str] = frozenset()  # by id, property values among them

    def __bool__(self) -> bool:
        return bool(self.relations or self.entities)


@dataclass(frozen=True)
class Restriction:
    stored: Schema  # the model's
    today: Schema
    overrides: Overrides

    def schema(self) -> Schema:
        """The model's ids and relations, less what is now left out, with today's namesakes and types."""
        stored, today = self.stored, self.today
        current = {(kind.label, kind.keys): kind for kind in today.kinds}
        kinds = [
            self._narrowed(kind, current.get((kind.label, kind.keys)))
            for kind in stored.kinds
            if kind.loaded or not any(self._hides(kind.label, key) for key in kind.keys)
        ]
        taken = {kind.label for kind in kinds}
        kinds += [kind for kind in today.kinds if kind.label not in taken]
        types = [name for name in stored.types if not self._hides_relation(name)]
        gone = {name: stored.relations[name] for name in types if name in stored.relations}
        same_ids = [key for kind in kinds if (key := (kind.label, kind.keys))[0] in today.labels] == [
            *current
        ]
        return today.replace(
            kinds=kinds,
            types=types,
            relations={name: r.model_copy(update={"ends": ()}) for name, r in gone.items()} | today.relations,
            excluded=tuple(dict.fromkeys((*today.excluded, *stored.excluded))),
            included=today.included or stored.included,
            nulls=stored.nulls,
            stale=today.stale or not same_ids,
        )

    def withheld(self, snapshot: Snapshot) -> Withheld:
        """A property that one label now hides is hidden for all, since the model has mixed their values."""
        types = set(self.stored.types)
        relations = {name for name in types if self._hides_relation(name)}
        for kind in self.stored.all_kinds:
            hidden = (key for key in kind.properties if self._leaves_out(kind.label, key))
            relations.update(property_relation(key, types) for key in hidden)
        hides = self._entity_test()
        if not relations and hides is None:
            return Withheld()
        gone = np.array([bool(hides and hides(node)) for node in snapshot.nodes], bool)
        heads, steps, tails = snapshot.triples.T
        visible = ~gone[heads] & ~np.array([name in relations for name in snapshot.relations], bool)[steps]
        unheld = np.array([id_.startswith(VALUE_PREFIX) for id_ in snapshot.ids], bool)
        unheld[tails[visible]] = False
        entities = frozenset(snapshot.ids[at] for at in np.flatnonzero(gone | unheld))
        return Withheld(frozenset(relations.intersection(snapshot.relations)), entities)

    def held(self, snapshot: Callable[[], Snapshot]) -> list[str]:
        """The names of what the model's files hold and may not. The snapshot is read only if it is needed."""
        stored = self.stored
        owned = {
            (k.label, key) for k in stored.all_kinds for key in (*k.keys, *k.name, *k.aliases, *k.properties)
        }
        owned |= {(name, key) for name, label in stored.labels.items() for key in label.fields}
        owned |= {(name, key) for name, relation in stored.relations.items() for key in relation.fields}
        trained = {(kind.label, key) for kind in stored.all_kinds for key in kind.properties}
        names = {
            f"{owner}.{key}"
            for owner, key in owned
            if (self._leaves_out if (owner, key) in trained else self._hides)(owner, key)
        }
        names |= set(filter(self._hides_relation, stored.types))
        if self._labels_changed():
            for labels in {self._labels(node) for node in snapshot().nodes} - {()}:
                if not self._shows(labels):
                    names |= set(labels).intersection(self.today.excluded) or set(labels)
        return sorted(names)

    def _narrowed(self, kind: Kind, current: Kind | None) -> Kind:
        properties = tuple(key for key in kind.properties if not self._leaves_out(kind.label, key))
        if current:
            return current.model_copy(update={"properties": properties})
        name, aliases = (
            [k for k in keys if not self._hides(kind.label, k)] for keys in (kind.name, kind.aliases)
        )
        return kind.model_copy(update={"properties": properties, "name": (*name,), "aliases": (*aliases,)})

    def _hides(self, owner: str, key: str) -> bool:
        if self._is_read(owner, key):  # perhaps by leave of another label of its nodes
            return False
        return key in self.today.withheld.get(owner, ()) or is_withheld(self.overrides, [owner], key)

    def _leaves_out(self, label: str, key: str) -> bool:
        others = self.today.labels[label].also if label in self.today.labels else ()
        included = self._is_read(label, key) or is_included(self.overrides, [label, *others], key)
        return self._hides(label, key) or not included

    def _is_read(self, owner: str, key: str) -> bool:
        found = self.today.labels.get(owner) or self.today.relations.get(owner)
        return found is not None and key in found.fields

    def _hides_relation(self, name: str) -> bool:
        """A generic type is gone from today's schema where one of its predicates is excluded."""
        type_, given, today = self.stored.relation(name).type, self.overrides, self.today.relations
        if not {name, type_}.isdisjoint(given.exclude_types):
            return True
        if given.include_types is not None and type_ not in given.include_types:
            return True
        return name == type_ and name not in today and any(r.type == type_ for r in today.values())

    def _entity_test(self) -> Callable[[Entity], bool] | None:
        """Whether a node is left out, or has an id or a name that is. None if no node can be."""
        exposed = {
            kind.prefix
            for kind in self.stored.all_kinds
            for key in (*(() if kind.loaded else kind.keys), *kind.marks, *kind.name, *kind.aliases)
            if self._hides(kind.label, key)
        }
        if not exposed and not self._labels_changed():
            return None

        def hides(node: Entity) -> bool:
            kind = None if node.id.startswith(VALUE_PREFIX) else self.stored.kind_of(node.id)
            return kind is not None and (kind.prefix in exposed or not self._shows(self._labels(node)))

        return hides

    def _labels_changed(self) -> bool:
        stored, today = self.stored, self.today
        narrowed = today.included and not (stored.included and set(stored.included) <= set(today.included))
        return bool(narrowed or {*today.excluded, *today.tools} - {*stored.excluded, *stored.tools})

    def _labels(self, node: Entity) -> tuple[str, ...]:
        """With the label of its kind, which an entity omits where that is a base."""
        kind = None if node.id.startswith(VALUE_PREFIX) else self.stored.kind_of(node.id)
        return (kind.label, *node.labels) if kind else ()

    def _shows(self, labels: tuple[str, ...]) -> bool:
        today = self.today
        wanted = not today.included or not set(labels).isdisjoint(today.included)
        return wanted and set(labels).isdisjoint((*today.excluded, *today.tools))
