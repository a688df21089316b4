"""Another cohort's genotype files, read as if they held the study's variants."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numba import njit

from snplearn.core.arrays import MISSING, Array, Indices
from snplearn.core.errors import InputError
from snplearn.core.parallel import Pool
from snplearn.genotypes import apoe
from snplearn.genotypes.compress import open_source, scratch_folder
from snplearn.genotypes.formats.source import Source
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.settings import ImportSettings
from snplearn.genotypes.sites import NO_ALT, PASSING, standardise
from snplearn.genotypes.survey import declared_build, list_samples


@dataclass(frozen=True)
class NewCohort:
    samples: pd.DataFrame  # sample, sex
    variants: pd.DataFrame  # variant, id, whether it `passed` FILTER, and its `source` and `row`
    sources: list[Source]

    def aligned(self, matches: pd.DataFrame, absent: int = MISSING) -> Genotypes:
        """A row for each row of `match_alleles`. Unmatched variants hold `absent`."""
        found = self.variants[["source", "row"]].reindex(matches["row"], fill_value=-1)
        listed = (pd.Index(source.samples["sample"]) for source in self.sources)
        reader = Aligned(
            self.sources,
            [samples.get_indexer(self.samples["sample"]) for samples in listed],
            found["source"].to_numpy(),
            found["row"].to_numpy(),
            matches["flip"].to_numpy(),
            np.where(
                matches["outcome"].isin(["absent", "other alleles at that position"]),
                absent,
                MISSING,
            ),
        )
        return Genotypes(reader, np.arange(len(matches)))


@contextmanager
def open_cohort(
    paths: Sequence[Path], build: str, folder: Path, threads: int, masks: ImportSettings
) -> Iterator[NewCohort]:
    """No QC is run. A VCF is held in `folder` while it is open."""
    for path in paths:
        _require_build(path, declared_build(path), build, "chromosome lengths")
    samples = list_samples(paths, build)
    with scratch_folder(folder / "genotypes") as scratch, Pool(threads) as pool:
        sources, tables = [], []
        for number, path in enumerate(paths):
            sources.append(open_source(path, scratch / str(number), pool, masks))
            sites = standardise(sources[-1].sites, build)
            _require_build(path, apoe.build_by_markers(sites), build, "APOE positions")
            # With no ALT, a call still says that the person has none.
            usable = sites[sites["skipped"].isna() | (sites["skipped"] == NO_ALT)]
            tables.append(
                usable[["variant", "id"]].assign(
                    passed=usable["filter"].isin(PASSING), source=number, row=usable.index
                )
            )
        yield NewCohort(samples, pd.concat(tables, ignore_index=True), sources)


def _require_build(path: Path, found: str | None, build: str, evidence: str) -> None:
    if build != "other" and found not in (None, build):
        raise InputError(
            f"{path} has the {evidence} of {found}, but the models are for {build}. "
            f"Lift the file over to {build} first."
        )


@dataclass(frozen=True)
class Aligned:
    """A reader of the study's variants, counting the study's ALT allele."""

    sources: list[Source]
    columns: list[Indices]  # of each source
    source: Indices  # per variant, or -1
    row: Indices
    flip: Array
    fill: Array

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.row), len(self.columns[0])

    @property
    def has_dosages(self) -> bool:
        return any(source.has_dosages for source in self.sources)

    def for_people(self, people: Indices) -> "Aligned":
        return replace(self, columns=[columns[people] for columns in self.columns])

    def read_exact(self, rows: Indices) -> Array:
        owners, kind = self.source[rows], np.float32 if self.has_dosages else np.int8
        if len(rows) and (owners == owners[0]).all():
            values = self._read(owners[0], rows).astype(kind, copy=False)
        else:
            values = np.empty((len(rows), self.shape[1]), kind)
            for owner in np.unique(owners):
                values[owners == owner] = self._read(owner, rows[owners == owner])
        _flip(values, np.flatnonzero(self.flip[rows]))
        return values

    def _read(self, owner: int, rows: Indices) -> Array:
        if owner < 0:
            return self.fill[rows, None].astype(np.int8).repeat(self.shape[1], axis=1)
        values, columns = self.sources[owner].read(self.row[rows]), self.columns[owner]
        return (
            values
            if np.array_equal(columns, np.arange(values.shape[1]))
            else values.take(columns, axis=1)
        )


@njit(cache=True, nogil=True)
def _flip(values: Array, rows: Indices) -> None:
    for row in rows:
        own = values[row]
        for person in range(len(own)):
            own[person] = own[person] if own[person] < 0 else 2 - own[person]
