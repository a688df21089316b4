"""From every method's importances to the tables of one SNP set's findings."""

import pandas as pd

from snplearn.discovery.confirm import ALPHA, combine, locate, nominate, retest
from snplearn.discovery.hits import describe_hits, name_loci
from snplearn.discovery.summaries import pair_risks, recovery, smallest_odds_ratios
from snplearn.methods.running import Rankings
from snplearn.traits.study import Study


def discover(
    study: Study, importance: dict[str, Rankings], splits: int, reference: str, threads: int
) -> dict[str, pd.DataFrame]:
    """Confirm each method's nominees from its first `splits`. Methods are compared with `reference`.

    Returns hits, candidates (every nominated locus), nominees (per split), and their summaries.
    """
    nominees = pd.concat(
        nominate(
            {split: each for split, each in rankings.items() if split <= splits}, study.variants
        ).assign(method=method)
        for method, rankings in importance.items()
    )
    tested = locate(retest(study, nominees, threads), study.variants)
    loci = combine(tested, splits)
    confirmed = loci[loci["p_confirmed"] <= ALPHA]
    candidates = name_loci(
        loci,
        study.variants,
        ["importance", "splits_selected", "p_confirmed", "neg_log10_p_confirmed"],
    )
    listed = name_loci(
        tested,
        study.variants,
        ["split", "importance", "neg_log10_p", "tests"],
    )
    return {
        "hits": candidates.join(describe_hits(study, confirmed), how="inner"),
        "candidates": candidates,
        "nominees": listed.sort_index(),
        "recovery": recovery(listed.sort_index(), study.variants, splits, reference),
        "pair_risks": pair_risks(study, confirmed),
        "power": smallest_odds_ratios(study, tested, splits),
    }
