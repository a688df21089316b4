"""The one test of every method's nominees, on people that no method saw."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from snplearn.arrays import Indices
from snplearn.cohort.splits import TEST
from snplearn.cohort.study import Study
from snplearn.discovery.loci import best_per_locus, first_clear_of, with_loci
from snplearn.methods.view import NO_PARTNER
from snplearn.parallel import parallel
from snplearn.stats.genotypic import Associations

MOST_VARIANTS = 100
MOST_PAIRS = 50
MOST_PER_LOCUS = 3  # or one strong locus would use up a method's nominees
LONG_LIST = 2000
ALPHA = 0.05
ANY = "any"

_NOMINEE = ["place", "partner"]
_LOCUS = ["locus", "partner_locus"]


@dataclass(frozen=True)
class HeldOut:
    """One split's unrelated test people."""

    people: Indices
    associations: Associations

    @classmethod
    def of(cls, study: Study, split: int) -> "HeldOut":
        cohort = study.cohort
        people = cohort.members(split, TEST)
        people = people[cohort.unrelated_among(people)]
        return cls(people, Associations(cohort.status[people], cohort.covariates[people]))


def nominate(importance: pd.DataFrame, variants: pd.DataFrame) -> pd.DataFrame:
    """One method's nominees, from its best-first table of split, place, partner and importance."""
    chosen, clear_from = [], first_clear_of(variants)
    for _, table in importance[importance["importance"] > 0].groupby("split"):
        singles = table[table["partner"] == NO_PARTNER].head(LONG_LIST)
        pairs = table[table["partner"] != NO_PARTNER].head(LONG_LIST)
        pairs = pairs[pairs[_NOMINEE].max(axis=1) >= clear_from[pairs[_NOMINEE].min(axis=1)]]
        chosen.append(best_per_locus(singles, variants, MOST_PER_LOCUS).head(MOST_VARIANTS))
        chosen.append(best_per_locus(pairs, variants).head(MOST_PAIRS))
    nominees = pd.concat([importance.head(0), *chosen], ignore_index=True)
    paired = nominees["partner"] != NO_PARTNER
    nominees.loc[paired, _NOMINEE] = np.sort(nominees.loc[paired, _NOMINEE].to_numpy(), axis=1)
    return nominees


def retest(study: Study, nominees: pd.DataFrame, threads: int) -> pd.DataFrame:
    """Add `neg_log10_p` in the split's test people, and `tests`: its count of distinct nominees."""

    def test_split(rows: pd.DataFrame) -> pd.DataFrame:
        held_out = HeldOut.of(study, rows["split"].iloc[0])
        places = np.setdiff1d(rows[_NOMINEE], [NO_PARTNER])
        calls = dict(zip(places, study.genotypes.of(held_out.people).calls(places), strict=True))
        evidence = [
            held_out.associations.variant(calls[place])
            if partner == NO_PARTNER
            else held_out.associations.pair(calls[place], calls[partner])
            for place, partner in rows[_NOMINEE].to_numpy()
        ]
        return rows.assign(neg_log10_p=evidence, tests=len(rows))

    distinct = nominees[["split", *_NOMINEE]].drop_duplicates()
    splits = [rows for _, rows in distinct.groupby("split")]
    tested = [
        distinct.head(0).assign(neg_log10_p=0.0, tests=0),
        *parallel(test_split, splits, threads, "confirming"),
    ]
    return nominees.merge(pd.concat(tested))


def locate(tested: pd.DataFrame, variants: pd.DataFrame) -> pd.DataFrame:
    """Define loci once for all splits, since those may pick different tags. The strongest come first."""
    distinct = tested.drop_duplicates(["split", *_NOMINEE])
    strength = distinct.groupby(_NOMINEE)["neg_log10_p"].sum().rename("strength")
    tested = tested.join(strength, on=_NOMINEE)
    return with_loci(
        tested.sort_values(["strength", *_NOMINEE], ascending=[False, True, True]), variants
    )


def combine(tested: pd.DataFrame, splits: int) -> pd.DataFrame:
    """From located nominees, a row per method and locus, with its best one and `p_confirmed`.

    With k = ceil(splits / 2), that is splits / k times the k-th smallest adjusted p, which
    controls family-wise error however the splits overlap (Rüger 1978).
    """
    tested = tested.assign(
        evidence=(tested["neg_log10_p"] - np.log10(tested["tests"])).clip(lower=0)
    )
    tested = pd.concat([tested.assign(method=ANY, importance=np.nan), tested])

    keys, needed = ["method", *_LOCUS], math.ceil(splits / 2)
    per_split = tested.groupby([*keys, "split"])["evidence"].max().sort_values(ascending=False)
    by_locus = per_split.groupby(keys)
    kth = per_split[by_locus.cumcount() == needed - 1].droplevel("split")
    leads = tested.groupby([*keys, *_NOMINEE], sort=False).agg(
        importance=("importance", "mean"), nominated_in=("split", lambda s: sorted(set(s)))
    )
    table = leads.reset_index().drop_duplicates(keys).set_index(keys)
    table["splits_selected"] = by_locus.size()
    table["neg_log10_p_confirmed"] = (
        kth.reindex(table.index).fillna(0) - np.log10(splits / needed)
    ).clip(lower=0)
    table["p_confirmed"] = 10 ** -table["neg_log10_p_confirmed"]
    return table.reset_index().sort_values("neg_log10_p_confirmed", ascending=False, kind="stable")
