"""What was taken from other studies: their GWAS, and published scores."""

import numpy as np
import pandas as pd

from snplearn.association.multiplicity import ALPHA
from snplearn.outside.facts import USED, OutsideFacts
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, GREY, legend
from snplearn.report.results import Results

FEW_FOUND = 0.75  # of a published score's variants
POOR_FIT = 0.3  # of the LD, in shrinkage
MANY_AT_ODDS = 0.002  # of an outside GWAS's


def describe_outside(page: Page, results: Results) -> None:
    page.section("What do other studies contribute?")
    if facts := results.outside_facts:
        _gwas(page, results, facts)
        _loci(page, results)
    else:
        page.absent(
            "Supply `outside.summary_statistics`, a large GWAS of this trait, for every model to start from. "
            "In a study of a few thousand people, nothing else helps prediction as much."
        )
    if results.published_facts:
        _published(page, results)
    else:
        page.absent("Supply `outside.scores` to set published polygenic scores beside the models.")


def _gwas(page: Page, results: Results, facts: OutsideFacts) -> None:
    if facts.has_overlap or not facts.could_tell:
        page.cautions.append(facts.overlap_note)
    page.say(facts.overlap_note)
    if not facts.is_left_out:
        page.say(
            "Every trained model starts from the score that this GWAS gives, weighted by how well it "
            "predicts in training people. So a model's importances and nominees show what the outside "
            "study lacks."
        )
    table = pd.DataFrame(
        {"Outcome": list(facts.outcomes), "Variants": list(facts.outcomes.values())}
    )
    page.table(
        table,
        "The study's common variants in the outside GWAS.",
        results.source("outside_variants"),
    )
    if facts.at_odds > MANY_AT_ODDS * facts.outcomes.get(USED, 0) or facts.mismatch > POOR_FIT:
        page.cautions.append(
            f"The outside GWAS fits the study's linkage disequilibrium poorly, and {facts.at_odds:,} "
            "variants that are at odds with their neighbours were left out. Its alleles may be "
            "mislabelled, or its people of another ancestry."
        )


def _loci(page: Page, results: Results) -> None:
    loci = results["outside_loci"]
    if loci.empty:
        page.say("The outside GWAS has no genome-wide locus among the variants that were used.")
        return
    text = (
        f"Of {len(loci):,} loci known from the outside GWAS, {loci['agrees'].sum():,} have the same "
        f"direction here, where chance gives half, and {loci['replicates'].sum():,} also pass "
        f"p < {ALPHA / len(loci):.2g}."
    )
    page.findings.append(text)
    caption = f"{text} A z is an effect over its standard error, here for the outside study's risk allele."
    with page.figure("outside_loci", caption, results.source("outside_loci")) as (axis,):
        own = loci["z"] * np.sign(loci["outside_z"])
        axis.scatter(loci["outside_z"].abs(), own, 14, np.where(loci["replicates"], CASE, GREY))
        for shade, label in ((CASE, "replicates"), (GREY, "does not")):
            axis.plot([], [], "o", ms=4, color=shade, label=label)
        legend(axis)
        axis.axhline(0, ls="--", color=GREY, lw=1)
        axis.set(xscale="log", xlabel="z in the outside GWAS", ylabel="z in this study")
        axis.xaxis.set_major_formatter("{x:g}")
        axis.xaxis.set_minor_formatter(lambda x, _: f"{x:g}" * (f"{x:g}"[0] in "2357"))


def _published(page: Page, results: Results) -> None:
    kind, means = results.kind, results.mean_metrics.set_index(["snp_set", "model"])
    rows = []
    for name, facts in results.published_facts.items():
        cohorts = [value for key, value in facts.notes.items() if "cohort" in key.lower()]
        rows.append(
            {
                "Score": name,
                f"Adjusted {kind.measure_label}": means.at[(results.main_set, name), kind.headline],
                "Variants found": f"{facts.used:,} of {facts.total:,}",
                "ID": facts.notes.get("pgs_id", ""),
                "Trait": facts.notes.get("trait_reported", ""),
                "Stated source": "; ".join(filter(None, [facts.notes.get("citation"), *cohorts]))
                or "not stated",
            }
        )
        if facts.used < FEW_FOUND * facts.total:
            page.cautions.append(
                f"The study has only {facts.used:,} of the {facts.total:,} variants of {name}, so "
                "that score does worse than it could."
            )
    page.table(pd.DataFrame(rows), "The published scores.", "metrics.tsv")
    page.cautions.append(
        "A published score cannot be tested for overlap. If this study's people helped to build one, "
        "its result and the ensemble's are too good. Its page in the PGS Catalog lists the source cohorts."
    )
