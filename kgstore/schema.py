"""How nodes, relationships and properties appear as entities and relations."""

from collections.abc import Collection
from functools import cached_property
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict

from kgstore.graph import VALUE_PREFIX

INFERRED = "INFERRED"
LOADED_LABEL = "Entity"
LOADED_CONSTRAINT = "reasoner_entity_id"  # tells our Entity nodes from an owner's
STATE_LABEL = "ReasonerState"
TERM_LABEL = "ReasonerTerm"  # a loaded node that only gives a relation or a property its names
RESERVED_LABELS = {LOADED_LABEL, STATE_LABEL, TERM_LABEL}
ALIASES = "aliases"
NAME_PROPERTIES = ("name", "title", "full_name", "fullname", "display_name", "displayname", "desc")
MAX_ID = 2_000  # characters in an id or a name; Neo4j's index takes keys of about 8 kB
MAX_TEXT = 200  # characters; a longer property value is prose, and no answer
JOINER = "|"  # between the values of a key or of marks, in an id

FieldType: TypeAlias = Literal["text", "number", "date", "boolean"]
Form: TypeAlias = Literal["grouped", "ymd", "dmy", "mdy", "tagged"]


def property_relation(key: str, types: Collection[str]) -> str:
    """The relation that a property stands for: its key, unless a relationship type has that name."""
    return f"{key} (property)" if key in types or key.startswith("~") else key


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Kind(Strict):
    """The nodes that get their ids from one label.

    With a key, an id is the label, a colon and the key. With none it is the label, `#` and the marks, and
    serves for reading only.
    """

    label: str
    key: str | None
    name: tuple[str, ...] = ()  # joined by spaces; with none, the name is "Label key"
    aliases: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()  # those that training reads as relations
    indexed: tuple[str, ...] = ()  # the properties that have an index and never hold a list
    text_key: bool = False  # the key is one property, and always a string
    loaded: bool = False  # written by `load`, where the id is the key itself
    more_keys: tuple[str, ...] = ()  # the rest of a composite key
    shared: tuple[str, ...] = ()  # keys that several nodes have, which are then not of this kind
    marks: tuple[str, ...] = ()  # with no key: the properties that tell the nodes apart
    numbered: bool = False  # the marks do not suffice, so Neo4j's number for the node follows them
    naming: Literal["any", "plain", "rdf"] = "any"  # "plain": the name's properties hold only real texts
    after: tuple[str, ...] | None = None  # the labels that its nodes may also have; None for any

    @property
    def prefix(self) -> str:
        prefix = "" if self.loaded else self.label + ("#" if self.key is None else ":")
        return f"`{self.label}`{prefix[-1]}" if prefix.startswith(VALUE_PREFIX) else prefix

    @property
    def keys(self) -> tuple[str, ...]:
        return () if self.key is None else (self.key, *self.more_keys)


class Field(Strict):
    """One property of a label or a relation. On a large graph its statistics come from a sample."""

    type: FieldType
    is_list: bool = False
    stored_as_text: bool = False  # a number, date or boolean that some or all nodes keep in a string
    clean: bool = False  # every stored value has exactly this type, and none stands for "none"
    clock: Literal["local", "zoned"] | None = None  # of a date that is more than a day
    form: Form | None = None  # of a text such as "$1,200", "1996/7/4", "4.7.1996", "7/4/1996" or "white@en"
    nulls: tuple[str, ...] = ()  # the texts in it that mean "none"
    long: bool = False  # prose, which can be searched and shown but is not in the value index
    count: int = 0  # of the nodes or edges that have a value
    distinct: int = 0
    least: float | str | None = None  # of a number or a date
    most: float | str | None = None
    examples: tuple[bool | int | float | str, ...] = ()  # the commonest values, and all if they are few
    synonyms: tuple[str, ...] = ()  # what the graph itself calls it


class Label(Strict):
    """The nodes that have one label, whatever their others."""

    count: int
    fields: dict[str, Field] = {}  # all that a query may read, the key and the name among them
    key: tuple[str, ...] = ()  # the properties that identify a node, if any do
    name: tuple[str, ...] = ()  # the properties that name it
    kinds: tuple[str, ...] = ()  # the labels of the kinds that give its nodes their ids
    also: dict[str, int] = {}  # how many of its nodes have each other label
    base: bool = False  # such as `__Entity__`: it says nothing of a node, whose other labels are its types
    roles: tuple[tuple[tuple[str, ...], int], ...] = ()  # of a base: the commonest sets of steps, counted


class Ends(Strict):
    """The edges of one relation between two labels."""

    head: str
    tail: str
    edges: int
    heads: int  # distinct
    tails: int


class Relation(Strict):
    type: str  # in Neo4j
    predicate: tuple[str, str] | None = None  # the property and value that pick it out of a generic type
    ends: tuple[Ends, ...] = ()
    fields: dict[str, Field] = {}
    symmetric: bool = False
    ended_by: str | None = None  # the property that holds when an edge ended
    synonyms: tuple[str, ...] = ()  # what the graph itself calls it


