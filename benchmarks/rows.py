"""The accuracy rows. Each loads a graph, trains with the defaults, and yields what it measures."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.inputs import HOPS, Data, own_questions, share_of, typed_plainly
from benchmarks.subjects import Subject
from kgstore.files.graphs import read_graph
from kgstore.files.questions import Question, read_questions
from kgstore.graph import Triple
from reasoner.evaluation import answer_metrics
from reasoner.results import AnswerMetrics

Measures = Iterator[tuple[str, str]]
Row = Callable[[Subject, Data], Measures]


def answers(
    subject: Subject, sets: Sequence[Sequence[Question]], name: str = "", *, known_only: bool = False
) -> Measures:
    scored = [_shares(answer_metrics(subject.ask(qs, known_only), qs)) for qs in sets]
    for title in scored[0]:
        yield f"{name}{', ' * bool(name)}{title}", " / ".join(f"{100 * own[title]:.1f}" for own in scored)


def _shares(metrics: AnswerMetrics) -> dict[str, float]:
    return {
        "Hits@1": metrics.hits_at_1,
        "exact set": metrics.exact_set,
        "F1": metrics.f1,
        "declined": metrics.declined,
        "wrong first answer": max(0, 1 - metrics.hits_at_1 - metrics.declined),
    }


def _share(edges: set[Triple], truth: set[Triple]) -> str:
    return f"{len(edges):,}" + (f", {len(edges & truth) / len(edges):.2%} true" if edges else "")


def _calibration_error(scores: Sequence[float], true: Sequence[bool]) -> str:
    """Over scores above 0.1, in bins of 0.1."""
    score, gap = np.array(scores), np.array(scores) - np.array(true)
    bins = np.minimum(score[score > 0.1] * 10, 9).astype(int)
    return f"{np.abs(np.bincount(bins, gap[score > 0.1])).sum() / len(bins):.3f}"


def metaqa(
    subject: Subject,
    data: Data,
    *,
    graph: str | float = "kb_50",
    hops: Sequence[int] = HOPS,
    size: int | None = None,
    spoil: Callable[[Data, list[Question]], list[Question]] | None = None,
    extras: Sequence[Row] = (),
) -> Measures:
    source = data.metaqa(graph) if isinstance(graph, str) else share_of(data.truth, graph)
    subject.load(source, entities=data.metaqa("entities"))
    questions = data.training(hops, size) if size != 0 else []
    subject.train(spoil(data, questions) if spoil else questions)
    yield from answers(subject, [data.tests(hop) for hop in hops])
    written = subject.complete()
    yield "written", _share(written, data.truth)
    if size is None and hops == HOPS and written:
        stated = {
            (q.text[q.text.index("[") + 1 : q.text.rindex("]")], a)
            for q in data.training([1])
            for a in q.answers
        }
        rest = {t for t in written if (t.head, t.tail) not in stated and (t.tail, t.head) not in stated}
        yield "written, and stated by no 1-hop answer", _share(rest, data.truth)
    for extra in extras:
        yield from extra(subject, data)


def missing_links(subject: Subject, data: Data) -> Measures:
    if data.split == "test":
        ranks = subject.rank(data.metaqa("kb_test_4000"), [data.metaqa("kb")], tails_only=True)
        yield "MRR", f"{ranks.mrr:.3f}"


def calibration(subject: Subject, data: Data) -> Measures:
    model, questions = subject.model, [q for hop in HOPS for q in data.tests(hop)]
    true = [model.snapshot.named_triple(row) in data.truth for row in model.proposals.triples.tolist()]
    yield "ECE of edges", _calibration_error(model.proposals.scores.tolist(), true)
    pairs = [
        (a.score, a.id in question.answers)
        for result, question in zip(subject.ask(questions), questions, strict=True)
        for a in {*result.answers, *result.candidates}
    ]
    yield "ECE of answers", _calibration_error(*zip(*pairs, strict=True))


def as_people_type(subject: Subject, data: Data) -> Measures:
    tests = [data.tests(hop) for hop in HOPS]
    yield from answers(subject, [typed_plainly(qs) for qs in tests], "lower case, no brackets")
    yield from answers(subject, [typed_plainly(qs, typo=True) for qs in tests], "and a typo")
    yield from answers(subject, [data.paraphrased(hop) for hop in HOPS], "paraphrased")
    records = own_questions("declined")
    for half in ("tune", "held")[: 1 + (data.split == "test")]:
        results = subject.ask([Question(r["question"]) for r in records if r["half"] == half])
        declined = sum(r.status not in {"answered", "nothing_known"} for r in results)
        yield f"to be declined, {half} half", f"{declined} of {len(results)}"


def two_entities(subject: Subject, data: Data) -> Measures:
    subject.load(data.metaqa("kb"), entities=data.metaqa("entities"))
    questions = data.two_entities(2500)
    subject.train(questions[:500])
    yield from answers(subject, [questions[1500:] if data.split == "test" else questions[500:1500]])


def _load_share(subject: Subject, files: Sequence[Path], share: float, entities: Path | None = None) -> None:
    whole = read_graph(*files)
    subject.load(share_of(whole.triples, share), entities=entities or sorted(whole.ids))


def pathquestion(subject: Subject, data: Data, *, hops: int, share: float = 1) -> Measures:
    folder, scores = data.folder / "pathquestion", []
    _load_share(subject, [folder / f"kb_{hops}-hop.tsv"], share)
    training, tests = (
        read_questions(folder / f"{hops}-hop/qa_{split}.txt") for split in ("train", data.split)
    )
    for seed in range(3 if share == 1 else 1):
        subject.train(training, seed)
        scores.append(100 * answer_metrics(subject.ask(tests), tests).hits_at_1)
    yield "Hits@1", f"{np.mean(scores):.1f}" + f" ({', '.join(f'{s:.1f}' for s in scores)})" * (share == 1)
    if share < 1:
        yield next(answers(subject, [tests], "traversal", known_only=True))


def webqsp(subject: Subject, data: Data, *, share: float = 1) -> Measures:
    graph, folder = data.folder / "fb15k-237", data.folder / "webqsp-fb15k237"
    _load_share(
        subject, [graph / f"{s}.txt.gz" for s in ("train", "valid", "test")], share, graph / "entities.tsv.gz"
    )
    training, tests = read_questions(folder / "train.jsonl"), read_questions(folder / "test.jsonl")
    if data.split != "test":
        held = set(sorted({q.topic or "" for q in training})[::4])
        training, tests = (
            [q for q in training if q.topic not in held],
            [q for q in training if q.topic in held],
        )
    subject.train(training)
    yield from answers(subject, [tests])
    yield next(answers(subject, [tests], "traversal", known_only=True))
    yield from answers(subject, [[replace(q, topic=None) for q in tests]], "topic not given")


def links(subject: Subject, data: Data, *, name: str) -> Measures:
    train, valid, test = (data.folder / name / f"{split}.txt.gz" for split in ("train", "valid", "test"))
    everything = read_graph(train, valid, test)
    subject.load(train, entities=sorted(everything.ids))
    subject.train([])
    ranks = subject.rank(test if data.split == "test" else valid, [valid, test])
    yield "MRR", f"{ranks.mrr:.3f}"
    yield "Hits@1 / Hits@10", f"{ranks.hits_at_1:.3f} / {ranks.hits_at_10:.3f}"


ROWS: dict[str, Row] = {
    "whole-all": partial(metaqa, graph="kb", extras=[as_people_type]),
    "whole-30000": partial(metaqa, graph="kb", size=30_000, extras=[as_people_type]),
    "whole-300": partial(metaqa, graph="kb", size=300),
    "whole-none": partial(metaqa, graph="kb", size=0),
    "whole-two-entities": two_entities,
    "kb50-all": partial(metaqa, extras=[missing_links]),
    **{
        f"kb{percent}-{hop}hop": partial(metaqa, graph=f"kb_{percent}", hops=[hop])
        for percent in (50, 30)
        for hop in HOPS
    },
    "kb50-30000": partial(metaqa, size=30_000, extras=[calibration]),
    "kb50-30000-noisy": partial(metaqa, size=30_000, spoil=lambda data, qs: data.noisy(qs, 0.05, 0.2)),
    "kb50-30000-wrong-paths": partial(metaqa, size=30_000, spoil=lambda data, qs: data.misdirected(qs, 0.03)),
    "kb98-30000": partial(metaqa, graph=0.98, size=30_000),
    "kb50-3000": partial(metaqa, size=3000, extras=[missing_links]),
    "kb50-none": partial(metaqa, size=0, extras=[missing_links]),
    **{f"pathquestion-{hops}hop": partial(pathquestion, hops=hops) for hops in (2, 3)},
    **{f"pathquestion-{hops}hop-half": partial(pathquestion, hops=hops, share=0.5) for hops in (2, 3)},
    "webqsp": webqsp,
    "webqsp-half": partial(webqsp, share=0.5),
    **{name: partial(links, name=name) for name in ("fb15k-237", "wn18rr", "codex-s", "umls")},
}
