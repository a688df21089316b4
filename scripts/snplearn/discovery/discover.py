"""From every method's importances to the tables of one SNP set's findings."""

from pathlib import Path

import pandas as pd

from snplearn.cohort.study import Study
from snplearn.discovery.confirm import ALPHA, combine, nominate, retest
from snplearn.discovery.hits import describe_hits, name_loci, smallest_odds_ratios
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
    """hits, candidates (every nominated locus), nominees (per split) and power."""
    nominees = pd.concat(
        nominate(table[table["split"] <= splits], study.variants).assign(method=method)
        for method, table in importance.items()
    )
    tested = retest(study, nominees, threads)
    loci = combine(tested, study.variants, splits)
    candidates, confirmed = name_loci(loci, study.variants), loci[loci["p_confirmed"] <= ALPHA]
    names = study.variants["variant"].array
    listed = tested.assign(
        variant=names.take(tested["place"]), partner=names.take(tested["partner"], allow_fill=True)
    )
    return {
        "hits": candidates.join(describe_hits(study, confirmed), how="inner"),
        "candidates": candidates,
        "nominees": listed[
            ["method", "split", "variant", "partner", "importance", "neg_log10_p", "tests"]
        ],
        "power": smallest_odds_ratios(study, tested, splits),
    }
