"""The pretrained text encoder (BiNet 3.2 B). It is frozen, so each wording is encoded once."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from kgstore.errors import UnavailableError
from reasoner.progress import SILENT, Progress
from reasoner.questions.wording import OTHER, TOPIC

MAX_TOKENS = 96
_STAND_INS = {TOPIC: "x", OTHER: "y"}


class Encoded(NamedTuple):
    states: Tensor  # (tokens, 2 * width): each token in context, then on its own
    topic: int  # the topic's token, or -1


class Encoder:
    def __init__(self, name: str, device: torch.device) -> None:
        self.tokenizer, self.model = _pretrained(name)
        self.model.to(device).eval()
        self.device, self.width = device, int(self.model.config.hidden_size)
        self._lock = threading.Lock()  # a fast tokenizer refuses a second thread

    @torch.no_grad()
    def encode(self, wordings: Sequence[str], progress: Progress = SILENT) -> list[Encoded]:
        texts, marks = zip(*map(_readable, wordings), strict=True) if wordings else ((), ())
        order, found = np.argsort([len(text) for text in texts], kind="stable").tolist(), {}
        for start in range(0, len(order), 128):
            chunk = order[start : start + 128]
            with self._lock:
                batch = self.tokenizer(
                    [texts[i] for i in chunk], padding=True, truncation=True, max_length=MAX_TOKENS
                )
            ids, mask = (torch.tensor(batch[key], device=self.device) for key in ("input_ids", "attention_mask"))
            context = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
            alone = self.model.get_input_embeddings()(ids)
            normalise = torch.nn.functional.layer_norm
            states = torch.cat([normalise(part, part.shape[-1:]) for part in (context, alone)], -1).half()
            for row, (i, size) in enumerate(zip(chunk, mask.sum(dim=1).tolist(), strict=True)):
                topic = batch.char_to_token(row, marks[i]) if marks[i] >= 0 else None
                found[i] = Encoded(states[row, :size].clone(), -1 if topic is None else topic)
            progress(start / len(order))
        return [found[i] for i in range(len(texts))]

    def vectors(self, texts: Sequence[str]) -> Tensor:
        """(texts, width): a unit vector for each text."""
        means = [encoded.states[:, : self.width].float().mean(dim=0) for encoded in self.encode(texts)]
        return torch.nn.functional.normalize(torch.stack(means), dim=1)

    def lexicon(self) -> tuple[list[str], Tensor]:
        """The whole lower-case words that the encoder has a token for, and their unit vectors."""
        with self._lock:
            tokens = sorted(self.tokenizer.get_vocab().items(), key=lambda item: item[1])
        marker = next((m for m in "▁Ġ" if sum(t.startswith(m) for t, _ in tokens) > len(tokens) / 10), "")
        whole = [(t.removeprefix(marker), i) for t, i in tokens if t.startswith(marker)]
        whole = [(word, i) for word, i in whole if len(word) > 2 and word.isalpha() and word.islower()]
        vectors = self.model.get_input_embeddings().weight.detach()[[i for _, i in whole]].float().cpu()
        return [word for word, _ in whole], torch.nn.functional.normalize(vectors - vectors.mean(dim=0), dim=1)


@cache
def load_encoder(name: str, device: torch.device) -> Encoder:
    return Encoder(name, device)


def _pretrained(name: str) -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    for offline in (True, False):  # a copy on disk needs no network
        try:
            model = AutoModel.from_pretrained(name, local_files_only=offline, dtype=torch.float32)
            return AutoTokenizer.from_pretrained(name, local_files_only=offline), model
        except (OSError, ValueError) as error:
            reason = str(error).splitlines()[0]
    raise UnavailableError(
        f"Cannot load the encoder {name!r}: {reason} Check the name and the network, "
        "or set [model] encoder to a folder that holds it."
    )


def _readable(wording: str) -> tuple[str, int]:
    """The wording as plain text, and the character at which its topic stands."""
    text = wording.replace(OTHER, _STAND_INS[OTHER]).replace(" s ", "'s ")
    return text.replace(TOPIC, _STAND_INS[TOPIC]) + "?", text.find(TOPIC)
