"""Fisher p-values of one training set against the same with labels shuffled within cohorts."""

import numpy as np
import pandas as pd

from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.genotypes import apoe
from snplearn.methods.fisher.ranker import FisherTests
from snplearn.side_analyses.context import Context
from snplearn.side_analyses.qq.settings import QqSettings
from snplearn.traits.study import Study

# -log10 p is counted in bins of its square root, so that no step holds every p-value.
BINS = 4096
BINS_PER_ROOT = 100
POINTS = 120


def run(context: Context, settings: QqSettings) -> pd.DataFrame:
    (view,) = context.views(1)
    participants, people = (
        context.study.participants,
        np.r_[view.fit.people, view.validation.people],
    )
    people = people[participants.unrelated_among(people)]
    labels = pd.Series(participants.trait.values[people])
    within = labels.groupby(participants.samples["cohort"].to_numpy()[people])
    rng = view.random("shuffles")
    shuffles = [within.transform(rng.permutation) for _ in range(settings.shuffles)]
    counts = count_p_values(
        context.study, context.snp_set, people, np.array([labels, *shuffles]) == 1, context.threads
    )
    arms = {"all chromosomes": list(counts)}
    if apoe.in_region(context.study.variants).any() and len(counts) > 1:
        arms["without chromosome 19"] = [chrom for chrom in counts if chrom != apoe.REGION[0]]
    tables = []
    for arm, chromosomes in arms.items():
        total = np.sum([counts[chrom] for chrom in chromosomes], axis=0)
        ranks = np.unique(np.geomspace(1, max(total[0].sum(), 1), POINTS).astype(int))
        observed, *shuffled = (values_at(row, ranks) for row in total)
        low, middle, high = np.quantile(shuffled, [0.025, 0.5, 0.975], axis=0)
        columns = {
            "observed": observed,
            "shuffled": middle,
            "shuffled_low": low,
            "shuffled_high": high,
        }
        tables.append(pd.DataFrame({"arm": arm, "rank": ranks, **columns}))
    return pd.concat(tables)


def count_p_values(
    study: Study, snp_set: Indices, people: Indices, is_case: Flags, threads: int
) -> dict[str, Array]:
    """Per chromosome, (comparisons, BINS) counts for the rows of `is_case`."""
    order = np.argsort(people)
    genotypes, is_case = study.genotypes.for_people(people[order]), is_case[:, order]
    counts = {}
    for chrom, rows in study.variants.iloc[snp_set].groupby("chrom", sort=False).indices.items():
        counts[chrom] = _count(
            FisherTests(genotypes.take(snp_set[rows]), is_case, ~is_case), len(is_case), threads
        )
    return counts


def _count(tests: FisherTests, comparisons: int, threads: int) -> Array:
    def count(span: slice) -> Array:
        values = tests.neg_log10_p(span, np.full(comparisons, -np.inf))
        bins = np.minimum(np.rint(np.sqrt(values) * BINS_PER_ROOT), BINS - 1) + BINS * np.arange(
            comparisons
        )
        return np.bincount(bins[~np.isnan(bins)].astype(int), minlength=comparisons * BINS)

    total = np.zeros(comparisons * BINS, np.int64)
    for counts in tests.genotypes.scan(count, threads):
        total += counts
    return total.reshape(comparisons, BINS)


def values_at(counts: Array, ranks: Indices) -> Floats:
    """The -log10 p at each rank, from one comparison's counts."""
    bins = BINS - 1 - np.searchsorted(counts[::-1].cumsum(), ranks)
    values: Floats = (bins.clip(0) / BINS_PER_ROOT) ** 2
    return values
