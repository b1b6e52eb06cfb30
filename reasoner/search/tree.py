"""Walking a query's tree with probabilities. A follow is one beam step, and a filter is left to Cypher."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from statistics import fmean

from kgstore.graph import Entity, Graph, Step
from kgstore.query.scope import free
from kgstore.query.table import Table
from kgstore.query.tree import THIS, AllOf, AnyOf, Condition, Follow, Node, Not, Query, Variable
from kgstore.schema import Schema
from reasoner.search.beam import BEAM, FLOOR, LIMIT, MAX_ANSWERS, NEVER_CUT, Predict
from reasoner.search.sampling import NEVER, SURELY, Chance
from reasoner.search.shapes import OPPOSITE, conjuncts

FILTERED = 0.1  # the share of a label's nodes that a filter is taken to keep, when choosing where to start
FAR = "far end"  # a variable of our own, which no query is likely to use

Members = dict[str, Chance]
Crossing = tuple[str, str, Chance]  # from one node to another


class TreeSearch:
    """One search. With no `predict` it finds only the evidence of known answers.

    `coverage` gives the share of a step's true edges that are asserted or predicted.
    """

    def __init__(
        self,
        schema: Schema,
        graph: Graph,
        run: Callable[[Query], Table],
        predict: Predict | None = None,
        coverage: Callable[[Step], float] = lambda step: 1.0,
    ) -> None:
        self.schema, self.graph, self.run = schema, graph, run
        self.predict, self.coverage = predict, coverage
        self.truncated = False  # something was cut that may have held an answer

    def members(self, node: Node, among: Collection[str] | None = None) -> Members:
        """The nodes that may match. "And" starts from its most selective side, and tests the rest."""
        where = list(conjuncts(node.where))
        walked = sorted(filter(is_walked, where), key=self._size)
        if node.entities is not None:
            among = node.entities if among is None else [id_ for id_ in node.entities if id_ in among]
        found = None if among is None else dict.fromkeys(among, SURELY)
        filters = tuple(condition for condition in where if not is_walked(condition))
        if found is None and walked and self._size(walked[0]) < self._node_size(replace(node, where=filters)):
            found = self._reached(walked.pop(0), node)
        if found is None or filters or self._narrows(node.label, found):
            passing = self._passing(node, found, filters)
            found = {id_: found[id_] if found else SURELY for id_ in passing}
        return self._walking(node, found, walked)

    def known(self, node: Node, answers: Iterable[str]) -> Members:
        """`members` among those that the asserted edges match, which have so passed every filter."""
        walked = sorted(filter(is_walked, conjuncts(node.where)), key=self._size)
        return self._walking(node, dict.fromkeys(answers, SURELY), walked)

    def _walking(self, node: Node, found: Members, walked: Iterable[Condition]) -> Members:
        for condition in walked:
            found = _both(found, self._holding(condition, node, found))
        return found

    def _narrows(self, label: str | None, ids: Iterable[str]) -> bool:
        """An id mostly tells its label. A predicted node is still looked up, since it may be gone."""
        if label is None or len(self.schema.labels) <= 1:
            return False
        kinds = map(self.schema.kind_of, ids)
        return self.predict is not None or not all(
            kind and self.schema.is_within(kind.label, label) for kind in kinds
        )

    def _passing(
        self, node: Node, among: Collection[str] | None, filters: tuple[Condition, ...]
    ) -> list[str]:
        if among is not None and not among:
            return []
        table = self.run(Query(Node(node.label, None if among is None else tuple(among), filters, node.var)))
        self.truncated |= table.truncated
        return [row[0].id for row in table.rows if isinstance(row[0], Entity)]

    def _holding(self, condition: Condition, node: Node, among: Collection[str]) -> Members:
        """Those of some nodes for which a condition may hold."""
        match condition:
            case _ if not among:
                return {}
            case _ if not is_walked(condition):
                return dict.fromkeys(self._passing(node, among, (condition,)), SURELY)
            case Not(inner):
                held = self._holding(inner, node, among)
                return {id_: ~held.get(id_, NEVER) for id_ in among}
            case AnyOf(branches):
                return _either(item for each in branches for item in self._holding(each, node, among).items())
            case Follow() if self._size(condition) >= len(among) * self._fan_out(condition, forwards=True):
                crossings = list(self._crossings(among, condition, forwards=True))
                far = self.members(_far_node(condition), {target for _, target, _ in crossings})
                return _either((near, far[end] & edge) for near, end, edge in crossings if end in far)
            case Follow():
                return {id_: chance for id_, chance in self._reached(condition, node).items() if id_ in among}
        return self.members(replace(node, where=(condition,)), among)

    def _reached(self, condition: Condition, node: Node) -> Members:
        """The nodes for which a condition may hold, found from its far side."""
        match condition:
            case Follow():
                far = _pruned(self.members(_far_node(condition)))
                crossings = self._crossings(far, condition, forwards=False)
                return self._capped(_either((near, far[end] & edge) for end, near, edge in crossings))
            case AnyOf(branches):
                return self._capped(
                    _either(item for each in branches for item in self._reached(each, node).items())
                )
        return self.members(replace(node, where=(condition,)))

    def _capped(self, found: Members) -> Members:
        if len(found) <= MAX_ANSWERS:
            return found
        self.truncated = True
        return dict(sorted(found.items(), key=lambda item: -item[1].best)[:MAX_ANSWERS])

    def _crossings(self, sources: Collection[str], follow: Follow, *, forwards: bool) -> Iterator[Crossing]:
        """One beam step: the asserted edges of some nodes, then the predicted ones."""
        name = str(follow.follow)
        relation, direction = self.schema.relations[name], follow.direction
        direction = "both" if relation.symmetric else direction if forwards else OPPOSITE[direction]
        conditions = _edge_conditions(follow)
        as_stored = follow.when == "current" and not conditions
        for way in ("out", "in") if direction == "both" and sources else (direction,) * bool(sources):
            step = Step(name, reverse=way == "in")
            if as_stored:
                asserted = self.graph.neighbours(sources, step, LIMIT)
                self.truncated |= any(len(targets) == LIMIT for targets in asserted.values())
            else:
                asserted = self._matched(
                    sources, replace(follow, direction=way, to=Node(None, None, conditions, FAR))
                )
            # A predicted edge has no properties, so it is current and passes no test of them.
            guessing = self.predict and not conditions and follow.when != "ended"
            predicted = self.predict(self.graph, asserted, step) if self.predict and guessing else {}
            if relation.ended_by and predicted:  # an edge that has ended is not missing
                over = self._matched(predicted, Follow(name, Node(var=FAR), way, when="ended"))
                predicted = {
                    s: [g for g in guesses if g[0] not in over[s]] for s, guesses in predicted.items()
                }
            kept = self.coverage(step)
            for source, targets in asserted.items():
                for target, score, ceiling in (*((t, 1.0, 1.0) for t in targets), *predicted.get(source, ())):
                    yield source, target, Chance.of(step.triple(source, target), score, ceiling, kept)

    def _matched(self, sources: Collection[str], follow: Follow) -> dict[str, list[str]]:
        table = self.run(Query(Node(entities=tuple(sources), where=(follow,)), (Variable(), Variable(FAR))))
        self.truncated |= table.truncated
        found: dict[str, list[str]] = {source: [] for source in sources}
        for near, far in table.rows:
            if isinstance(near, Entity) and isinstance(far, Entity):
                found[near.id].append(far.id)
        return found

    def _size(self, condition: Condition) -> float:
        """About how many nodes a walked condition reaches from its far side. A negation reaches all."""
        match condition:
            case Follow() if is_walked(condition):
                return self._node_size(condition.to) * self._fan_out(condition, forwards=False)
            case AnyOf(branches):
                return sum(map(self._size, branches))
            case AllOf(parts):
                return min(map(self._size, parts), default=math.inf)
        return math.inf

    def _node_size(self, node: Node) -> float:
        if node.entities is not None:
            return len(node.entities)
        labels = self.schema.labels
        count = labels[node.label].count if node.label else sum(each.count for each in labels.values())
        where = list(conjuncts(node.where))
        return min([count * FILTERED ** (not all(map(is_walked, where))), *map(self._size, where)])

    def _fan_out(self, follow: Follow, *, forwards: bool) -> float:
        from_heads = (follow.direction == "out") == forwards
        ends = self.schema.relations[str(follow.follow)].ends
        return fmean([each.edges / max(each.heads if from_heads else each.tails, 1) for each in ends] or [1])


def is_walked(condition: Condition) -> bool:
    """Whether a predicted edge could change it. All else, measures and chains included, is left to Cypher."""
    match condition:
        case Follow():
            simple = condition.follow is not None and condition.hops == 1 and condition.start == THIS
            return simple and is_walkable(_far_node(condition))
        case Not(inner):
            return is_walked(inner)
        case AllOf(parts) | AnyOf(parts):
            return any(map(is_walked, parts))
    return False


def is_walkable(node: Node) -> bool:
    """Whether each of its conditions can be tested alone, which one that names another's variable cannot."""
    return all(free(condition) <= {THIS, node.var} for condition in conjuncts(node.where))


def _edge_conditions(follow: Follow) -> tuple[Condition, ...]:
    return tuple(each for each in conjuncts(follow.to.where) if free(each) == {follow.var})


def _far_node(follow: Follow) -> Node:
    on_edge = _edge_conditions(follow)
    return replace(follow.to, where=tuple(each for each in conjuncts(follow.to.where) if each not in on_edge))


def _either(ways: Iterator[tuple[str, Chance]]) -> Members:
    found: Members = {}
    for id_, chance in ways:
        if chance.best >= FLOOR:
            found[id_] = found[id_] | chance if id_ in found else chance
    return found


def _both(first: Members, second: Members) -> Members:
    joined = ((id_, chance & second[id_]) for id_, chance in first.items() if id_ in second)
    return {id_: chance for id_, chance in joined if chance.graphs}


def _pruned(found: Members) -> Members:
    """The beam cuts only unlikely predicted branches."""
    unlikely = [id_ for id_, chance in found.items() if chance.best < 1 and chance.probability < NEVER_CUT]
    cut = set(sorted(unlikely, key=lambda id_: -found[id_].probability)[BEAM:])
    return {id_: chance for id_, chance in found.items() if id_ not in cut}
