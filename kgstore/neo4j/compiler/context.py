"""What the parts of the compiler share while they write one statement."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, NamedTuple

from kgstore.neo4j.cypher import quote
from kgstore.neo4j.matching import find_nodes
from kgstore.query.resolve import Names
from kgstore.query.tree import Expression, Property
from kgstore.query.types import Typed

ITEM = "asked"  # the variable that holds one query's parameters in a batch
MARK = "\0"  # `quote` and `literal` never let one through
"""Two enclose a parameter's number, or else what follows the variable of a batch where a CALL imports it."""


class Keys(NamedTuple):
    """Stands for the keys of one kind, among one of a query's lists of ids."""

    ids: tuple[str, ...]
    kind: int


class Context:
    def __init__(self, typed: Typed) -> None:
        self.typed, self.schema = typed, typed.schema
        self.fresh = Names().fresh  # for stems of several letters; the query's own variables have one
        self.parameters: list[Any] = []
        self.hoisted: dict[str, str] = {}  # from an expression to its variable

    def bind(self, value: Any) -> str:
        self.parameters.append(value)
        return f"{MARK}{len(self.parameters) - 1}{MARK}"

    def name_for(self, expression: Expression) -> str:
        """A new variable, called after the property that it holds if Cypher allows."""
        key = expression.property if isinstance(expression, Property) else ""
        is_usable = (
            len(key) > 1 and key != ITEM and quote(key) == key and key[0] != "_" and not key[-1].isdigit()
        )
        return self.fresh(key if is_usable else "value")

    def hoist(self, expression: str) -> str:
        """A variable for something that is the same in every row. Neo4j would work it out for each."""
        if expression not in self.hoisted:
            self.hoisted[expression] = self.fresh("found")
        return self.hoisted[expression]

    def call(self, body: str, variables: Iterable[str] = ()) -> str:
        """A CALL that sees these variables, and the hoisted ones and parameters that its body names.

        Inside an expression, `CALL (*)` does not see what an outer CALL was given.
        """
        names = [*sorted(variables), *(name for name in self.hoisted.values() if name in body)]
        batch = f"{MARK}{', ' * bool(names)}{MARK}" * (MARK in body)
        return f"CALL ({batch}{', '.join(names)}) {{ {body} }}"

    def named(self, value: str, use: Callable[[str], str]) -> str:
        """`use` of a variable that holds `value`, for what must be written several times."""
        if value.isidentifier():
            return use(value)
        name = self.fresh("item")
        return f"[{name} IN [{value}] | {use(name)}][0]"

    def is_entity(self, node: str, ids: tuple[str, ...]) -> str:
        """The statement also serves other ids of the same kinds."""
        kinds, labels = count(), self.typed.labels(node)
        found = find_nodes(self.schema, node, ids, lambda _: self.bind(Keys(ids, next(kinds))))
        return any_of(test if labels == (own,) else f"{node}:{quote(own)} AND {test}" for own, test in found)


def all_of(conditions: Iterable[str]) -> str:
    return " AND ".join(conditions) or "true"


def any_of(conditions: Iterable[str]) -> str:
    options = list(conditions)
    return f"({' OR '.join(options)})" if len(options) > 1 else options[0] if options else "false"


def where(conditions: Iterable[str]) -> str:
    text = " AND ".join(conditions)
    return f" WHERE {text}" if text else ""


def either(names: Iterable[str]) -> str:
    """What follows a variable to say that it has one of these labels or types."""
    return ":" + "|".join(map(quote, dict.fromkeys(names)))


def aliased(items: Iterable[tuple[str, str]]) -> str:
    """The items of a WITH or a RETURN, each from an expression and its name."""
    return ", ".join(dict.fromkeys(text if text == name else f"{text} AS {name}" for text, name in items))
