"""The array types that pass between modules and between steps."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Flags = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]

# ALT allele counts: 0, 1, 2 or MISSING.
Calls = NDArray[np.int8]
# Expected ALT allele counts from 0 to 2, with NaN for missing.
Dosages = NDArray[np.float32]

# All that a model needs to score, by name.
Weights = dict[str, Array]

MISSING = -9  # pgenlib's code


def nearest_calls(values: Array) -> Calls:
    """Round dosages to whole calls. MISSING stays as it is."""
    return values if values.dtype == np.int8 else np.rint(values).astype(np.int8)


def save_array(path: str, array: Array) -> None:
    """As np.save, whose own file writes can miss a full disk."""
    np.save(content := io.BytesIO(), array)
    Path(path).write_bytes(content.getbuffer())


def evenly(count: int, most: int) -> Indices:
    """At most `most` evenly spaced places in range(count)."""
    return np.arange(min(count, most)) * count // max(min(count, most), 1)