class Schema(Strict):
    """A node belongs to the first of `kinds` whose label and key it has, or else to one of `keyless`."""

    kinds: tuple[Kind, ...]
    types: tuple[str, ...]  # the relations that training reads: a generic type gives way to its predicates
    keyless: tuple[Kind, ...] = ()
    excluded: tuple[str, ...] = ()  # a node with one of these labels is left out
    included: tuple[str, ...] = ()  # if there are any, so is a node with none of these
    tools: tuple[str, ...] = ()  # labels under which other programs keep their own settings
    nulls: tuple[str, ...] = ()  # property values that mean "none"
    labels: dict[str, Label] = {}
    relations: dict[str, Relation] = {}
    withheld: dict[str, tuple[str, ...]] = {}  # for each label, its secret and excluded properties
    stale: bool = False  # a large database has changed since, so nothing may rest on its counts or ends
    guesses: tuple[str, ...] = ()  # what was concluded from names and values, and may be wrong
    notes: tuple[str, ...] = ()  # what was left out and why, and which indexes are missing

    @cached_property
    def all_kinds(self) -> tuple[Kind, ...]:
        return *self.kinds, *self.keyless

    @cached_property
    def properties(self) -> dict[str, str]:
        """The property key behind each relation that is not a relationship type."""
        types = set(self.types)
        return {property_relation(key, types): key for kind in self.all_kinds for key in kind.properties}

    @cached_property
    def bases(self) -> frozenset[str]:
        return frozenset(name for name, label in self.labels.items() if label.base)

    def replace(self, **changes: Any) -> "Schema":
        """`model_copy` would keep what was worked out from the old fields."""
        return Schema.model_validate({name: getattr(self, name) for name in Schema.model_fields} | changes)

    def relation(self, name: str) -> Relation:
        """A schema from an older model names its types and says no more of them."""
        return self.relations.get(name) or Relation(type=name)

    def kinds_under(self, labels: Collection[str]) -> list[Kind]:
        """In their order, the kinds that a node may be of if it has one of these labels."""
        if any(label not in self.labels for label in labels):
            return list(self.all_kinds)
        owners = {owner for label in labels for owner in self.labels[label].kinds}
        if self.stale:
            owners.update(labels, *(self.labels[label].also for label in labels))
        return [kind for kind in self.all_kinds if kind.label in owners]

    def is_within(self, label: str, other: str) -> bool:
        """Whether every node of one label has the other."""
        nodes = self.labels.get(label)
        return label == other or (nodes is not None and nodes.also.get(other) == nodes.count)

    def kind_of(self, id_: str) -> Kind | None:
        """The kind that an id claims to be of."""
        end, kinds = len(id_), self._by_prefix
        while (end := max(id_.rfind(":", 0, end), id_.rfind("#", 0, end))) >= 0:
            if kind := kinds.get(id_[: end + 1]):
                return kind
        return kinds.get("")

    def locate(self, id_: str) -> tuple[Kind, str] | None:
        """The kind of an entity that has a key of its own, and that key as text."""
        kind = self.kind_of(id_)
        if kind is None or kind.key is None or id_ in self._shared:
            return None
        return kind, id_.removeprefix(kind.prefix)

    def writable(self, id_: str) -> bool:
        """Whether write-back may use the id. Only a key finds the same node again for certain."""
        return not id_.startswith(VALUE_PREFIX) and self.locate(id_) is not None

    @cached_property
    def _by_prefix(self) -> dict[str, Kind]:
        return {kind.prefix: kind for kind in self.all_kinds}

    @cached_property
    def _shared(self) -> frozenset[str]:
        return frozenset(kind.prefix + key for kind in self.kinds for key in kind.shared)


TypeOverrides: TypeAlias = dict[str, FieldType | Literal["dmy", "mdy"]]


class KindOverride(Strict):
    key: str | tuple[str, ...] | None = None
    name: str | tuple[str, ...] | None = None
    aliases: tuple[str, ...] | None = None
    properties: tuple[str, ...] | None = None
    base: bool | None = None
    types: TypeOverrides = {}


class RelationOverride(Strict):
    symmetric: bool | None = None
    ended_by: str | Literal[False] | None = None
    predicate: str | Literal[False] | None = None
    types: TypeOverrides = {}


class Overrides(Strict):
    """The `[graph]` table of the configuration file. Whatever it leaves out is discovered."""

    labels: dict[str, KindOverride] = {}
    relations: dict[str, RelationOverride] = {}
    include_labels: tuple[str, ...] | None = None
    exclude_labels: tuple[str, ...] = ()
    include_types: tuple[str, ...] | None = None
    exclude_types: tuple[str, ...] = ()
    include_properties: tuple[str, ...] | None = None  # "key", "Label.key" or "TYPE.key"
    exclude_properties: tuple[str, ...] = ()
    allow_secrets: tuple[str, ...] = ()
    nulls: tuple[str, ...] | None = None

    def label(self, name: str) -> KindOverride:
        return self.labels.get(name) or KindOverride()

    def relation(self, name: str) -> RelationOverride:
        return self.relations.get(name) or RelationOverride()


def as_tuple(given: str | tuple[str, ...] | None) -> tuple[str, ...]:
    """A setting that takes one property or several."""
    return (given,) if isinstance(given, str) else given or ()
