"""Finding damage in a model's folder. Each check raises ValueError with what it found."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from kgstore.snapshot import Array

CHECKSUMS = "checksums.json"
BLANK = 256  # zeros in a row, more than a row of padding and far more than fitted weights ever have


def write_checksums(folder: Path) -> None:
    checksums = {file.name: _digest(file) for file in sorted(folder.iterdir())}
    (folder / CHECKSUMS).write_text(json.dumps(checksums, indent=1), encoding="utf-8")


def read_checksums(folder: Path) -> dict[str, str]:
    checksums = json.loads((folder / CHECKSUMS).read_bytes())
    if not isinstance(checksums, dict):
        raise ValueError(f"{CHECKSUMS} lists no checksums")
    return checksums


def check_file(file: Path, checksums: Mapping[str, str]) -> None:
    if _digest(file) != checksums.get(file.name):
        raise ValueError(f"{file.name} does not match its checksum")


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def check_plausible(name: str, arrays: Mapping[str, Array]) -> None:
    """For a model that has no checksums: refuse what no training writes."""
    for key, values in arrays.items():
        is_fitted = name == "embeddings" or "weight" in key
        if (
            (is_fitted and (not np.isfinite(values).all() or _has_blank_run(values)))
            or (key == "triples" and np.count_nonzero(~values.any(axis=1)) > 1)
            or (key in {"confidence", "walk_confidence"} and not (values > 0).all())
            or (key == "witness" and _has_blank_witnesses(arrays))
        ):
            raise ValueError(f"part of {key!r} in {name}.safetensors has been overwritten")


def _has_blank_run(values: Array) -> bool:
    flat = values.ravel()
    return not flat[: len(flat) // BLANK * BLANK].reshape(-1, BLANK).any(axis=1).all()


def _has_blank_witnesses(proposals: Mapping[str, Array]) -> bool:
    """These end the file. Zeros would have question 0 explain edges that no question touches."""
    untouched = (proposals["agree"] == 0) & (proposals["against"] == 0)
    return bool((untouched & (proposals["witness"] == 0)).any())
