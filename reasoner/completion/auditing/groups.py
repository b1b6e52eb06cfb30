"""The groups of a pooled audit: each source's candidates, each rule's new edges, and bands of the rest."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from statistics import median

from kgstore.errors import InputError
from kgstore.graph import Graph, Triple
from kgstore.provenance import InferredEdge
from kgstore.registry.audits import Lot, Member
from kgstore.snapshot import Snapshot
from reasoner.completion.candidates import open_relations, still_open, with_provenance
from reasoner.edges.declared import Rule
from reasoner.edges.explanation import ScoredEdge
from reasoner.edges.knowledge import Certified, Knowledge
from reasoner.edges.rules import conclusions
from reasoner.scoring import scorer
from reasoner.workspace import Workspace

LEAST_SHARE = 0.3  # of its conclusions that are asserted; a true rule has less only if 70% is missing
STEP_COST = 0.03  # of that share. A longer rule must beat a shorter one by this to take its edges
MOST_RULES = 30
FEWEST_EDGES = 5  # of a rule; fewer are left to the bands
DOUBTED = 0.25  # times the median score of a rule's edges; those under it are screened apart
LEAST_OF_BEST = 0.3  # times the best score; the bands end there
MOST_BANDED = 40_000
FIRST_BAND, BAND_GROWTH = 1.5, 0.4  # times 1 / (1 - precision), and times the edges in the bands before
DRAWN = "it was drawn at random from such edges for an audit"


def groups(workspace: Workspace, live: Snapshot, precision: float, taken: Collection[Triple]) -> list[Lot]:
    """In the order in which they are screened. No edge is in two, and none is among `taken`."""
    grouping = _Grouping(workspace, live, precision, taken)
    return [*grouping.sources(), *grouping.rules(), *grouping.bands()]


class _Grouping:
    """An edge goes to the first group that asks for it."""

    def __init__(
        self, workspace: Workspace, live: Snapshot, precision: float, taken: Collection[Triple]
    ) -> None:
        self._workspace, self._live, self._precision = workspace, live, precision
        self._scorer, self._relations = scorer(workspace), open_relations(workspace)
        sure = self._scorer.best(live, self._relations, precision)
        self._taken = {*taken, *(edge.triple for edge in sure if edge.basis != "graph")}

    def sources(self) -> Iterator[Lot]:
        proposed = defaultdict(list)
        for triple, source in self._workspace.registry.candidates.sources().items():
            if triple.relation in self._relations:
                proposed[f"{triple.relation} from {source}"].append(triple)
        for subject, triples in proposed.items():
            if members := self._take(triples):
                yield Lot("source", subject, members)

    def rules(self) -> list[Lot]:
        """The surest rules take their edges first. The most promising of each relation is screened first."""
        shares = {rule: share for rule, share in self._scorer.mined() if share >= LEAST_SHARE}
        parsed = {text: rule for text in shares if (rule := Rule.parse(text)).relation in self._relations}
        surest = sorted(parsed, key=lambda text: STEP_COST * len(parsed[text].body) - shares[text])
        made = (Lot("rule", r, self._take(concluded(self._live, r), r, FEWEST_EDGES)) for r in surest)
        lots = list(islice((lot for lot in made if lot.members), MOST_RULES))
        lots.sort(key=lambda lot: -(len(lot.members) ** 0.5) / (1.01 - shares[lot.subject]))
        firsts = {parsed[lot.subject].relation: lot for lot in reversed(lots)}.values()
        lots.sort(key=lambda lot: lot not in firsts)
        return sorted((part for lot in lots for part in self._split(lot)), key=lambda lot: lot.kind != "rule")

    def bands(self) -> Iterator[Lot]:
        ranked = self._scorer.best(self._live, self._relations)
        if (best := next(ranked, None)) is None:
            return
        likely = chain([best], takewhile(lambda edge: edge.score >= LEAST_OF_BEST * best.score, ranked))
        triples = list(islice((e.triple for e in likely if e.triple not in self._taken), MOST_BANDED))
        start = 0
        while start < len(triples):
            end = min(
                start + round(max(FIRST_BAND / (1 - self._precision), BAND_GROWTH * start)), len(triples)
            )
            if members := self._take(triples[start:end]):
                yield Lot("band", f"the other guesses ranked {start + 1:,} to {end:,}", members)
            start = end

    def _take(self, triples: Iterable[Triple], rule: str = "", fewest: int = 1) -> list[Member]:
        """Those that are free and could be written, in random order, unless they are too few."""
        members = [Member(triple, rule) for triple in triples if triple not in self._taken]
        if len(members) < fewest or len(members := writable(self._workspace, self._live, members)) < fewest:
            return []
        self._taken.update(member.triple for member in members)
        return random.sample(members, len(members))

    def _split(self, lot: Lot) -> list[Lot]:
        """A rule may hold for staff and not for contractors, and the model knows which are which."""
        edges = self._scorer.score(self._live, (member.triple for member in lot.members), stored_only=True)
        least = DOUBTED * median(edge.score for edge in edges)
        likely = [member for member, edge in zip(lot.members, edges, strict=True) if edge.score >= least]
        doubted = [member for member, edge in zip(lot.members, edges, strict=True) if edge.score < least]
        if len(doubted) < FEWEST_EDGES:
            return [lot]
        return [Lot("rule", lot.subject, likely), Lot("doubted", lot.subject, doubted)]


def concluded(snapshot: Snapshot, rule: str) -> list[Triple]:
    """The edges that a rule would add: none if they are too many, or the graph has lost a relation."""
    try:
        return list(map(snapshot.named_triple, conclusions(snapshot, rule).tolist()))
    except InputError:
        return []


def writable(workspace: Workspace, graph: Graph, members: Sequence[Member]) -> list[Member]:
    """Those with no verdict that `complete` would write, were they certified."""
    edges = (edge for edge in _as_certified(workspace, graph, members) if edge.basis == "certified")
    open_ = {edge.triple for edge in still_open(workspace, edges) if not edge.crowded}
    return [member for member in members if member.triple in open_]


def shown(workspace: Workspace, graph: Graph, members: Sequence[Member]) -> list[InferredEdge]:
    """Drawn edges with their present scores. One drawn for a rule has that rule's path as its evidence."""
    own = scorer(workspace).score(graph, (member.triple for member in members), stored_only=True)
    edges = [
        ruled._replace(score=edge.score) if member.rule and ruled.basis == "certified" else edge
        for member, edge, ruled in zip(members, own, _as_certified(workspace, graph, members), strict=True)
    ]
    return with_provenance(workspace, edges)


def _as_certified(workspace: Workspace, graph: Graph, members: Sequence[Member]) -> list[ScoredEdge]:
    if not members:
        return []
    current = scorer(workspace)
    claims = {triple: Certified(1.0, DRAWN, rule or None) for triple, rule in members}
    supposing = current.knowing(Knowledge(closed=current.knowledge.closed, certified=claims))
    return supposing.score(graph, claims, stored_only=True)
