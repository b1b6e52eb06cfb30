"""reading -> match -> search -> refine -> select -> Result"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from kgstore.graph import VALUE_PREFIX, Entity, Graph, value_entity
from kgstore.query.scope import entity_ids
from kgstore.query.serial import to_json
from kgstore.query.shape import Shape
from kgstore.query.table import Cell, Table
from kgstore.query.tree import Query
from kgstore.schema import Schema
from reasoner.reading.describe import column_names, describe
from reasoner.reading.reading import Reading
from reasoner.results import Answer, Choice, Edge, Result
from reasoner.search.answers import CANDIDATES, Ranking, asserted_chains, is_answer, named
from reasoner.search.beam import MAX_ANSWERS
from reasoner.search.likely import NO, YES, likely
from reasoner.search.paths import PathQuery, Walk, as_paths, follows_stored_edges, value_text
from reasoner.search.tree import TreeSearch

if TYPE_CHECKING:
    from kgstore.withheld import Withheld
    from reasoner.binet import BiNet
    from reasoner.edges.scorer import EdgeScorer
    from reasoner.mirror import Mirror

Match = Callable[[Sequence[Query]], list[Table]]
"""Runs checked queries on the asserted edges."""
Prepare = Callable[[Sequence[Query]], AbstractContextManager[object]]
"""Gets ready to match them, while other work goes on."""

YES_OR_NO = {YES: Entity(YES, "yes"), NO: Entity(NO, "no")}


class Trained(NamedTuple):
    binet: "BiNet"
    scorer: "EdgeScorer"
    withheld: "Withheld"  # what the model holds, and the configuration has since excluded
    mirror: "Mirror"


class _Found(NamedTuple):
    query: Query
    table: Table
    paths: PathQuery | None
    ranking: Ranking


class Answerer:
    """With nothing `trained`, every answer is known."""

    def __init__(
        self,
        schema: Schema,
        graph: Graph,
        match: Match,
        trained: Trained | None = None,
        prepare: Prepare = nullcontext,
    ) -> None:
        self.schema, self.graph, self.match, self.trained = schema, graph, match, trained
        self.prepare = prepare

    def results(
        self, questions: Sequence[str], readings: Sequence[Reading], *, searched: bool = True
    ) -> list[Result]:
        """Unless `searched`, each query's statement is all that runs, and only a single edge is evidence."""
        numbers: dict[Query, int] = {}
        places = [numbers.setdefault(r.query, len(numbers)) if r.query else None for r in readings]
        queries = list(numbers)
        paths = [as_paths(query, self.schema) for query in queries]
        walks = [own.walks[0] if searched and own and self._is_for_the_beam(own) else None for own in paths]
        with self.prepare(queries):
            graph, ranked = self._search(list(dict.fromkeys(filter(None, walks))))
        distinct = []
        for query, table, own, walk in zip(queries, self.match(queries), paths, walks, strict=True):
            ranking = ranked.get(walk) if walk else self._walk_tree(query, table) if searched else None
            distinct.append(_Found(query, table, own, ranking or Ranking()))
        found = [None if at is None else distinct[at] for at in places]
        live = _entities(graph, set(chain.from_iterable(map(_unnamed, readings, found))))
        return [
            self._answered(question, reading, own, live) if own else self._declined(question, reading, live)
            for question, reading, own in zip(questions, readings, found, strict=True)
        ]

    def _search(self, walks: Sequence[Walk]) -> tuple[Graph, dict[Walk, Ranking]]:
        """Paths take BiNet's beam together."""
        graph = self.graph
        if self.trained and walks:
            binet, scorer, _, mirror = self.trained
            graph, rankings = binet.rank(mirror.snapshot(len(walks)) or graph, scorer, walks)
        else:
            walks = [walk for walk in walks if len(walk.path) > 1]  # one edge is its own evidence
            rankings = asserted_chains(graph, walks)
        return graph, dict(zip(walks, rankings, strict=True))

    def _is_for_the_beam(self, paths: PathQuery) -> bool:
        one_walk = len(paths.walks) == 1 and follows_stored_edges(paths, self.schema)
        return one_walk and (self.trained is None or self.trained.binet.knows(paths.walks[0]))

    def _walk_tree(self, query: Query, table: Table) -> Ranking:
        """For any query that the beam does not take."""

        def run(part: Query) -> Table:
            return self.match([part])[0]

        if self.trained:
            binet, scorer, *_ = self.trained
            return likely(
                query,
                table,
                TreeSearch(self.schema, self.graph, run, binet.predictor(scorer), binet.coverage),
            )
        # With nothing to predict, a search gives only evidence, and that starts at a named entity.
        worthwhile = table.rows and entity_ids(query)
        return likely(query, table, TreeSearch(self.schema, self.graph, run)) if worthwhile else Ranking()

    def _answered(self, question: str, reading: Reading, found: _Found, live: Mapping[str, Entity]) -> Result:
        (query, table, paths, ranking), names = found, _names(reading, found, live)
        for link in reading.linked if not table.rows else ():
            if link.id not in live:
                return Result(question, "no_entity", f"{link.name!r} is no longer in the graph.")
        candidates = _candidates(found, live)
        if self.trained and (withheld := self.trained.withheld):
            candidates = [each for each in candidates if each.known or may_be_shown(each, withheld)]
        answers = [candidate for candidate in candidates if is_answer(candidate)]
        answered = bool(answers) or any(cell not in (None, []) for row in table.rows for cell in row)
        topic, *conditions = paths.walks if paths else (None,)
        return Result(
            question,
            "answered" if answered else "nothing_known",
            reading.message if answered else " ".join(filter(None, [self._nothing_known(), reading.message])),
            topic.start if topic else None,
            tuple(map(str, topic.path)) if topic else (),
            tuple((walk.start, tuple(map(str, walk.path))) for walk in conditions if walk),
            reading.confidence,
            table.cypher,
            table.truncated or ranking.truncated or len(answers) > MAX_ANSWERS,
            tuple(answers[:MAX_ANSWERS]),
            tuple(candidates[:CANDIDATES]),
            reading.linked,
            reading.alternatives,
            to_json(query),
            describe(query, self.schema, names),
            columns=list(Shape.of(query, self.schema).once("columns", lambda: column_names(query))),
            rows=[list(map(_plain, row)) for row in table.rows],
            estimate=ranking.estimate,
        )

    def _nothing_known(self) -> str:
        return (
            "The graph holds no answer"
            + ", and no missing edge is likely enough to give one" * bool(self.trained)
            + "."
        )

    def _declined(self, question: str, reading: Reading, live: Mapping[str, Entity]) -> Result:
        names = _names(reading, None, live)
        bearers = Counter(names.values())
        names |= {id_: f"{name} ({id_})" for id_, name in names.items() if bearers[name] > 1}
        choices = tuple(
            Choice(describe(query, self.schema, names), to_json(query)) for query in reading.close
        )
        return Result(
            question, reading.status, reading.message, alternatives=reading.alternatives, readings=choices
        )


