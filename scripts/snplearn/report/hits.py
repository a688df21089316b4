"""The confirmed loci."""

import pandas as pd

from snplearn.discovery.confirm import ALPHA, ANY
from snplearn.pages.page import Page
from snplearn.pages.style import CONTROL, GREY, log_scale, short
from snplearn.report.results import Results

NAMED_IN_SUMMARY = 12
DRAWN = 30
_LOCUS = ["snp_set", "locus", "partner_locus"]


def describe_hits(page: Page, results: Results) -> None:
    page.section("Which loci are confirmed?")
    hits = results["hits"].astype(
        dict.fromkeys(["method", "locus", "partner_locus", "gene", "partner_gene"], "str")
    )
    methods = hits[hits["method"] != ANY].groupby(_LOCUS, dropna=False)["method"].agg(", ".join)
    loci = hits[hits["method"] == ANY].merge(methods.rename("methods").reset_index(), how="left")
    loci["name"] = locus_names(loci)
    _summary(page, loci[loci["snp_set"] == next(iter(results["power"]["snp_set"]))])
    page.say(
        "Every method nominates variants, or pairs, from training people. Each nominee is then "
        f"tested in that split's test people, {results.adjustment}, and "
        "corrected for the number of nominees. A locus must pass in at least half of the splits. "
        f"Within a SNP set, the chance of even one false locus is at most {ALPHA:.0%}."
    )
    if not loci.empty:
        _table(page, loci)
        _forest(page, loci.drop_duplicates(_LOCUS[1:]).head(DRAWN))
    if "genes" not in results:
        page.absent(
            "Supply `annotation.genes`, a GTF of the same build, to name each locus's gene."
        )
    power = results["power"].drop_duplicates("frequency")[["frequency", "odds_ratio"]]
    page.table(
        power.set_axis(["Minor allele frequency", "Smallest odds ratio"], axis=1),
        "What this study could confirm with 80% power in one split, once nominated. Weaker "
        "effects may be real and yet be absent above.",
        results.source("power"),
    )


def locus_names(loci: pd.DataFrame) -> "pd.Series[str]":
    own = loci["gene"].mask(loci["locus"] == "APOE").fillna(loci["locus"])
    partner = (
        loci["partner_gene"].mask(loci["partner_locus"] == "APOE").fillna(loci["partner_locus"])
    )
    return own + (" with " + partner).fillna("")


def _summary(page: Page, loci: pd.DataFrame) -> None:
    if loci.empty:
        page.findings.append("No locus is confirmed in held-out people.")
        return
    more = f" and {len(loci) - NAMED_IN_SUMMARY:,} more" if len(loci) > NAMED_IN_SUMMARY else ""
    page.findings.append(
        f"Confirmed in held-out people: {', '.join(loci['name'][:NAMED_IN_SUMMARY])}{more}."
    )
    if len(flagged := loci[loci["flags"].notna()]):
        page.cautions.append(
            "These confirmed loci may come from a genotyping batch: "
            f"{', '.join(flagged['name'][:NAMED_IN_SUMMARY])}. "
            "See their flags, and check their calls."
        )


def _table(page: Page, loci: pd.DataFrame) -> None:
    names = {
        "snp_set": "SNP set",
        "name": "Locus",
        "variant": "Variant",
        "partner": "Partner",
        "id": "ID",
        "known_locus": "Known locus",
        "neg_log10_p_confirmed": "\u2212log10\u00a0p",
        "odds_ratio": "Odds ratio",
        "odds_ratio_het": "Het",
        "odds_ratio_hom": "Hom",
        "methods": "Methods",
        "flags": "Flags",
    }
    caption = (
        "Confirmed loci, with the methods that confirm each alone. The odds ratio is per ALT allele "
        "in test people; Het and Hom compare each genotype with no ALT allele. For a pair, it is "
        "per product of the two ALT counts."
    )
    page.table(loci, caption, "hits.tsv", names, searchable=True)


def _forest(page: Page, loci: pd.DataFrame) -> None:
    caption = (
        "Odds ratios of the strongest confirmed loci in test people, with 95% intervals. A locus "
        "near 1 acts through its heterozygotes, not through the count of alleles."
    )
    with page.figure("hits", caption, "hits.tsv", height=1 + 0.22 * len(loci)) as (axis,):
        rows = range(len(loci))
        axis.hlines(rows, loci["odds_ratio_low"], loci["odds_ratio_high"], color=CONTROL)
        axis.plot(loci["odds_ratio"], rows, "o", color=CONTROL)
        axis.axvline(1, ls="--", color=GREY, lw=1)
        log_scale(axis.xaxis)
        axis.set_yticks(rows, [short(name, 40) for name in loci["name"]])
        axis.set(xlabel="Odds ratio", ylim=(len(loci) - 0.5, -0.5))
