"""The GWAS of all unrelated people."""

import numpy as np
import pandas as pd
from scipy.special import chdtri

from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY
from snplearn.report.results import Results

GENOME_WIDE = -np.log10(5e-8)
INFLATED = 1.1


def inflation(gwas: pd.DataFrame) -> float:
    """The median chi-square of common variants over its null value, or of all if none is common."""
    common = gwas["effect_allele_frequency"].between(0.01, 0.99)
    evidence = gwas.loc[common | ~common.any(), "neg_log_10_p_value"].median()
    return float(chdtri(1, 10**-evidence) / chdtri(1, 0.5))


def describe_gwas(page: Page, results: Results) -> None:
    page.section("What does a GWAS show?")
    gwas = results["gwas"]
    evidence, factor = gwas["neg_log_10_p_value"].to_numpy(), inflation(gwas)
    page.say(
        f"Logistic association in {results.participants.samples['unrelated'].sum():,} of "
        f"the {len(results.participants.samples):,} people, "
        f"{results.adjustment}. {np.sum(evidence > GENOME_WIDE):,} variants pass "
        f"5e-8. The inflation factor is {factor:.3f}."
    )
    # With few variants, the median alone strays this far by chance.
    if factor > INFLATED + 5 / np.sqrt(len(gwas)):
        page.cautions.append(
            f"The GWAS is inflated by a factor of {factor:.2f}. That may be a great many small "
            "effects, or relatives and confounding that the adjustment misses."
        )
    caption = (
        "Left: each variant's evidence along the genome; the dashed line is 5e-8. Right: the same "
        "p-values against chance. A tail that leaves the diagonal is signal; a line that is too "
        "steep from the start is inflation."
    )
    with page.figure("gwas", caption, results.source("gwas"), 2, width_ratios=[3, 1]) as (
        along,
        qq,
    ):
        results.genome.draw(along, np.arange(len(gwas)), evidence)
        along.axhline(GENOME_WIDE, ls="--", color=CASE, lw=1)
        along.set(ylabel="-log10 p")
        observed = np.sort(evidence[np.isfinite(evidence)])[::-1]
        ranks = np.unique(np.geomspace(1, max(len(observed), 1), 400).astype(int))[: len(observed)]
        expected = -np.log10((ranks - 0.5) / max(len(observed), 1))
        qq.plot([0, expected.max(initial=1)], [0, expected.max(initial=1)], color=GREY, lw=1)
        qq.plot(expected, observed[ranks - 1], ".", ms=3, color=CONTROL)
        qq.set(xlabel="Expected -log10 p", ylabel="Observed -log10 p")
