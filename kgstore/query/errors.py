"""Refusing a query, with what exists instead."""

from collections.abc import Collection
from difflib import get_close_matches

from kgstore.errors import InputError

SHOWN_NAMES = 20
SHOWN_CHARACTERS = 80


class QueryError(InputError):
    """The query is not valid, or not for this graph."""


def shown(value: object) -> str:
    """A value of the user's, safe to print and short."""
    text = repr(value)
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + "…"


def listed(names: Collection[str]) -> str:
    first = sorted(names)[:SHOWN_NAMES]
    more = f" and {len(names) - len(first):,} more" * (len(names) > len(first))
    return ", ".join(name if name.isprintable() else shown(name) for name in first) + more


def unknown(problem: str, name: str, known: Collection[str]) -> QueryError:
    """`problem` is a sentence that lacks only the name: "The graph has no label"."""
    folded = {each.casefold(): each for each in known}
    wanted = name[:SHOWN_CHARACTERS].casefold()
    near = [
        shown(folded[each]) for each in ([wanted] if wanted in folded else get_close_matches(wanted, folded))
    ]
    guess = f" Did you mean {' or '.join(near)}?" * bool(near)
    return QueryError(
        f"{problem} {shown(name)}.{guess} There are{': ' + listed(known) if known else ' none'}."
    )
