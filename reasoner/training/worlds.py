"""The real graph and its thinned copies, each grown by the edges that answers make sure."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from kgstore.snapshot import Adjacency, Array, Snapshot
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.examples import Examples
from reasoner.graph.walks import as_edges, rows_of
from reasoner.progress import Progress
from reasoner.training.noise import Noise, estimate_noise, rehearsal_answers
from reasoner.training.rehearsal import Gap, Rehearsal
from reasoner.training.simulation import Barred, World

HIDDEN_EDGES = 5000  # that rehearsal wants, in one world or over several
MAX_WORLDS = 6
SPARSE, PILOT_ROUNDS = 0.15, 2  # the missing share from which a pilot is run
ASSUMED_MISSING = 0.1  # where no answers show the share
LEAST_MISSING = 0.001
ENOUGH_EXAMPLES = 30
NOISY, NOISY_DOUBT = 0.02, 0.4  # above this rate of false answers, high logits are lowered by this much


@dataclass(frozen=True)
class Worlds:
    rehearsal: Rehearsal
    noise: Noise | None  # None where too few answers can be trusted
    whole: Array  # the triples that rehearsal takes for the whole truth
    hidden_share: float
    lacking: list[Array]  # for each rehearsed world, those of `whole` that it lacks


def grow_worlds(
    snapshot: Snapshot,
    types: EntityTypes,
    examples: Examples,
    seen: Examples,
    barred: Barred,
    seed: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Worlds:
    """The first real world is told only the examples in `seen`, and the last is told them all."""
    triples = snapshot.triples
    has_answers = seen.size >= ENOUGH_EXAMPLES
    noise = estimate_noise(triples, snapshot.adjacency, types, examples, rng) if has_answers else None
    missing = max(noise.missing_share, LEAST_MISSING) if noise else ASSUMED_MISSING
    hidden = max(missing if noise else 0, min(0.1, max(0.02, 2 * HIDDEN_EDGES / len(triples))))
    offset = min(0.0, float(logit(missing) - logit(hidden)))
    doubt = NOISY_DOUBT if noise and noise.wrong_rate > NOISY else 0.0

    def world(edges: Array, asked: Examples) -> World:
        return World(snapshot, edges, asked, barred=barred, lost_rate=noise.lost_rate if noise else 0.1)

    def rehearse(whole: Array, real: list[World]) -> Rehearsal:
        graph = Adjacency.of(whole, len(snapshot.nodes))
        rehearsed = [
            world(
                _thinned(whole, hidden, rng),
                rehearsal_answers(graph, examples, noise, rng) if noise else examples,
            )
            for _ in range(int(np.clip(HIDDEN_EDGES // (hidden * len(whole)), 1, MAX_WORLDS)))
        ]
        sparsity = max(0.0, float(np.log(len(triples) / (1 - missing) / len(whole))))
        return Rehearsal(graph, real, rehearsed, seed, Gap(offset, sparsity, doubt))

    # A graph that lacks many edges is a poor stand-in for the world: it is sparser, so explanations have
    # fewer rivals. A pilot fills it with likely edges, for the rehearsal proper to hide again.
    whole = triples
    if noise and missing > SPARSE and len(triples) * missing > HIDDEN_EDGES:
        pilot = world(triples, seen)
        rehearse(triples, [pilot]).grow(progress.part(0, 0.27), PILOT_ROUNDS)
        likely = pilot.open.scores > np.maximum(rng.random(len(pilot.open)), 0.3)
        whole = np.concatenate([pilot.triples, pilot.open.triples[likely]])
    # A few held-out answers among many are not worth a world of their own.
    real = [world(triples, asked) for asked in (seen, examples)[: 1 + (examples.size > 1.03 * seen.size)]]
    rehearsal = rehearse(whole, real)
    if noise:
        rehearsal.grow(progress.part(0.27, 1))
    lacking = [whole[rows_of(each.graph, as_edges(whole)) < 0] for each in rehearsal.rehearsed]
    return Worlds(rehearsal, noise, whole, hidden, lacking)


def _thinned(triples: Array, hidden: float, rng: np.random.Generator) -> Array:
    return triples[np.sort(rng.permutation(len(triples))[int(np.ceil(hidden * (len(triples) - 1))) :])]
