"""The GWAS, and heritability."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import chdtri

from snplearn.association.multiplicity import GENOME_WIDE
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY, qq_plot, short
from snplearn.report.results import Results
from snplearn.traits.kinds import CASE_CONTROL, QUANTITATIVE, TIME_TO_EVENT

MODELS = {
    "mixture": "a {} mixed model, with a polygenic score from the other chromosomes,",
    "full kinship": "a {} mixed model, with the full kinship matrix of the other chromosomes,",
    "plain": "plain {} regression with no mixed model,",
}
_VARYING = {
    CASE_CONTROL: "status",
    QUANTITATIVE: "the trait",
    TIME_TO_EVENT: "observed less expected events",
}


def inflation(gwas: pd.DataFrame) -> float:
    """The median chi-square of common variants over its null value, or of all if none is common."""
    gwas = gwas[np.isfinite(gwas["standard_error"])]
    common = gwas["effect_allele_frequency"].between(0.01, 0.99)
    evidence = gwas.loc[common | ~common.any(), "neg_log_10_p_value"].median()
    return float(chdtri(1, 10**-evidence) / chdtri(1, 0.5))


def describe_gwas(page: Page, results: Results) -> None:
    page.section("What does a GWAS show?")
    gwas = results["gwas"]
    evidence = gwas["neg_log_10_p_value"].where(np.isfinite(gwas["standard_error"])).to_numpy()
    factor, threshold = inflation(gwas), results["families"]["threshold"].iloc[0]
    page.say(
        "A genome-wide association study (GWAS) tests each variant alone. This one is "
        f"{MODELS[results.association.kind].format(results.kind.regression)} in {results.tested_people:,} of "
        f"the {len(results.participants.samples):,} people, "
        f"{results.test_adjustment}. {np.sum(evidence > GENOME_WIDE):,} variants pass "
        f"5e-8. The inflation factor is {factor:.3f}."
    )
    if results.association.rank_normalised:
        page.say(
            "The trait is not normal with one spread, so its ranks were tested, as normal scores. Effects "
            "are scaled back to its units. The models predict the values themselves."
        )
    if "heritability" in results:
        _heritability(page, results)
    caption = (
        "Left: each variant's evidence along the genome; the dashed line is 5e-8, and the dotted one is "
        f"this study's threshold of {threshold:.2g}. The strongest findings are named. Orange "
        "ones are at the p of the genotypic or pair test that found them. Right: the same "
        "p-values against chance. A tail that leaves the diagonal is signal; a line that is too "
        "steep from the start is inflation."
    )
    with page.figure(
        "gwas", caption, results.source("gwas"), 2, height=3.6, width_ratios=[3, 1]
    ) as (
        along,
        qq,
    ):
        results.genome.draw(along, np.arange(len(gwas)), evidence)
        along.axhline(GENOME_WIDE, ls="--", color=CASE, lw=1)
        along.axhline(-np.log10(threshold), ls=":", color=GREY, lw=1)
        _name_findings(along, results)
        along.set(ylabel="-log10 p")
        qq_plot(qq, evidence, CONTROL)


def _name_findings(axis: Axes, results: Results) -> None:
    columns = ["evidence", "neg_log10_p"]
    members = results.findings[
        ["variant", "own_name", *columns, "partner", "partner_name", *columns]
    ]
    named = pd.DataFrame(members.to_numpy().reshape(-1, 4), columns=["variant", "name", *columns])
    named = named.dropna().drop_duplicates("name")
    places = results.genome.places_of(named["variant"])
    heights = named["neg_log10_p"].to_numpy(float)
    others = (named["evidence"] != "additive").to_numpy()
    results.genome.draw(axis, places[others], heights[others], [CASE] * 2, size=14)
    results.genome.label(axis, places, heights, [short(name, 16) for name in named["name"]])


def _heritability(page: Page, results: Results) -> None:
    found = results["heritability"].iloc[0]
    if pd.isna(found["h2"]):
        page.say("There are too few common variants, on too few chromosomes, for a mixed model.")
        return
    liability = (
        ""
        if not results.kind.has_cases
        else (
            "Set `association.prevalence` to have it on the liability scale too."
            if pd.isna(found["prevalence"])
            else f"At a prevalence of {found['prevalence']:.3g}, that is {found['h2_liability']:.2f} "
            f"({found['standard_error_liability']:.2f}) on the liability scale."
        )
    )
    page.say(
        f"The SNP heritability, which is the share of the variance in {_VARYING[results.kind]} "
        "that the common variants "
        f"explain together, is {found['h2']:.2f} (standard error {found['standard_error']:.2f}). {liability}"
    )
