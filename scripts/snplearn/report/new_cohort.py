"""How the final models and the hits fare in another cohort."""

import numpy as np

from snplearn.pages.page import Page
from snplearn.pages.wording import capital
from snplearn.report.results import Results


def describe_new_cohort(page: Page, results: Results) -> None:
    if not results.is_validated:
        return
    page.section("Does it hold in another cohort?")
    people, kind = results["new_samples"], results.kind
    reasons = (
        people["reason"]
        .dropna()
        .astype("str")
        .str.replace(r"^status .* is neither", "neither", regex=True)
    )
    left_out = "; ".join(
        f"{reason} ({count:,})" for reason, count in reasons.value_counts().items()
    )
    tested = int(people["validates"].sum())
    page.say(
        f"The final models scored {len(people):,} new people, and {tested:,} of them test the study."
        + f" Left out: {left_out}." * bool(left_out)
    )
    table = results["new_metrics"].merge(
        results["new_overlap"][["model", "snp_set", "share", "most_missed"]]
    )
    table = table.merge(
        results.mean_metrics[["model", "snp_set", kind.headline]].rename(
            columns={kind.headline: "study"}
        )
    )
    ends = [kind.headline, f"{kind.headline}_low", f"{kind.headline}_high"]
    names = {"model": "Model", "snp_set": "SNP set", "study": "In the study"}
    names |= dict(zip(ends, ["In the new cohort", "from", "to"], strict=True))
    page.table(
        table,
        f"Each model's adjusted {kind.measure_label}, with its 95% interval. The share is that of the "
        "model's variance which the new files' variants carry, with any lab-typed APOE.",
        results.source("new_metrics"),
        names | {"share": "Share found", "most_missed": "Absent"},
    )
    best = table[(table["model"] == results.best_model) & (table["snp_set"] == results.main_set)]
    for value, low, high in best[ends].to_numpy()[np.isfinite(best[ends]).all(axis=1)]:
        page.findings.append(
            f"In {tested:,} people of another cohort, {results.best_model} has an adjusted "
            f"{kind.measure_label} of {value:.3f} (95% interval {low:.3f} to {high:.3f})."
        )
    _hits(page, results)


def _hits(page: Page, results: Results) -> None:
    hits, kind = results["new_hits"], results.kind
    if hits.empty:
        return
    replicated = f"{(hits['outcome'] == 'replicated').sum():,} of {len(hits):,} replicate"
    page.findings.append(f"Of the confirmed variants, {replicated} in that cohort.")
    names = {
        "snp_set": "SNP set",
        "locus": "Locus",
        "gene": "Gene",
        "variant": "Variant",
        "partner": "Partner",
    }
    names |= {
        f"study_{kind.effect}": f"{capital(kind.effect_label)} in the study",
        kind.effect: "In the new cohort",
    }
    page.table(
        hits,
        f"The hits, tested again: {replicated}, after Bonferroni's correction within a SNP set. "
        "A small cohort can miss a true locus, so compare the effects too.",
        results.source("new_hits"),
        names | {"p_adjusted": "Corrected p", "outcome": "Outcome"},
    )
