"""What graph files hold, gathered and checked before anything is written."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from kgstore.errors import InputError
from kgstore.files.summary import TableSummary
from kgstore.files.values import Value, decode, encode, spell, uniform
from kgstore.graph import VALUE_PREFIX, Entity, Triple, value_entity
from kgstore.schema import ALIASES, INFERRED, MAX_ID, MAX_TEXT, RESERVED_LABELS, property_relation

if TYPE_CHECKING:
    from kgstore.snapshot import Snapshot

MAX_TOKEN = 500  # characters in the name of a relation, label or property
MAX_VALUES = 100_000  # of one property of one node
EXAMPLES = 5
TRIPLE = list(Triple._fields)
Where = Callable[[int], str]  # names the place of a row


class Properties(dict[str, Any]):
    """A key that comes again keeps every distinct value. Until `plain`, those are the keys of a dict."""

    __slots__ = ()

    def add(self, key: str, value: Value) -> None:
        known = self.setdefault(key, value)
        if known is not value and known != value:
            if not isinstance(known, dict):
                known = self[key] = dict.fromkeys(_listed(known))
            known.update(dict.fromkeys(_listed(value)))
            if len(known) > MAX_VALUES:
                raise InputError(
                    f"One node has over {MAX_VALUES:,} values of {key}. Check the ids, or make them edges."
                )

    def plain(self) -> dict[str, Value]:
        return {key: uniform(value) if isinstance(value, dict) else value for key, value in self.items()}


@dataclass(slots=True)
class Node:
    name: str | None = None
    labels: tuple[str, ...] = ()  # sorted
    properties: Properties = field(default_factory=Properties)
    name_is_given: bool = True  # not just made from its IRI, which must not replace a name in the graph

    def call(self, name: str) -> None:
        """The first name is the name, and later ones are aliases."""
        name = name[:MAX_ID]
        if self.name is None:
            self.name = name or None
        elif name and name != self.name:
            self.properties.add(ALIASES, name)

    def label(self, label: str) -> None:
        if label not in self.labels and label not in RESERVED_LABELS:
            self.labels = tuple(sorted((*self.labels, label)))

    @property
    def aliases(self) -> list[str]:
        return list(map(spell, _listed(self.properties.get(ALIASES, []))))


@dataclass(frozen=True)
class Dataset:
    ids: pl.Series  # of every entity, sorted
    nodes: dict[str, Node]  # those described beyond their edges
    # Head and tail are positions in `ids`, and properties are encoded, or null. The rows are distinct, and
    # sorted, since Neo4j breaks ties by the order of its store.
    edges: pl.DataFrame
    other_ids: Mapping[str, str]  # for some entities, the id under which a graph may already have them
    tables: tuple[TableSummary, ...]

    @cached_property
    def triples(self) -> set[Triple]:
        ids = self.ids.to_list()
        return {Triple(ids[head], relation, ids[tail]) for head, relation, tail, _ in self.edges.iter_rows()}

    def examples(self) -> tuple[Triple, ...]:
        """A few triples by name, of as many relations as there are."""
        rows = pl.concat(
            [self.edges["relation"].arg_unique(), pl.Series("relation", range(EXAMPLES), pl.UInt32)]
        )
        chosen = self.edges[rows.filter(rows < len(self.edges)).unique(maintain_order=True).head(EXAMPLES)]

        def name(position: int) -> str:
            return self.nodes.get(self.ids[position], Node()).name or self.ids[position]

        return tuple(
            Triple(name(head), relation, name(tail)) for head, relation, tail, _ in chosen.iter_rows()
        )

    def snapshot(self) -> "Snapshot":
        """The graph as training would read it back after `load`."""
        from kgstore.snapshot import Snapshot

        entities, facts, relations = [], [], set(self.edges["relation"].unique())
        for id_, node in self.nodes.items():
            aliases = tuple(alias for alias in node.aliases if len(alias) <= MAX_ID)
            entities.append(Entity(id_, node.name or id_, node.labels, aliases))
            for key, values in node.properties.plain().items():
                texts = (str(v) if isinstance(v, float) else spell(v) for v in _listed(values))
                for value in (value_entity(t) for t in texts if key != ALIASES and len(t) <= MAX_TEXT):
                    entities.append(value)
                    facts.append(Triple(id_, property_relation(key, relations), value.id))
        return Snapshot.of(entities, [*self.triples, *facts], {fact.relation for fact in facts})

    def respelt(self, ids: Mapping[str, str], tokens: Mapping[str, str]) -> "Dataset":
        """With other spellings for these ids, and for these relations, labels and property keys."""

        def keys(properties: Mapping[str, Any]) -> Properties:
            return Properties({tokens.get(key, key): value for key, value in properties.items()})

        nodes = {
            ids.get(id_, id_): replace(
                node,
                labels=tuple(tokens.get(label, label) for label in node.labels),
                properties=keys(node.properties),
            )
            for id_, node in self.nodes.items()
        }
        edges = self.edges
        if tokens:
            edges = edges.with_columns(
                pl.col("relation").cast(pl.String).replace(tokens).cast(pl.Categorical),
                pl.col("properties").map_elements(lambda text: encode(keys(decode(text))), pl.String),
            )
        return replace(self, ids=self.ids.replace(ids) if ids else self.ids, nodes=nodes, edges=edges)


class Builder:
    """Edges are kept as numbers in columns, so that ten million fit in memory however long their ids are."""

    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.other_ids: dict[str, str] = {}
        self.tables: list[TableSummary] = []
        self._id = pl.Categorical(pl.Categories.random())
        self._schema = {
            "head": self._id,
            "relation": pl.Categorical(),
            "tail": self._id,
            "properties": pl.String(),
        }
        self._edges = pl.DataFrame(schema=self._schema)

    def node(self, id_: str, where: str) -> Node:
        if (node := self.nodes.get(id_)) is None:
            check_id(id_, where)
            node = self.nodes[id_] = Node()
        return node

    def add_edges(self, edges: pl.DataFrame, where: Where) -> None:
        """The frame has the text columns head, relation, tail and, if there are any, properties."""
        for ids in (edges["head"], edges["tail"]):
            odd = ~ids.str.len_chars().is_between(1, MAX_ID) | ids.str.starts_with(VALUE_PREFIX)
            for row in odd.arg_true().head(1):
                check_id(ids[row], where(row))
        for row in edges["relation"].arg_unique():
            check_relation(edges["relation"][row], where(row))
        if "properties" not in edges.columns:
            edges = edges.with_columns(properties=None)
        self._edges.vstack(edges.select(pl.col(n).cast(t) for n, t in self._schema.items()), in_place=True)

    def add_triples(self, triples: Iterable[Sequence[str]], where: Where) -> None:
        if columns := list(zip(*triples, strict=True)):
            self.add_edges(pl.DataFrame(dict(zip(TRIPLE, columns, strict=True))), where)

    def ids(self) -> pl.Series:
        """Distinct, in no order."""
        ends = (self._edges[end].unique().cast(pl.String) for end in ("head", "tail"))
        return pl.concat([pl.Series("id", list(self.nodes), pl.String), *ends]).unique()

    def labels(self) -> set[str]:
        return {label for labels in {node.labels for node in self.nodes.values()} for label in labels}

    def relations(self) -> pl.Series:
        return self._edges["relation"].unique().cast(pl.String)

    def triples(self) -> list[Triple]:
        """Distinct, in the order in which they came."""
        return list(map(Triple._make, self._edges.select(TRIPLE).unique(maintain_order=True).iter_rows()))

    def finish(self) -> Dataset:
        ids = self.ids().sort()
        codes = ids.cast(self._id).to_physical().to_numpy()
        position = np.zeros(codes.max(initial=0) + 1, np.uint32)
        position[codes] = np.arange(len(ids))
        ends = (
            pl.Series(end, position[self._edges[end].to_physical().to_numpy()]) for end in ("head", "tail")
        )
        order = [*TRIPLE, "properties"] if self._edges["properties"].count() else TRIPLE  # four times as fast
        edges = self._edges.with_columns(ends).sort(order, nulls_last=True)
        # A row adds nothing to the one before it if it repeats the triple, bare or with the same properties.
        other_triple = pl.any_horizontal(pl.col(name).ne_missing(pl.col(name).shift()) for name in TRIPLE)
        other_properties = pl.col("properties") != pl.col("properties").shift()
        edges = edges.filter(other_triple | other_properties.fill_null(False))
        return Dataset(ids, self.nodes, edges, self.other_ids, tuple(self.tables))


def check_id(id_: str, where: str) -> None:
    if not 0 < len(id_) <= MAX_ID:
        problem = f"over {MAX_ID:,} characters" if id_ else "empty"
        raise InputError(f"{where}: an entity's id is {problem}.")
    if id_.startswith(VALUE_PREFIX):
        raise InputError(f"{where}: only a property value's id may start with {VALUE_PREFIX} Rename it.")


def check_relation(relation: str, where: str) -> None:
    check_token(relation, "relation", where)
    if relation == INFERRED or relation.startswith("~"):
        raise InputError(f"{where}: a relation cannot be named {INFERRED} or start with ~. Rename it.")


def check_token(name: str, what: str, where: str) -> None:
    if not 0 < len(name) <= MAX_TOKEN or "\0" in name:
        raise InputError(f"{where}: the {what} is empty, holds a NUL or is over {MAX_TOKEN} characters.")


def _listed(value: Any) -> Iterable[Any]:
    return value if isinstance(value, list | dict) else [value]
