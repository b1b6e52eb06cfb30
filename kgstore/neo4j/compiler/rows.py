"""The clauses of a match, and what is known of the rows that they give."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from kgstore.neo4j.compiler.context import Context, all_of
from kgstore.query.tree import Expression, Follow

_AGGREGATES = re.compile(r"\b(collect|count|max|min|sum)\(")


@dataclass
class Rows:
    """Knowing which variables tell the rows apart saves a DISTINCT, which costs more than most aggregates."""

    context: Context
    own: set[str]  # the variables of this match; any other is the same in all its rows
    clauses: list[str] = field(default_factory=list)
    size: float = 1  # an estimate
    key: set[str] = field(default_factory=set)  # no two rows agree in all of these
    implied: list[tuple[set[str], set[str]]] = field(default_factory=list)  # the first fix the second
    known: dict[Expression, str] = field(default_factory=dict)  # after grouping: the keys and measures
    _has_where: str = ""  # the last clause, if it ends in a WHERE

    def where(self, conditions: Iterable[str]) -> None:
        """Filter the last clause, which is a MATCH or a WITH."""
        if tests := list(dict.fromkeys(conditions)):
            self.clauses[-1] += (
                f" {'AND' if self.clauses[-1] == self._has_where else 'WHERE'} {all_of(tests)}"
            )
            self._has_where = self.clauses[-1]

    def subquery(self, text: str, correlated: bool = True) -> str:
        """What may stand for a COLLECT, a COUNT or an EXISTS in an expression on these rows.

        Neo4j takes an aggregate inside one for the outer query's own, unless the sub-query stands alone.
        """
        if not correlated:
            return self.context.hoist(text)
        if not _AGGREGATES.search(text):
            return text
        name = self.context.fresh("inner")
        self.clauses.append(f"WITH *, {text} AS {name}")
        return name

    def told_apart_by(self, variables: Collection[str]) -> bool:
        fixed = set(variables)
        while more := {name for a, b in self.implied if a & self.own <= fixed for name in b} - fixed:
            fixed |= more
        return self.key <= fixed

    def keep(self, variables: Iterable[str]) -> None:
        """Keep one row for each combination of these variables."""
        kept = sorted(variables)
        self.clauses.append(
            f"WITH DISTINCT {', '.join(kept)}" if kept else f"WITH 1 AS {self.context.fresh('one')} LIMIT 1"
        )
        self.key = set(kept)

    def cross(self, follow: Follow, far: str) -> None:
        """Note that the rows were extended along a follow."""
        typed = self.context.typed
        start, edge, target = follow.start, str(follow.var), str(follow.to.var)
        if follow.hops > 1:
            self.key.add(far)
            return
        self.key.add(edge)
        self.implied += [({edge, start}, {target}), ({edge, target}, {start})]
        relations = list(typed.relations(follow).values())
        if follow.direction == "both" or any(relation.symmetric for relation in relations):
            return
        self.implied.append(({edge}, {start, target}))
        if len(relations) == 1:
            pair = (typed.labels(start), typed.labels(target))
            for ends in (each for each in typed.ends(follow) if pair == ((each.head,), (each.tail,))):
                self.implied += [({start}, {edge})] * (ends.heads == ends.edges)
                self.implied += [({target}, {edge})] * (ends.tails == ends.edges)

    def __str__(self) -> str:
        return " ".join(self.clauses)
