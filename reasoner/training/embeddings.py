"""Fitting ComplEx with N3 (Lacroix et al. 2018), and choosing its recipe on held-out edges."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from kgstore.snapshot import Adjacency, Array, directed
from reasoner.device import fast_dtype, send
from reasoner.edges.complex import Embeddings, product
from reasoner.progress import Progress

NEGATIVES = 1024  # sampled once per batch, beside the batch's own targets
LEARNING_RATE = 0.4
RELATION_LOSS = 0.1  # weight of predicting the step from both ends (Chen et al. 2021)
PROBE_RANK = 64
MAX_RANK = 384
LEARNABLE = 0.18  # below this MRR, embeddings add too little for a search to be worth its time
MAX_EPOCHS = 40
MAX_WORK = 2.5e9  # rows x epochs x rank in one fit: about four minutes on two cores
MAX_PARAMETERS = 2.5e8


@dataclass(frozen=True)
class Recipe:
    rank: int
    regularisation: float
    epochs: int


@dataclass(frozen=True)
class Shape:
    """What every fit on one snapshot has in common."""

    entities: int
    steps: int
    device: torch.device
    seed: int


class Trainer:
    """A softmax over the batch's targets plus shared negatives, and Adagrad on the touched rows only."""

    def __init__(self, triples: Array, shape: Shape, recipe: Recipe, start: Embeddings | None = None) -> None:
        self.device, self.recipe = shape.device, recipe
        self.rng = np.random.default_rng(shape.seed)
        self.rows = directed(triples)
        self.batch = int(np.clip(len(self.rows) // 24, 128, 1024))
        self.entities = self._table(shape.entities, start.entities if start else None)
        self.steps = self._table(shape.steps, start.steps if start else None)
        # One Adagrad sum per row, as in PyTorch-BigGraph: half the memory and less traffic.
        self.entity_sums = torch.zeros(shape.entities, 1, device=self.device)
        self.step_sums = torch.zeros(shape.steps, 1, device=self.device)
        # Popular entities are negatives more often, so logits are corrected by the log chance of being one.
        share = np.bincount(self.rows[:, 2], minlength=shape.entities) / max(len(self.rows), 1)
        self.sampled = shape.entities > 2 * NEGATIVES + 256
        absent = (1 - share) ** self.batch * np.exp(-NEGATIVES / shape.entities) * self.sampled
        self.correction = self.tensor(-np.log1p(-absent).astype(np.float32))

    def _table(self, rows: int, start: Array | None) -> Tensor:
        if start is not None:
            return self.tensor(start.copy())
        return self.tensor(1e-3 * self.rng.standard_normal((rows, 2 * self.recipe.rank), np.float32))

    def tensor(self, values: Array) -> Tensor:
        return send(values, self.device)

    def batches(self) -> Iterator[Array]:
        order = self.rng.permutation(len(self.rows))
        return (self.rows[order[i : i + self.batch]] for i in range(0, len(order), self.batch))

    @torch.no_grad()
    def gradients(self, queries: Tensor, targets: Array) -> tuple[Tensor, Array, Tensor]:
        """The summed cross-entropy's gradient for the queries, and for each candidate entity."""
        count = len(self.entities)
        negatives = self.rng.integers(count, size=NEGATIVES) if self.sampled else np.arange(count)
        candidates, places = np.unique(np.concatenate([targets, negatives]), return_inverse=True)
        # A fixed multiple of 256 columns lets the matrix library reuse its compiled kernels.
        index = self.tensor(np.pad(candidates, (0, -len(candidates) % 256)))
        bias = self.correction[index]
        bias[len(candidates) :].fill_(-1e4)
        to_queries, to_candidates = _softmax_gradients(
            queries, self.entities.index_select(0, index), bias, self.tensor(places[: len(targets)])
        )
        return to_queries, candidates, to_candidates[: len(candidates)]

    @torch.no_grad()
    def learn(self, rows: Array, rate: float = LEARNING_RATE) -> None:
        """One step on the completion loss and the regulariser. Gradients are written out, for speed."""
        sources, steps, targets = (self.tensor(np.ascontiguousarray(column)) for column in rows.T)
        h, t = self.entities.index_select(0, sources), self.entities.index_select(0, targets)
        r = self.steps.index_select(0, steps)  # each (batch, 2 * rank)
        to_query, candidates, to_candidates = self.gradients(product(h, r), rows[:, 2])
        bias = torch.zeros(len(self.steps), device=self.device)
        to_pair, to_steps = _softmax_gradients(_conjugate_product(h, t), self.steps, bias, steps)
        to_pair *= RELATION_LOSS
        weight = 3 * self.recipe.regularisation
        to_h = _n3(h, weight).add_(_conjugate_product(r, to_query)).add_(_conjugate_product(to_pair, t))
        to_t = _n3(t, weight).add_(product(h, to_pair))
        to_r = _n3(r, weight).add_(_conjugate_product(h, to_query))
        self.update([(candidates, to_candidates), (rows[:, 0], to_h), (rows[:, 2], to_t)], rate)
        self.update_steps(to_steps.mul_(RELATION_LOSS).index_add_(0, steps, to_r), rate)

    @torch.no_grad()
    def update(self, parts: list[tuple[Array, Tensor]], rate: float) -> None:
        touched = np.unique(np.concatenate([rows for rows, _ in parts]))
        gradient = torch.zeros(len(touched), self.entities.shape[1], device=self.device)
        for rows, part in parts:
            gradient.index_add_(0, self.tensor(touched.searchsorted(rows)), part)
        index = self.tensor(touched)
        sums = self.entity_sums[index] + _mean_square(gradient)
        self.entity_sums[index] = sums
        self.entities.index_add_(0, index, gradient.mul_(-rate * (sums + 1e-14).rsqrt()))

    @torch.no_grad()
    def update_steps(self, gradient: Tensor, rate: float) -> None:
        self.step_sums += _mean_square(gradient)
        self.steps -= rate * gradient * (self.step_sums + 1e-14).rsqrt()

    def epoch(self) -> None:
        for rows in self.batches():
            self.learn(rows)

    def embeddings(self) -> Embeddings:
        return Embeddings(*(table.to("cpu", copy=True).numpy() for table in (self.entities, self.steps)))


def _mean_square(rows: Tensor) -> Tensor:
    return torch.linalg.vector_norm(rows, dim=1, keepdim=True).square_() / rows.shape[1]


def _softmax_gradients(queries: Tensor, keys: Tensor, bias: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
    dtype = fast_dtype(queries.device)
    queries, keys = queries.to(dtype), keys.to(dtype)
    error = torch.addmm(bias.to(dtype), queries, keys.T).softmax(dim=1)  # (batch, keys)
    error.scatter_add_(1, right[:, None], error.new_full((len(right), 1), -1))
    return (error @ keys).float(), (queries.T @ error).T.float().contiguous()


def _conjugate_product(a: Tensor, b: Tensor) -> Tensor:
    """conj(a) * b"""
    (a_re, a_im), (b_re, b_im) = a.chunk(2, dim=-1), b.chunk(2, dim=-1)
    return torch.cat([(a_re * b_re).addcmul_(a_im, b_im), (a_re * b_im).addcmul_(a_im, b_re, value=-1)], -1)


def _n3(x: Tensor, weight: float) -> Tensor:
    """The gradient of sum |x|^3, which is 3 |x| x."""
    re, im = x.chunk(2, dim=-1)
    modulus = (re * re).addcmul_(im, im).sqrt_().mul_(weight)
    return (x.view(len(x), 2, -1) * modulus[:, None]).view_as(x)


def fit_embeddings(triples: Array, shape: Shape, recipe: Recipe, progress: Progress) -> Embeddings:
    trainer = Trainer(triples, shape, recipe)
    for epoch in range(recipe.epochs):
        trainer.epoch()
        progress((epoch + 1) / recipe.epochs)
    return trainer.embeddings()


class Validation:
    """Filtered MRR on a sample of held-out edges."""

    def __init__(self, held_out: Array, known: Array, shape: Shape) -> None:
        rows, self.device = directed(held_out), shape.device
        size = int(np.clip(6e7 // shape.entities, 256, 4000))
        self.rows = np.random.default_rng(shape.seed).permutation(rows)[:size]
        graph = Adjacency.of(np.concatenate([held_out, known]), shape.entities)
        self.filters = [graph.targets[graph.span(source, step)] for source, step, _ in self.rows]

    def mrr(self, embeddings: Embeddings) -> float:
        entities = torch.from_numpy(embeddings.entities).to(self.device)
        chunk, ranks = max(1, 20_000_000 // len(entities)), []
        for i in range(0, len(self.rows), chunk):
            rows, filters = self.rows[i : i + chunk], self.filters[i : i + chunk]
            queries = torch.from_numpy(embeddings.queries(rows[:, 0], rows[:, 1])).to(self.device)
            scores = queries @ entities.T  # (chunk, entities)
            right = scores[np.arange(len(rows)), rows[:, 2]]
            scores[np.repeat(np.arange(len(rows)), list(map(len, filters))), np.concatenate(filters)] = -1e30
            ranks.append(1 + (scores >= right[:, None]).sum(dim=1))
        return float((1 / torch.cat(ranks)).mean()) if ranks else 0.0


def choose_recipe(
    triples: Array, validation: Validation, shape: Shape, rows: int, progress: Progress, *, search: bool
) -> tuple[Recipe, Embeddings]:
    """Search regularisation at a low rank, then try a high one. `rows` is the size of the final fit."""

    def attempt(recipe: Recipe, part: Progress) -> tuple[float, Recipe, Embeddings]:
        trainer, stale = Trainer(triples, shape, recipe), 0
        best = (-1.0, recipe, trainer.embeddings())
        for epoch in range(2, max(recipe.epochs, 2) + 1, 2):
            trainer.epoch()
            trainer.epoch()
            part(epoch / recipe.epochs)
            score = validation.mrr(embeddings := trainer.embeddings())
            stale = 0 if score > best[0] + 0.002 else stale + 1
            if score > best[0]:
                best = (score, replace(recipe, epochs=epoch), embeddings)
            if stale == (1 if recipe.rank <= PROBE_RANK else 3):
                break
        return best

    def affordable(rank: int, share: float) -> int:
        return int(np.clip(share * MAX_WORK / (rows * rank), 2, MAX_EPOCHS))

    rank = int(min(PROBE_RANK, max(16, MAX_PARAMETERS / (4 * shape.entities))))
    probe = Recipe(rank, 0.05, affordable(rank, 0.1))
    best = attempt(probe, progress.part(0, 0.15))
    if not search or probe.epochs == 2 or best[0] < LEARNABLE:
        return best[1:]
    for start, weights in ((0.15, (0.015, 0.005)), (0.3, (0.1, 0.2))):
        for weight in weights if best[1].regularisation == probe.regularisation else ():
            tried = attempt(replace(probe, regularisation=weight), progress.part(start, start + 0.15))
            if tried[0] <= best[0]:
                break
            best = tried
    rank = int(min(MAX_RANK, MAX_WORK / (16 * rows), MAX_PARAMETERS / (2 * shape.entities))) // 64 * 64
    if rank > PROBE_RANK:
        large = attempt(Recipe(rank, best[1].regularisation, affordable(rank, 1)), progress.part(0.45, 1))
        best = large if large[0] > best[0] + 0.002 else best
    return best[1:]
