"""What a query would give if the missing edges were there: a set, the first k of it, a count, or a yes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from kgstore.graph import VALUE_PREFIX, Entity
from kgstore.query.scope import free, is_grouped
from kgstore.query.table import Table
from kgstore.query.tree import THIS, Aggregate, Node, Not, Property, Query, Variable
from kgstore.schema import property_relation
from reasoner.results import Answer, Edge
from reasoner.search.answers import NOTABLE, RULED_OUT, SEVERAL_CHAINS, Ranking
from reasoner.search.paths import value_text
from reasoner.search.sampling import EVERY, NEVER, Chance
from reasoner.search.shapes import conjuncts, rooted_at
from reasoner.search.tree import Members, TreeSearch, is_walkable, is_walked

YES, NO = (VALUE_PREFIX + value_text(truth) for truth in (True, False))


def likely(query: Query, table: Table, search: TreeSearch) -> Ranking:
    """Nothing for sums, groups and the like, whose answers are those of the asserted edges alone."""
    root = _subject(query)
    if root is None or not is_walkable(root):
        return Ranking()
    first, walked = query.select[0], list(filter(is_walked, conjuncts(root.where)))
    if not walked and not isinstance(first, Property):
        return Ranking()
    if query.exists:
        some = NEVER
        for chance in search.members(root).values():
            some |= chance
        return _ranked({YES: some, NO: ~some}, search)
    if isinstance(first, Aggregate):
        return _counted(root, search)
    # Without a predicted edge to gain by, no node but a known answer can match.
    gains = search.predict and (query.limit or not all(isinstance(each, Not) for each in walked))
    known = [row[0].id for row in table.rows if isinstance(row[0], Entity)]
    found = search.members(root) if gains or isinstance(first, Property) else search.known(root, known)
    if query.limit is not None and (search.predict or isinstance(first, Property)):
        found = _first(query, root, found, search)
    if isinstance(first, Property):
        found = _values(first.property, root, found, search)
    return _ranked(found, search)


def _ranked(found: Members, search: TreeSearch) -> Ranking:
    candidates = (
        Answer(id_, "", chance.probability, False, tuple(dict.fromkeys(chance.evidence)), _reason(chance))
        for id_, chance in found.items()
    )
    cut = search.truncated and search.predict is not None
    return Ranking(sorted(candidates, key=lambda candidate: -candidate.score), cut)


def _reason(chance: Chance) -> str:
    if chance.probability > chance.best + NOTABLE:
        return SEVERAL_CHAINS
    return RULED_OUT * (chance.probability < chance.best - NOTABLE)


def _subject(query: Query) -> Node | None:
    """The match, rooted at the node that the first column lists or counts."""
    match query.select:
        case _ if query.group_by or query.having or query.skip:
            return None
        case _ if query.exists:
            return None if query.limit or is_grouped(query) else query.match
        case (Aggregate("count", Variable(var), None, per=()),):
            return rooted_at(query.match, var)
        case (Variable(var) | Property(_, var), *_) if not is_grouped(query):
            root = rooted_at(query.match, var)
            own = {THIS, query.match.var} if root is query.match else {var}
            by_itself = bool(query.order_by) and all(free(order.by) <= own for order in query.order_by)
            return root if query.limit is None or by_itself else None
    return None


def _counted(root: Node, search: TreeSearch) -> Ranking:
    if search.predict is None:
        return Ranking()
    from reasoner.search.counts import estimate  # it brings NumPy, which a known answer does without

    found = search.members(root)
    if search.truncated:
        return Ranking()
    return Ranking(estimate=estimate([chance.graphs for chance in found.values()]))


def _first(query: Query, root: Node, found: Members, search: TreeSearch) -> Members:
    """A node is among the first k in the graphs where it matches and fewer than k better ones do."""
    if not found:
        return {}
    keys = tuple(order.by for order in query.order_by)
    ranked = Query(_among(root, found), (Variable(), *keys), order_by=query.order_by, limit=len(found))
    ahead = [EVERY] + [0] * min(query.limit or 0, len(found))  # where at least 0, 1, ... k come before
    first: Members = {}
    for _, tied in groupby(search.run(ranked).rows, key=lambda row: row[1:]):
        ids = [row[0].id for row in tied if isinstance(row[0], Entity)]
        room = Chance(EVERY ^ ahead[-1])
        if not room.graphs:
            break
        for id_ in ids:
            first[id_] = found[id_] & room
            ahead[1:] = [more | fewer & found[id_].graphs for fewer, more in pairwise(ahead)]
    return first


def _values(key: str, root: Node, found: Members, search: TreeSearch) -> Members:
    values: Members = {}
    for holder, id_ in _held(key, root, found, search) if found else ():
        edge = Edge(holder, property_relation(key, search.schema.types), id_, 1.0)
        values[id_] = values.get(id_, NEVER) | found[holder] & Chance(evidence=(edge,))
    return values


def _held(key: str, root: Node, found: Members, search: TreeSearch) -> Iterator[tuple[str, str]]:
    for holder, cell in search.run(Query(_among(root, found), (Variable(), Property(key)))).rows:
        for value in cell if isinstance(cell, list) else [cell]:
            if isinstance(holder, Entity) and value is not None:
                yield holder.id, VALUE_PREFIX + value_text(value)


def _among(root: Node, found: Members) -> Node:
    return replace(root, entities=tuple(found), where=())
