"""The language half of training: from questions and relation names to a parser and settled examples."""

from collections import Counter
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
from reasoner.reading.decode.wording import folded_words
from reasoner.training.evidence_filter import judge_wordings
from reasoner.training.labels import Label, label_wordings
from reasoner.training.parsing import Lesson, Syllabus, allowed_tokens, clear, fit_parser, settle_labels
from reasoner.training.wordings import COMMON, Wording, group_wordings, nicknames

VARIANTS = 4000  # of the labelled wordings in all
PLAIN_USES, PLAIN_SHARE = 3, 0.8  # the exact wordings that a word needs, and their share of all that use it
MAX_WORDINGS = 20_000  # distinct labelled wordings that the parser learns from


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
        return _without_decoder(learning)
    encoder = load_encoder(learning.encoder, device)
    lexicon = Lexicon(snapshot, types, encoder, learning.synonyms)
    generator = Generator(types, lexicon, rng)
    # Paths grow with the square of the steps. Real questions make up for many generated ones.
    count = min(16 * types.steps**2, 3000 if len(questions) >= 500 else 7000)
    generated = generator.wordings(max(600, count, min(5 * types.steps, 12_000)), learning.max_hops)
    vocabulary = {word for text, _ in generated for word in folded_words(text)}

    wordings = group_wordings(snapshot, questions, vocabulary)
    linked = len({asked.origin for wording in wordings for asked in wording.asked})
    wordings = sorted(wordings, key=lambda w: -len(w.asked))[:MAX_WORDINGS]
    labels = label_wordings(
        snapshot, types, graph, wordings, learning.max_hops, rng, progress.part(0.05, 0.3)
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
    parser = Parser(names, allowed_tokens(types, labelled), hops).to(device)
    syllabus = Syllabus(labelled, [Lesson(encoded[text], [Label(route, 0)]) for text, route in invented], rng)
    fit_parser(parser, syllabus, progress.part(0.45, 0.97))

    settled = settle_labels(parser, labelled)
    trust = judge_wordings(snapshot.adjacency, wordings, settled, questions, hops)

    uses = Counter(word for w in wordings for word in set(folded_words(w.text)))
    vocabulary.update(word for w in wordings if len(w.asked) > 1 for word in folded_words(w.text))
    vocabulary.update(word for word, n in uses.items() if n >= 3)
    # A word asks for no more than a path where plain paths answer its questions exactly.
    exact = Counter(word for w in compress(wordings, trust.exact) for word in set(folded_words(w.text)))
    plain = {word for word, n in exact.items() if n >= max(PLAIN_USES, PLAIN_SHARE * uses[word])}
    known = {
        w.text: label.route
        for w, (label, _), ok in zip(wordings, settled, trust.checked, strict=True)
        if ok or any(questions[a.origin].taught for a in w.asked)
    }
    language = Language(
        learning.encoder,
        hops,
        sorted(vocabulary),
        nicknames(snapshot, questions),
        sorted(plain),
        known,
        trust.revisits,
        trust.empty_rate,
        sorted({step for label, _ in settled for step in label.route.steps}),
        encoder.revision,
    )
    sources = zip(trust.examples.origins.tolist(), trust.sources.tolist(), strict=True)
    lessons = {origin: labelled[i] for origin, i in sources}
    return ParserFit(parser, language, syllabus, trust.examples, trust.trusted, lessons, linked)


def _without_decoder(learning: Learning) -> ParserFit:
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


def _invent(
    generator: Generator, own: Mapping[str, list[Label]], generated: list[tuple[str, Route]], max_hops: int
) -> tuple[dict[str, list[str]], list[tuple[str, Route]]]:
    """Variants of each labelled wording, and every other wording that the parser learns from."""
    rng = generator.rng
    used = {word for text in (*own, *(text for text, _ in generated)) for word in folded_words(text)}
    foreign = generator.lexicon.foreign(used)
    reword = Rewording(generator.lexicon, used, foreign.words, rng)
    each = int(np.clip(VARIANTS // max(len(own), 1), 1, 8))
    variants = {text: [reword(text) for _ in range(each)] for text in own}
    settled = [(text, labels[0].route) for text, labels in own.items() if clear(labels)]
    drawn = rng.integers(max(len(settled), 1), size=min(6 * len(settled), len(generated) // 2))
    extended = filter(None, (generator.extended(*settled[i], max_hops=max_hops) for i in drawn))
    invented = [(reword(text) if rng.random() < 0.4 else text, r) for text, r in (*generated, *extended)]
    invented += generator.declined(len(generated) // 4, foreign)
    return variants, [(text, route) for text, route in invented if text not in own]  # a real example wins
