"""The names of a query's columns."""

from kgstore.query.scope import walk
from kgstore.query.tree import (
    THIS,
    Aggregate,
    Arithmetic,
    Expression,
    Follow,
    Function,
    Node,
    Property,
    Query,
    Variable,
)

_RESULTS = {"+": "sum", "-": "difference", "*": "product", "/": "ratio", "%": "remainder"}


def column_names(query: Query) -> list[str]:
    """A node's label, a property's key, or such as `count` and `avg_price`. No two are the same."""
    if query.exists:
        return ["answer"]
    named = {part.var: part for part in walk(query) if isinstance(part, Node | Follow) and part.var}
    short = [_name(column, query.match, named, qualified=False) for column in query.select]
    full = [_name(column, query.match, named, qualified=True) for column in query.select]
    taken: set[str] = set()
    return [
        unused(long if short.count(name) > 1 else name, taken) for name, long in zip(short, full, strict=True)
    ]


def unused(name: str, taken: set[str]) -> str:
    """The name, with a number after it if need be. It is added to `taken`."""
    found, number = name, 1
    while found in taken:
        found = f"{name}_{(number := number + 1)}"
    taken.add(found)
    return found


def _name(column: Expression, this: Node, named: dict[str, Node | Follow], qualified: bool) -> str:
    def owner(var: str) -> str:
        part = this if var == THIS else named.get(var, this)
        return (part.label if isinstance(part, Node) else part.follow) or part.var or "entity"

    match column:
        case Variable(var):
            return var if qualified and var != THIS else owner(var)
        case Property(key, of):
            return f"{owner(of)}_{key}" if qualified else key
        case Function("name" | "relation" as function, of) if not qualified:
            return function
        case Function(function, of):
            return f"{function}_{_name(of, this, named, qualified)}"
        case Aggregate("count", Variable()) if not qualified:
            return "count"
        case Aggregate(aggregate, of, over):
            return f"{aggregate}_{_name(of, over.to if over else this, named, qualified)}"
        case Arithmetic(op):
            return _RESULTS[op]
        case Query():
            return column_names(column)[0]
    return "value"
