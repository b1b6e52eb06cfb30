"""From labelled wordings to examples, and which of those may count as evidence for edges."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import binom

from kgstore.bulk import collector_paused
from kgstore.files.questions import Question
from kgstore.snapshot import Adjacency, Array
from reasoner.graph.examples import Examples, agreement
from reasoner.graph.walks import NOBODY, padded, unpadded
from reasoner.reading.decode.language import Revisits
from reasoner.reading.decode.routes import ANY_LABEL, Route
from reasoner.training.labels import Label
from reasoner.training.wordings import Wording

CHECKS = 3  # reachable answers that a wording must list before its answers count as evidence


@dataclass(frozen=True)
class Trust:
    examples: Examples  # one per topic and path
    sources: Array  # (examples,) the wording of each
    trusted: Array  # (examples,) the path is beyond reasonable doubt
    checked: Array  # (wordings,) its own answers confirm its path
    exact: Array  # (wordings,) its path reaches something, and only what is listed
    revisits: Revisits
    empty_rate: float  # how often the right path reaches nothing


def judge_wordings(
    graph: Adjacency,
    wordings: Sequence[Wording],
    settled: Sequence[tuple[Label, float]],
    questions: Sequence[Question],
    hops: int,
) -> Trust:
    """`settled` has each wording's likeliest label, with its probability."""
    examples, sources = _examples(wordings, [label.route for label, _ in settled], questions, hops)
    revisits, examples = settle_revisits(graph, examples)
    counts = agreement(graph, examples)
    reached, hits = (np.bincount(sources, n, len(wordings)) for n in counts)
    listed = np.bincount(sources, np.diff(examples.indptr), len(wordings))
    sound = _sound(reached, hits, listed, np.array([len(label.route.steps) for label, _ in settled]))
    chances = np.array([chance for _, chance in settled])
    checked = sound & (hits >= CHECKS) & (chances >= 0.95)
    # A wording with too few checks of its own may lean on others, if its words clearly mean their route.
    backing = Counter(label.route for (label, _), ok in zip(settled, checked, strict=True) if ok)
    backed = [backing[x.route] >= CHECKS and not w.given for w, (x, _) in zip(wordings, settled, strict=True)]
    trusted = (checked | (np.array(backed, bool) & (hits == reached) & (chances >= 0.99)))[sources]
    empty_rate = float((np.sum(counts[0] == 0) + 9) / (examples.size + 30))
    return Trust(examples, sources, trusted, checked, (hits == reached) & (hits > 0), revisits, empty_rate)


@collector_paused()
def _examples(
    wordings: Sequence[Wording], routes: Sequence[Route], questions: Sequence[Question], hops: int
) -> tuple[Examples, Array]:
    """The examples, and the wording of each. Paraphrases of a query are merged, so that it votes once."""
    merged: dict[tuple[int, tuple[int, ...]], tuple[int, int, tuple[int, ...]]] = {}
    for i, (wording, route) in enumerate(zip(wordings, routes, strict=True)):
        for origin, topic, answers in (
            wording.asked if route.label == ANY_LABEL and not wording.narrowed else ()
        ):
            earlier = merged.get((topic, route.steps))
            if earlier is None or questions[origin].taught:
                merged[topic, route.steps] = (i, origin, answers)
            elif not questions[earlier[1]].taught:
                merged[topic, route.steps] = (*earlier[:2], tuple(sorted({*earlier[2], *answers})))
    paths = [path for _, path in merged]
    topics = np.array([topic for topic, _ in merged], np.int64)
    sources, origins = (np.array([value[i] for value in merged.values()], np.int64) for i in (0, 1))
    flags = np.zeros(len(paths), bool)
    return Examples.of(topics, padded(paths, hops), flags, origins, [a for *_, a in merged.values()]), sources


def settle_revisits(graph: Adjacency, examples: Examples) -> tuple[Revisits, Examples]:
    """A path revisits its topic if what only that reaches is listed as reliably as the rest.

    Being listed now and then is no sign: a film's own genre is often one of its director's other films too.
    """
    reached, hits = agreement(graph, examples)
    more, more_hits = agreement(graph, examples._replace(avoid=np.full(examples.size, NOBODY)))
    usual = 0.97 * (hits.sum() + 1) / (reached.sum() + 1)
    listed, unlisted = more_hits - hits, (more - reached) - (more_hits - hits)
    odds = listed * np.log(2) + unlisted * np.log((1 - usual) / (1 - usual / 2))  # against half as reliably
    paths = [unpadded(examples.paths[i]) for i in np.unique(examples.kinds, return_index=True)[1]]
    revisits = Revisits.of(dict(zip(paths, np.bincount(examples.kinds, odds).tolist(), strict=True)))
    flags = np.array([revisits(path) for path in paths], bool)[examples.kinds]
    return revisits, examples._replace(avoid=np.where(flags, NOBODY, examples.topics))


def _sound(reached: Array, hits: Array, listed: Array, hops: Array) -> Array:
    """False for a wording whose path agrees with its answers far less than the median wording's does."""
    rates = hits / np.maximum(reached, 1)
    usual = np.median(rates[reached >= CHECKS]) if (reached >= CHECKS).any() else 1.0
    found, expected = hits / np.maximum(listed, 1), np.zeros(len(hits))
    for length in np.unique(hops):
        expected[hops == length] = np.median(found[hops == length])
    return (
        (found >= 0.4 * expected) & (rates >= 0.6 * usual) & (binom.cdf(hits, reached, 0.88 * usual) > 0.02)
    )
