"""From the tests in all people, and every method's nominees, to the tables of one SNP set."""

import numpy as np
import pandas as pd

from snplearn.discovery.candidates import NOMINATION, candidate_loci, located
from snplearn.discovery.evidence import pair_tests, variant_tests
from snplearn.discovery.findings import Findings
from snplearn.discovery.fine_mapping import credible_sets
from snplearn.discovery.held_out import nominate, retest
from snplearn.discovery.hits import describe_hits, name_loci
from snplearn.discovery.pairs import add_pairs
from snplearn.discovery.screen import Screened
from snplearn.discovery.search import Search
from snplearn.discovery.summaries import family_table, pair_risks, recovery, smallest_effects
from snplearn.methods.running import Rankings

_TEST = ["p_confirmed", "neg_log10_p_confirmed", "evidence", "p_value", "neg_log10_p"]
_TEST += ["genome_wide", "p_held_out"]


def discover(
    search: Search, screened: Screened, importance: dict[str, Rankings], splits: int, reference: str
) -> dict[str, pd.DataFrame]:
    """Each method nominates in its first `splits`, and is compared with the `reference` method.

    Returns hits, their credible sets, candidates (every locus that was nominated or passed a
    test), nominees (per split), and their summaries.
    """
    study, variants = search.study, search.variants
    nominees = pd.concat(
        nominate(
            {split: each for split, each in rankings.items() if split <= splits}, variants
        ).assign(method=method)
        for method, rankings in importance.items()
    )
    nominated = set(nominees["unit"])
    alone = np.array([unit.places[0] for unit in nominated if not unit.is_pair], int)
    paired = np.array([unit.places for unit in nominated if unit.is_pair], int).reshape(-1, 2)
    singles = variant_tests(search, screened.dominance, alone)
    findings = Findings(search, singles)
    pairs = add_pairs(search, findings, pair_tests(search, np.r_[screened.pairs, paired]))
    tests = {each.unit: each for each in singles + pairs}

    nominees = located(retest(study, nominees, search.threads), findings, tests, variants)
    loci = candidate_loci(search, nominees, findings, tests)
    candidates = name_loci(loci, variants, [*NOMINATION, *_TEST, "reason"])
    found, sets = loci[loci["is_finding"]], credible_sets(search, findings)
    hits = candidates.drop(columns="reason").join(
        describe_hits(search, findings, found), how="inner"
    )
    signals = (
        hits["locus"].map(sets.groupby("locus")["signal"].max()).where(hits["partner"].isna(), 1)
    )
    listed = name_loci(
        nominees, variants, ["split", "importance", "neg_log10_p", "tests"]
    ).sort_index()
    return {
        "hits": hits.assign(signals=signals.astype(int)),
        "credible_sets": sets,
        "candidates": candidates,
        "nominees": listed,
        "families": family_table(search),
        "recovery": recovery(listed, variants, splits, reference),
        "pair_risks": pair_risks(study, found),
        "power": smallest_effects(search),
    }
