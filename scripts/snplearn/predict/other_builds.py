"""Bringing a new cohort's sites to the models' build: by a chain file, or else by rsID."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from snplearn.core.arrays import Indices
from snplearn.core.errors import InputError
from snplearn.genotypes.lifting import Chain
from snplearn.genotypes.sites import parse_names, rs_numbers

log = logging.getLogger(__name__)

CLEAR_SHARE = 0.5  # of the variants that could match; with fewer, another build is tried


@dataclass(frozen=True)
class Target:
    build: str
    variants: pd.Series[str]  # that are wanted
    rs_numbers: Indices  # theirs, or 0
    chains: Sequence[Chain] = ()
    stated: str | None = None  # the build that the user says the files are in

    def moved(self, sites: pd.DataFrame, shown: str | None, path: Path) -> pd.DataFrame:
        """`shown` is the build that the files themselves show. If neither tells, the best match does."""
        found = shown or (self.stated if self.stated != self.build else None)
        if self.build == "other" and not self.chains:
            found = None
        if shown == self.build and self.stated not in (None, shown):
            raise InputError(
                f"The new genotypes are said to be in {self.stated}, but {path} is in {shown}. "
                "Correct the build."
            )
        if found == self.build:
            return sites
        best, how, most = sites, "", self._count(sites) if found is None else 0
        if most > CLEAR_SHARE * min(len(sites), len(self.variants)):
            return sites
        for way, moved in self._ways(sites, found):
            if (count := self._count(moved)) > most:
                best, how, most = moved, way, count
        if how:
            log.info(
                f"The new genotypes are brought from {found or 'another build'} to {self.build} by {how}."
            )
        elif found:
            told = (
                f"{path} is in {found}, by its chromosome lengths or APOE's place"
                if shown
                else f"The new genotypes are said to be in {found}"
            )
            raise InputError(
                f"{told}, but the models are for {self.build}. Name a chain file from {found} to "
                f"{self.build} "
                "(`annotation.chain`, or --chain), or give the variants their rsIDs."
            )
        return best

    def _ways(self, sites: pd.DataFrame, found: str | None) -> Iterator[tuple[str, pd.DataFrame]]:
        for chain in self.chains:
            if found in (None, chain.source) or chain.source is None:
                lifted = chain.lifted(sites)
                yield chain.path.name, lifted[~lifted.pop("unlifted")]
        named = self._sites.set_axis(self.rs_numbers)[self.rs_numbers > 0]
        by_id = (
            named[~named.index.duplicated()]
            .reindex(rs_numbers(sites["id"]))
            .set_axis(sites.index)
            .dropna()
        )
        own = sites.loc[by_id.index]
        if (by_id["pos"] != own["pos"]).mean() > CLEAR_SHARE:
            yield "rsID", own.assign(chrom=by_id["chrom"], pos=by_id["pos"].astype(int))

    @cached_property
    def _sites(self) -> pd.DataFrame:
        return (
            parse_names(self.variants)[["chrom", "pos"]]
            .astype({"pos": "int64[pyarrow]"})
            .astype({"pos": int})
        )

    def _count(self, sites: pd.DataFrame) -> int:
        near = sites.loc[sites["pos"].isin(self._sites["pos"]), ["chrom", "pos"]]
        return len(self._sites.merge(near.drop_duplicates()))
