"""The confirmed loci."""

import pandas as pd

from snplearn.association.multiplicity import ALPHA
from snplearn.discovery.artefacts import BATCH_SIGNS
from snplearn.discovery.held_out import ANY
from snplearn.pages.page import Page
from snplearn.pages.style import CONTROL, GREY, log_scale, short
from snplearn.pages.wording import capital, counted, first_of, listed, some_of
from snplearn.report.regions import locus_figures
from snplearn.report.results import Results
from snplearn.traits.kinds import Kind

DRAWN = 30
TESTS = {
    "additive": "the count of a variant's alleles",
    "genotypic": "its three genotypes",
    "pair": "the interaction of two variants",
}


def describe_hits(page: Page, results: Results) -> None:
    page.section("Which loci are confirmed?")
    loci, families = results.findings, results.first_set_of("families")
    _summary(page, loci[loci["snp_set"] == families["snp_set"].iloc[0]])
    tests = [
        f"{TESTS[name]} at p < {threshold:.2g}"
        for name, threshold in families[["evidence", "threshold"]].to_numpy()
        if name in TESTS
    ]
    page.say(
        "A locus is a stretch of the genome with one or more variants that go with the trait. "
        f"Loci are found in {results.tested_people:,} people, {results.test_adjustment}: by {listed(tests)}. "
        "Within a SNP set (a set of variants that the config names), "
        f"the chance of even one false locus or gene is at most {ALPHA:.0%}."
        + " Common variants under 5e-8 count too, which in data this dense can raise that chance."
        * bool(families["threshold"].iloc[0] < 5e-8)
    )
    if not loci.empty:
        _table(page, results, loci)
        _forest(page, results.kind, loci.drop_duplicates(["locus", "partner_locus"]))
    _kept_out(page, results)
    if "genes" not in results:
        page.absent(
            "Supply `annotation.genes`, a GTF of the same build, to name each locus's gene."
        )
    power = results["power"].drop_duplicates("frequency")[["frequency", results.kind.effect]]
    power = power.assign(
        **{
            results.kind.effect: power[results.kind.effect]
            .map("{:.3g}".format, na_action="ignore")
            .astype("str")
            .fillna("out of reach")
        }
    )
    page.table(
        power.set_axis(["Minor allele frequency", f"Smallest {results.kind.effect_label}"], axis=1),
        "The additive effects that this study finds with 80% power. Weaker "
        "effects may be real and yet be absent above.",
        results.source("power"),
    )


def _summary(page: Page, loci: pd.DataFrame) -> None:
    if loci.empty:
        page.findings.append("No locus is confirmed.")
        return
    page.findings.append(f"Confirmed loci: {first_of(list(loci['name']))}.")
    if len(flagged := loci[loci["flags"].notna()]):
        page.cautions.append(
            "These confirmed loci may come from a genotyping batch: "
            f"{first_of(list(flagged['name']))}. "
            "See their flags, and check their calls."
        )


def _table(page: Page, results: Results, loci: pd.DataFrame) -> None:
    effect, label = results.kind.effect, results.kind.effect_label
    names = {
        "snp_set": "SNP set",
        "own_name": "Locus",
        "partner_name": "With",
        "evidence": "Evidence",
        "neg_log10_p": "\u2212log10\u00a0p",
        "effect": f"{capital(label)} (95% interval)",
        f"{effect}_het": "Het",
        f"{effect}_hom": "Hom",
        "signals": "Signals",
        "id": "ID",
        "variant": "Variant",
        "partner": "Partner",
        "known_locus": "Known locus",
        "p_held_out": "Held-out p",
        f"{effect}_held_out": f"Held-out {label}",
        "methods": "Nominated by",
        "flags": "Flags",
    }
    units, digits = ("", ".2f") if results.kind.no_effect else (", in the trait's units", ".3g")
    caption = (
        "Every finding. A linked name leads to the locus's plot. The name is the nearest gene "
        "if that is known. "
        f"The {label} is per copy of the ALT (alternative) allele{units}; "
        "Het and Hom compare one copy and two with none. For "
        "a pair, it is per product of the two ALT counts. Near the threshold it tends to be too "
        "large. The held-out columns are from the test people of the splits in which a method "
        "nominated the locus from training people."
    )
    shown = loci.assign(
        snp_set=loci["snp_set"] if len(results.snp_sets) > 1 else None,
        effect=[
            f"{middle:{digits}} ({low:{digits}} to {high:{digits}})"
            for middle, low, high in loci[[effect, f"{effect}_low", f"{effect}_high"]].to_numpy()
        ],
    )
    figures = {locus: f"#{name}" for locus, name in locus_figures(results).items()}
    links = {"Locus": loci["locus"].map(figures), "With": loci["partner_locus"].map(figures)}
    page.table(shown, caption, "hits.tsv", names, links=links)


def _kept_out(page: Page, results: Results) -> None:
    candidates = results.first_set_of("candidates")
    reasons = candidates.loc[candidates["method"] == ANY, "reason"].dropna()
    if len(reasons):
        page.table(
            reasons.value_counts().rename_axis("Reason").reset_index(name="Variants or pairs"),
            "Tests that passed and yet are not listed, as likely artefacts or echoes of a finding.",
            results.source("candidates"),
        )
    if batch := int(reasons.isin(BATCH_SIGNS).sum()):
        page.cautions.append(
            f"The list of loci leaves out {counted(batch, 'variant')} with a passing test but signs of a "
            f"genotyping batch that follows {results.kind.noun}. The GWAS keeps such variants, and "
            "the models may owe "
            "some of their accuracy to them."
        )


def _forest(page: Page, kind: Kind, findings: pd.DataFrame) -> None:
    loci = findings.head(DRAWN)
    caption = (
        f"{capital(kind.effect_label)}s of the confirmed loci, with 95% intervals. A locus "
        f"near {kind.no_effect:g} acts through its heterozygotes, not through the count of alleles."
    ) + some_of(len(loci), len(findings), "strongest")
    with page.figure("hits", caption, "hits.tsv", height=1 + 0.22 * len(loci)) as (axis,):
        rows = range(len(loci))
        axis.hlines(rows, loci[f"{kind.effect}_low"], loci[f"{kind.effect}_high"], color=CONTROL)
        axis.plot(loci[kind.effect], rows, "o", color=CONTROL)
        axis.axvline(kind.no_effect, ls="--", color=GREY, lw=1)
        if kind.no_effect:
            log_scale(axis.xaxis)
        axis.set_yticks(rows, [short(name, 40) for name in loci["name"]])
        axis.set(xlabel=capital(kind.effect_label), ylim=(len(loci) - 0.5, -0.5))
