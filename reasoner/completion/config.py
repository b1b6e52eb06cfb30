"""The `[completion]` table of the configuration."""

from pydantic import Field

from kgstore.schema import Strict


class Completion(Strict):
    relations: tuple[str, ...] | None = None  # the only relations to write; ["*"] lists them all
    closed: tuple[str, ...] = ()  # never predicted, even in `ask`
    max_edges: int = Field(default=1_000_000, ge=0)
    rules: tuple[str, ...] = ()  # declared true, such as "spouse <- ~spouse"
    required: dict[str, tuple[str, ...]] = {}  # by label, the steps that each of its nodes has
    question_text: bool = False  # whether an edge's evidence may quote a labelled question
