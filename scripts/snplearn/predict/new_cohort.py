"""Another cohort's genotype files, read as if they held the study's variants."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numba import njit

from snplearn.core.arrays import MISSING, Array, Floats, Indices
from snplearn.core.parallel import Pool
from snplearn.genotypes import apoe
from snplearn.genotypes.alleles import OTHER_ALLELES, match_alleles
from snplearn.genotypes.builds import BUILDS
from snplearn.genotypes.compress import open_source, scratch_folder
from snplearn.genotypes.formats.source import Source, require_in_every_file
from snplearn.genotypes.imputation import imputation_quality, passes_filter
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.settings import ImportSettings
from snplearn.genotypes.sites import NO_ALT, plain_sites, standardise, variant_names
from snplearn.genotypes.survey import list_samples, shown_build
from snplearn.predict.other_builds import Target
from snplearn.samples.qc import USUAL_CALL_RATE
from snplearn.samples.settings import CallSettings
from snplearn.samples.typed_apoe import typed_source
from snplearn.stats.bits import GroupCounter
from snplearn.stats.exact import hardy_weinberg_p

UNLISTED = ["absent", OTHER_ALLELES]  # outcomes that may mean reference


@dataclass(frozen=True)
class NewCohort:
    samples: pd.DataFrame  # sample, sex
    variants: (
        pd.DataFrame
    )  # variant, id, r2, whether it `passed` FILTER, and its `source` and `row`
    sources: list[Source]
    absent: int = MISSING  # what a variant that the files do not list holds

    def aligned(self, matches: pd.DataFrame) -> Genotypes:
        """A row for each row of `match_alleles`."""
        found = self.variants[["source", "row"]].reindex(matches["row"], fill_value=-1)
        listed = (pd.Index(source.samples["sample"]) for source in self.sources)
        reader = Aligned(
            self.sources,
            [samples.get_indexer(self.samples["sample"]) for samples in listed],
            found["source"].to_numpy(),
            found["row"].to_numpy(),
            matches["flip"].to_numpy(),
            np.where(
                matches["outcome"].isin(UNLISTED),
                self.absent,
                MISSING,
            ),
        )
        return Genotypes(reader, np.arange(len(matches)))

    def rows(self, rows: Indices) -> Genotypes:
        """Some of `variants`, as they are."""
        return self.aligned(pd.DataFrame({"row": rows, "flip": False, "outcome": "same"}))

    def with_best_copies(self, threads: int) -> NewCohort:
        """Of a repeated variant, keep the first copy that would pass QC, or else the nearest to passing."""
        copies = self.variants[self.variants["variant"].duplicated(keep=False)]
        if copies.empty:
            return self
        genotypes, usual = self.rows(copies.index.to_numpy()), CallSettings()
        counter = GroupCounter(np.ones((1, len(self.samples)), bool))
        counts = np.concatenate(
            list(genotypes.scan(lambda span: counter.count(genotypes.calls(span)), threads))
        )
        het, hom, lost = counts[:, :, 0].T.astype(np.int64, order="C")
        called = len(self.samples) - lost
        faults = [
            ~copies["passed"] | (copies["r2"] < usual.min_r2),
            -np.minimum(called / len(self.samples), USUAL_CALL_RATE),
            hardy_weinberg_p(het, hom, called, False) < usual.hwe,
            (het == 0) & ((hom == 0) | (hom == called)),
        ]
        ranked = copies.iloc[np.lexsort(faults[::-1])]
        return replace(
            self,
            variants=self.variants.drop(ranked.index[ranked["variant"].duplicated()]).reset_index(
                drop=True
            ),
        )

    def apoe_copies(self, build: str) -> Floats:
        """(2, people) of the e4 and e2 markers, or NaN."""
        if build not in BUILDS:
            return np.full((2, len(self.samples)), np.nan)
        return np.rint(self.aligned(self._apoe_matches(build)).dosages())

    def _apoe_matches(self, build: str) -> pd.DataFrame:
        return match_alleles(variant_names(apoe.marker_sites(build)), self.variants["variant"])

    def with_typed_apoe(self, typed: pd.Series[str], build: str) -> NewCohort:
        """The lab's genotypes fill the two APOE variants, and win over calls, as in training."""
        source, _ = typed_source(
            typed.reindex(self.samples["sample"]),
            apoe.marker_sites(build),
            self.apoe_copies(build),
            build,
        )
        found = self._apoe_matches(build)
        listed = _listed(
            source.sites.assign(r2=np.nan, source=len(self.sources), row=source.sites.index), build
        )
        others = self.variants.drop(
            found["row"][found["matched"] & found["variant"].isin(listed["variant"])]
        )
        return replace(
            self,
            variants=pd.concat([listed, others], ignore_index=True),
            sources=[*self.sources, source],
        )


@contextmanager
def open_cohort(
    paths: Sequence[Path], target: Target, folder: Path, threads: int, masks: ImportSettings
) -> Iterator[NewCohort]:
    """No QC is run. A VCF is held in `folder` while it is open."""
    samples = list_samples(paths, target.build)
    require_in_every_file(samples)
    with scratch_folder(folder / "genotypes") as scratch, Pool(threads) as pool:
        sources = []
        by_build: dict[str | None, dict[Path, pd.DataFrame]] = {}
        for number, path in enumerate(paths):
            sources.append(
                source := open_source(
                    path, scratch / str(number), pool, masks, target.stated or target.build
                )
            )
            sites = source.sites.assign(
                r2=imputation_quality(source.sites, source.meta)["r2"],
                source=number,
                row=source.sites.index,
                no_genotypes=source.sites.get("no_genotypes", False),
            )
            by_build.setdefault(shown_build(source), {})[path] = plain_sites(
                sites.drop(columns="info"), target.build
            )
        sites = pd.concat(
            target.moved(pd.concat(tables.values(), ignore_index=True), shown, next(iter(tables)))
            for shown, tables in by_build.items()
        )
        listed = _listed(sites.sort_values(["source", "row"], ignore_index=True), target.build)
        yield NewCohort(samples.drop(columns="absent_from"), listed, sources).with_best_copies(
            threads
        )


def _listed(sites: pd.DataFrame, build: str) -> pd.DataFrame:
    sites = standardise(sites, build)
    # With no ALT, a call still says that the person has none.
    usable = sites[sites["skipped"].isna() | (sites["skipped"] == NO_ALT)].reset_index(drop=True)
    return usable[["variant", "id", "r2", "source", "row"]].assign(
        passed=passes_filter(usable["filter"])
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

    def for_people(self, people: Indices) -> Aligned:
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
        if not np.array_equal(columns, np.arange(values.shape[1])):
            values = values.take(columns, axis=1)
            values[:, columns < 0] = MISSING
        return values


@njit(cache=True, nogil=True)
def _flip(values: Array, rows: Indices) -> None:
    for row in rows:
        own = values[row]
        for person in range(len(own)):
            own[person] = own[person] if own[person] < 0 else 2 - own[person]
