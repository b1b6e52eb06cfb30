"""The one edge scorer, behind `ask`, `predict`, `review`, `score` and `complete`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kgstore.graph import Graph, Step, Triple
from kgstore.snapshot import Array, Snapshot, distinct_rows, stored
from reasoner.edges.claims import Claims, Scores
from reasoner.edges.explanation import Finding, ScoredEdge, explain
from reasoner.edges.knowledge import Knowledge
from reasoner.edges.learned import Learned, Scored, best_stored
from reasoner.edges.missing import CAUTIOUS, Correction
from reasoner.edges.reads import EVERY, Reads, Slots
from reasoner.edges.rules import conclusions
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import as_edges, ranks_within, rows_of

if TYPE_CHECKING:
    from reasoner.model import Model

RANKED = 100  # candidates from FAISS, and from rules, when one slot is ranked in full
FIRST_BATCH, LAST_BATCH = 128, 32_768  # of `best`, which checks against the graph only what is asked for
RULES_MEASURED = 300


class Guess(NamedTuple):
    target: str
    score: float
    ceiling: float = 1.0  # guesses that share the doubt whether anything is missing never add up to more


class EdgeScorer:
    """A model's scores, corrected by what is known now. Safe to share between threads.

    Each method takes the graph as it is now, live or as a snapshot.
    """

    def __init__(self, model: "Model", knowledge: Knowledge = Knowledge(), device: str = "auto") -> None:  # noqa: B008
        self.model, self.knowledge = model, knowledge
        self._learned = Learned(model, device)
        self._claims = Claims(self._learned, knowledge)

    def knowing(self, knowledge: Knowledge) -> "EdgeScorer":
        """A scorer that shares this one's indexes and caches."""
        other = copy(self)
        for name in ("_correction", "_scores"):
            vars(other).pop(name, None)
        other.knowledge, other._claims = knowledge, Claims(self._learned, knowledge)
        return other

    @property
    def types(self) -> EntityTypes:
        return self._learned.types

    @cached_property
    def _correction(self) -> Correction:
        learned, model = self._learned, self.model
        return Correction(
            model.snapshot,
            learned.types,
            model.proposals,
            model.rules.confidence,
            learned.stored,
            learned.shortfall,
            self.knowledge,
        )

    @cached_property
    def _scores(self) -> Array:
        """Of the stored proposals."""
        proposals = self.model.proposals
        corrected = self._correction(proposals.triples, proposals.scores, proposals.rule)
        return np.where(proposals.answered, proposals.scores, corrected)

    def _corrected(self, found: Scored) -> Array:
        return self._correction(stored(found.edges), found.scores, found.rules)

    def step(self, graph: Graph, asserted: Slots, step: Step, limit: int = EVERY) -> dict[str, list[Guess]]:
        """One step of the beam: the missing edges worth trying from each source, best first.

        `asserted` is the graph's `neighbours` of the sources, and `limit` is passed to any further read.
        """
        if step.relation in self.knowledge.closed:
            return {}
        snapshot, guesses = self.model.snapshot, defaultdict[str, dict[str, float]](dict)
        index, ids, number = snapshot.index, snapshot.ids, snapshot.step_index.get(step)
        sources = np.array([index[id_] for id_ in asserted if id_ in index], np.int64)
        if number is not None and len(sources):
            cache = self._learned.stored
            owners, places = best_stored(cache, self._scores, sources, number)
            parts = [(owners, cache.targets[places], self._scores[cache.edges[places]])]
            if late := self._learned.searched(sources, number):
                parts.append((late.edges[:, 0], late.edges[:, 2], self._corrected(late)))
            for columns in parts:
                for source, target, score in zip(*(column.tolist() for column in columns), strict=True):
                    guesses[ids[source]][ids[target]] = score
        read = Reads(graph, snapshot, limit)
        read.note(step, asserted)
        return self._guesses(read, step, asserted, guesses)

    def rank(self, graph: Graph, source: str, step: Step, limit: int) -> list[Guess]:
        """The likeliest missing ends of one slot, best first, however unlikely they are."""
        if step.relation in self.knowledge.closed:
            return []
        snapshot, guesses = self.model.snapshot, {}
        if source in snapshot.index and step in snapshot.step_index:
            sources = np.array([snapshot.index[source]])
            (ranked,) = self.ranks(sources, snapshot.step_index[step], max(RANKED, limit)).values()
            guesses = {snapshot.ids[target]: score for target, score in ranked.items()}
        found = self._guesses(Reads(graph, snapshot), step, [source], {source: guesses})
        return found.get(source, [])[:limit]

    def ranks(self, sources: Array, step: int, depth: int) -> dict[int, dict[int, float]]:
        """Each slot's candidates and their scores, by number and on the model's own snapshot."""
        ranked: dict[int, dict[int, float]] = {}
        cache, found = self._learned.stored, self._learned.search(sources, step, depth)
        for source in sources.tolist():
            at = cache.span(source, step)
            targets, scores = cache.targets[at].tolist(), self._scores[cache.edges[at]].tolist()
            ranked[source] = dict(zip(targets, scores, strict=True))
        for (source, _, target), score in zip(
            found.edges.tolist(), self._corrected(found).tolist(), strict=True
        ):
            ranked[source][target] = score
        return ranked

    def _guesses(
        self, read: Reads, step: Step, sources: Collection[str], own: Scores
    ) -> dict[str, list[Guess]]:
        number = self.model.snapshot.step_index.get(step)
        ceiling = CAUTIOUS if number is not None and self._correction.is_cautious(number >> 1) else 1.0
        return {
            source: [
                Guess(target, score, ceiling if score <= ceiling else 1.0)
                for target, score in sorted(scores.items(), key=lambda item: (-item[1], item[0]))
            ]
            for source, scores in self._claims.weigh(read, step, sources, own, only=False).scores.items()
            if scores
        }

    def score(
        self, graph: Graph, triples: Iterable[Triple], *, stored_only: bool = False
    ) -> list[ScoredEdge]:
        """The score and evidence of any triples, in order. With `stored_only`, FAISS is not searched."""
        given = list(triples)
        distinct = list(dict.fromkeys(given))
        snapshot = self.model.snapshot
        index, relation_at = snapshot.index, {name: i for i, name in enumerate(snapshot.relations)}
        numbered = [(index.get(h, -1), relation_at.get(r, -1), index.get(t, -1)) for h, r, t in distinct]
        table = np.array(numbered, np.int64).reshape(-1, 3)
        known, rows = (table >= 0).all(axis=1), np.full(len(table), -1)
        rows[known] = rows_of(self._learned.stored, as_edges(table[known]))
        scores, rules, is_stored = np.zeros(len(table)), np.full(len(table), -1), rows >= 0
        scores[is_stored] = self._scores[rows[is_stored]]
        rules[is_stored] = self.model.proposals.rule[rows[is_stored]]
        if not stored_only and (late := known & ~is_stored).any():
            found = self._learned.from_both_ends(table[late])
            scores[late], rules[late] = self._corrected(found), found.rules
        edges = self._scored(graph, distinct, scores, rows, rules)
        by_triple = dict(zip(distinct, edges, strict=True))
        return [by_triple[triple] for triple in given]

    def _scored(
        self, graph: Graph, triples: list[Triple], scores: Array, rows: Array, rules: Array
    ) -> list[ScoredEdge]:
        snapshot, read = self.model.snapshot, Reads(graph, self.model.snapshot)
        live = read.entities({id_ for triple in triples for id_ in (triple[0], triple[2])})
        members = defaultdict(list)
        for member in zip(triples, scores.tolist(), rows.tolist(), rules.tolist(), strict=True):
            members[member[0].relation].append(member)
        findings = {}
        for relation, own in members.items():
            # An edge is looked up from the end that holds fewer values, so that no hub is read.
            number = snapshot.step_index.get(Step(relation), 0)
            step = Step(relation, bool(self.types.fan_out[number] > self.types.fan_out[number + 1]))
            near, far = (2, 0) if step.reverse else (0, 2)
            guesses: Scores = defaultdict(dict)
            for triple, score, _, _ in own:
                guesses[triple[near]][triple[far]] = score
            weighed = self._claims.weigh(read, step, list(guesses), guesses, only=True)
            asserted = read((), step)
            for triple, _, row, rule in own:
                source, target = triple[near], triple[far]
                if target not in guesses[source]:
                    finding = (
                        Finding(1.0, "asserted") if target in asserted[source] else Finding(0.0, "rejected")
                    )
                elif source not in live or target not in live:
                    finding = Finding(0.0, "gone")
                elif relation in self.knowledge.closed:
                    finding = Finding(0.0, "closed")
                else:
                    claim = weighed.vouched[source].get(target) if source in weighed.vouched else None
                    full = weighed.crowded.get((source, target), ())
                    label = None if claim else weighed.unsuited.get((source, target))
                    finding = Finding(guesses[source][target], "graph", row, rule, claim, full, label)
                findings[triple] = finding
        return explain(self._learned, read, [(triple, findings[triple]) for triple in triples])

    def best(
        self, graph: Graph, relations: Collection[str] | None = None, least: float = 0.0
    ) -> Iterator[ScoredEdge]:
        """The missing edges that score `least` or more, best first. Equal scores take turns among relations.

        Declared rules are enumerated on `graph` if it is a snapshot, and otherwise on the model's.
        """
        snapshot, proposals = self.model.snapshot, self.model.proposals
        least = min(least, float(np.float32(least)))  # stored scores may have no more digits

        def wanted(relation: str) -> bool:
            return relation not in self.knowledge.closed and (relations is None or relation in relations)

        open_ = np.array([wanted(relation) for relation in snapshot.relations])
        rows = np.flatnonzero(open_[proposals.triples[:, 1]] & (self._scores >= least))
        turns = ranks_within(proposals.triples[rows, 1], self._scores[rows])
        rows = rows[np.lexsort((turns, -self._scores[rows]))]
        vouched = [
            t for t in self._vouched(graph if isinstance(graph, Snapshot) else snapshot) if wanted(t[1])
        ]
        # The graph can only lower a stored score, so an edge is due once no unchecked one could pass it.
        waiting: list[tuple[float, int, ScoredEdge]] = []
        order, seen, start, size = count(), set(vouched), 0, FIRST_BATCH
        edges = self.score(graph, vouched, stored_only=True)
        while True:
            for edge in edges:
                if edge.score >= least and edge.basis not in {"asserted", "rejected", "gone"}:
                    heappush(waiting, (-edge.score, next(order), edge))
            unchecked = self._scores[rows[start]] if start < len(rows) else 0.0
            while waiting and -waiting[0][0] >= unchecked:
                yield heappop(waiting)[2]
            if start >= len(rows):
                return
            batch, start, size = rows[start : start + size], start + size, min(4 * size, LAST_BATCH)
            triples = [snapshot.named_triple(row) for row in proposals.triples[batch].tolist()]
            edges = self._scored(graph, triples, self._scores[batch], batch, proposals.rule[batch])
            edges = [edge for edge, triple in zip(edges, triples, strict=True) if triple not in seen]

    def _vouched(self, whole: Snapshot) -> list[Triple]:
        concluded = [conclusions(whole, str(rule)) for rule in self._claims.declared]
        rows = distinct_rows(np.concatenate([whole.triples[:0], *concluded])).tolist()
        return list(dict.fromkeys([*map(whole.named_triple, rows), *self.knowledge.certified]))

    def mined(self) -> list[tuple[str, float]]:
        """The model's likeliest rules, best first, with the share of their conclusions that are edges."""
        rules, snapshot = self.model.rules, self.model.snapshot
        found: dict[str, float] = {}
        for rule in np.argsort(-rules.confidence, kind="stable").tolist():
            if len(found) == RULES_MEASURED:
                break
            if (text := rules.text(rule, snapshot)) not in found:  # a rule is mined from both of its ends
                found[text] = self._learned.rule_share(rule)
        return sorted(found.items(), key=lambda item: -item[1])
