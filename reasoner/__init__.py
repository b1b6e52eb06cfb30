"""Question answering and graph completion for knowledge graphs in Neo4j."""

from typing import TYPE_CHECKING, Any

from kgstore.errors import InputError, ReasonerError, UnavailableError
from reasoner.results import Answer, Edge, Result

if TYPE_CHECKING:
    from reasoner.api import Reasoner

__all__ = ["Answer", "Edge", "InputError", "Reasoner", "ReasonerError", "Result", "UnavailableError"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `reasoner --help` is instant and the models need no server code.
    if name == "Reasoner":
        from reasoner.api import Reasoner

        return Reasoner
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
