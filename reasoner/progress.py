"""How long work reports on itself."""

from collections.abc import Callable
from dataclasses import dataclass

Listener = Callable[[str, float], None]
"""Takes the stage's name and the share of the whole that is done. It may raise to stop the work."""


@dataclass(frozen=True)
class Progress:
    """A stretch of the whole job, from `start` to `end`."""

    listener: Listener | None = None
    stage: str = ""
    start: float = 0.0
    end: float = 1.0

    def __call__(self, done: float) -> None:
        if self.listener:
            self.listener(self.stage, self._at(done))

    def part(self, start: float, end: float, stage: str | None = None) -> "Progress":
        part = Progress(self.listener, stage or self.stage, self._at(start), self._at(end))
        part(0)
        return part

    def _at(self, done: float) -> float:
        return self.start + (self.end - self.start) * min(done, 1.0)


SILENT = Progress()
