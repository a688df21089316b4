"""Moving arrays to torch, and setting how it computes."""

import numpy as np
import torch
from torch import Tensor

from snplearn.arrays import Array

# Splits and batches run side by side on our own threads. With torch on one thread each,
# results are the same to the last bit however many cores there are.
torch.set_num_threads(1)


def tensor(values: Array | list[float]) -> Tensor:
    return torch.from_numpy(np.require(values, np.float32, ["C", "W"]))
