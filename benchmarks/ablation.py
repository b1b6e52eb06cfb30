"""Ablation rows. The product has no switches for its stages, so these patch them out, or force them in."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.inputs import HOPS, Data
from benchmarks.rows import Measures, Row, answers
from benchmarks.subjects import Subject
from reasoner.edges import constants
from reasoner.training import edges, pipeline, reranking, rules, stages

LADDER = ("embeddings", "rules", "training answers", "joint loss", "path network", "refinement", "HGMAN")
_, RULES, ANSWERS, JOINT, NETWORK, REFINEMENT, HGMAN = range(len(LADDER))


def _once(function: Callable[..., Any]) -> Callable[..., Any]:
    results = []

    def first_result(*arguments: Any) -> Any:
        if not results:
            results.append(function(*arguments))
        return results[0]

    return first_result


@contextmanager
def _up_to(rung: int, teach: Callable[..., Any], fit_edges: Callable[..., Any]) -> Iterator[None]:
    fit = stages.fit_stage

    def no_answers(*arguments: Any) -> Any:
        parsing = teach(*arguments)
        return replace(
            parsing,
            examples=parsing.examples.where(np.zeros_like(parsing.trusted)),
            trusted=parsing.trusted[:0],
        )

    def forced(module: Any, *arguments: Any) -> bool:
        return rung >= (REFINEMENT if isinstance(module, stages.Refiner) else HGMAN) and (
            fit(module, *arguments) or True
        )

    with ExitStack() as stack:
        for owner, name, value in (
            (rules, "KEPT", rules.KEPT if rung >= RULES else 0),
            (constants, "TRAITS", constants.TRAITS if rung >= RULES else 0),
            (pipeline, "learn_wordings", teach if rung >= ANSWERS else no_answers),
            (edges, "JOINT_GAIN", 0 if rung >= JOINT else np.inf),
            (edges, "fit_network", edges.fit_network if rung >= NETWORK else lambda *_: None),
            (edges, "fit_reranker", edges.fit_reranker if rung >= NETWORK else lambda *_: (None, {})),
            (reranking, "GAIN", 0),
            (pipeline, "fit_edges", fit_edges),
            (stages, "fit_stage", forced),
            (stages, "GAIN", 0),
        ):
            stack.enter_context(patch.object(owner, name, value))
        yield


def ablate(
    subject: Subject, data: Data, *, hops: tuple[int, ...], size: int | None, first: int = 0
) -> Measures:
    subject.load(data.metaqa("kb_50"), entities=data.metaqa("entities"))
    questions, tests = data.training(hops, size), [data.tests(hop) for hop in hops]
    teach, shared = _once(pipeline.learn_wordings), _once(pipeline.fit_edges)
    for rung in range(first, len(LADDER)):
        with _up_to(rung, teach, shared if rung >= NETWORK else pipeline.fit_edges):
            subject.train(questions)
            if rung == 0:
                yield from answers(subject, tests, "traversal", known_only=True)
            yield from answers(subject, tests, f"+ {LADDER[rung]}")


ROWS: dict[str, Row] = {
    "ablation-3000": partial(ablate, hops=HOPS, size=3000),
    "ablation-network": partial(ablate, hops=HOPS, size=3000, first=JOINT),
    "ablation-3hop": partial(ablate, hops=(3,), size=None),
}
