"""One entry point for graph data. Importing it is free: the libraries are imported when something is read."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any

from kgstore.bulk import collector_paused
from kgstore.files.options import NO_OPTIONS, FileOptions
from kgstore.graph import Triple

if TYPE_CHECKING:
    from kgstore.files.dataset import Dataset

Source = str | PathLike[str] | Iterable[Any]
"""A file, a pandas or Polars frame, or an iterable of triples or of dicts."""


@collector_paused()
def read_graph(
    *sources: Source, entities: Source | None = None, options: FileOptions = NO_OPTIONS
) -> Dataset:
    from kgstore.files.sources import read_sources

    return read_sources(sources, entities, options).finish()


@collector_paused()
def read_triples(source: Source) -> list[Triple]:
    """The distinct triples, in the source's order."""
    from kgstore.files.sources import read_sources

    return read_sources([source], None, NO_OPTIONS).triples()
