"""Cypher that matches a tree of nodes.

A match starts at its most selective node, and crosses one edge in each clause. A single pattern could not use
an edge twice, and would list every path: here the rows are made distinct as soon as a node is left behind.
A branch that gives the table nothing only has to exist.
"""

from collections.abc import Collection

from kgstore.neo4j.compiler import conditions, edges, estimates, tables
from kgstore.neo4j.compiler.context import Context, all_of, either, where
from kgstore.neo4j.compiler.rows import Rows
from kgstore.neo4j.matching import shown
from kgstore.query.pattern import Pattern, far_end, flatten
from kgstore.query.scope import free, walk
from kgstore.query.tree import AnyOf, Compare, Condition, Follow, Node, Query, Variable


def match(context: Context, pattern: Pattern, needed: Collection[str]) -> Rows:
    """Rows that bind the needed variables in each way that the pattern allows, some more than once."""
    return _Match(context, pattern, needed).run()


def exists(rows: Rows, branch: Pattern | Condition) -> str:
    """Whether a branch has a match, for each of these rows."""
    context = rows.context
    pattern = branch if isinstance(branch, Pattern) else flatten(branch)
    outer = pattern.mentioned - pattern.unbound
    if len(outer) == 1 and _better_from_afar(context, pattern, node := min(outer), rows):
        reached = _Match(context, pattern.with_node(node), outer, goal=node).run()
        found = context.hoist(f"COLLECT {{ {reached} RETURN DISTINCT {node} }}")
        return f"{node} IN {found}"
    return rows.subquery(f"EXISTS {{ {match(context, pattern, ())} }}")


def _better_from_afar(context: Context, pattern: Pattern, node: str, rows: Rows) -> bool:
    """Whether to find all nodes that have the branch at once, or to try it from each.

    From each, a long branch through a hub would cross the hub's edges again and again.
    """
    typed, follows, filters = context.typed, pattern.follows, pattern.filters
    if node not in typed.nodes or sum(follow.hops for follow in follows) == 1:
        return False
    if not any(follow.start == node or follow.to.var == node for follow in follows):
        return False
    possible = estimates.population(typed, node) * estimates.share(typed, node, ())
    times = rows.size if node in rows.own else possible
    if times > 1 and any(estimates.named_ids(typed, each, filters) is not None for each in pattern.nodes):
        return True
    at_once = min(estimates.start_cost(typed, each, follows, filters) for each in pattern.nodes)
    return at_once < times * estimates.walk_cost(typed, node, 1, follows, filters)


