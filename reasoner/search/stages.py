"""Refine, then select: the learned stages that a model kept, applied to shortlists."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from reasoner.edges.complex import Embeddings
from reasoner.search.batch import Batch
from reasoner.search.refine import Refiner
from reasoner.search.select import Selector, Subgraph
from reasoner.search.shortlist import Shortlist, Shortlister


@dataclass(frozen=True)
class Stages:
    embeddings: Embeddings
    device: torch.device
    refiner: Refiner | None = None
    selector: Selector | None = None

    @torch.inference_mode()
    def probabilities(self, shortlists: Sequence[Shortlist], shortlister: Shortlister) -> list[float]:
        """For the candidates of each shortlist in turn, none of which is empty."""
        if not shortlists:
            return []
        batch = Batch.of(shortlists, shortlister, self.embeddings, self.device)
        logits = self.refiner(batch, batch.logits) if self.refiner else batch.logits
        if self.selector:
            logits = self.selector(batch, logits, Subgraph(shortlister.snapshot, batch))
        return logits.double().sigmoid().tolist()
