"""The language half of training: from questions and relation names to a parser and settled examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.stats import binom

from kgstore.files.questions import Question
from kgstore.graph import Graph
from kgstore.snapshot import Adjacency, Array, Snapshot
from reasoner.config import Learning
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
from reasoner.questions.unsupported import cues
from reasoner.questions.wording import folded_words
from reasoner.training.labels import Label, label_wordings
from reasoner.training.parsing import Lesson, Syllabus, allowed_tokens, fit_parser, settle_labels
from reasoner.training.wordings import Wording, group_wordings, nicknames

CHECKS = 3  # reachable answers that a wording must list before its answers count as evidence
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
    count = int(np.clip(len(snapshot.triples), 600, max(4000, min(5 * roles.steps, 12_000))))
    count = max(count, min(150 * roles.steps, 4000))
    generated = Generator(snapshot.adjacency, roles, lexicon, rng).wordings(count, learning.max_hops)
    vocabulary = {word for text, route in generated if route.steps for word in folded_words(text)}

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

    texts = sorted({*(w.text for w in wordings), *(text for text, _ in generated)})
    encoded = dict(zip(texts, encoder.encode(texts, progress.part(0.3, 0.45)), strict=True))
    labelled = [Lesson(encoded[w.text], found) for w, found in zip(wordings, labels, strict=True)]
    own = {w.text for w in wordings}  # a real example outranks a generated one
    invented = [Lesson(encoded[text], [Label(route, 0)]) for text, route in generated if text not in own]
    names = encoder.vectors([terms.name or "related" for terms in lexicon.relations]).repeat_interleave(
        2, dim=0
    )
    hops = max([learning.max_hops, *(len(w.given) for w in wordings)])
    parser = Parser(names, allowed_tokens(roles, labelled), hops).to(device)
    syllabus = Syllabus(labelled, invented, rng)
    fit_parser(parser, syllabus, progress.part(0.45, 0.97))

    settled = settle_labels(parser, labelled)
    examples, sources = _examples(wordings, [label.route for label, _ in settled], questions, hops)
    revisits, examples = settle_revisits(snapshot.adjacency, examples)
    reached, hits = (np.bincount(sources, n, len(wordings)) for n in agreement(snapshot.adjacency, examples))
    listed = np.bincount(sources, np.diff(examples.indptr), len(wordings))
    sound = _sound(reached, hits, listed, np.array([len(label.route.steps) for label, _ in settled]))
    trusted = (sound & (hits >= CHECKS) & np.array([p >= 0.95 for _, p in settled], bool))[sources]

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
        for w, (label, chance), ok, n in zip(wordings, settled, sound, hits, strict=True)
        if (ok and n >= CHECKS and chance >= 0.95) or any(questions[a.origin].taught for a in w.asked)
    }
    empty = (np.sum(agreement(snapshot.adjacency, examples)[0] == 0) + 3) / (examples.size + 30)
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
