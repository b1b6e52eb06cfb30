"""How nodes, relationships and properties appear as entities and relations."""

from collections.abc import Collection
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

from kgstore.graph import VALUE_PREFIX

INFERRED = "INFERRED"
LOADED_LABEL = "Entity"
LOADED_CONSTRAINT = "reasoner_entity_id"  # tells our Entity nodes from an owner's
STATE_LABEL = "ReasonerState"
RESERVED_LABELS = {LOADED_LABEL, STATE_LABEL}
ALIASES = "aliases"
NAME_PROPERTIES = ("name", "title", "full_name", "fullname", "display_name", "displayname", "desc")
MAX_ID = 2_000  # characters in an id or a name; Neo4j's index takes keys of about 8 kB
MAX_TEXT = 200  # characters; a longer property value is prose, and no answer


def property_relation(key: str, types: Collection[str]) -> str:
    """The relation that a property stands for: its key, unless a relationship type has that name."""
    return f"{key} (property)" if key in types or key.startswith("~") else key


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Kind(Strict):
    """The nodes of one label."""

    label: str
    key: str
    name: tuple[str, ...] = ()  # joined by spaces; with none, the name is "Label key"
    aliases: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()
    indexed: tuple[str, ...] = ()  # the properties that have an index and never hold a list
    text_key: bool = False  # every key is a string
    loaded: bool = False  # written by `load`, where the id is the key itself

    @property
    def prefix(self) -> str:
        prefix = "" if self.loaded else f"{self.label}:"
        return f"`{self.label}`:" if prefix.startswith(VALUE_PREFIX) else prefix


class Field(Strict):
    """One property of a label or a relation."""

    type: Literal["text", "number", "date", "boolean"]
    is_list: bool = False
    stored_as_text: bool = False  # a number, date or boolean that some or all nodes keep in a string
    count: int = 0  # of the nodes or edges that have a value
    distinct: int = 0
    least: float | str | None = None  # of a number or a date
    most: float | str | None = None
    examples: tuple[bool | int | float | str, ...] = ()  # the commonest values


class Label(Strict):
    """The nodes that have one label, whatever their others."""

    count: int
    fields: dict[str, Field] = {}  # all that a query may read, the key and the name among them
    key: tuple[str, ...] = ()  # the properties that identify a node, if any do
    name: tuple[str, ...] = ()  # the properties that name it
    kinds: tuple[str, ...] = ()  # the labels of the kinds that give its nodes their ids
    also: dict[str, int] = {}  # how many of its nodes have each other label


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


class Schema(Strict):
    """A node belongs to the first kind whose label and key it has."""

    kinds: tuple[Kind, ...]
    types: tuple[str, ...]
    excluded: tuple[str, ...] = ()  # a node with one of these labels is left out
    included: tuple[str, ...] = ()  # if there are any, so is a node with none of these
    nulls: tuple[str, ...] = ()  # property values that mean "none"
    labels: dict[str, Label] = {}
    relations: dict[str, Relation] = {}
    notes: tuple[str, ...] = ()  # what was left out and why, and which indexes are missing

    @cached_property
    def properties(self) -> dict[str, str]:
        """The property key behind each relation that is not a relationship type."""
        return {property_relation(key, self.types): key for kind in self.kinds for key in kind.properties}

    def locate(self, id_: str) -> tuple[Kind, str] | None:
        """The kind of an entity, and its key as text."""
        kind = max((k for k in self.kinds if id_.startswith(k.prefix)), key=lambda k: k.prefix, default=None)
        return (kind, id_.removeprefix(kind.prefix)) if kind else None


class KindOverride(Strict):
    key: str | None = None
    name: str | tuple[str, ...] | None = None
    aliases: tuple[str, ...] | None = None
    properties: tuple[str, ...] | None = None


class Overrides(Strict):
    """The `[graph]` table of the configuration file. Whatever it leaves out is discovered."""

    labels: dict[str, KindOverride] = {}
    include_labels: tuple[str, ...] | None = None
    exclude_labels: tuple[str, ...] = ()
    include_types: tuple[str, ...] | None = None
    exclude_types: tuple[str, ...] = ()
    include_properties: tuple[str, ...] | None = None  # "key" or "Label.key"
    exclude_properties: tuple[str, ...] = ()
    nulls: tuple[str, ...] = ()
