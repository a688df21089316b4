"""Random streams keyed by what they are for, so that jobs and threads cannot change them."""

from hashlib import sha256

import numpy as np


def stream(*key: str | int) -> np.random.Generator:
    """The generator for one key, such as (seed, method, split, item)."""
    digest = sha256("\t".join(map(str, key)).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16]))
