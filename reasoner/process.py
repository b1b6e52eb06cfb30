"""Settings of a whole process, which the commands and workers make and the library never does."""

import gc
import os

from kgstore.bulk import allow_pausing

# With the default of 700, importing PyTorch spends a second searching its objects for cycles.
OBJECTS_BETWEEN_COLLECTIONS = 200_000


def own_process() -> None:
    """Tune this process for the reasoner's work. Call it before PyTorch, FAISS or LightGBM is imported."""
    # OpenMP's idle threads spin for a long time by default, which slows training beside Neo4j or a second
    # job on the same cores. The runtimes read these when they are first loaded.
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    os.environ.setdefault("KMP_BLOCKTIME", "0")
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    allow_pausing()
