"""Tables beside the hits: the study's power, the risk in each pair's genotypes, and what methods recover."""

import math

import numpy as np
import pandas as pd
from scipy.special import chdtri, chndtrinc

from snplearn.association.null_model import NullModel
from snplearn.discovery.confirm import ALPHA, ANY, held_out_tests
from snplearn.genotypes.pair_cells import pair_cells
from snplearn.stats.cells import moments
from snplearn.traits.study import Study

SMALLEST_CELL = 5  # so that no share describes a person
POWER = 0.8
FREQUENCIES = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5]


def smallest_odds_ratios(study: Study, tested: pd.DataFrame, splits: int) -> pd.DataFrame:
    """By frequency, the additive odds ratio that one split confirms with 80% power, if nominated."""
    values = held_out_tests(study, 1).null.trait.values
    tests = tested["tests"].mean() if len(tested) else 1
    threshold = chdtri(2, ALPHA * math.ceil(splits / 2) / splits / tests)
    needed = chndtrinc(threshold, 2, 1 - POWER)
    frequency = np.array(FREQUENCIES)
    information = len(values) * values.var() * 2 * frequency * (1 - frequency)
    return pd.DataFrame(
        {"frequency": frequency, "odds_ratio": np.exp(np.sqrt(needed / information))}
    )


def pair_risks(study: Study, hits: pd.DataFrame) -> pd.DataFrame:
    """For each confirmed pair, the unrelated people and the share of cases in its nine genotypes."""
    units = hits.loc[hits["method"] == ANY, "unit"]
    pairs = np.array([unit.places for unit in units if unit.is_pair], int).reshape(-1, 2)
    null = NullModel.of_unrelated(study.participants)
    counts, cases, _ = pair_cells(
        study.genotypes.for_people(null.people),
        pairs[:, 0],
        pairs[:, 1],
        moments(null.trait.values),
        1,
    )
    pair, copies, partner_copies = np.indices(counts.shape).reshape(3, -1)
    names = study.variants["variant"].array
    return pd.DataFrame(
        {
            "variant": names.take(pairs[pair, 0]),
            "partner": names.take(pairs[pair, 1]),
            "copies": copies,
            "partner_copies": partner_copies,
            "people": counts.ravel().astype(int),
            "case_share": np.where(counts >= SMALLEST_CELL, cases / counts.clip(1), np.nan).ravel(),
        }
    )


def recovery(
    nominees: pd.DataFrame, variants: pd.DataFrame, splits: int, reference: str
) -> pd.DataFrame:
    """Per method: the share of known loci, and of the `reference` ranker's, among its named nominees."""
    methods = nominees.groupby("method", sort=False)
    known = variants["known_locus"].nunique() if "known_locus" in variants else 0
    found = (
        nominees.drop_duplicates(["method", "split", "known_locus"])
        .groupby("method")["known_locus"]
        .count()
    )
    table = pd.DataFrame(
        {"known_loci": found / (known * splits or np.nan)}, index=list(methods.groups)
    )
    for level in ("5e-8", "1e-5"):
        strong = nominees[
            (nominees["method"] == reference) & (nominees["importance"] > -np.log10(float(level)))
        ]
        wanted = strong[["split", "locus"]].drop_duplicates()
        met = (
            nominees.merge(wanted)
            .drop_duplicates(["method", "split", "locus"])
            .groupby("method")
            .size()
        )
        table[f"{reference}_{level}"] = met.reindex(table.index, fill_value=0) / (
            len(wanted) or np.nan
        )
    return table.reset_index(names="method")
