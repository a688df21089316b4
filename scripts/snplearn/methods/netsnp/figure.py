"""netSNP's scores, and its APOE experiment."""

import numpy as np
import pandas as pd

from snplearn.genotypes.apoe import COMMON_GENOTYPES
from snplearn.methods.netsnp.settings import NetsnpSettings
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY, boxes, legend, log_scale, short
from snplearn.pages.tables import Tables
from snplearn.pages.wording import capital

SHOWN = 15
FEWEST_CARRIERS = 5  # so that no box describes a person
_COLUMNS = {
    "variant": "Variant",
    "id": "ID",
    "gene": "Gene",
    "known_locus": "Known locus",
    "frequency": "ALT frequency",
    "nat": "NAT",
    "ref": "REF",
    "alt": "ALT",
    "dif": "DIF",
    "splits": "Splits",
}


def describe(page: Page, results: Tables, settings: NetsnpSettings) -> None:
    page.heading("netSNP")
    page.say(
        "For each target variant, a network scores people as they are (NAT), as homozygous for the "
        "REF allele and as homozygous for ALT. DIF is ALT less REF: above 0, the ALT allele raises "
        "the score. Well-ranked variants beat random ones even on pure noise, so these are no findings."
    )
    scores = results["netsnp"]
    main = results.first_set_of("netsnp")
    _band(page, results, scores)
    _table(
        page, main, "The targets with the largest DIF, scaled by how much their genotype varies."
    )
    if len(known := main[main["known_locus"].notna()].drop_duplicates("known_locus")):
        _table(page, known, "The strongest target at each known locus.")
    _spread(page, results, main)
    _apoe(page, results)


def _table(page: Page, scores: pd.DataFrame, caption: str) -> None:
    page.table(scores.head(SHOWN), caption, "scores/netsnp.tsv", _COLUMNS)


def _band(page: Page, results: Tables, scores: pd.DataFrame) -> None:
    sets = scores["snp_set"].unique()
    caption = (
        "DIF of each target's minor allele against its frequency. The grey band holds 95% of "
        "randomly drawn variants of similar frequency."
    )
    with page.figure("netsnp", caption, results.source("netsnp"), len(sets), sharey=True) as axes:
        for axis, snp_set in zip(axes, sets, strict=True):
            table = scores[scores["snp_set"] == snp_set]
            maf = np.minimum(table["frequency"], 1 - table["frequency"])
            sign = np.where(table["minor_allele"] == "alt", 1, -1)
            ends = pd.DataFrame(
                np.sort(table[["band_low", "band_high"]].mul(sign, axis=0)), table.index
            )
            band = ends.assign(maf=maf).groupby(np.floor(10 * np.log10(maf))).median()
            axis.fill_between(band["maf"], band[0], band[1], color=GREY, alpha=0.4, lw=0, zorder=2)
            colour = np.where(table["outside_band"], CASE, CONTROL)
            axis.scatter(maf, table["dif"] * sign, 5, colour, lw=0, rasterized=True)
            log_scale(axis.xaxis)
            axis.set(title=snp_set, xlabel="Minor allele frequency", ylabel="DIF")
        axes[0].fill_between([], [], color=GREY, alpha=0.4, lw=0, label="random variants")
        for shade, label in ((CONTROL, "within that band"), (CASE, "outside it")):
            axes[0].plot([], [], "o", ms=4, color=shade, label=label)
        legend(axes[0])


def _spread(page: Page, results: Tables, main: pd.DataFrame) -> None:
    table = results.first_set_of("netsnp_spread").set_index(["variant", "genotype"])
    shown = main.loc[main["variant"].isin(table.index.levels[0]), "variant"].head(3)
    caption = (
        f"Validation people's {results.kind.centred_score}s when a leading target is set to each homozygote. "
        "Boxes hold the middle half of people and lines 90%."
    )
    with page.figure(
        "netsnp_targets",
        caption,
        results.source("netsnp_spread"),
        len(shown),
        height=2.6,
        sharey=True,
    ) as axes:
        for axis, variant in zip(axes, shown, strict=True):
            boxes(axis, table.loc[variant].loc[["ref", "nat", "alt"]], range(3), CONTROL)
            axis.set_xticks(range(3), ["REF", "as they are", "ALT"])
            axis.set(title=short(variant), ylabel=capital(results.kind.centred_score))


def _apoe(page: Page, results: Tables) -> None:
    table = results.first_set_of("netsnp_apoe")
    if table.empty:
        page.absent(
            "The APOE experiment needs rs429358 and rs7412 among the genotypes, and a human build."
        )
        return
    table = table[table["n"] >= FEWEST_CARRIERS]
    caption = (
        "Every test person given each APOE genotype in turn, beside its true carriers. If the "
        "network has learnt APOE rightly, the two boxes of each pair match."
    )
    with page.figure("netsnp_apoe", caption, results.source("netsnp_apoe")) as (axis,):
        for kind, shift, shade in (("assigned", -0.18, CONTROL), ("true carriers", 0.18, CASE)):
            rows = table[table["kind"] == kind].set_index("genotype").reindex(COMMON_GENOTYPES)
            boxes(axis, rows, np.arange(len(rows)) + shift, shade, 0.3)
            axis.plot([], [], "s", color=shade, label=kind)
        axis.set_xticks(range(len(COMMON_GENOTYPES)), COMMON_GENOTYPES)
        axis.set(xlabel="APOE genotype", ylabel=capital(results.kind.centred_score))
        legend(axis)
