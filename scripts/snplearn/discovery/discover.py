"""From every method's importances to the tables of one SNP set's findings."""

from pathlib import Path

import pandas as pd

from snplearn.cohort.study import Study
from snplearn.discovery.confirm import ALPHA, combine, locate, nominate, retest
from snplearn.discovery.hits import (
    describe_hits,
    name_loci,
    pair_risks,
    recovery,
    smallest_odds_ratios,
)
from snplearn.methods.running import read_score


def read_importance(sources: dict[str, list[str]]) -> dict[str, pd.DataFrame]:
    """By method, from a ranker's or model's one file, or from a score's folders."""
    return {
        method: read_score(paths, "importance")["importance"]
        if Path(paths[0]).is_dir()
        else pd.read_parquet(paths[0])
        for method, paths in sources.items()
    }


def discover(
    study: Study, importance: dict[str, pd.DataFrame], splits: int, threads: int
) -> dict[str, pd.DataFrame]:
    """hits, candidates (every nominated locus), nominees (per split) and more."""
    nominees = pd.concat(
        nominate(table[table["split"] <= splits], study.variants).assign(method=method)
        for method, table in importance.items()
    )
    tested = retest(study, nominees, threads)
    loci = combine(tested, study.variants, splits)
    confirmed = loci[loci["p_confirmed"] <= ALPHA]
    candidates = name_loci(
        loci,
        study.variants,
        ["importance", "splits_selected", "p_confirmed", "neg_log10_p_confirmed"],
    )
    listed = name_loci(
        locate(tested, study.variants),
        study.variants,
        ["split", "importance", "neg_log10_p", "tests"],
    )
    return {
        "hits": candidates.join(describe_hits(study, confirmed), how="inner"),
        "candidates": candidates,
        "nominees": listed.sort_index(),
        "recovery": recovery(listed.sort_index(), study.variants, splits),
        "pair_risks": pair_risks(study, confirmed),
        "power": smallest_odds_ratios(study, tested, splits),
    }
