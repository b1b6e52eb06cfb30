"""The pretrained text encoder (BiNet 3.2 B). It is frozen, so each wording is encoded once."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor

from reasoner.device import send
from reasoner.progress import SILENT, Progress
from reasoner.reading.decode import pretrained
from reasoner.reading.decode.wording import OTHER, TOPIC

MAX_TOKENS = 96
BATCH = 32  # wordings of like length. More would need more padding, and outgrow a processor's cache
_STAND_INS = {TOPIC: "x", OTHER: "y"}


class Encoded(NamedTuple):
    states: Tensor  # (tokens, 2 * width): each token in context, then on its own
    topic: int  # the topic's token, or -1

    @property
    def vector(self) -> Tensor:
        """(width,): the mean of the tokens in context, of unit length."""
        return torch.nn.functional.normalize(self.states.chunk(2, dim=1)[0].float().mean(dim=0), dim=0)


class Encoder:
    def __init__(self, name: str, device: torch.device, revision: str | None = None) -> None:
        self._tokenizer, self._alone, self._in_context, self.revision = pretrained.load(
            name, device, revision
        )
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.no_padding()
        self.device, self.width = device, self._alone.shape[1]

    @torch.no_grad()
    def encode(self, wordings: Sequence[str], progress: Progress = SILENT) -> list[Encoded]:
        texts, marks = zip(*map(_readable, wordings), strict=True) if wordings else ((), ())
        tokens = self._tokenizer.encode_batch(list(texts))
        order, found = sorted(range(len(texts)), key=lambda i: len(tokens[i])), {}
        for start in range(0, len(order), BATCH):
            chunk = order[start : start + BATCH]
            batch = [tokens[i] for i in chunk]
            for text in batch:
                text.pad(len(batch[-1]))
            ids, mask = send([(text.ids, text.attention_mask) for text in batch], self.device).unbind(1)
            parts = (self._in_context(ids, mask), self._alone[ids])
            states = torch.cat([torch.nn.functional.layer_norm(x, x.shape[-1:]) for x in parts], -1).half()
            for i, text, row in zip(chunk, batch, states, strict=True):
                topic = text.char_to_token(marks[i]) if marks[i] >= 0 else None
                found[i] = Encoded(row[: sum(text.attention_mask)].clone(), -1 if topic is None else topic)
            progress(start / len(order))
        return [found[i] for i in range(len(texts))]

    def vectors(self, texts: Sequence[str]) -> Tensor:
        """(texts, width): a unit vector for each text."""
        return torch.stack([encoded.vector for encoded in self.encode(texts)])

    def lexicon(self) -> tuple[list[str], Tensor]:
        """The whole lower-case words that the encoder has a token for, and their unit vectors."""
        tokens = sorted(self._tokenizer.get_vocab().items(), key=lambda item: item[1])
        marker = next((m for m in "▁Ġ" if sum(t.startswith(m) for t, _ in tokens) > len(tokens) / 10), "")
        whole = [(t.removeprefix(marker), i) for t, i in tokens if t.startswith(marker)]
        whole = [(word, i) for word, i in whole if len(word) > 2 and word.isalpha() and word.islower()]
        vectors = self._alone[[i for _, i in whole]].cpu()
        return [word for word, _ in whole], torch.nn.functional.normalize(
            vectors - vectors.mean(dim=0), dim=1
        )


@cache
def load_encoder(name: str, device: torch.device, revision: str | None = None) -> Encoder:
    return Encoder(name, device, revision)


def _readable(wording: str) -> tuple[str, int]:
    """The wording as plain text, and the character at which its topic stands."""
    text = wording.replace(OTHER, _STAND_INS[OTHER]).replace(" s ", "'s ")
    return text.replace(TOPIC, _STAND_INS[TOPIC]) + "?", text.find(TOPIC)
