"""Question answering and graph completion for knowledge graphs in Neo4j."""

from typing import TYPE_CHECKING, Any

from kgstore.errors import InputError, ReasonerError, UnavailableError
from reasoner.results import Answer, Choice, Edge, Estimate, Result

if TYPE_CHECKING:
    from kgstore.query import builder as q
    from reasoner.api import Reasoner

__all__ = [
    "Answer",
    "Choice",
    "Edge",
    "Estimate",
    "InputError",
    "Reasoner",
    "ReasonerError",
    "Result",
    "UnavailableError",
    "q",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `reasoner --help` is instant and the models need no server code.
    if name == "Reasoner":
        from reasoner.api import Reasoner

        return Reasoner
    if name == "q":
        from kgstore.query import builder

        return builder
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
