"""A linear layer on a wording's mean vector, which shares out the parser's belief among short routes.

Where nearly every labelled question has a wording of its own, the LSTM learns them by heart, and this
generalises better. A mean tells nothing of the order of steps, so the parser keeps its say on the rest.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from heapq import nlargest

import torch
from torch import Tensor, nn

from reasoner.graph.walks import unpadded
from reasoner.reading.decode.encoder import Encoded
from reasoner.reading.decode.routes import Route, Routes

CHOOSER_POWER, PARSER_POWER = 0.85, 0.2  # of their probabilities, in the product
UNPARSED = 1e-4  # the parser's probability for a route that its beam has dropped
KEPT = 48  # routes


class Chooser(nn.Module):
    paths: Tensor  # (routes, hops), padded
    weight: Tensor  # (routes, width)
    bias: Tensor  # (routes,)

    def __init__(self, paths: Tensor, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        for name, values in (("paths", paths), ("weight", weight), ("bias", bias)):
            self.register_buffer(name, values)

    @cached_property
    def _places(self) -> Mapping[Route, int]:
        return {Route(unpadded(path)): i for i, path in enumerate(self.paths.cpu().numpy())}

    def blend(self, wordings: Sequence[Encoded], parsed: Sequence[Routes]) -> list[Routes]:
        logits = torch.stack([wording.vector for wording in wordings]) @ self.weight.T + self.bias
        return [self._blend(own, routes) for own, routes in zip(logits.cpu(), parsed, strict=True)]

    def _blend(self, logits: Tensor, parsed: Routes) -> Routes:
        shared = {self._places[route]: chance for route, chance in parsed if route in self._places}
        chances = torch.full_like(logits, UNPARSED)
        chances[list(shared)] += torch.tensor(list(shared.values()))
        product = (CHOOSER_POWER * logits + PARSER_POWER * chances.log()).softmax(dim=0)
        chosen = zip(self._places, (product * sum(shared.values())).tolist(), strict=True)
        others = [item for item in parsed if item[0] not in self._places]
        return nlargest(KEPT, [*chosen, *others], key=lambda item: item[1])
