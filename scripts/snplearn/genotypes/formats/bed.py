"""A PLINK 1 .bed as a fixed-width .pgen, which has the same layout and another code for each call."""

from pathlib import Path

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Indices
from snplearn.core.parallel import spans
from snplearn.genotypes.formats.pgen import FIXED_WIDTH, HEADER, REF_IS_KNOWN

MAGIC = b"\x6c\x1b\x01"
_BYTES_AT_ONCE = 1 << 20


def copy_rows(bed: Path, samples: int, rows: Indices, pgen: Path) -> bool:
    width = (samples + 3) // 4
    with open(bed, "rb") as source, open(pgen, "wb") as target:
        target.write(HEADER.pack(FIXED_WIDTH, len(rows), samples, REF_IS_KNOWN))
        for run in np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1):
            source.seek(len(MAGIC) + int(run[0]) * width)
            for span in spans(len(run), _BYTES_AT_ONCE // width):
                block = np.fromfile(source, np.uint8, len(run[span]) * width)
                _recode(block)
                block[width - 1 :: width] &= 0xFF >> 2 * (-samples % 4)
                target.write(block.data)
    return True


@njit(cache=True, nogil=True)
def _recode(block: Array) -> None:
    """A .bed's 0, 1, 2 and 3 become two ALT copies, missing, one and none."""
    for place in range(len(block)):
        byte = block[place]
        block[place] = (~byte & 0xAA) | ((byte ^ (byte >> 1)) & 0x55)