class _Match:
    def __init__(self, context: Context, pattern: Pattern, needed: Collection[str], goal: str = "") -> None:
        self.goal = goal  # a node to arrive at, and not to start from
        self.context, self.typed = context, context.typed
        self.rest = Pattern(list(pattern.nodes), list(pattern.follows), list(pattern.filters))
        self.rows = Rows(context, pattern.unbound)
        self.needed = self.rows.own & set(needed)
        self.bound: set[str] = set()
        self.pattern = ""  # of the MATCH that is being written
        self.tests: list[str] = []
        self.lone = ""  # that MATCH has only this node so far

    def run(self) -> Rows:
        while self.rest.nodes:
            if step := self._next_follow():
                self._follow(*step)
            else:
                self._start()
            self._filter()
        self._flush()
        return self.rows

    def _next_follow(self) -> tuple[Follow, str] | None:
        """The follow from a bound node that keeps the rows fewest, and that node."""
        steps = [
            (follow, near)
            for follow in self.rest.follows
            for near in (follow.start, str(follow.to.var))
            if near not in self.rest.nodes
        ]
        return min(steps, key=lambda step: self._growth(*step), default=None)

    def _growth(self, follow: Follow, near: str) -> float:
        passing = estimates.share(self.typed, far_end(follow, near), self.rest.filters)
        return estimates.fan_out(self.typed, follow, near) * passing

    def _start(self) -> None:
        typed, rest = self.typed, self.rest
        self._begin()
        options: list[tuple[float, float, str, Condition | None]] = []
        for node in [node for node in rest.nodes if node != self.goal] or rest.nodes:
            size = estimates.population(typed, node) * estimates.share(typed, node, rest.filters)
            options.append((estimates.start_cost(typed, node, rest.follows, rest.filters), size, node, None))
            for test in rest.filters:
                if (given := self._source_size(node, test)) is not None:
                    cost = given + estimates.walk_cost(typed, node, given, rest.follows, rest.filters)
                    options.append((cost, given, node, test))
        _, size, node, source = min(options, key=lambda option: option[0])
        if source:
            self.rows.clauses.append(self._source(node, source))
            rest.remove(Pattern(filters=[source]))
        self.pattern, self.lone = self._node(node), node
        self.rows.key.add(node)
        self.rows.size *= size

    def _source_size(self, node: str, test: Condition) -> float | None:
        """How many nodes a filter lists, if it can list them without a scan."""
        match test:
            case Compare(Variable(name), "=", Variable() | Query() as other) if name == node:
                if not free(other) & self.rest.unbound:
                    few = estimates.population(self.typed, node) * estimates.SCAN * estimates.FILTERED
                    return min(other.limit or few, few) if isinstance(other, Query) else 0
            case AnyOf(options) if options and free(test) & self.rest.unbound == {node}:
                if all(any(isinstance(p, Node) and p.entities for p in walk(option)) for option in options):
                    return sum(self._cheapest(flatten(option).with_node(node)) for option in options)
        return None

    def _cheapest(self, pattern: Pattern) -> float:
        return min(
            estimates.start_cost(self.typed, n, pattern.follows, pattern.filters) for n in pattern.nodes
        )

    def _source(self, node: str, test: Condition) -> str:
        context = self.context
        match test:
            case Compare(right=Variable(other)):
                return f"UNWIND [{other}] AS {node}"
            case Compare(right=Query() as query):
                return f"UNWIND {tables.values(self.rows, query)} AS {node}"
        assert isinstance(test, AnyOf)
        wholes = (flatten(option).with_node(node) for option in test.any_of)
        options = (f"{match(context, whole, [node])} RETURN DISTINCT {node}" for whole in wholes)
        return context.call(" UNION ".join(options), free(test) - {node})

    def _follow(self, follow: Follow, near: str) -> None:
        far = far_end(follow, near)
        if near != self.lone or follow.hops > 1:
            self._begin()
            self.pattern = f"({near})"
        self.lone = ""
        self.rows.size = max(self.rows.size * self._growth(follow, near), 1)
        self.rest.follows.remove(follow)
        if follow.hops > 1:
            self.rows.clauses.append(self._chain(follow, near, far))
            self.pattern = self._node(far)
        else:
            edge = str(follow.var)
            found = edges.edges_of(self.typed.relations(follow).values(), follow, edge)
            is_used = found.conditions or edge in self.needed | self.rest.mentioned
            inside = edge * bool(is_used) + found.types
            self.pattern += edges.arrow(inside, found.direction, near != follow.start) + self._node(far)
            self.tests += found.conditions
            self.bound |= {edge} if is_used else set()
        self.rows.cross(follow, far)

    def _chain(self, follow: Follow, near: str, far: str) -> str:
        """Neo4j searches breadth first only where nothing is asked but the distinct far ends."""
        path, step, stop = (self.context.fresh(stem) for stem in ("path", "step", "stop"))
        found = edges.edges_of(self.typed.relations(follow).values(), follow, step)
        tests = [f"{far} <> {near}"]
        for name, items, own in (
            (step, "relationships", found.conditions),
            (stop, "nodes", shown(self.context.schema, stop)),
        ):
            tests += [f"all({name} IN {items}({path}) WHERE {all_of(own)})"] if own else []
        arrow = edges.arrow(f"{found.types}*1..{follow.hops}", found.direction, near != follow.start)
        search = f"MATCH {path} = ({near}){arrow}({far}){where(tests)} RETURN DISTINCT {far}"
        return f"CALL ({near}) {{ {search} }}"

    def _node(self, name: str) -> str:
        """Bind a node: its part of the pattern, with its conditions noted."""
        labels, entities = self.typed.labels(name), self.typed.nodes[name].entities
        if entities is not None:
            self.tests.append(self.context.is_entity(name, entities))
        else:
            self.tests += shown(self.context.schema, name, labels)
        self.rest.nodes.remove(name)
        self.bound.add(name)
        return f"({name}{either(labels) if labels else ''})"

    def _filter(self) -> None:
        """Apply each filter whose variables are now bound, and each branch that only has to exist."""
        rows, rest = self.rows, self.rest
        unbound = rest.unbound
        ready = Pattern(filters=[test for test in rest.filters if not free(test) & unbound])
        rest.remove(ready)
        idle = [branch for branch in rest.branches() if not branch.unbound & self.needed]
        if not self.needed and idle:
            idle.remove(max(idle, key=lambda branch: len(branch.nodes)))  # this one goes on in line
        for branch in idle:
            rest.remove(branch)
        costly = [test for test in ready.filters if any(isinstance(p, Follow | Query) for p in walk(test))]
        self.tests += [conditions.condition(rows, test) for test in ready.filters if test not in costly]
        if costly or idle:
            self._begin(set[str]().union(*map(free, costly), *(branch.mentioned for branch in idle)))
            tests = [conditions.condition(rows, test) for test in costly]
            rows.where(tests + [exists(rows, branch) for branch in idle])

    def _begin(self, also: Collection[str] = ()) -> None:
        """End the last MATCH, and forget the nodes that nothing more is asked of."""
        self._flush()
        live = self.bound & {*self.needed, *self.rest.mentioned, *also}
        if live and not self.rows.told_apart_by(live):
            self.rows.keep(live)
            self.bound = live

    def _flush(self) -> None:
        if self.pattern:
            self.rows.clauses.append(f"MATCH {self.pattern}")
            self.rows.where(self.tests)
        self.pattern, self.tests, self.lone = "", [], ""