def may_be_shown(guess: Answer, withheld: "Withheld") -> bool:
    """A guessed value never may, since one label's property can be excluded while another's has its name."""
    ids = {guess.id, *(end for edge in guess.evidence for end in (edge.head, edge.tail))}
    is_value = guess.id.startswith(VALUE_PREFIX) and guess.id not in YES_OR_NO
    relations = (edge.relation for edge in guess.evidence)
    return not is_value and withheld.entities.isdisjoint(ids) and withheld.relations.isdisjoint(relations)


def _unnamed(reading: Reading, found: _Found | None) -> Iterator[str]:
    """The ids that a result will show, and whose names are not at hand."""
    linked = {link.id for link in reading.linked}
    yield from set(_mentioned(reading, found)) - linked
    if found:
        query, table, _, ranking = found
        yield from linked if not table.rows else ()
        known = _known(query, table) if ranking.candidates else {}
        yield from (candidate.id for candidate in ranking.candidates if candidate.id not in known)


def _entities(graph: Graph, ids: set[str]) -> dict[str, Entity]:
    """Whatever was deleted since training is not among them. A value needs no node, so it always is."""
    values = {
        id_: value_entity(id_.removeprefix(VALUE_PREFIX)) for id_ in ids if id_.startswith(VALUE_PREFIX)
    }
    nodes = ids - values.keys()
    return (graph.entities(nodes) if nodes else {}) | values | YES_OR_NO


def _mentioned(reading: Reading, found: _Found | None) -> Iterator[str]:
    """The ids in a reading's query, or else in its close ones."""
    if found and found.paths:
        return (walk.start for walk in found.paths.walks)
    return chain.from_iterable(map(entity_ids, (found.query,) if found else reading.close))


def _names(reading: Reading, found: _Found | None, live: Mapping[str, Entity]) -> dict[str, str]:
    names = {id_: live[id_].name for id_ in _mentioned(reading, found) if id_ in live}
    return names | {link.id: link.name for link in reading.linked}


def _candidates(found: _Found, live: Mapping[str, Entity]) -> list[Answer]:
    """The known answers, which are the table's, and the others that the search reached."""
    query, table, paths, ranking = found
    known, label = _known(query, table), paths.label if paths else None
    answers = {
        id_: Answer(id_, known[id_], score, True, evidence, reason)
        for id_, _, score, is_known, evidence, reason in ranking.candidates
        if id_ in known and (is_known or not ranking.truncated)
    }
    edge = paths.walks[0] if paths and len(paths.walks) == len(paths.walks[0].path) == 1 else None
    for id_ in known:
        if id_ not in answers:
            own = (Edge(*edge.path[0].triple(edge.start, id_), 1.0),) if edge else ()
            answers[id_] = Answer(id_, known[id_], 1.0, True, own)
    # Past the last row of a table that was cut, what the search reached may be known too.
    others = [c for c in ranking.candidates if c.id not in known and not c.known and 0 < c.score < 1]
    guessed = [] if table.truncated else named(others, live, label)
    if query.order_by:
        return [*(answers[id_] for id_ in known), *guessed]
    return sorted([*answers.values(), *guessed], key=attrgetter("score"), reverse=True)


def _known(query: Query, table: Table) -> dict[str, str]:
    """The name of each entity or value in the first column, by its id."""
    known = {}
    for first, *_ in table.rows:
        for cell in first if isinstance(first, list) else (first,):
            if isinstance(cell, Entity):
                known[cell.id] = cell.name
            elif cell is not None:
                id_ = VALUE_PREFIX + value_text(cell)
                known[id_] = YES_OR_NO[id_].name if query.exists else value_text(cell)
    return known


def _plain(cell: Cell) -> Any:
    if isinstance(cell, Entity):
        return cell.name
    return list(map(_plain, cell)) if isinstance(cell, list) else cell
