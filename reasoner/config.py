"""The configuration file: what the graph's owner says about their graph."""

import tomllib
from pathlib import Path

from pydantic import Field, ValidationError

from kgstore.errors import InputError
from kgstore.schema import Overrides, Strict


class Learning(Strict):
    """The `[model]` table."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    max_hops: int = Field(default=3, ge=1, le=5)
    synonyms: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # words or phrases per relation


class Completion(Strict):
    """The `[completion]` table."""

    relations: tuple[str, ...] | None = None  # the only relations to write; ["*"] lists them all
    closed: tuple[str, ...] = ()  # never predicted, even in `ask`
    max_edges: int = Field(default=1_000_000, ge=0)
    rules: tuple[str, ...] = ()  # declared true, such as "spouse <- ~spouse"


class Config(Strict):
    graph: Overrides = Overrides()
    model: Learning = Learning()
    completion: Completion = Completion()

    @classmethod
    def read(cls, path: Path) -> "Config":
        try:
            return cls.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read {path}: {error}.") from None
