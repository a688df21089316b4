"""Tables beside the hits: the study's power, the risk in each pair's genotypes, and what methods recover."""

import numpy as np
import pandas as pd
from scipy.special import chdtri, chndtrinc

from snplearn.discovery.held_out import ANY
from snplearn.discovery.search import Search
from snplearn.genotypes.pair_cells import pair_cells
from snplearn.stats.cells import moments
from snplearn.traits.study import Study

SMALLEST_CELL = 5  # so that no share describes a person
POWER = 0.8
LARGEST_RATIO = 20  # beyond it, nearly all carriers are cases already, and the formula fails
FREQUENCIES = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5]


def family_table(search: Search) -> pd.DataFrame:
    """Each family of tests: how many it counts, its share of the error rate, and the p that it needs."""
    rows = [
        (name, round(each.tests), each.share, 10**-each.threshold)
        for name, each in search.families.items()
        if each.tests or name == "additive"
    ]
    return pd.DataFrame(rows, columns=["evidence", "tests", "share", "threshold"])


def smallest_effects(search: Search) -> pd.DataFrame:
    """By frequency, the additive effect that is found with 80% power."""
    threshold = chdtri(1, 10 ** -search.families["additive"].threshold)
    needed = chndtrinc(threshold, 1, 1 - POWER)
    ratio, null = np.median(search.nulls.variance_ratio), search.nulls.of_part(0)
    frequency = np.array(FREQUENCIES)
    information = null.weights.sum() * min(ratio, 1 / ratio) * 2 * frequency * (1 - frequency)
    effect = null.trait.unit * np.sqrt(needed / information)
    if search.kind.no_effect:
        effect = np.where(effect < np.log(LARGEST_RATIO), effect, np.nan)
    return pd.DataFrame({"frequency": frequency, search.kind.effect: search.kind.shown(effect)})


def pair_risks(study: Study, hits: pd.DataFrame) -> pd.DataFrame:
    """For each confirmed pair, the people and the trait's mean in its nine genotypes."""
    units = hits.loc[hits["method"] == ANY, "unit"]
    pairs = np.array([unit.places for unit in units if unit.is_pair], int).reshape(-1, 2)
    trait = study.participants.trait
    counts, totals, _ = pair_cells(
        study.genotypes,
        pairs[:, 0],
        pairs[:, 1],
        moments(trait.response(np.zeros(len(trait.values)))),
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
            trait.kind.mean: np.where(
                counts >= SMALLEST_CELL, totals / counts.clip(1), np.nan
            ).ravel(),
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
