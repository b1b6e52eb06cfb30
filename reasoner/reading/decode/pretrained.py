"""Loading a pretrained encoder.

Any `transformers` encoder works, and the encoding half of a model such as T5. A BERT, which the default
is, runs from its weights directly, because importing `transformers`' modelling code takes twice as long as
all the rest of a cold `reasoner ask`.
"""

import json
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import NamedTuple

import torch
from huggingface_hub import try_to_load_from_cache
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from kgstore.errors import InputError, UnavailableError
from reasoner.device import fast_dtype

FILES = ("config.json", "tokenizer.json", "model.safetensors")


class Pretrained(NamedTuple):
    tokenizer: Tokenizer
    vectors: Tensor  # (vocabulary, width): each token on its own
    run: Callable[[Tensor, Tensor], Tensor]  # ids and their mask -> (texts, tokens, width)
    revision: str | None  # the commit on the model hub; None for a folder


def load(name: str, device: torch.device, revision: str | None = None) -> Pretrained:
    if found := plain_bert(name, device, revision, fast_dtype(device)):
        return found
    general = with_transformers(name, device, revision)  # which downloads it if need be
    return plain_bert(name, device, revision, fast_dtype(device)) or general


def with_transformers(name: str, device: torch.device, revision: str | None = None) -> Pretrained:
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    for offline in (True, False):  # a copy on disk needs no network
        try:
            model = AutoModel.from_pretrained(
                name, revision=revision, local_files_only=offline, dtype=torch.float32
            )
            tokenizer = AutoTokenizer.from_pretrained(
                name, revision=revision, local_files_only=offline
            ).backend_tokenizer
            break
        except (OSError, ValueError) as error:
            reason = str(error).splitlines()[0]
    else:
        raise UnavailableError(
            f"Cannot load the encoder {name!r}: {reason} Check the name and the network, "
            "or set [model] encoder to a folder that holds it."
        )
    model = (model.get_encoder() if model.config.is_encoder_decoder else model).to(device).eval()

    def run(ids: Tensor, mask: Tensor) -> Tensor:
        return model(input_ids=ids, attention_mask=mask).last_hidden_state

    try:
        with torch.no_grad():
            width = run(*torch.ones(2, 1, 2, dtype=torch.long, device=device)).shape[-1]
        vectors = model.get_input_embeddings().weight.detach()
    except (AttributeError, NotImplementedError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"{name!r} is no text encoder ({error}). Set [model] encoder to another.") from None
    # ALBERT and ELECTRA keep narrower vectors for a token alone than for one in context.
    return Pretrained(
        tokenizer, functional.pad(vectors, (0, width - vectors.shape[1])), run, _commit(name, revision)
    )


def plain_bert(
    name: str, device: torch.device, revision: str | None = None, dtype: torch.dtype = torch.float32
) -> Pretrained | None:
    """None unless the encoder is on disk and is a standard BERT.

    `dtype` is that of the linear layers. For one short text, reading their weights takes most of the time.
    """
    try:
        found = [
            Path(name, f) if Path(name).is_dir() else try_to_load_from_cache(name, f, revision=revision)
            for f in FILES
        ]
    except ValueError:  # not a valid name, which `transformers` will explain
        return None
    paths = [str(path) for path in found if isinstance(path, str | Path) and Path(path).is_file()]
    if len(paths) < len(FILES):
        return None
    config = json.loads(Path(paths[0]).read_bytes())
    design = (config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type"))
    if design not in {("bert", "gelu", "absolute"), ("bert", "gelu", None)}:
        return None
    weights = {key: value.to(device, torch.float32) for key, value in load_file(paths[2]).items()}
    if "embeddings.LayerNorm.weight" not in weights:
        return None
    vectors = weights["embeddings.word_embeddings.weight"]
    layers = [f"encoder.layer.{i}" for i in range(config["num_hidden_layers"])]
    for layer, part in product(layers, ("weight", "bias")):
        own = (weights.pop(f"{layer}.attention.self.{use}.{part}") for use in ("query", "key", "value"))
        weights[f"{layer}.attention.self.dense.{part}"] = torch.cat([*own])
    weights |= {key: value.to(dtype) for key, value in weights.items() if ".dense." in key}

    def linear(x: Tensor, key: str) -> Tensor:
        return functional.linear(x.to(dtype), weights[f"{key}.dense.weight"], weights[f"{key}.dense.bias"])

    def norm(x: Tensor, key: str) -> Tensor:
        scale, shift = weights[f"{key}.LayerNorm.weight"], weights[f"{key}.LayerNorm.bias"]
        return functional.layer_norm(x, x.shape[-1:], scale, shift, config["layer_norm_eps"])

    def run(ids: Tensor, mask: Tensor) -> Tensor:
        places = weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
        x = norm(vectors[ids] + places + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
        keys, heads = mask.bool()[:, None, None], config["num_attention_heads"]
        for layer in layers:
            # Each is (texts, heads, tokens, -1).
            q, k, v = linear(x, f"{layer}.attention.self").unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
            mixed = functional.scaled_dot_product_attention(q, k, v, keys).transpose(1, 2).flatten(2)
            x = norm(x + linear(mixed, f"{layer}.attention.output"), f"{layer}.attention.output")
            inner = functional.gelu(linear(x, f"{layer}.intermediate"))
            x = norm(x + linear(inner, f"{layer}.output"), f"{layer}.output")
        return x

    return Pretrained(
        Tokenizer.from_file(paths[1]),
        vectors,
        run,
        _commit(name, revision),
    )


def _commit(name: str, revision: str | None) -> str | None:
    """The hub's cache keeps each revision's files in a folder that is named for its commit."""
    found = None if Path(name).is_dir() else try_to_load_from_cache(name, FILES[0], revision=revision)
    return Path(found).parent.name if isinstance(found, str) else None
