"""Moving arrays to torch, and choosing where it trains. Saved models always score on the CPU."""

import numpy as np
import torch
from torch import Tensor

from snplearn.core.arrays import Array
from snplearn.core.errors import InputError

# Splits and batches run side by side on our own threads. With torch on one thread each,
# results are the same to the last bit however many cores there are.
torch.set_num_threads(1)


def tensor(values: Array | list[float]) -> Tensor:
    return torch.from_numpy(np.require(values, np.float32, ["C", "W"]))


def torch_device(setting: str) -> torch.device:
    """The torch device that the config's `device` asks for."""
    found = setting != "cpu" and torch.cuda.is_available()
    if setting == "cuda" and not found:
        raise InputError(
            f"device is cuda, but torch {torch.__version__} finds no GPU. Install its CUDA build "
            "and ask the cluster for a GPU (docs/cluster.md), or set `device: auto`."
        )
    return torch.device("cuda" if found else "cpu")
