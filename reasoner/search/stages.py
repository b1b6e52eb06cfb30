"""Refine, then select: the learned stages that a model kept, applied to shortlists."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from scipy.special import expit

from kgstore.snapshot import Array
from reasoner.edges.complex import Embeddings
from reasoner.search.batch import Batch
from reasoner.search.refine import Refiner, correction
from reasoner.search.select import Selector, Subgraph
from reasoner.search.shortlist import Shortlist, Shortlister


@dataclass(frozen=True)
class Stages:
    embeddings: Embeddings
    device: torch.device
    refiner: Refiner | None = None
    selector: Selector | None = None

    def probabilities(self, shortlists: Sequence[Shortlist], shortlister: Shortlister) -> list[float]:
        """For the candidates of each shortlist in turn, none of which is empty."""
        found = []
        for start in range(0, len(shortlists), 256):
            batch = Batch.of(shortlists[start : start + 256], shortlister, self.embeddings)
            found += expit(self._logits(batch, shortlister), dtype=float).tolist()
        return found

    def _logits(self, batch: Batch[Array], shortlister: Shortlister) -> Array:
        if len(batch.shortlists) == 1 and self.refiner and not self.selector:
            return batch.logits + correction(self._weights, batch)
        with torch.inference_mode():
            sent = batch.to(self.device)
            logits = self.refiner(sent, sent.logits) if self.refiner else sent.logits
            if self.selector:
                logits = self.selector(sent, logits, Subgraph(shortlister.snapshot, sent))
            return logits.cpu().numpy()

    @cached_property
    def _weights(self) -> dict[str, Array]:
        assert self.refiner is not None
        return {name: value.cpu().numpy() for name, value in self.refiner.state_dict().items()}
