"""Lab-typed APOE genotypes, as one more part of the store."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.core.arrays import MISSING, Floats
from snplearn.core.errors import InputError
from snplearn.genotypes import apoe
from snplearn.genotypes.builds import BUILDS
from snplearn.genotypes.compress import write_store
from snplearn.genotypes.formats.source import Source
from snplearn.genotypes.sites import split_alts, standardise
from snplearn.genotypes.store import Store
from snplearn.samples.sheet import SampleSheet

log = logging.getLogger(__name__)

_SETTING = "phenotypes.apoe"
# A count of e4 says nothing of the e2 marker.
_COPIES = apoe.GENOTYPES | {f"{count} e4": (count, np.nan) for count in range(3)}


def read_typed(phenotypes: SampleSheet, column: str, build: str) -> pd.Series[str]:
    """Each person's genotype, or a count such as `1 e4` where the column holds only those."""
    if build not in BUILDS:
        raise InputError(f"{_SETTING} needs a human `build`, to place the two APOE variants.")
    cells = phenotypes.labels_by_line(column, _SETTING).dropna()
    counts_only = cells.isin(["0", "1", "2"]).mean() > 0.5

    def parsed(labels: pd.Series[str]) -> pd.Series[str]:
        return (
            (labels + " e4").where(labels.isin(["0", "1", "2"]))
            if counts_only
            else apoe.parse_genotypes(labels)
        )

    for line in cells.index[parsed(cells).isna()]:
        problem = (
            "no count of e4. Write 0, 1 or 2, and leave unknown ones blank."
            if counts_only
            else "no APOE genotype. Write it as e3/e4 or 34, and leave unknown ones blank. "
            "Excel turns 3/4 into a date."
        )
        raise phenotypes.sheet.fault(line, f"{cells[line]!r} in column {column!r} is {problem}")
    return parsed(phenotypes.text(column, _SETTING))


def typed_source(
    typed: pd.Series[str], found: pd.DataFrame, called: Floats, build: str
) -> tuple[Source, Floats]:
    """The two variants, from the lab where it typed a person and else as `called`; and the lab's copies."""
    lab = np.array([_COPIES.get(name, (np.nan, np.nan)) for name in typed], float).T
    copies = np.where(np.isnan(lab), called, lab)
    # With the files' own alleles, QC takes their rows for repeats of these.
    sites = (
        pd.concat([found, apoe.marker_sites(build)])
        .drop_duplicates("marker")
        .set_index("marker")
        .loc[apoe.MARKERS]
    )
    calls = np.nan_to_num(
        np.where(sites[["alt_is_marker"]], copies, 2 - copies), nan=MISSING
    ).astype(np.int8)
    records = sites[["chrom", "pos", "ref", "alt"]].assign(id=apoe.MARKERS, filter="PASS", info=".")
    # With counts alone, rs7412 stays the files' own.
    known = np.array([True, not np.isnan(lab[1]).all()])
    samples = pd.DataFrame({"sample": typed.index, "sex": "NA"})
    return Source(samples, split_alts(records[known]), calls[known].__getitem__, False), lab


def fill_apoe(store: Store, typed: pd.Series[str], build: str, pgen: Path) -> pd.DataFrame:
    """Write `typed_source` as a part of the store.

    Returns each sample's `typed` and `called` genotype, and whether they `disagree` at either variant.
    """
    found, typed = apoe.checked_markers(store.variants, build), typed.reindex(store.samples)
    called = apoe.marker_copies(found, store.genotypes().dosages(found.index.to_numpy()))
    source, lab = typed_source(typed, found, called, build)
    write_store(replace(source, sites=standardise(source.sites, build)), pgen, build)
    table = source.samples[["sample"]].assign(
        typed=typed.array,
        called=pd.array(apoe.name_genotypes(called), "str"),
        disagree=(np.abs(lab - called) > 0).any(axis=0),
    )
    log.info(
        f"APOE: {typed.count():,} people are lab-typed. {table['disagree'].sum():,} disagree "
        "with their calls, and take the lab's genotype."
    )
    return table
