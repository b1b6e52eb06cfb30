"""FAISS indexes over each step's plausible targets."""

import sys
import threading
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import faiss
import numpy as np

from kgstore.snapshot import Array
from reasoner.edges.complex import Embeddings
from reasoner.graph.entity_types import EntityTypes

EXACT_UP_TO = 50_000  # targets; above it the index is approximate
RECALL = 0.97  # at 10, on probe queries, to leave a margin over the 0.95 that is promised
GPU_LIMIT = 2048  # on k, and on the lists visited
MAX_VECTORS_HELD = 4_000_000
# On macOS torch, FAISS and LightGBM each bring an OpenMP, and crash if more than one of them starts threads.
OPENMP_CLASHES = sys.platform == "darwin"


def threads() -> int:
    """As many as OpenMP was told to use."""
    return int(faiss.omp_get_max_threads())


def index_type(types: EntityTypes, device: str) -> str:
    large = types.has.shape[0] > EXACT_UP_TO and any(
        len(types.plausible(step)) > EXACT_UP_TO for step in range(types.steps)
    )
    kind = "IndexIVFFlat" if large else "IndexFlatIP"
    return f"Gpu{kind}" if _on_gpu(device) else kind


def _on_gpu(device: str) -> bool:
    return device != "cpu" and hasattr(faiss, "StandardGpuResources") and faiss.get_num_gpus() > 0


def approximate_index(vectors: Array, probes: Array) -> Any:
    """An inverted file that visits as few lists as keep the recall on `probes`."""
    lists = int(np.sqrt(len(vectors)))
    index: Any = faiss.index_factory(vectors.shape[1], f"IVF{lists},Flat", faiss.METRIC_INNER_PRODUCT)
    index.cp.niter, index.cp.max_points_per_centroid = 8, 64
    index.train(vectors)
    index.add(vectors)
    exact = faiss.knn(probes, vectors, 10, metric=faiss.METRIC_INNER_PRODUCT)[1]
    index.nprobe = 4
    while index.nprobe < lists and recall(index.search(probes, 10)[1], exact) < RECALL:
        index.nprobe = min(2 * index.nprobe, lists)
    return index


def recall(found: Array, exact: Array) -> float:
    return float((found[:, :, None] == exact[:, None, :]).any(axis=1).mean())


class Neighbours:
    """Builds each step's index on first use. Inner products are exact ComplEx scores."""

    def __init__(self, embeddings: Embeddings, types: EntityTypes, device: str) -> None:
        self._embeddings, self._types = embeddings, types
        self._indexes: dict[int, tuple[Array, Any]] = {}
        self._gpu = faiss.StandardGpuResources() if _on_gpu(device) else None
        self._lock = threading.RLock()

    def search(self, sources: Array, step: int, k: int) -> tuple[Array, Array]:
        """Scores and entities, each (sources, at most k), best first. A missing entity is -1."""
        if OPENMP_CLASHES:
            faiss.omp_set_num_threads(1)  # it holds for the calling thread only
        targets, index = self._index(step)
        k = min(k, len(targets), GPU_LIMIT if self._gpu else k)
        if k == 0:
            return np.zeros((len(sources), 0), np.float32), np.zeros((len(sources), 0), np.int64)
        queries = self._embeddings.queries(sources, np.full(len(sources), step))
        # GPU indexes share their resources and are not thread-safe; CPU indexes are.
        guard: AbstractContextManager[Any] = self._lock if self._gpu else nullcontext()
        with guard:
            scores, found = index.search(queries, k)
        return scores, np.where(found >= 0, targets[found], -1)

    def _index(self, step: int) -> tuple[Array, Any]:
        with self._lock:
            if step not in self._indexes:
                if sum(len(targets) for targets, _ in self._indexes.values()) > MAX_VECTORS_HELD:
                    self._indexes.clear()
                self._indexes[step] = self._build(step)
            return self._indexes[step]

    def _build(self, step: int) -> tuple[Array, Any]:
        targets = self._types.plausible(step ^ 1)
        vectors = self._embeddings.entities[targets]
        if len(targets) > EXACT_UP_TO:
            sources = np.random.default_rng(step).choice(self._types.members(step), 256)
            index = approximate_index(vectors, self._embeddings.queries(sources, np.full(256, step)))
            if self._gpu:
                index.nprobe = min(index.nprobe, GPU_LIMIT)
        else:
            index = faiss.IndexFlatIP(vectors.shape[1])
            index.add(vectors)
        return targets, faiss.index_cpu_to_gpu(self._gpu, 0, index) if self._gpu else index
