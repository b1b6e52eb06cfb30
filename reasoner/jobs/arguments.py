"""What each kind of job takes. Mistakes are refused when a job is queued, not when a worker gets to it."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field, ValidationError

from kgstore.errors import InputError
from kgstore.schema import Strict


class CompleteArguments(Strict):
    threshold: float = Field(default=0.99, gt=0, le=1)
    dry_run: bool = False
    relations: tuple[str, ...] | None = None
    max_edges: int | None = Field(default=None, ge=0)
    apply: str | None = None
    force: bool = False


class TrainArguments(Strict):
    seed: int = Field(default=0, ge=0, lt=2**31 - 2)
    then_complete: CompleteArguments | None = None


KINDS: dict[str, type[Strict]] = {"train": TrainArguments, "complete": CompleteArguments}


def checked(kind: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments as JSON, with their defaults. None stands for the default."""
    if kind not in KINDS:
        raise InputError(f"There is no job of kind {kind!r}. Choose {' or '.join(KINDS)}.")
    given = {name: value for name, value in arguments.items() if value is not None}
    try:
        return KINDS[kind].model_validate(given).model_dump(mode="json")
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"Cannot queue {kind} with this {first['loc'][-1]}: {first['msg']}.") from None
