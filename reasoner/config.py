"""The configuration file: what the graph's owner says about their graph."""

import tomllib
from pathlib import Path

from pydantic import Field, ValidationError

from kgstore.errors import InputError
from kgstore.schema import Overrides, Strict
from reasoner.completion.config import Completion
from reasoner.reading.config import Vocabulary


class Learning(Strict):
    """The `[model]` table."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    max_hops: int = Field(default=3, ge=1, le=5)
    synonyms: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # words or phrases per relation


class Config(Strict):
    graph: Overrides = Overrides()
    reading: Vocabulary = Vocabulary()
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
