"""The ranker: a reading costs the weighted sum of its features, and the weights belong to no graph."""

import json
import tomllib
from functools import cache
from importlib.resources import files

from reasoner.reading.tagging.tags import Features

GATE = "all "
"""The start of the features that only the gate weighs, and that it weighs freely."""


class Weights(dict[str, float]):
    def __missing__(self, name: str) -> float:
        return 0.0

    def cost(self, features: Features) -> float:
        return sum([self[name] * value for name, value in features])


def prior() -> Weights:
    """The weights that fitting starts from, and falls back on where the fitted questions say nothing."""
    return Weights(tomllib.loads(files(__package__).joinpath("prior.toml").read_text("utf-8")))


@cache
def fitted() -> Weights:
    return Weights(json.loads(files(__package__).joinpath("weights.json").read_text("utf-8")))
