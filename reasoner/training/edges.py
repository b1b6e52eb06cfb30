"""The graph half of training: from a snapshot and examples to scored proposals."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kgstore.graph import Triple
from kgstore.snapshot import Adjacency, Array, Snapshot, rows_among
from reasoner.edges.complex import Embeddings
from reasoner.edges.features import Evidence
from reasoner.edges.lifts import Shortfall
from reasoner.edges.network import Weights
from reasoner.edges.proposals import SURE, Proposals
from reasoner.edges.ranker import Ranker
from reasoner.edges.rules import Rules, rule_graph
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.walks import NO_STEP
from reasoner.progress import Progress
from reasoner.reading.decode.parser import Parser
from reasoner.training.embeddings import Recipe, Shape
from reasoner.training.joint import train_jointly
from reasoner.training.language import ParserFit
from reasoner.training.network import fit_network
from reasoner.training.noise import Noise
from reasoner.training.ranking import fit_ranker, plausible_slots, sample_of
from reasoner.training.recipes import (
    ENOUGH_EDGES,
    LEARNABLE,
    Validation,
    fit_assisted_embeddings,
    fit_embeddings,
    is_dense,
    unjoined,
)
from reasoner.training.reranking import fit_reranker
from reasoner.training.rules import mine_rules
from reasoner.training.shortfall import Made, fit_shortfall
from reasoner.training.simulation import Barred, World, lookup
from reasoner.training.slots import MAX_SLOTS, agreed_odds, score_ahead
from reasoner.training.worlds import Worlds, grow_worlds

ENOUGH_CROSSINGS = 5  # examples that must cross a relation, for what they show to be missing to hold for it
JOINT_GAIN = 1.02  # by which joint training must raise the MRR of held-out edges to be kept
PLENTY = 10_000  # examples from which answers do the completing, so the graph alone gets less work
SLIGHT_EFFORT = 0.3  # for the path network, on a sparse graph whose regularities embeddings can learn
STORED = 0.002  # the least score worth keeping


@dataclass(frozen=True)
class Completed:
    """A real world after training."""

    graph: Adjacency  # asserted and sure edges
    proposals: Proposals


@dataclass(frozen=True)
class EdgeModel:
    embeddings: Embeddings
    rules: Rules
    ranker: Ranker
    shortfall: Shortfall
    base: Array  # the sure edges that embeddings and rules were fitted on, beside the asserted ones
    scored: Array  # `source * steps + step` of each slot that was scored; sorted
    blind: Completed  # has not seen the held-out examples
    full: Completed
    parser: Parser | None  # after joint training, if that helped
    noise: Noise | None
    summary: dict[str, Any]


def fit_edges(
    snapshot: Snapshot,
    types: EntityTypes,
    parsing: ParserFit,
    held_out: Array,
    closed: Collection[str],
    rejected: Collection[Triple],
    shape: Shape,
    rng: np.random.Generator,
    progress: Progress,
) -> EdgeModel:
    examples, seen = (parsing.examples.where(parsing.trusted & keep) for keep in (True, ~held_out))
    barred = Barred(
        np.array([name in closed for name in snapshot.relations]),
        Adjacency.of(snapshot.numbered(rejected), shape.entities),
    )
    part = progress.part(0, 0.3, "Explaining answers") if seen.size else progress.part(0, 0)
    worlds = grow_worlds(snapshot, types, examples, seen, barred, shape.seed, rng, part)
    rehearsal, noise = worlds.rehearsal, worlds.noise
    real, base = rehearsal.real, rehearsal.real[0].sure.triples
    progress = progress.part(0.3 if noise else 0, 1)

    # Plenty of answers say more than the path network can, and a small graph has too little to teach it.
    with_network = seen.size < PLENTY and len(rehearsal.rehearsed) == 1
    embedded, mined, learned = (0.3, 0.4, 0.7) if with_network else (0.5, 0.65, 0.65)
    part = progress.part(0, embedded, "Fitting embeddings")
    recipe, fitted, mrr, parser = _embed(worlds, parsing, seen.size, with_network, shape, part)

    part = progress.part(embedded, mined, "Mining rules")
    *rehearsed, evidence = (
        _evidence(world, embeddings, mrr, shape, rng, part.part(0, 0))
        for world, embeddings in zip([*rehearsal.rehearsed, real[0]], fitted, strict=True)
    )
    examined, plausible = list(zip(rehearsed, worlds.lacking, strict=True)), plausible_slots(evidence.types)
    ranker, paths = fit_ranker(examined, plausible, shape.seed, part), None
    if with_network:
        part = progress.part(mined, learned, "Learning paths")
        thinned = rehearsal.rehearsed[0].triples
        network = _network(
            evidence, thinned[rows_among(thinned, real[0].triples)], mrr, shape, part.part(0, 0.8)
        )
        reranker, paths = fit_reranker(*examined[0], ranker, network, shape.seed, part.part(0.8, 1))
        ranker = replace(ranker, reranker=reranker)

    # Whether a relation that no answers cross lacks any edge at all, only its owner can say.
    crossings = np.bincount(seen.paths[seen.paths != NO_STEP] >> 1, minlength=len(snapshot.relations))
    cautious = (crossings < ENOUGH_CROSSINGS) | (noise is None)

    part = progress.part(learned, 0.9 if noise else 1, "Proposing edges")
    sampled = sample_of(plausible, MAX_SLOTS, rng)
    priors, slots, unscored_odds = score_ahead(
        evidence, ranker, sampled, ~cautious, shape, part.part(0, 0.55)
    )
    if noise:
        theirs = [score_ahead(e, ranker, sampled, ~cautious, shape, part.part(0.55, 1)) for e in rehearsed]
        progress.part(0.9, 1, "Rehearsing")
        rehearsal.round([priors] * len(real), [each.priors for each in theirs])

    # A rejected edge stays among these, since its score tells how much its verdict means.
    own = priors.where(
        (cautious & ~barred.closed)[priors.triples[:, 1]] & (priors.sides.max(axis=1) >= STORED)
    )
    odds = agreed_odds(evidence, ranker, own, shape, part.part(1, 1) if noise else part.part(0.55, 1))
    confidence = np.append(evidence.rules.confidence, 0)[own.rule]
    made = Made(own.triples, odds, confidence, unscored_odds, len(sampled) / len(plausible))
    shortfall, scores = fit_shortfall(
        snapshot, types, examined, worlds.hidden_share, ranker, made, cautious, rng
    )
    unbacked = replace(Proposals.of(own.triples, scores), rule=own.rule)

    record, offset = rehearsal.record(), rehearsal.gap.offset
    summary: dict[str, Any] = {
        "embeddings": {**vars(recipe), "held_out_mrr": mrr},
        "paths": paths and {"held_out_mrr": paths, "kept": ranker.reranker is not None},
        "rehearsal": record,
        "caution": _caution(real[-1].sure, noise, parsing, record),
    }
    return EdgeModel(
        fitted[-1],
        evidence.rules,
        replace(ranker, offset=ranker.offset + offset),
        replace(shortfall, slope=shortfall.slope / np.exp(offset)),  # so that lifts do without the offset
        base,
        np.sort(slots[:, 0] * shape.steps + slots[:, 1]),
        _completed(real[0], cautious, unbacked),
        _completed(real[-1], cautious, unbacked),
        parser,
        noise,
        summary,
    )


def _embed(
    worlds: Worlds, parsing: ParserFit, examples: int, with_network: bool, shape: Shape, progress: Progress
) -> tuple[Recipe, list[Embeddings], float, Parser | None]:
    """Embeddings for each rehearsed world and then the real one, their held-out MRR, and any joint parser.

    They learn from the sure edges too: this is how questions help completion.
    """
    first, *others = every = [*worlds.rehearsal.rehearsed, worlds.rehearsal.real[0]]
    validation = Validation(unjoined(worlds.lacking[0], first.triples), worlds.whole, shape)
    part = progress.part(0, 0.85 if worlds.noise else 1)
    if with_network and not worlds.noise:
        recipe, fitted = fit_assisted_embeddings(first.triples, others[0].triples, validation, shape, part)
    else:
        effort = 0 if examples >= PLENTY else 0.2 if worlds.noise else 1
        recipe, fitted = fit_embeddings([world.triples for world in every], validation, shape, effort, part)
    mrr = validation.mrr(fitted[0])
    # Too few held-out edges could not show that joint training helps.
    if worlds.noise and first.examples.size and len(worlds.lacking[0]) >= ENOUGH_EDGES:
        part = progress.part(0.85, 1, "Training jointly")
        tried = train_jointly(fitted[0], first.triples, first.examples, parsing, shape, recipe, part)
        if (joint_mrr := validation.mrr(tried[0])) > JOINT_GAIN * mrr:
            rest = [
                train_jointly(e, world.triples, world.examples, parsing, shape, recipe, part.part(1, 1))
                for world, e in zip(others, fitted[1:], strict=True)
            ]
            return recipe, [e for e, _ in (tried, *rest)], joint_mrr, rest[-1][1]
    return recipe, fitted, mrr, None


def _evidence(
    world: World,
    embeddings: Embeddings,
    mrr: float,
    shape: Shape,
    rng: np.random.Generator,
    progress: Progress,
) -> Evidence:
    """Where embeddings find no regularities, rules with constants only add noise."""
    graph = rule_graph(world.snapshot, world.triples)
    rules = mine_rules(graph, shape.steps, rng, progress)
    return Evidence(graph, world.types, embeddings, rules, shape.device.type, with_constants=mrr >= LEARNABLE)


def _network(real: Evidence, thinned: Array, mrr: float, shape: Shape, progress: Progress) -> Weights:
    """It sees the graph that it will be used on, but is never asked for an edge that will judge it."""
    effort = 1 if mrr < LEARNABLE or is_dense(thinned, shape) else SLIGHT_EFFORT
    return fit_network(real.terrain, thinned, real.types.has.shape[1], effort, shape.seed, progress)


def _completed(world: World, cautious: Array, unbacked: Proposals) -> Completed:
    """A refuted proposal is kept when the graph alone would suggest it again."""
    open_ = world.open
    keep = (open_.scores >= STORED) | ((open_.against > 0) & (open_.rule >= 0))
    keep &= open_.answered | ~cautious[open_.triples[:, 1]]
    backed = Proposals.joined([world.sure, open_[keep]])
    new = lookup(unbacked.triples, backed.triples, world.entities) < 0
    return Completed(world.graph, Proposals.joined([backed, unbacked[new]]))


def _caution(sure: Proposals, noise: Noise | None, parsing: ParserFit, record: dict[str, Any]) -> str | None:
    """Why no edge earned 0.99, and what would change that."""
    if len(sure):
        return None
    if noise is None:
        return (
            f"Only answers can earn {SURE}, and {int(parsing.trusted.sum())} questions have a path "
            "that the graph confirms. Train with more labelled questions, declare a rule, or run "
            "`reasoner audit`."
        )
    if noise.missing_share < 0.005:
        return "The graph already reaches the training answers, so they show nothing to be missing."
    return (
        f"Rehearsal recovered {sum(r['true'] for r in record.values())} hidden edges surely enough, "
        f"with answers estimated {noise.wrong_rate:.1%} wrong and {noise.lost_rate:.1%} incomplete; "
        f"showing {SURE} takes about 300. Add questions, above all ones that confirm the same facts "
        "from their other end."
    )
