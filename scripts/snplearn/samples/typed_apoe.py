"""Lab-typed APOE genotypes, as one more part of the store."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.core.arrays import MISSING
from snplearn.core.errors import InputError
from snplearn.genotypes import apoe
from snplearn.genotypes.builds import BUILDS
from snplearn.genotypes.compress import write_store
from snplearn.genotypes.formats.source import Source
from snplearn.genotypes.sites import split_alts
from snplearn.genotypes.store import Store
from snplearn.samples.sheet import SampleSheet

log = logging.getLogger(__name__)

_SETTING = "phenotypes.apoe"


def read_typed(phenotypes: SampleSheet, column: str, build: str) -> "pd.Series[str]":
    if build not in BUILDS:
        raise InputError(f"{_SETTING} needs a human `build`, to place the two APOE variants.")
    cells = phenotypes.text(column, _SETTING)
    typed = apoe.parse_genotypes(cells)
    if (stray := cells.notna() & typed.isna()).any():
        raise phenotypes.fault_at(
            stray,
            f"{cells[stray].iloc[0]!r} in column {column!r} is no APOE genotype. "
            "Write it as e3/e4 or 34, and leave unknown ones blank. Excel turns 3/4 into a date.",
        )
    return typed


def fill_apoe(store: Store, typed: "pd.Series[str]", build: str, pgen: Path) -> pd.DataFrame:
    """Write the two variants, from the lab where it typed a person and else as called.

    Returns each sample's `typed` and `called` genotype, and whether they `disagree` at either variant.
    """
    found, typed = apoe.checked_markers(store.variants, build), typed.reindex(store.samples)
    called = apoe.marker_copies(found, store.genotypes().dosages(found.index.to_numpy()))
    lab = np.array([apoe.GENOTYPES.get(name, (np.nan, np.nan)) for name in typed], float).T
    copies = np.where(np.isnan(lab), called, lab)
    # With the files' own alleles, QC takes their rows for repeats of these.
    sites = (
        pd.concat([found, apoe.marker_sites(build)])
        .drop_duplicates("marker")
        .set_index("marker")
        .loc[apoe.MARKERS]
    )
    dosages = np.where(sites[["alt_is_marker"]], copies, 2 - copies)
    calls = np.nan_to_num(dosages, nan=MISSING).astype(np.int8)
    records = sites[["chrom", "pos", "ref", "alt"]].assign(id=apoe.MARKERS, filter="PASS", info=".")
    samples = pd.DataFrame({"sample": store.samples, "sex": "NA"})
    write_store(Source(samples, split_alts(records), calls.__getitem__, False), pgen, build)
    table = samples[["sample"]].assign(
        typed=typed.array,
        called=pd.array(apoe.name_genotypes(called), "str"),
        disagree=(np.abs(lab - called) > 0).any(axis=0),
    )
    log.info(
        f"APOE: {typed.count():,} people are lab-typed. {table['disagree'].sum():,} disagree "
        "with their calls, and take the lab's genotype."
    )
    return table
