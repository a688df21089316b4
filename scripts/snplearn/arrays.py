"""Names for the array types that pass between modules."""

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

MISSING = -9  # pgenlib's code
