"""The match of a resolved query as nodes, edges and filters, which can be walked from any of its nodes."""

from dataclasses import dataclass, field

from kgstore.query.scope import free
from kgstore.query.tree import AllOf, Condition, Follow, Node


@dataclass
class Pattern:
    """What is still to be matched. Any variable that it names and does not list is bound already."""

    nodes: list[str] = field(default_factory=list)
    follows: list[Follow] = field(default_factory=list)
    filters: list[Condition] = field(default_factory=list)

    @property
    def unbound(self) -> set[str]:
        return {*self.nodes, *(str(follow.var) for follow in self.follows)}

    @property
    def mentioned(self) -> set[str]:
        ends = {str(name) for follow in self.follows for name in (follow.start, follow.to.var)}
        return ends.union(*map(free, self.filters))

    def branches(self) -> list["Pattern"]:
        """The parts that share no unbound variable."""
        ties = [{f.start, str(f.var), str(f.to.var)} for f in self.follows] + list(map(free, self.filters))
        unbound, groups = self.unbound, [{node} for node in self.nodes]
        for tie in (tie & unbound for tie in ties):
            groups = [g for g in groups if not g & tie] + [tie.union(*(g for g in groups if g & tie))]
        return [
            Pattern(
                [node for node in self.nodes if node in group],
                [follow for follow in self.follows if follow.var in group],
                [test for test in self.filters if free(test) & group],
            )
            for group in groups
            if group
        ]

    def with_node(self, node: str) -> "Pattern":
        """The same, with a node that was bound now to be matched as well."""
        return Pattern([node, *self.nodes], self.follows, self.filters)

    def remove(self, other: "Pattern") -> None:
        self.nodes = [node for node in self.nodes if node not in other.nodes]
        self.follows = [follow for follow in self.follows if follow not in other.follows]
        self.filters = [test for test in self.filters if not any(test is each for each in other.filters)]


def flatten(top: Node | Condition) -> Pattern:
    pattern, pending = Pattern(), [top]
    while pending:
        match part := pending.pop():
            case Node():
                pattern.nodes.append(str(part.var))
                pending += reversed(part.where)
            case Follow():
                pattern.follows.append(part)
                pending.append(part.to)
            case AllOf(parts):
                pending += reversed(parts)
            case _:
                pattern.filters.append(part)
    return pattern


def far_end(follow: Follow, near: str) -> str:
    return str(follow.to.var) if near == follow.start else follow.start
