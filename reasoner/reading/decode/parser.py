"""The LSTM path decoder (BiNet 3.2 C), with attention over the question's tokens.

Its tokens are the steps, then one that ends a path, one more ending for each label that can narrow
the answers, and one that declines the question.
"""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from kgstore.snapshot import Array
from reasoner.device import send
from reasoner.reading.decode.chooser import Chooser
from reasoner.reading.decode.encoder import Encoded
from reasoner.reading.decode.routes import NOT_UNDERSTOOD, Route, Routes

HIDDEN = 128
REACH = 12  # tokens either side of the topic whose distance from it is told apart
BEAM = 12
FIRST_STEPS = 48  # the beam's width at the start, since the topic may have none of the likeliest few
NEGLIGIBLE = 1e-5
IMPOSSIBLE = -30.0
TEMPERATURE = 1.5  # the parser is too sure of wordings that it has not met, on every dev set
Memory = tuple[Tensor, Tensor, Tensor, Tensor]


class _Prefix(NamedTuple):
    owner: int  # the wording's place in the batch
    steps: tuple[int, ...]
    chance: float


class Parser(nn.Module):
    names: Tensor  # (steps, width): each relation's name, as the encoder sees it
    follows: Tensor  # (steps + 1, tokens): which token may follow a step, or start a path

    def __init__(self, names: Tensor, follows: Tensor, max_hops: int, hidden: int = HIDDEN) -> None:
        super().__init__()
        self.register_buffer("names", names)
        self.register_buffer("follows", follows)
        (self.steps, width), self.tokens, self.max_hops = names.shape, follows.shape[1], max_hops
        self.project = nn.Linear(2 * width, hidden)
        self.distance = nn.Embedding(2 * REACH + 2, hidden)
        self.forwards, self.backwards = (nn.LSTM(hidden, hidden // 2, batch_first=True) for _ in range(2))
        self.start = nn.Linear(hidden + width, 2 * hidden)
        self.own = nn.Embedding(self.tokens, hidden)
        self.named = nn.Linear(width, 2 * hidden, bias=False)  # one half for each direction
        self.decoder = nn.LSTM(hidden, hidden, batch_first=True)
        self.attend = nn.Linear(hidden, hidden, bias=False)
        self.output = nn.Linear(2 * hidden, hidden)
        self.direct = nn.Linear(width, self.tokens, bias=False)  # generalises best from few questions
        self.likeness = nn.Parameter(torch.tensor(1.0))
        self.dropout = nn.Dropout(0.2)
        self.chooser: Chooser | None = None  # fitted afterwards, where the questions call for one
        nn.init.zeros_(self.direct.weight)
        nn.init.normal_(self.own.weight, std=0.1)
        nn.init.normal_(self.distance.weight, std=0.3)

    @classmethod
    def shaped_for(cls, weights: Mapping[str, Array], max_hops: int) -> "Parser":
        """One that stored weights can be loaded into."""
        names, follows = (torch.from_numpy(weights[key]) for key in ("names", "follows"))
        parser = cls(names, follows, max_hops, hidden=weights["own.weight"].shape[1])
        if "chooser.paths" in weights:
            parts = (torch.from_numpy(weights[f"chooser.{key}"]) for key in ("paths", "weight", "bias"))
            parser.chooser = Chooser(*parts)
        return parser

    def read(self, wordings: Sequence[Encoded]) -> Memory:
        """Token states (wordings, tokens, hidden), their mask, the decoder's start, and name likeness."""
        raw = pad_sequence([w.states for w in wordings], batch_first=True).float()
        sizes, topics = send([(len(w.states), w.topic) for w in wordings], raw.device).T[..., None]
        places = torch.arange(raw.shape[1], device=raw.device)
        mask = places < sizes
        whole = raw[..., : self.names.shape[1]].sum(dim=1) / sizes
        distance = torch.where(topics < 0, 2 * REACH + 1, (places - topics).clamp(-REACH, REACH) + REACH)
        states = self.project(raw)
        if self.training:  # whole words go missing, so that no single one is relied on
            states = states * (torch.rand(*mask.shape, 1, device=raw.device) > 0.04)
        states = self.dropout(states) + self.distance(distance)
        mirror = torch.where(mask, sizes - 1 - places, places)
        back = _reordered(self.backwards(_reordered(states, mirror))[0], mirror)
        states = torch.cat([self.forwards(states)[0], back], dim=-1) + 0.3 * states
        pooled = (states * mask[..., None]).sum(dim=1) / sizes
        start = self.start(self.dropout(torch.cat([pooled, whole], dim=-1))).tanh()  # eq. 3
        likeness = nn.functional.normalize(whole, dim=1) @ self.names.T  # (wordings, steps)
        likeness = 10 * self.likeness * (likeness - likeness.mean(dim=1, keepdim=True))
        likeness = nn.functional.pad(likeness, (0, self.tokens - self.steps))
        return states, mask, start, likeness + self.direct(self.dropout(whole))

    def _token_vectors(self) -> Tensor:
        named = self.named(self.names[::2]).view(self.steps, -1)
        return self.own.weight + nn.functional.pad(named, (0, 0, 0, self.tokens - self.steps))

    def decode(self, memory: Memory, owners: Tensor, given: Tensor) -> Tensor:
        """Log-probabilities (paths, positions + 1, tokens) of the token after each prefix of `given`."""
        states, mask, start, likeness = (part.index_select(0, owners) for part in memory)
        before = nn.functional.pad(given.clamp(max=self.steps), (1, 0), value=self.steps)
        vectors = self._token_vectors()
        hidden, cell = (part.contiguous() for part in start[None].chunk(2, dim=-1))
        decoded = self.decoder(nn.functional.embedding(before, vectors), (hidden, cell))[0]
        attention = (self.attend(decoded) @ states.mT).masked_fill(~mask[:, None], IMPOSSIBLE).softmax(dim=-1)
        output = self.output(self.dropout(torch.cat([decoded, attention @ states], dim=-1))).tanh()
        logits = (output @ vectors.T).float() + likeness[:, None]
        return (logits + IMPOSSIBLE * ~self.follows[before]).log_softmax(dim=-1)

    def spell(self, routes: Sequence[Route]) -> Tensor:
        """(routes, positions) of tokens, padded with -1."""
        rows = [[*r.steps, self.steps + 1 + r.label] if r.steps else [self.tokens - 1] for r in routes]
        width = max(map(len, rows))
        return send([row + [-1] * (width - len(row)) for row in rows], self.names.device)

    def log_probabilities(
        self, memory: Memory, owners: Tensor, routes: Sequence[Route], starts: Tensor
    ) -> Tensor:
        """`starts` (wordings, steps) is added to the logits of each wording's first step."""
        tokens = self.spell(routes)
        steps = self.decode(memory, owners, tokens[:, :-1].clamp(min=0))
        first = steps[:, 0] + nn.functional.pad(starts, (0, self.tokens - self.steps))[owners]
        steps = torch.cat([first.log_softmax(dim=-1)[:, None], steps[:, 1:]], dim=1)
        return (steps.gather(2, tokens.clamp(min=0)[..., None])[..., 0] * (tokens >= 0)).sum(dim=1)

    @torch.inference_mode()
    def parse(self, wordings: Sequence[Encoded]) -> list[Routes]:
        """The likeliest routes for each wording, by beam search."""
        memory, done = self.read(wordings), [Routes() for _ in wordings]
        beam, width = [_Prefix(i, (), 1.0) for i in range(len(wordings))], FIRST_STEPS
        while beam:
            grown: dict[int, list[_Prefix]] = {}
            for (owner, steps, _), token, chance in self._continuations(memory, beam, width):
                if token < self.steps:
                    grown.setdefault(owner, []).append(_Prefix(owner, (*steps, token), chance))
                else:
                    done[owner].append(
                        (Route(steps, token - self.steps - 1) if steps else NOT_UNDERSTOOD, chance)
                    )
            beam = [p for own in grown.values() for p in nlargest(width, own, key=lambda p: p.chance)]
            width = BEAM
        parsed = [_softened(nlargest(FIRST_STEPS, routes, key=lambda item: item[1])) for routes in done]
        return self.chooser.blend(wordings, parsed) if self.chooser else parsed

    def _continuations(
        self, memory: Memory, beam: Sequence[_Prefix], width: int
    ) -> Iterator[tuple[_Prefix, int, float]]:
        """Each prefix's likeliest next tokens, with the probability of the prefix and the token together."""
        owners, prefixes, chances = (send(column, self.names.device) for column in zip(*beam, strict=True))
        nexts = self.decode(memory, owners, prefixes.long())[:, -1].exp() * chances[:, None]
        if prefixes.shape[1] == self.max_hops:
            nexts[:, : self.steps] = 0
        values, tokens = nexts.topk(min(width, self.tokens))
        for prefix, row, chosen in zip(beam, values.tolist(), tokens.tolist(), strict=True):
            yield from (
                (prefix, t, chance) for chance, t in zip(row, chosen, strict=True) if chance >= NEGLIGIBLE
            )


def _reordered(states: Tensor, places: Tensor) -> Tensor:
    """`gather` along the tokens, by whole rows, which is quicker."""
    rows = places + places.shape[1] * torch.arange(len(places), device=places.device)[:, None]
    return states.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, places.shape)


def _softened(routes: Routes) -> Routes:
    powers = [p ** (1 / TEMPERATURE) for _, p in routes]
    total = sum(powers)
    return [(route, power / total) for (route, _), power in zip(routes, powers, strict=True)]
