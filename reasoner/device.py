"""Where tensors live."""

from typing import Any

import torch

from kgstore.errors import InputError


def choose_device(name: str) -> torch.device:
    available = torch.cuda.is_available()
    if name == "cuda" and not available:
        raise InputError("REASONER_DEVICE is cuda, but PyTorch sees no GPU. Set it to auto or cpu.")
    return torch.device("cuda" if available and name != "cpu" else "cpu")


def send(values: Any, device: torch.device) -> torch.Tensor:
    """A tensor on the device. The copy does not wait for the GPU's queue, which keeps that queue full."""
    return torch.as_tensor(values).to(device, non_blocking=True)


def mixed_precision(device: torch.device) -> torch.autocast:
    dtype = fast_dtype(device)
    return torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16)


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the processor multiplies it natively, which is about four times faster."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32
