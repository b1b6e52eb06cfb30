"""Building millions of small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_allowed = False


def allow_pausing() -> None:
    """For our own commands. The garbage collector of a host program is not ours to stop."""
    global _allowed
    _allowed = True


@contextmanager
def collector_paused(wanted: bool = True) -> Iterator[None]:
    """Rows and triples hold no cycles, and looking for some doubles the time that it takes to make them."""
    if running := wanted and _allowed and gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()
