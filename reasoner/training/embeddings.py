"""Fitting ComplEx with N3 (Lacroix et al. 2018)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from kgstore.snapshot import Array, directed
from reasoner.device import fast_dtype, send
from reasoner.edges.complex import Embeddings, product
from reasoner.parts import Map, in_turn

# The most rows in a batch, and the negatives that are sampled for it beside its own targets. A CPU learns as
# much from 256 as from 1,024 in half the time, while a GPU's time goes by the number of batches.
BATCH = {"cpu": 256, "cuda": 1024}
LEARNING_RATE = 0.15
AVERAGING = 0.4  # the weight of each new epoch in the running mean of the tables
RELATION_LOSS = 0.5  # weight of predicting the step from both ends (Chen et al. 2021)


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
    map_parts: Map = in_turn


class Trainer:
    """A softmax over the batch's targets plus shared negatives, and Adagrad on the touched rows only."""

    def __init__(self, triples: Array, shape: Shape, recipe: Recipe, start: Embeddings | None = None) -> None:
        self.device, self.recipe = shape.device, recipe
        self.rng = np.random.default_rng(shape.seed)
        self.entities = self._table(shape.entities, start.entities if start else None)
        self.steps = self._table(shape.steps, start.steps if start else None)
        # One Adagrad sum per number. With one per row, a higher rank brings next to nothing.
        self.entity_sums, self.step_sums = torch.zeros_like(self.entities), torch.zeros_like(self.steps)
        self.negatives = BATCH[self.device.type]
        self.sampled = shape.entities > 2 * self.negatives + 256
        self._means, self._epochs = (self.entities, self.steps), 0
        self.turn_to(triples)

    def turn_to(self, triples: Array) -> None:
        """Learn from these triples from now on."""
        self.rows, count = directed(triples), len(self.entities)
        self.batch = int(np.clip(len(self.rows) // 24, 128, self.negatives))
        # Popular entities are negatives more often, so logits are corrected by the log chance of being one.
        share = np.bincount(self.rows[:, 2], minlength=count) / max(len(self.rows), 1)
        absent = (1 - share) ** self.batch * np.exp(-self.negatives / count) * self.sampled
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
        negatives = self.rng.integers(count, size=self.negatives) if self.sampled else np.arange(count)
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
        sums = self.entity_sums.index_select(0, index).addcmul_(gradient, gradient)
        self.entity_sums.index_copy_(0, index, sums)
        self.entities.index_add_(0, index, gradient.mul_(sums.add_(1e-14).rsqrt_()), alpha=-rate)

    @torch.no_grad()
    def update_steps(self, gradient: Tensor, rate: float) -> None:
        self.step_sums.addcmul_(gradient, gradient)
        self.steps -= rate * gradient * (self.step_sums + 1e-14).rsqrt()

    def epoch(self) -> None:
        for rows in self.batches():
            self.learn(rows)
        self._epochs += 1
        if self._epochs == 2:  # the first epoch is too far off to average in
            self._means = (self.entities.clone(), self.steps.clone())
        elif self._epochs > 2:
            for mean, table in zip(self._means, (self.entities, self.steps), strict=True):
                mean.lerp_(table, AVERAGING)

    def embeddings(self) -> Embeddings:
        return Embeddings(*(table.to("cpu", copy=True).numpy() for table in self._means))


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
