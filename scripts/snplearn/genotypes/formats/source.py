"""What every genotype format is turned into on its way to the store."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from snplearn.core.arrays import Array, Indices
from snplearn.core.errors import InputError, examples

MAX_SAMPLES = 5_000_000


@dataclass(frozen=True)
class Source:
    samples: pd.DataFrame  # sample, sex
    sites: pd.DataFrame  # one row per ALT allele, as `sites.split_alts` gives them
    read: Callable[[Indices], Array]  # rows of `sites` -> (rows, samples), MISSING for missing
    has_dosages: bool  # whether `read` gives floats
    meta: str = ""  # the ## lines
    # Writes rows to a .pgen faster than by `read`, or returns False.
    copy: Callable[[Indices, Path], bool] | None = None


def no_samples() -> pd.DataFrame:
    return pd.DataFrame(columns=["sample", "sex", "family"], dtype="str")


def check_samples(path: Path, samples: list[str]) -> None:
    if len(samples) > MAX_SAMPLES:
        raise InputError(f"{path} has {len(samples):,} samples; the limit is {MAX_SAMPLES:,}.")
    if "" in samples:
        raise InputError(f"{path}: sample {samples.index('') + 1:,} has an empty ID. Name it.")
    if unreadable := [sample for sample in samples if "\ufffd" in sample]:
        raise InputError(f"{path}: IDs {examples(unreadable)} are not UTF-8. Save it as UTF-8.")
    if repeated := [sample for sample, count in Counter(samples).items() if count > 1]:
        raise InputError(
            f"{path} lists these sample IDs more than once: {examples(repeated)}. "
            "Give each sample its own ID."
        )


def require_in_every_file(samples: pd.DataFrame) -> None:
    """Given each `sample` with the file, if any, that it is `absent_from`."""
    for path, lacking in samples.groupby("absent_from")["sample"]:
        raise InputError(
            f"{path} lacks {len(lacking):,} samples of the other genotype files, such as "
            f"{examples(lacking)}. "
            "Every file of autosomes must hold the same people. Leave those out, or merge files of "
            "different people first."
        )
