"""The graph half of training: from a snapshot and examples to scored proposals."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit, logit

from kgstore.graph import Triple
from kgstore.snapshot import Adjacency, Array, Snapshot
from reasoner.edges.complex import Embeddings
from reasoner.edges.proposals import SURE, UNPROVEN, Proposals
from reasoner.edges.ranker import Evidence, Ranker
from reasoner.edges.rules import Rules, rule_graph
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.examples import Examples
from reasoner.graph.walks import as_edges, rows_of
from reasoner.progress import Progress
from reasoner.reading.decode.parser import Parser
from reasoner.training.embeddings import Shape
from reasoner.training.joint import train_jointly
from reasoner.training.language import ParserFit
from reasoner.training.noise import Noise, estimate_noise, rehearsal_answers
from reasoner.training.ranking import MAX_SLOTS, fit_ranker, plausible_slots, score_slots
from reasoner.training.recipes import LEARNABLE, Validation, fit_embeddings, unjoined
from reasoner.training.rehearsal import Gap, Rehearsal
from reasoner.training.rules import mine_rules
from reasoner.training.simulation import Barred, Priors, World

HIDDEN_EDGES = 5000  # that rehearsal wants, in one world or over several
MAX_WORLDS = 6
SPARSE, PILOT_ROUNDS = 0.15, 2  # the missing share from which a pilot is run
ASSUMED_MISSING = 0.1  # where no answers show the share
LEAST_MISSING = 0.001
ENOUGH_EXAMPLES = 30
JOINT_GAIN = 1.02  # by which joint training must raise the MRR of held-out edges to be kept
PLENTY = 10_000  # examples from which answers do the completing, so embeddings are not tuned
NOISY, NOISY_DOUBT = 0.02, 0.4  # above this rate of false answers, high logits are lowered by this much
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
    base: Array  # the sure edges that embeddings and rules were fitted on, beside the asserted ones
    scored: Array | None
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
    triples, truth = snapshot.triples, snapshot.adjacency
    examples, seen = (
        parsing.examples.where(parsing.trusted),
        parsing.examples.where(parsing.trusted & ~held_out),
    )
    noise = estimate_noise(triples, truth, types, examples, rng) if seen.size >= ENOUGH_EXAMPLES else None
    missing = max(noise.missing_share, LEAST_MISSING) if noise else ASSUMED_MISSING
    hidden = max(missing if noise else 0, min(0.1, max(0.02, 2 * HIDDEN_EDGES / len(triples))))
    offset = min(0.0, float(logit(missing) - logit(hidden)))
    doubt = NOISY_DOUBT if noise and noise.wrong_rate > NOISY else 0.0
    barred = Barred(
        np.array([name in closed for name in snapshot.relations]),
        Adjacency.of(snapshot.numbered(rejected), shape.entities),
    )

    def world(edges: Array, asked: Examples) -> World:
        return World(snapshot, edges, asked, barred=barred, lost_rate=noise.lost_rate if noise else 0.1)

    def rehearse(whole: Array, real: list[World]) -> Rehearsal:
        graph = Adjacency.of(whole, shape.entities)
        rehearsed = [
            world(
                _thinned(whole, hidden, rng),
                rehearsal_answers(graph, examples, noise, rng) if noise else examples,
            )
            for _ in range(int(np.clip(HIDDEN_EDGES // (hidden * len(whole)), 1, MAX_WORLDS)))
        ]
        sparsity = max(0.0, float(np.log(len(triples) / (1 - missing) / len(whole))))
        return Rehearsal(graph, real, rehearsed, shape.seed, Gap(offset, sparsity, doubt))

    # A graph that lacks many edges is a poor stand-in for the world: it is sparser, so explanations have
    # fewer rivals. A pilot fills it with likely edges, for the rehearsal proper to hide again.
    whole = triples
    if noise and missing > SPARSE and len(triples) * missing > HIDDEN_EDGES:
        pilot = world(triples, seen)
        rehearse(triples, [pilot]).grow(progress.part(0, 0.08, "Explaining answers"), PILOT_ROUNDS)
        likely = pilot.open.scores > np.maximum(rng.random(len(pilot.open)), 0.3)
        whole = np.concatenate([pilot.triples, pilot.open.triples[likely]])
    # A few held-out answers among many are not worth a world of their own.
    real = [world(triples, asked) for asked in (seen, examples)[: 1 + (examples.size > 1.03 * seen.size)]]
    rehearsal = rehearse(whole, real)
    rehearsed = rehearsal.rehearsed
    if noise:
        rehearsal.grow(progress.part(0.08, 0.3, "Explaining answers"))

    # Embeddings and rules learn from the sure edges too: this is how questions help completion.
    first, base = rehearsed[0], real[0].sure.triples
    lacking = whole[rows_of(first.graph, as_edges(whole)) < 0]
    validation = Validation(unjoined(lacking, first.triples), whole, shape)
    worlds, effort = [*rehearsed, real[0]], 0 if seen.size >= PLENTY else 0.2 if noise else 1
    part = progress.part(0.3, 0.6, "Fitting embeddings")
    recipe, fitted = fit_embeddings([w.triples for w in worlds], validation, shape, effort, part)
    mrr, parser = validation.mrr(fitted[0]), None
    if noise and first.examples.size:
        part = progress.part(0.6, 0.65, "Training jointly")
        tried = train_jointly(fitted[0], first.triples, first.examples, parsing, shape, recipe, part)
        if (joint_mrr := validation.mrr(tried[0])) > JOINT_GAIN * mrr:
            others = [
                train_jointly(e, w.triples, w.examples, parsing, shape, recipe, part.part(1, 1))
                for w, e in zip(worlds[1:], fitted[1:], strict=True)
            ]
            fitted, parser, mrr = [e for e, _ in (tried, *others)], others[-1][1], joint_mrr

    part = progress.part(0.65, 0.75, "Mining rules")
    evidence, device = [], shape.device.type
    for each, embeddings in zip(worlds, fitted, strict=True):
        graph = rule_graph(snapshot, each.triples)
        rules = mine_rules(graph, shape.steps, rng, part.part(0, 0))
        # Where embeddings find no regularities, rules with constants only add noise.
        evidence.append(
            Evidence(graph, each.types, embeddings, rules, device, with_constants=mrr >= LEARNABLE)
        )
    ranker = fit_ranker(evidence[:-1], whole, rehearsal.truth, shape.seed, part)

    part = progress.part(0.75, 0.92, "Proposing edges")
    slots, share = plausible_slots(real[0].types, MAX_SLOTS, rng)
    priors = score_slots(evidence[-1], ranker, slots, part.part(0, 0.55))
    if noise:
        theirs = [
            score_slots(e, ranker, plausible_slots(e.types, MAX_SLOTS, rng)[0], part.part(0.55, 1))
            for e in evidence[:-1]
        ]
        progress.part(0.92, 1, "Rehearsing")
        rehearsal.round([priors] * len(real), theirs)
    else:
        for each in real:
            each.settle(_unanswered(priors, barred, offset))
    record = rehearsal.record()
    summary = {
        "embeddings": {**vars(recipe), "held_out_mrr": mrr},
        "rehearsal": record,
        "caution": _caution(real[-1].sure, noise, parsing, record),
    }
    return EdgeModel(
        fitted[-1],
        evidence[-1].rules,
        replace(ranker, offset=ranker.offset + offset),
        base,
        None if share == 1 else np.sort(slots[:, 0] * shape.steps + slots[:, 1]),
        _completed(real[0]),
        _completed(real[-1]),
        parser,
        noise,
        summary,
    )


def _thinned(triples: Array, hidden: float, rng: np.random.Generator) -> Array:
    return triples[np.sort(rng.permutation(len(triples))[int(np.ceil(hidden * (len(triples) - 1))) :])]


def _unanswered(priors: Priors, barred: Barred, offset: float) -> Proposals:
    """With no answers, an edge's score is what the ranker says from the ends that propose it."""
    score = priors.sides.sum(axis=1, dtype=float) / np.maximum((priors.sides > 0).sum(axis=1), 1)
    proposals = Proposals.of(priors.triples, UNPROVEN * expit(logit(score) + offset))
    return replace(proposals, rule=priors.rule)[barred.allows(priors.triples)]


def _completed(world: World) -> Completed:
    """A refuted proposal is kept when the graph alone would suggest it again."""
    keep = (world.open.scores >= STORED) | ((world.open.against > 0) & (world.open.rule >= 0))
    return Completed(world.graph, Proposals.joined([world.sure, world.open[keep]]))


def _caution(sure: Proposals, noise: Noise | None, parsing: ParserFit, record: dict[str, Any]) -> str | None:
    """Why no edge earned 0.99, and what would change that."""
    if len(sure):
        return None
    if noise is None:
        return (
            f"Only answers can earn {SURE}, and {int(parsing.trusted.sum())} questions have a path "
            "that the graph confirms. Train with more labelled questions, declare a rule, or audit one "
            "with `reasoner review`."
        )
    if noise.missing_share < 0.005:
        return "The graph already reaches the training answers, so they show nothing to be missing."
    return (
        f"Rehearsal recovered {sum(r['true'] for r in record.values())} hidden edges surely enough, "
        f"with answers estimated {noise.wrong_rate:.1%} wrong and {noise.lost_rate:.1%} incomplete; "
        f"showing {SURE} takes about 300. Add questions, above all ones that confirm the same facts "
        "from their other end."
    )
