"""Building millions of small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused(wanted: bool = True) -> Iterator[None]:
    """Rows and triples hold no cycles, and looking for some doubles the time that it takes to make them."""
    if running := wanted and gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()
