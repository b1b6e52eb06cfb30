"""Refine, then select: the learned stages that a model kept, applied to shortlists."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from kgstore.snapshot import Array
from reasoner.edges.complex import Embeddings
from reasoner.search.refine import Batch, Refiner
from reasoner.search.select import Selector, Subgraph
from reasoner.search.shortlist import Shortlist, Shortlister


@dataclass(frozen=True)
class Stages:
    embeddings: Embeddings
    device: torch.device
    refiner: Refiner | None = None
    selector: Selector | None = None

    @torch.inference_mode()
    def logits(self, batch: Batch, shortlister: Shortlister) -> torch.Tensor:
        logits = self.refiner(batch, batch.logits) if self.refiner else batch.logits
        return (
            self.selector(batch, logits, Subgraph(shortlister.snapshot, batch)) if self.selector else logits
        )

    def probabilities(self, shortlists: Sequence[Shortlist], shortlister: Shortlister) -> list[Array]:
        """For the candidates of each shortlist, none of which is empty."""
        found = []
        for start in range(0, len(shortlists), 256):
            chunk = shortlists[start : start + 256]
            logits = self.logits(Batch.of(chunk, shortlister, self.embeddings, self.device), shortlister)
            found += np.split(
                logits.double().sigmoid().cpu().numpy(), np.cumsum([len(s.candidates) for s in chunk])[:-1]
            )
        return found
