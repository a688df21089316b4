"""The polygenic score that an outside GWAS gives."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file, save

from snplearn.core.arrays import Floats, Indices


class OutsideScore(NamedTuple):
    """Its standard deviation in the study is 1, unless it has no variant."""

    places: Indices
    effects: Floats  # per ALT allele
    variances: Floats  # of those: what the outside study leaves open
    mean: Floats  # dosages, coarse enough to be saved with a model
    of_people: Floats

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(
            save({k: np.ascontiguousarray(v) for k, v in self._asdict().items()})
        )

    @classmethod
    def load(cls, path: str | Path) -> OutsideScore:
        return cls(**load_file(path))
