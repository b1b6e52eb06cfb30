"""What concerns a whole process. Only the commands and workers change its settings."""

import gc
import os
import sys
from functools import cache

from kgstore.bulk import allow_pausing

# With the default of 700, importing PyTorch spends a second searching its objects for cycles.
OBJECTS_BETWEEN_COLLECTIONS = 200_000
OMP_PAUSE_SOFT = 1


def own_process() -> None:
    """Tune this process for the reasoner's work. Call it before PyTorch, FAISS or LightGBM is imported."""
    # OpenMP's idle threads spin for a long time by default, which slows training beside Neo4j or a second
    # job on the same cores. The runtimes read these when they are first loaded.
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    os.environ.setdefault("KMP_BLOCKTIME", "0")
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    allow_pausing()


@cache
def release_threads_before_forks() -> None:
    """A child would wait for ever for the idle threads of OpenMP, which a fork does not copy."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_release_threads)


def _release_threads() -> None:
    """The next parallel work starts them again, in parent and child alike."""
    if sys.modules.keys() & {"torch", "faiss", "lightgbm"}:
        from threadpoolctl import ThreadpoolController

        for runtime in ThreadpoolController().select(prefix="libgomp").lib_controllers:
            if hasattr(runtime.dynlib, "omp_pause_resource_all"):
                runtime.dynlib.omp_pause_resource_all(OMP_PAUSE_SOFT)
