"""From the tests in all people, and every method's nominees, to the tables of one SNP set."""

import numpy as np
import pandas as pd

from snplearn.association.loci import locus_leads
from snplearn.association.units import Unit
from snplearn.discovery.evidence import Tested, pair_tests, strongest_first, variant_tests
from snplearn.discovery.findings import Findings
from snplearn.discovery.fine_mapping import credible_sets
from snplearn.discovery.held_out import ANY, by_locus, nominate, retest
from snplearn.discovery.hits import describe_hits, name_loci
from snplearn.discovery.pairs import add_pairs
from snplearn.discovery.screen import Screened
from snplearn.discovery.search import Search
from snplearn.discovery.summaries import family_table, pair_risks, recovery, smallest_odds_ratios
from snplearn.methods.running import Rankings

_NOMINATION = ["importance", "splits_selected"]
_TEST = [
    "p_confirmed",
    "neg_log10_p_confirmed",
    "evidence",
    "p_value",
    "neg_log10_p",
    "genome_wide",
    "p_held_out",
]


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

    nominees = _located(retest(study, nominees, search.threads), findings, tests, variants)
    loci = _candidates(search, nominees, findings, tests)
    candidates = name_loci(loci, variants, [*_NOMINATION, *_TEST, "reason"])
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
        "power": smallest_odds_ratios(search),
    }


def _located(
    nominees: pd.DataFrame, findings: Findings, tests: dict[Unit, Tested], variants: pd.DataFrame
) -> pd.DataFrame:
    """Add each nominee's `locus`, strongest first: a finding's if it lies in one, and else by distance."""
    strength = [tests[unit].strength if unit in tests else -np.inf for unit in nominees["unit"]]
    nominees = nominees.assign(strength=np.round(strength, 3)).sort_values(
        ["strength", "unit"], ascending=[False, True]
    )
    known = {place: locus.lead for locus in findings.loci for place in locus.members}
    known |= {place: place for place in findings.rejected}
    anchors = [place for locus in findings.loci for place in locus.anchors]
    others = [place for unit in nominees["unit"] for place in unit.places if place not in known]
    places = pd.unique(np.array(anchors + others, int))
    nearest = zip(places.tolist(), locus_leads(variants, places).tolist(), strict=True)
    lead = {place: known.get(near, near) for place, near in nearest} | known
    loci = [Unit(tuple(sorted(lead[place] for place in unit.places))) for unit in nominees["unit"]]
    return nominees.assign(locus=pd.array(loci, object))


def _candidates(
    search: Search, nominees: pd.DataFrame, findings: Findings, tests: dict[Unit, Tested]
) -> pd.DataFrame:
    """A row per method and locus, with the test in all people of its lead or its best nominee."""
    rows = by_locus(nominees)
    shown = {locus for method, locus in rows if method == ANY}
    units = {rows[ANY, locus]["unit"] for locus in shown}
    turned_away = [
        test for test in strongest_first(tests.values()) if test.reason and test.unit not in units
    ]
    for locus in [*findings.by_locus, *(test.unit for test in turned_away)]:
        rows.setdefault((ANY, locus), {"unit": locus, "splits_selected": 0, "nominated_in": []})

    def row(method: str, locus: Unit) -> dict[str, object]:
        own = rows[method, locus]
        test = findings.by_locus.get(locus) or tests.get(own["unit"])
        facts = own | {"method": method, "locus": locus, "is_finding": locus in findings.by_locus}
        return facts | ({**vars(test)} if test else {"evidence": "pair", "strength": -np.inf})

    columns = ["method", "locus", "unit", *_NOMINATION, "nominated_in", "p_held_out", "is_finding"]
    columns += ["evidence", "neg_log10_p", "strength", "reason"]
    table = pd.DataFrame([row(*key) for key in rows], columns=columns)
    numbers = dict.fromkeys(["importance", "p_held_out", "neg_log10_p", "strength"], "float")
    table = table.astype(numbers | {"reason": "str", "is_finding": "bool"})
    first = np.array([unit.places[0] for unit in table["unit"]], int)
    table = table.assign(
        neg_log10_p_confirmed=table["strength"].clip(lower=0),
        p_confirmed=10 ** -table["strength"].clip(lower=0),
        p_value=10 ** -table["neg_log10_p"],
        genome_wide=search.is_genome_wide(first) & (table["evidence"] != "pair"),
        order=table["strength"].round(3),
        is_method=table["method"] != ANY,
    )
    keys = {"is_finding": False, "order": False, "locus": True, "is_method": True}
    return table.sort_values(list(keys), ascending=list(keys.values())).reset_index(drop=True)
