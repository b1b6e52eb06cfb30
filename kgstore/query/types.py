"""What each variable and expression of a query can be, given the schema."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property

from kgstore.query.constants import Kind, Type, read_constant, type_of_constant
from kgstore.query.errors import QueryError, listed, unknown
from kgstore.query.resolve import resolve
from kgstore.query.scope import walk
from kgstore.query.tree import (
    Aggregate,
    Arithmetic,
    Constant,
    Expression,
    Follow,
    Function,
    IsA,
    Property,
    Query,
    Variable,
)
from kgstore.schema import Ends, Field, Relation, Schema

NUMBER, TEXT, BOOLEAN = Type("number"), Type("text"), Type("boolean")
_FUNCTIONS: dict[str, tuple[Kind, Type]] = {  # the kind that each takes, and the type that it gives
    **dict.fromkeys(("year", "month", "day", "weekday"), ("date", NUMBER)),
    "length": ("text", NUMBER),
    "abs": ("number", NUMBER),
    "name": ("node", TEXT),
    "relation": ("edge", TEXT),
}
_AGGREGATED = {
    "count": ("node", "edge", "text", "number", "date", "boolean"),
    "list": ("node", "text", "number", "date", "boolean"),
    **dict.fromkeys(("sum", "avg", "median"), ("number",)),
    **dict.fromkeys(("min", "max"), ("text", "number", "date")),
}


class Typed:
    """A query with its variables resolved, beside its schema. A part that has no type is refused."""

    def __init__(self, query: Query, schema: Schema) -> None:
        resolved = resolve(query)
        self.schema, self.query = schema, resolved.query
        self.nodes, self.follows = resolved.nodes, resolved.follows
        self._labels: dict[str, tuple[str, ...] | None] = {}

    def of(self, expression: Expression) -> Type:
        """The type of a sub-query is that of one of its values."""
        match expression:
            case Variable(name) if name in self.nodes:
                return Type("node", owners=self.labels(name))
            case Variable(name):
                return Type("edge", owners=tuple(self.relations(self.follows[name])))
            case Property():
                field = next(iter(self.fields(expression).values()))
                return Type(field.type, field.is_list, field.clock)
            case Arithmetic():
                self.operands(expression)
                return NUMBER
            case Function(name, of):
                given, (taken, result) = self.of(of), _FUNCTIONS[name]
                if not (name == "length" if given.is_list else given.kind == taken):
                    raise QueryError(f"The function `{name}` takes {Type(taken)}, and not {self.told(of)}.")
                return result
            case Aggregate(name, of):
                if (given := self.of(of)).kind not in _AGGREGATED[name]:
                    raise QueryError(
                        f"There is no `{name}` of {self.told(of)}. Give `of` another expression."
                    )
                if name in ("count", "sum", "avg", "median"):
                    return NUMBER
                return replace(given, is_list=name == "list")
            case Query(select=select, exists=exists):
                if not exists and len(select) != 1:
                    raise QueryError("A query inside another must select exactly one column.")
                return BOOLEAN if exists else replace(self.of(select[0]), is_list=False)
        return type_of_constant(expression)

    def operands(self, arithmetic: Arithmetic) -> str:
        """Whether arithmetic works on numbers or on dates."""
        sides = (arithmetic.left, arithmetic.right)
        types = [self.of(side) for side in sides]
        kind = "date" if arithmetic.compute == "-" and "date" in (t.kind for t in types) else "number"
        for side, type_ in zip(sides, types, strict=True):
            if kind == "date" and isinstance(side, Constant):
                read_constant(side, "date")
            elif type_.is_list or type_.kind != kind:
                raise QueryError(
                    f"Arithmetic takes two numbers, or a date less a date, and not {self.told(side)}."
                )
        return kind

    def told(self, expression: Expression) -> str:
        """An expression's type, for an error."""
        if isinstance(expression, Property):
            return f"{listed([expression.property])}, which is {self.of(expression)}"
        return str(self.of(expression))

    def fields(self, read: Property) -> dict[str, Field]:
        """The property, under each label or relation that its owner may have it by."""
        schema, name = self.schema, read.of
        if name not in self.nodes:
            tables = {key: relation.fields for key, relation in self.relations(self.follows[name]).items()}
        else:
            labels = self.labels(name) or tuple(schema.labels)
            tables = {label: schema.labels[label].fields for label in labels}
            if not any(read.property in table for table in tables.values()):
                tables |= {label: schema.labels[label].fields for label in self._further.get(name, ())}
        found = {owner: table[read.property] for owner, table in tables.items() if read.property in table}
        if not found:
            known = {key for table in tables.values() for key in table}
            owner = f"{'node' if name in self.nodes else 'edge'} of {listed(tables)}"
            raise unknown(f"No {owner} has the property", read.property, known)
        if len({(field.type, field.is_list, field.clock) for field in found.values()}) > 1:
            raise QueryError(
                f"{listed([read.property])} has different types in {listed(found)}. Say which is meant."
            )
        return found

    def is_always_there(self, read: Expression) -> bool:
        """Whether this is a property that the schema has found on every node that it may be read from."""
        if not isinstance(read, Property) or read.of not in self.nodes or self.schema.stale:
            return False
        label, field = next(iter(self.fields(read).items()))
        is_whole = field.clean and not field.is_list and field.count == self.schema.labels[label].count
        return is_whole and self.labels(read.of) == (label,)

    def labels(self, name: str) -> tuple[str, ...] | None:
        """Labels of which this node surely has one, or None if it may have any."""
        if name not in self._labels:
            self._labels[name] = None  # a node and its neighbour each narrow the other
            self._labels[name] = self._narrowed(name)
        return self._labels[name]

    def label(self, label: str) -> str:
        if label not in self.schema.labels:
            raise unknown("The graph has no label", label, self.schema.labels)
        return label

    def relations(self, follow: Follow) -> dict[str, Relation]:
        if follow.follow is None:
            return self.schema.relations
        if follow.follow not in self.schema.relations:
            raise unknown("The graph has no relation", follow.follow, self.schema.relations)
        return {follow.follow: self.schema.relations[follow.follow]}

    def ends(self, follow: Follow) -> Iterator[Ends]:
        """The edges that a follow may cross, each turned so that its head is where the follow starts."""
        for relation in self.relations(follow).values():
            for ends in relation.ends:
                if follow.direction != "in" or relation.symmetric:
                    yield ends
                if follow.direction != "out" or relation.symmetric:
                    yield Ends.model_construct(
                        head=ends.tail, tail=ends.head, edges=ends.edges, heads=ends.tails, tails=ends.heads
                    )

    def _narrowed(self, name: str) -> tuple[str, ...] | None:
        node = self.nodes[name]
        if node.label is not None:
            return (self.label(node.label),)
        if kinds := {kind.label for id_ in node.entities or () if (kind := self.schema.kind_of(id_))}:
            return tuple(sorted(kinds)) if kinds <= self.schema.labels.keys() else None
        if (follow := self.follows.get(name)) and self._has_ends(follow):
            ends = list(self.ends(follow))
            starts = self.labels(follow.start) if follow.hops == 1 and follow.start in self.nodes else None
            return self._widest({e.tail for e in ends if e.head in (starts or ())} or {e.tail for e in ends})
        for follow in (c for c in node.where if isinstance(c, Follow) and c.start == name):
            if self._has_ends(follow):
                return self._widest({ends.head for ends in self.ends(follow)})
        return None

    def _has_ends(self, follow: Follow) -> bool:
        return all(each.ends for each in self.relations(follow).values()) and not self.schema.stale

    def _widest(self, labels: Collection[str]) -> tuple[str, ...] | None:
        """These labels, less each one whose nodes all have another of them."""
        known, kept = self.schema.labels, list[str]()
        if not labels or any(label not in known for label in labels):
            return None
        for name in sorted(labels, key=lambda name: (-known[name].count, name)):
            if all(known[name].also.get(other) != known[name].count for other in kept):
                kept.append(name)
        return tuple(kept)

    @cached_property
    def _further(self) -> dict[str, list[str]]:
        """The labels that `IsA` tests each node for."""
        further: dict[str, list[str]] = {}
        for part in walk(self.query):
            if isinstance(part, IsA):
                further.setdefault(part.of, []).append(self.label(part.is_a))
        return further
