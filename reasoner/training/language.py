"""The language half of training: from questions and relation names to a parser and settled examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np
import torch

from kgstore.files.questions import Question
from kgstore.graph import Graph
from kgstore.snapshot import Adjacency, Array, Snapshot
from reasoner.config import Learning
from reasoner.device import mixed_precision
from reasoner.graph.entity_types import EntityTypes
from reasoner.graph.examples import Examples
from reasoner.graph.walks import padded
from reasoner.progress import Progress
from reasoner.reading.decode.encoder import load_encoder
from reasoner.reading.decode.generate import Generator
from reasoner.reading.decode.language import Language, Revisits, is_typed
from reasoner.reading.decode.lexicon import Lexicon
from reasoner.reading.decode.parser import Parser
from reasoner.reading.decode.reword import Rewording
from reasoner.reading.decode.routes import Route
from reasoner.training.choosing import fit_chooser
from reasoner.training.evidence_filter import judge_wordings
from reasoner.training.labels import Label, label_wordings
from reasoner.training.parsing import Lesson, Syllabus, allowed_tokens, clear, fit_parser, settle_labels
from reasoner.training.vocabulary import common_words, harmless_words, plain_words, relation_words, words_of
from reasoner.training.wordings import COMMON, Wording, group_wordings, nicknames

MAX_WORDINGS = 20_000  # distinct labelled wordings that the parser learns from
VARIANTS, MAX_VARIANTS = 4000, 8  # of the labelled wordings in all, and of each
EXTENSIONS = 6  # tried for each settled wording
REWORDED = 0.4  # the share of the generated wordings that are varied too
DECLINED = 0.2  # wordings to decline, for each generated one

# How many wordings are generated. Paths grow with the square of the steps.
PER_PAIR_OF_STEPS, MAX_FOR_PATHS = 13, 7000
PER_STEP, MIN_GENERATED, MAX_GENERATED = 5, 600, 12_000
MANY_QUESTIONS, BESIDE_QUESTIONS = 500, 0.45  # from this many real ones, this share of those for paths


@dataclass(frozen=True)
class ParserFit:
    parser: Parser | None  # None where it would never be asked
    language: Language
    syllabus: Syllabus | None
    examples: Examples  # one per topic and path
    trusted: Array  # (examples,) the path is beyond reasonable doubt
    lessons: dict[int, Lesson]  # by the position of an example's question
    linked: int  # questions whose topic and answers are in the graph


def learn_wordings(
    snapshot: Snapshot,
    types: EntityTypes,
    graph: Graph,
    questions: Sequence[Question],
    learning: Learning,
    device: torch.device,
    rng: np.random.Generator,
    progress: Progress,
) -> ParserFit:
    if is_typed(snapshot) and not any(question.answers for question in questions):
        return without_decoder(learning)
    encoder = load_encoder(learning.encoder, device)
    generator = Generator(types, Lexicon(snapshot, types, encoder, learning.synonyms), rng)
    generated = generator.wordings(_generated_count(types.steps, len(questions)), learning.max_hops)
    vocabulary = {word for text, _ in generated for word in words_of(text)}

    wordings = group_wordings(snapshot, questions, vocabulary)
    linked = len({asked.origin for wording in wordings for asked in wording.asked})
    wordings = sorted(wordings, key=lambda w: -len(w.asked))[:MAX_WORDINGS]
    labels = label_wordings(
        snapshot, types, graph, wordings, learning.max_hops, rng, progress.part(0.05, 0.3)
    )
    wordings, labels = list(compress(wordings, labels)), list(filter(None, labels))

    own = {w.text: found for w, found in zip(wordings, labels, strict=True)}
    variants, invented = _invent(generator, own, generated, learning.max_hops)
    texts = sorted({*own, *chain(*variants.values()), *(text for text, _ in invented)})
    with mixed_precision(device):
        encoded = dict(zip(texts, encoder.encode(texts, progress.part(0.3, 0.45)), strict=True))
    labelled = [
        Lesson(encoded[w.text], found, [encoded[v] for v in variants[w.text]], _starts(snapshot.adjacency, w))
        for w, found in zip(wordings, labels, strict=True)
    ]
    names = encoder.vectors([terms.name or "related" for terms in generator.lexicon.relations])
    hops = max([learning.max_hops, *(len(w.given) for w in wordings)])
    parser = Parser(names.repeat_interleave(2, dim=0), allowed_tokens(types, labelled), hops).to(device)
    syllabus = Syllabus(labelled, [Lesson(encoded[text], [Label(route, 0)]) for text, route in invented], rng)
    fit_parser(parser, syllabus, progress.part(0.45, 0.97))

    settled = settle_labels(parser, labelled)
    trust = judge_wordings(snapshot.adjacency, wordings, settled, questions, hops)
    parser.chooser = fit_chooser(snapshot, types, encoder, wordings, labelled, trust.empty_rate)
    routes = [(w.text, label.route) for w, (label, _) in zip(wordings, settled, strict=True)]
    taught = np.array([any(questions[asked.origin].taught for asked in w.asked) for w in wordings], bool)
    confirmed = trust.checked
    if parser.chooser:  # a free wording may mean another route for each kind of topic
        starts = (
            _always_starts(snapshot.adjacency, w, r) for w, (_, r) in zip(wordings, routes, strict=True)
        )
        confirmed = confirmed & np.fromiter(starts, bool)
    language = Language(
        encoder=learning.encoder,
        max_hops=hops,
        vocabulary=sorted(vocabulary | common_words(wordings)),
        nicknames=nicknames(snapshot, questions),
        plain=sorted(plain_words(wordings, trust.exact)),
        known=dict(compress(routes, confirmed | taught)),
        revisits=trust.revisits,
        empty_rate=trust.empty_rate,
        labelled_steps=sorted({step for _, route in routes for step in route.steps}),
        revision=encoder.revision,
        relation_words=relation_words(generated, routes),
        harmless=harmless_words(snapshot, routes, trust.exact),
    )
    sources = zip(trust.examples.origins.tolist(), trust.sources.tolist(), strict=True)
    lessons = {origin: labelled[i] for origin, i in sources}
    return ParserFit(parser, language, syllabus, trust.examples, trust.trusted, lessons, linked)


def _generated_count(steps: int, questions: int) -> int:
    for_paths = min(PER_PAIR_OF_STEPS * steps**2, MAX_FOR_PATHS)
    if questions >= MANY_QUESTIONS:
        for_paths = int(BESIDE_QUESTIONS * for_paths)
    return max(MIN_GENERATED, for_paths, min(PER_STEP * steps, MAX_GENERATED))


def without_decoder(learning: Learning) -> ParserFit:
    """On a typed graph, the composer reads better than generated wordings alone could teach."""
    language = Language(
        learning.encoder, learning.max_hops, [], {}, [], {}, Revisits(False, frozenset()), 0.0
    )
    none = np.zeros(0, np.int64)
    examples = Examples.of(none, padded([], learning.max_hops), none.astype(bool), none, [])
    return ParserFit(None, language, None, examples, none.astype(bool), {}, 0)


def _starts(graph: Adjacency, wording: Wording) -> list[int]:
    topics = [asked.topic for asked in wording.asked] if len(wording.asked) < COMMON else []
    return sorted(
        {s for t in topics for s in np.unique(graph.steps[graph.indptr[t] : graph.indptr[t + 1]]).tolist()}
    )


def _always_starts(graph: Adjacency, wording: Wording, route: Route) -> bool:
    return all(len(graph.targets[graph.span(asked.topic, route.steps[0])]) for asked in wording.asked)


def _invent(
    generator: Generator, own: Mapping[str, list[Label]], generated: list[tuple[str, Route]], max_hops: int
) -> tuple[dict[str, list[str]], list[tuple[str, Route]]]:
    """Variants of each labelled wording, and every other wording that the parser learns from."""
    random = generator.random
    used = {word for text in (*own, *(text for text, _ in generated)) for word in words_of(text)}
    foreign = generator.lexicon.foreign(used)
    settled = [(text, labels[0].route) for text, labels in own.items() if clear(labels)]
    reword = Rewording(generator.lexicon, used, relation_words(generated, settled), foreign.words, random)
    each = int(np.clip(VARIANTS // max(len(own), 1), 1, MAX_VARIANTS))
    variants = {text: [reword(text) for _ in range(each)] for text in own}
    drawn = random.choices(settled, k=min(EXTENSIONS * len(settled), len(generated) // 2))
    extended = filter(None, (generator.extended(text, route, max_hops=max_hops) for text, route in drawn))
    invented = [
        (reword(t) if random.random() < REWORDED else t, route) for t, route in (*generated, *extended)
    ]
    invented += generator.declined(int(DECLINED * len(generated)), foreign)
    return variants, [(text, route) for text, route in invented if text not in own]  # a real example wins
