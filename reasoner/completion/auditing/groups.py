"""The groups of a pooled audit: each source's candidates, each rule's new edges, and bands of the rest."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile

from kgstore.errors import InputError
from kgstore.graph import Graph, Triple
from kgstore.provenance import InferredEdge
from kgstore.registry.audits import Lot, LotKind, Member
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
LEAST_OF_BEST = 0.3  # times the best score; the bands end there
MOST_BANDED = 40_000
FIRST_BAND, BAND_GROWTH = 1.5, 0.4  # times 1 / (1 - precision), and times the edges in the bands before
DRAWN = "it was drawn at random from such edges for an audit"


def groups(workspace: Workspace, live: Snapshot, precision: float, taken: Collection[Triple]) -> list[Lot]:
    """In the order in which they are screened. No edge is in two, and none is among `taken`."""
    current, relations, seen = scorer(workspace), open_relations(workspace), set(taken)
    seen.update(edge.triple for edge in current.best(live, relations, precision) if edge.basis != "graph")

    def lot(kind: LotKind, subject: str, triples: Iterable[Triple], fewest: int = 1) -> list[Lot]:
        members = [Member(t, subject if kind == "rule" else "") for t in triples if t not in seen]
        members = writable(workspace, live, members)
        if len(members) < fewest:
            return []
        seen.update(member.triple for member in members)
        return [Lot(kind, subject, random.sample(members, len(members)))]

    proposed = defaultdict(list)
    for triple, source in workspace.registry.candidates.sources().items():
        if triple.relation in relations:
            proposed[f"{triple.relation} from {source}"].append(triple)
    sources = [found for subject, triples in proposed.items() for found in lot("source", subject, triples)]

    shares = {rule: share for rule, share in current.mined() if share >= LEAST_SHARE}
    parsed = {text: rule for text in shares if (rule := Rule.parse(text)).relation in relations}
    surest = sorted(parsed, key=lambda text: STEP_COST * len(parsed[text].body) - shares[text])
    made = (found for rule in surest for found in lot("rule", rule, concluded(live, rule), FEWEST_EDGES))
    rules = list(islice(made, MOST_RULES))
    rules.sort(key=lambda group: -(len(group.members) ** 0.5) / (1.01 - shares[group.subject]))

    bands = _bands(current.best(live, relations), seen, precision)
    return [*sources, *rules, *(found for subject, band in bands for found in lot("band", subject, band))]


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
    current, claims = (
        scorer(workspace),
        {triple: Certified(1.0, DRAWN, rule or None) for triple, rule in members},
    )
    supposing = current.knowing(Knowledge(closed=current.knowledge.closed, certified=claims))
    return supposing.score(graph, claims, stored_only=True)


def _bands(
    ranked: Iterator[ScoredEdge], seen: Collection[Triple], precision: float
) -> Iterator[tuple[str, list[Triple]]]:
    if (best := next(ranked, None)) is None:
        return
    likely = takewhile(lambda edge: edge.score >= LEAST_OF_BEST * best.score, ranked)
    triples = list(islice((e.triple for e in chain([best], likely) if e.triple not in seen), MOST_BANDED))
    start = 0
    while start < len(triples):
        end = min(start + round(max(FIRST_BAND / (1 - precision), BAND_GROWTH * start)), len(triples))
        yield f"the other guesses ranked {start + 1:,} to {end:,}", triples[start:end]
        start = end
