"""The language half of training: from questions and relation names to a parser and settled examples."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from scipy.stats import binom

from kgstore.bulk import collector_paused
from kgstore.files.questions import Question
from kgstore.graph import Graph
from kgstore.snapshot import Adjacency, Array, Snapshot
from reasoner.config import Learning
from reasoner.device import mixed_precision
from reasoner.graph.examples import Examples, agreement
from reasoner.graph.roles import Roles
from reasoner.graph.walks import NOBODY, padded, unpadded
from reasoner.progress import Progress
from reasoner.questions.encoder import load_encoder
from reasoner.questions.generate import Generator
from reasoner.questions.language import Language, Revisits
from reasoner.questions.lexicon import Lexicon
from reasoner.questions.parser import Parser
from reasoner.questions.query import ANY_LABEL, Route
from reasoner.questions.reword import Rewording
from reasoner.questions.unsupported import cues
from reasoner.questions.wording import folded_words
from reasoner.training.labels import Label, label_wordings
from reasoner.training.parsing import Lesson, Syllabus, allowed_tokens, clear, fit_parser, settle_labels
from reasoner.training.wordings import COMMON, Wording, group_wordings, nicknames

CHECKS = 3  # reachable answers that a wording must list before its answers count as evidence
VARIANTS = 4000  # of the labelled wordings in all
MAX_WORDINGS = 20_000  # distinct labelled wordings that the parser learns from


@dataclass(frozen=True)
class Taught:
    parser: Parser
    language: Language
    syllabus: Syllabus
    examples: Examples  # one per topic and path
    trusted: Array  # (examples,) the path is beyond reasonable doubt
    lessons: dict[int, Lesson]  # by the position of an example's question
    linked: int  # questions whose topic and answers are in the graph


def teach_parser(
    snapshot: Snapshot,
    roles: Roles,
    graph: Graph,
    questions: Sequence[Question],
    learning: Learning,
    device: torch.device,
    rng: np.random.Generator,
    progress: Progress,
) -> Taught:
    encoder = load_encoder(learning.encoder, device)
    lexicon = Lexicon(snapshot, roles, encoder, learning.synonyms)
    generator = Generator(roles, lexicon, rng)
    # Paths grow with the square of the steps. Real questions make up for many generated ones.
    count = min(16 * roles.steps**2, 3000 if len(questions) >= 500 else 7000)
    generated = generator.wordings(max(600, count, min(5 * roles.steps, 12_000)), learning.max_hops)
    vocabulary = {word for text, _ in generated for word in folded_words(text)}

    wordings = group_wordings(snapshot, questions, vocabulary)
    linked = len({asked.origin for wording in wordings for asked in wording.asked})
    wordings = sorted(wordings, key=lambda w: -len(w.asked))[:MAX_WORDINGS]
    labels = label_wordings(
        snapshot, roles, graph, wordings, learning.max_hops, rng, progress.part(0.05, 0.3)
    )
    wordings, labels = (
        [w for w, found in zip(wordings, labels, strict=True) if found],
        list(filter(None, labels)),
    )

    own = {w.text: found for w, found in zip(wordings, labels, strict=True)}
    variants, invented = _invent(generator, own, generated, learning.max_hops)
    texts = sorted({*own, *chain(*variants.values()), *(text for text, _ in invented)})
    with mixed_precision(device):
        encoded = dict(zip(texts, encoder.encode(texts, progress.part(0.3, 0.45)), strict=True))
    labelled = [
        Lesson(
            encoded[w.text],
            found,
            [encoded[text] for text in variants[w.text]],
            _starts(snapshot.adjacency, w),
        )
        for w, found in zip(wordings, labels, strict=True)
    ]
    names = encoder.vectors([terms.name or "related" for terms in lexicon.relations]).repeat_interleave(
        2, dim=0
    )
    hops = max([learning.max_hops, *(len(w.given) for w in wordings)])
    parser = Parser(names, allowed_tokens(roles, labelled), hops).to(device)
    syllabus = Syllabus(labelled, [Lesson(encoded[text], [Label(route, 0)]) for text, route in invented], rng)
    fit_parser(parser, syllabus, progress.part(0.45, 0.97))

    settled = settle_labels(parser, labelled)
    examples, sources = _examples(wordings, [label.route for label, _ in settled], questions, hops)
    revisits, examples = settle_revisits(snapshot.adjacency, examples)
    counts = agreement(snapshot.adjacency, examples)
    reached, hits = (np.bincount(sources, n, len(wordings)) for n in counts)
    listed = np.bincount(sources, np.diff(examples.indptr), len(wordings))
    sound = _sound(reached, hits, listed, np.array([len(label.route.steps) for label, _ in settled]))
    chances = np.array([chance for _, chance in settled])
    checked = sound & (hits >= CHECKS) & (chances >= 0.95)
    # A wording with too few checks of its own may lean on others, if its words clearly mean their route.
    backing = Counter(label.route for (label, _), ok in zip(settled, checked, strict=True) if ok)
    backed = [backing[x.route] >= CHECKS and not w.given for w, (x, _) in zip(wordings, settled, strict=True)]
    trusted = (checked | (np.array(backed, bool) & (hits == reached) & (chances >= 0.99)))[sources]

    uses = Counter(word for w in wordings for word in set(folded_words(w.text)))
    vocabulary.update(word for w in wordings if len(w.asked) > 1 for word in folded_words(w.text))
    vocabulary.update(word for word, n in uses.items() if n >= 3)
    # A cue is harmless as part of a relation's name, or where plain paths answer its questions exactly.
    exact = Counter(
        cue for w, n, k in zip(wordings, reached, hits, strict=True) for _, cue in cues(w.text) if n == k > 0
    )
    every = Counter(cue for w in wordings for _, cue in cues(w.text))
    plain = {cue for cue, n in exact.items() if n >= max(3, 0.8 * every[cue])}
    plain.update(cue for terms in lexicon.relations for _, cue in cues(terms.name))
    known = {
        w.text: label.route
        for w, (label, _), ok in zip(wordings, settled, checked, strict=True)
        if ok or any(questions[a.origin].taught for a in w.asked)
    }
    empty = (np.sum(counts[0] == 0) + 9) / (examples.size + 30)
    language = Language(
        learning.encoder,
        hops,
        sorted(vocabulary),
        nicknames(snapshot, questions),
        sorted(plain),
        known,
        revisits,
        float(empty),
    )
    lessons = {
        origin: labelled[i] for origin, i in zip(examples.origins.tolist(), sources.tolist(), strict=True)
    }
    return Taught(parser, language, syllabus, examples, trusted, lessons, linked)


def _starts(graph: Adjacency, wording: Wording) -> list[int]:
    topics = [asked.topic for asked in wording.asked] if len(wording.asked) < COMMON else []
    return sorted(
        {s for t in topics for s in np.unique(graph.steps[graph.indptr[t] : graph.indptr[t + 1]]).tolist()}
    )


def _invent(
    generator: Generator, own: Mapping[str, list[Label]], generated: list[tuple[str, Route]], max_hops: int
) -> tuple[dict[str, list[str]], list[tuple[str, Route]]]:
    """Variants of each labelled wording, and every other wording that the parser learns from."""
    rng = generator.rng
    used = {word for text in (*own, *(text for text, _ in generated)) for word in folded_words(text)}
    reword = Rewording(generator.lexicon, used, rng)
    each = int(np.clip(VARIANTS // max(len(own), 1), 1, 8))
    variants = {text: [reword(text) for _ in range(each)] for text in own}
    settled = [(text, labels[0].route) for text, labels in own.items() if clear(labels)]
    drawn = rng.integers(max(len(settled), 1), size=min(6 * len(settled), len(generated) // 2))
    extended = filter(None, (generator.extended(*settled[i], max_hops=max_hops) for i in drawn))
    invented = [(reword(text) if rng.random() < 0.4 else text, r) for text, r in (*generated, *extended)]
    invented += generator.declined(len(generated) // 4, used)
    return variants, [(text, route) for text, route in invented if text not in own]  # a real example wins


@collector_paused()
def _examples(
    wordings: Sequence[Wording],
    routes: Sequence[Route],
    questions: Sequence[Question],
    hops: int,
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
