"""Fitting refinement and selection on questions whose answers the edge model never saw."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn

from reasoner.progress import Progress
from reasoner.search.batch import Batch
from reasoner.search.refine import Refiner
from reasoner.search.select import Selector, Subgraph
from reasoner.search.shortlist import Shortlist, Shortlister
from reasoner.search.stages import Stages

ENOUGH = 100  # questions to train on; with fewer, neither stage is tried
BATCH = 32
STEPS = 700
CHECK_EVERY = 50  # steps
EPOCHS, PATIENCE = 10, 3  # after so many passes over the questions, a stage stops at that many idle checks
GAIN = 0.01  # the share of the dev loss that a stage must remove
MISTAKES = 0.005  # with less than this to mend per question, a stage is not worth its time

Case = tuple[Shortlist, frozenset[int]]  # with the right answers


@dataclass(frozen=True)
class _Prepared:
    batch: Batch
    graph: Subgraph
    right: Tensor  # (candidates,)
    answers: Tensor  # (shortlists,) how many are right, whether on the shortlist or not
    known: Tensor
    logits: Tensor


def _loss(item: _Prepared, logits: Tensor) -> Tensor:
    """A yes or no for each candidate, and the chance that the first of them is right."""
    owners, count = item.batch.owners, len(item.answers)
    each = nn.functional.binary_cross_entropy_with_logits(logits, item.right, reduction="none")
    sets = (each / item.answers[owners].sqrt()).sum()
    odds = logits.clamp(-15, 15).exp()
    right, total = (
        torch.zeros(count, device=odds.device).index_add(0, owners, x) for x in (odds * item.right, odds)
    )
    return (sets - ((right + 1e-9) / total).log()[right > 0].sum()) / count


@torch.no_grad()
def _judge(items: Sequence[_Prepared], logits: Sequence[Tensor]) -> tuple[float, float]:
    """The mean loss, and the mean of Hits@1 and F1."""
    losses, marks = [], []
    for item, values in zip(items, logits, strict=True):
        losses.append(float(_loss(item, values)))
        sizes = [len(s.candidates) for s in item.batch.shortlists]
        chosen = ((values > 0) | item.known).split(sizes)
        for own, right, taken, n in zip(
            values.split(sizes), item.right.split(sizes), chosen, item.answers, strict=True
        ):
            marks.append(float(right[own.argmax()] + 2 * right[taken].sum() / (taken.sum() + n)) / 2)
    return float(np.mean(losses)), float(np.mean(marks))


def fit_stage(
    module: nn.Module,
    run: Callable[[_Prepared], Tensor],
    train: Sequence[_Prepared],
    dev: Sequence[_Prepared],
    rng: np.random.Generator,
    progress: Progress,
) -> bool:
    """Leaves the module at its best on dev, and says whether that beats doing without it."""
    loss, mark = _judge(dev, [item.logits for item in dev])
    if mark > 1 - MISTAKES:
        return False
    best, state = (1 - GAIN) * loss, copy.deepcopy(module.state_dict())
    optimiser = torch.optim.AdamW(module.parameters(), 4e-3, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, STEPS, pct_start=0.05)
    improved = 0
    for step in range(1, STEPS + 1):
        item = train[int(rng.integers(len(train)))]
        optimiser.zero_grad()
        _loss(item, run(item)).backward()
        optimiser.step()
        schedule.step()
        if step % CHECK_EVERY == 0:
            module.eval()
            with torch.no_grad():
                new_loss, new_mark = _judge(dev, [run(item) for item in dev])
            if new_loss < best and new_mark >= mark:
                best, state, improved = new_loss, copy.deepcopy(module.state_dict()), step
            elif step >= EPOCHS * len(train) and step - improved >= PATIENCE * CHECK_EVERY:
                break
            module.train()
            progress(step / STEPS)
    module.load_state_dict(state)
    module.eval()
    return improved > 0


def fit_stages(
    stages: Stages,
    shortlister: Shortlister,
    train: Sequence[Case],
    dev: Sequence[Case],
    max_hops: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Stages:
    """Adds each stage only if it helps on dev."""
    train, dev = ([case for case in cases if case[0].candidates] for cases in (train, dev))
    if len(train) < ENOUGH or not dev:
        return stages

    def prepare(cases: Sequence[Case]) -> _Prepared:
        batch = Batch.of([s for s, _ in cases], shortlister, stages.embeddings, stages.device)
        right = [float(n in answers) for s, answers in cases for n in s.numbers.tolist()]
        index = shortlister.snapshot.index
        counts = [max(1.0, len(answers - {index.get(c.id) for c in s.rest})) for s, answers in cases]
        known = [c.known for s, _ in cases for c in s.candidates]
        right_, counts_, known_ = (torch.tensor(x, device=stages.device) for x in (right, counts, known))
        return _Prepared(batch, Subgraph(shortlister.snapshot, batch), right_, counts_, known_, batch.logits)

    fitted, held = (
        [prepare(cases[i : i + BATCH]) for i in range(0, len(cases), BATCH)] for cases in (train, dev)
    )
    steps = shortlister.types.steps
    refiner = Refiner(steps, stages.embeddings.entities.shape[1], max_hops).to(stages.device)
    if fit_stage(
        refiner, lambda item: refiner(item.batch, item.logits), fitted, held, rng, progress.part(0, 0.4)
    ):
        stages = replace(stages, refiner=refiner)
        with torch.no_grad():
            fitted, held = (
                [replace(x, logits=refiner(x.batch, x.logits)) for x in items] for items in (fitted, held)
            )
    selector = Selector(steps, max_hops).to(stages.device)
    if fit_stage(
        selector, lambda x: selector(x.batch, x.logits, x.graph), fitted, held, rng, progress.part(0.4, 1)
    ):
        stages = replace(stages, selector=selector)
    return stages
