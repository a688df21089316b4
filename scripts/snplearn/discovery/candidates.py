"""Every locus that was nominated or passed a test, with its evidence."""

import numpy as np
import pandas as pd

from snplearn.association.loci import locus_leads
from snplearn.association.units import Unit
from snplearn.discovery.evidence import Tested, strongest_first
from snplearn.discovery.findings import Findings
from snplearn.discovery.held_out import ANY, by_locus
from snplearn.discovery.search import Search

NOMINATION = ["importance", "splits_selected"]


def located(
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


def candidate_loci(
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

    columns = ["method", "locus", "unit", *NOMINATION, "nominated_in", "p_held_out", "is_finding"]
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
