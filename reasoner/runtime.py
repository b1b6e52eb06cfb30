"""A model's neural parts, built on a device when they are first needed. Importing this imports torch."""

from functools import cached_property
from typing import TypeVar

import torch
from torch import nn

from reasoner.device import choose_device
from reasoner.model import Model
from reasoner.reading.decode.encoder import load_encoder
from reasoner.reading.decode.parser import Parser
from reasoner.reading.decode.routes import Route
from reasoner.search.refine import Refiner
from reasoner.search.select import Selector
from reasoner.search.stages import Stages

M = TypeVar("M", bound=nn.Module)


class Runtime:
    def __init__(self, model: Model, device: str) -> None:
        self.model, self.device = model, choose_device(device)

    def _loaded(self, module: M, name: str) -> M:
        module.load_state_dict(
            {key: torch.from_numpy(value) for key, value in self.model.arrays(name).items()}
        )
        return module.to(self.device).eval()

    @cached_property
    def _parser(self) -> Parser:
        parser = Parser.shaped_for(self.model.arrays("parser"), self.model.language.max_hops)
        return self._loaded(parser, "parser")

    def parse(self, wordings: list[str]) -> list[list[tuple[Route, float]]]:
        language = self.model.language
        encoded = load_encoder(language.encoder, self.device, language.revision).encode(wordings)
        return [
            routes for i in range(0, len(encoded), 128) for routes in self._parser.parse(encoded[i : i + 128])
        ]

    @cached_property
    def stages(self) -> Stages:
        model, (steps, dimension) = self.model, self.model.embeddings.steps.shape
        hops = model.language.max_hops
        refiner = (
            self._loaded(Refiner(steps, dimension, hops), "refiner") if model.arrays("refiner") else None
        )
        selector = self._loaded(Selector(steps, hops), "selector") if model.arrays("selector") else None
        return Stages(model.embeddings, self.device, refiner, selector)
