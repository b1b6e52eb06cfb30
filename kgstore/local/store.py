"""The files of a private server's database, and putting others in their place."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTS = ("transactions/neo4j", "databases/neo4j")


class Store:
    def __init__(self, home: Path) -> None:
        self._data, self._draft = home / "data", home / "draft"
        self._imported = home / "imported"  # holds the next store, and then stays as a mark

    def exists(self) -> bool:
        return self._data.exists() or self.unclaimed

    def version(self) -> dict[str, int]:
        """Changes with every commit, and is empty before the first start."""
        logs = (self._data / PARTS[0]).glob("neostore.transaction.db.*")
        return {log.name: log.stat().st_size for log in logs}

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty Neo4j home, in which to build the next store."""
        shutil.rmtree(self._draft, ignore_errors=True)  # left by a load that was killed
        (self._draft / "conf").mkdir(parents=True)
        (self._draft / "conf/neo4j.conf").write_text("db.tx_log.preallocate=false\n")
        try:
            yield self._draft
        finally:
            shutil.rmtree(self._draft, ignore_errors=True)

    def adopt_draft(self) -> None:
        """One rename decides it. `settle` does the rest."""
        self.claim()
        (self._draft / "data").rename(self._imported)

    def settle(self) -> None:
        """Move an adopted store into place, before a start. It can be cut short and run again."""
        for part in PARTS:
            if (self._imported / part).exists():
                shutil.rmtree(self._data / part, ignore_errors=True)
                (self._data / part).parent.mkdir(parents=True, exist_ok=True)
                (self._imported / part).rename(self._data / part)

    @property
    def unclaimed(self) -> bool:
        """The nodes are a load's own, though it may have been stopped before it made its constraint."""
        return self._imported.exists()

    def claim(self) -> None:
        shutil.rmtree(self._imported, ignore_errors=True)
