"""Every method's nominees, and their tests in people that no method saw."""

from typing import Any

import numpy as np
import pandas as pd

from snplearn.association.likelihood import LikelihoodTests
from snplearn.association.loci import best_per_locus, first_clear_of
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
        *parallel(test_split, splits, threads, "held-out tests"),
    ]
    return nominees.merge(pd.concat(tested))


def by_locus(nominees: pd.DataFrame) -> dict[tuple[str, Unit], dict[str, Any]]:
    """By method and locus: its first nominee's `unit` and importance, and its held-out evidence.

    A split's p is its best nominee's, times their number. `p_held_out` is the median of those.
    """
    everyone = nominees.drop_duplicates(["split", "unit"]).assign(method=ANY, importance=np.nan)
    nominees, keys = pd.concat([everyone, nominees]), ["method", "locus"]
    splits = nominees.groupby([*keys, "split"], sort=False)["neg_log10_p"].agg(["max", "size"])
    splits["p"] = (10.0 ** -splits["max"] * splits["size"]).clip(upper=1)
    table = nominees.groupby([*keys, "unit"], sort=False)["importance"].mean().reset_index()
    evidence = (
        splits.reset_index()
        .groupby(keys, sort=False)
        .agg(
            splits_selected=("split", "size"),
            nominated_in=("split", sorted),
            p_held_out=("p", "median"),
        )
    )
    table = table.drop_duplicates(keys).merge(evidence.reset_index())
    rows: list[dict[str, Any]] = table.rename(columns=str).to_dict("records")
    return {(row["method"], row["locus"]): row for row in rows}
