"""What the confirmed loci mean: pairs, replication, pathways and cell types."""

import numpy as np

from snplearn.association.multiplicity import ALPHA
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, GREY, short
from snplearn.pages.wording import capital, some_of
from snplearn.report.results import Results
from snplearn.traits.kinds import CASE_CONTROL, QUANTITATIVE, TIME_TO_EVENT

SHOWN = 12
MOST_PAIRS_DRAWN = 12
_MEANS = {
    CASE_CONTROL: ("The share of cases", ".0%"),
    QUANTITATIVE: ("The mean value", ".3g"),
    TIME_TO_EVENT: ("Observed less expected events per person", "+.2f"),
}


def describe_biology(page: Page, results: Results) -> None:
    page.section("What do the loci mean?")
    _pair_risks(page, results)
    _interactions(page, results)
    _replication(page, results)
    _enrichment(
        page,
        results,
        "go_enrichment",
        "name",
        "Gene Ontology processes",
        "`annotation.ontology` and `gene_terms`",
    )
    _enrichment(
        page,
        results,
        "set_enrichment",
        "gene_set",
        "gene sets",
        "`annotation.gene_sets`",
    )


def _pair_risks(page: Page, results: Results) -> None:
    table = results["pair_risks"].drop_duplicates(
        ["variant", "partner", "copies", "partner_copies"]
    )
    pairs = list(table.groupby(["variant", "partner"], sort=False))[:MOST_PAIRS_DRAWN]
    if not pairs:
        return
    what, form = _MEANS[results.kind]
    caption = (
        f"{what} in each genotype of a confirmed pair, in all people. "
        "A chequered pattern is an effect that neither variant shows alone. Cells of under "
        "five people are blank. The axes count ALT alleles."
    ) + some_of(len(pairs), len(table) // 9, "strongest pairs")
    response = results.trait.response(np.zeros(len(results.trait.values)))
    middle, reach = response.mean(), 1.2 * response.std()
    with page.figure(
        "pair_risks", caption, results.source("pair_risks"), len(pairs), columns=4, height=2.3
    ) as axes:
        for axis, ((variant, partner), cells) in zip(axes, pairs, strict=True):
            grid = cells[results.kind.mean].to_numpy(float).reshape(3, 3)
            axis.imshow(
                grid,
                "RdBu_r",
                vmin=float(middle - reach),
                vmax=float(middle + reach),
                origin="lower",
            )
            for (row, column), share in np.ndenumerate(grid):
                axis.text(
                    column,
                    row,
                    "" if np.isnan(share) else f"{share:{form}}",
                    ha="center",
                    va="center",
                )
            axis.set(xticks=range(3), yticks=range(3), xlabel=short(partner), ylabel=short(variant))


def _interactions(page: Page, results: Results) -> None:
    if "interactions" not in results:
        page.absent("Add interactions to `scores` to test every pair of the leading variants.")
        return
    table = results.first_set_of("interactions")
    page.table(
        table.head(SHOWN)[["variant", "partner", "beta", "p", "p_bh"]].set_axis(
            ["Variant", "Partner", "Beta", "p", "p, corrected"], axis=1
        ),
        f"Of {len(table):,} pairs of leading variants, {(table['p_bh'] <= ALPHA).sum():,} "
        "interact at a false discovery rate of 5%. "
        "The same people chose the variants, so this explores and does not confirm.",
        results.source("interactions"),
    )


def _replication(page: Page, results: Results) -> None:
    if "replication" not in results:
        page.absent(
            "To look the confirmed loci up in a GWAS of other people, name it as `annotation.replication`."
            + " It serves the first trait." * results.config.is_one_of_several
        )
    elif len(table := results["replication"]):
        columns = [
            "SNP set",
            "Variant",
            "Locus",
            "Gene",
            "Novel",
            capital(results.kind.effect_label),
            f"Outside {results.kind.effect_label}",
            "p",
            "p, corrected",
            "Outcome",
        ]
        caption = (
            "Confirmed variants in the outside GWAS. That tests allele counts, "
            "so it can miss a locus that acts in heterozygotes."
        )
        page.table(table.set_axis(columns, axis=1), caption, results.source("replication"))


def _enrichment(page: Page, results: Results, name: str, label: str, what: str, needs: str) -> None:
    if name not in results:
        genes = ", and `annotation.genes`," * ("genes" not in results)
        page.absent(f"Supply {needs}{genes} to test {what} for enrichment.")
        return
    table = results.first_set_of(name).query("found > 0").head(SHOWN)
    if table.empty:
        page.say(f"No confirmed locus lies in the {what} that were tested.")
        return
    caption = (
        f"The {what} in which confirmed loci and genes gather most, with how many each holds. "
        "Only orange ones pass a false discovery rate of 5%."
    )
    with page.figure(name, caption, results.source(name), height=1 + 0.2 * len(table)) as (axis,):
        axis.barh(
            range(len(table)),
            -np.log10(table["p"]),
            color=np.where(table["p_bh"] <= ALPHA, CASE, GREY),
        )
        axis.set_yticks(
            range(len(table)),
            [f"{short(text, 60)} ({n})" for text, n in table[[label, "found"]].to_numpy()],
        )
        axis.set(xlabel="-log10 p", ylim=(len(table) - 0.5, -0.5))
