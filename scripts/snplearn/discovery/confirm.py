"""The one test of every method's nominees, on people that no method saw."""

import math

import numpy as np
import pandas as pd

from snplearn.association.likelihood import LikelihoodTests
from snplearn.association.loci import best_per_locus, first_clear_of, with_loci
from snplearn.association.null_model import NullModel
from snplearn.association.units import Unit
from snplearn.core.parallel import parallel
from snplearn.methods.running import Rankings
from snplearn.traits.roles import TEST
from snplearn.traits.study import Study

MOST_VARIANTS = 100
MOST_PAIRS = 50
MOST_PER_LOCUS = 3  # or one strong locus would use up a method's nominees
LONG_LIST = 2000
ALPHA = 0.05
ANY = "any"


def held_out_tests(study: Study, split: int) -> LikelihoodTests:
    """Likelihood tests in one split's unrelated test people."""
    everyone = study.participants
    return LikelihoodTests(NullModel.of_unrelated(everyone, everyone.members(split, TEST)))


def nominate(rankings: Rankings, variants: pd.DataFrame) -> pd.DataFrame:
    """One method's nominees: split, unit and importance, best first among variants and among pairs."""
    rows, clear_from = [], first_clear_of(variants)
    for split, ranking in rankings.items():
        singles = np.flatnonzero(ranking.importance > 0)[:LONG_LIST]
        pairs = np.flatnonzero(ranking.pair_importance > 0)[:LONG_LIST]
        pairs = pairs[
            ranking.pairs[pairs].max(axis=1) >= clear_from[ranking.pairs[pairs].min(axis=1)]
        ]
        for members, importance, each, most in (
            (
                ranking.places[singles, None],
                ranking.importance[singles],
                MOST_PER_LOCUS,
                MOST_VARIANTS,
            ),
            (ranking.pairs[pairs], ranking.pair_importance[pairs], 1, MOST_PAIRS),
        ):
            rows += [
                (split, Unit(tuple(sorted(members[row].tolist()))), importance[row])
                for row in best_per_locus(members, variants, each)[:most]
            ]
    return pd.DataFrame(rows, columns=["split", "unit", "importance"]).astype(
        {"split": int, "importance": float}
    )


def retest(study: Study, nominees: pd.DataFrame, threads: int) -> pd.DataFrame:
    """Add `neg_log10_p` in the split's test people, and `tests`: its count of distinct nominees."""

    def test_split(rows: pd.DataFrame) -> pd.DataFrame:
        tests = held_out_tests(study, rows["split"].iloc[0])
        places = np.unique([place for unit in rows["unit"] for place in unit.places])
        calls = study.genotypes.for_people(tests.null.people).calls(places)
        evidence = [
            tests.unit(calls[np.searchsorted(places, unit.places)]) for unit in rows["unit"]
        ]
        return rows.assign(neg_log10_p=evidence, tests=len(rows))

    distinct = nominees[["split", "unit"]].drop_duplicates()
    splits = [rows for _, rows in distinct.groupby("split")]
    tested = [
        distinct.head(0).assign(neg_log10_p=0.0, tests=0),
        *parallel(test_split, splits, threads, "confirming"),
    ]
    return nominees.merge(pd.concat(tested))


def locate(tested: pd.DataFrame, variants: pd.DataFrame) -> pd.DataFrame:
    """Add each nominee's `locus`, strongest first. One set of loci serves all splits, whatever their tags."""
    strength = tested.drop_duplicates(["split", "unit"]).groupby("unit")["neg_log10_p"].sum()
    tested = tested.assign(strength=tested["unit"].map(strength)).sort_values(
        ["strength", "unit"], ascending=[False, True]
    )
    units, loci = with_loci(tested["unit"].tolist(), variants)
    return tested.assign(unit=pd.array(units, object), locus=pd.array(loci, object))


def combine(tested: pd.DataFrame, splits: int) -> pd.DataFrame:
    """From located nominees, a row per method and locus, with its best unit and `p_confirmed`.

    With k = ceil(splits / 2), that is splits / k times the k-th smallest adjusted p, which
    controls family-wise error however the splits overlap (Rüger 1978).
    """
    tested = tested.assign(
        evidence=(tested["neg_log10_p"] - np.log10(tested["tests"])).clip(lower=0)
    )
    tested = pd.concat([tested.assign(method=ANY, importance=np.nan), tested])
    keys, needed = ["method", "locus"], math.ceil(splits / 2)
    per_split = tested.groupby([*keys, "split"])["evidence"].max().sort_values(ascending=False)
    by_locus = per_split.groupby(keys)
    kth = per_split[by_locus.cumcount() == needed - 1].droplevel("split")

    leads = tested.groupby([*keys, "unit"], sort=False).agg(
        importance=("importance", "mean"), nominated_in=("split", lambda s: sorted(set(s)))
    )
    table = leads.reset_index().drop_duplicates(keys).set_index(keys)
    table["splits_selected"] = by_locus.size()
    table["neg_log10_p_confirmed"] = (
        kth.reindex(table.index).fillna(0) - np.log10(splits / needed)
    ).clip(lower=0)
    table["p_confirmed"] = 10 ** -table["neg_log10_p_confirmed"]
    return table.reset_index().sort_values("neg_log10_p_confirmed", ascending=False, kind="stable")
