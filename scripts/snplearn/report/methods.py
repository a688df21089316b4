"""How the results were made: the flow of the run, and a paragraph for a paper."""

from importlib.metadata import version
from pathlib import Path

import numpy as np
import yaml

from snplearn import __version__
from snplearn.annotation.settings import SYNONYMOUS, SnpSet
from snplearn.core.paths import RESOURCES
from snplearn.methods.settings import Selecting
from snplearn.methods.spec import Instance
from snplearn.outside.facts import USED
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL
from snplearn.pages.wording import counted, listed
from snplearn.report.results import Results
from snplearn.traits.kinds import CASE_CONTROL, QUANTITATIVE, TIME_TO_EVENT, Kind
from snplearn.traits.roles import FIT, TEST, VALIDATION
from snplearn.traits.splits import relatives_across

SOURCES = yaml.safe_load((RESOURCES / "report/sources.yaml").read_text(encoding="utf-8"))
LIBRARIES = ["snakemake", "numpy", "scipy", "pgenlib", "torch"]
_MEASURES = {
    CASE_CONTROL: (
        "The adjusted AUC compared cases with controls for whom those predict the same risk "
        "(Janes and Pepe 2009).",
        "AUC intervals follow DeLong et al. 1988.",
    ),
    QUANTITATIVE: (
        "The adjusted R² is the squared correlation of what those leave of the score and of the trait.",
        "Intervals of R² are from each person's influence on it.",
    ),
    TIME_TO_EVENT: (
        "The adjusted C-index compared people for whom those predict the same hazard.",
        "The C-index follows Harrell et al. 1982, with intervals from each person's influence on it. "
        "Tied times follow Efron 1977.",
    ),
}


def describe_methods(page: Page, results: Results) -> None:
    page.section("How was this done?")
    _flow(page, results)
    page.heading("Methods, for a paper")
    text = " ".join([*_data(results), *_splits(results), *_methods(results)])
    page.say(text)
    page.heading("Sources")
    for citation, source in SOURCES.items():
        if citation in text:
            page.say(f"{citation}. {source}")


def role_sizes(results: Results) -> list[int]:
    return [
        round(np.sum(results.participants.roles == role, axis=1).mean())
        for role in (FIT, VALIDATION, TEST)
    ]


def _flow(page: Page, results: Results) -> None:
    fit, validation, test = role_sizes(results)
    steps = [
        f"Files\n{results.genotyped:,} people\n{len(results['variant_qc']):,} variants",
        f"After QC\n{len(results.participants.samples):,} people\n{len(results['variants']):,} variants",
        f"Rank and fit\n{fit:,} people\n{counted(len(results.models), 'model')}",
        f"Tune\n{validation:,} people",
        f"Test\n{test:,} people",
    ]
    caption = (
        f"The run from left to right. The last three steps repeat in {counted(results.split_count, 'split')}"
        ", and only the last sees the trait of test people. "
        f"Loci are found beside this, in {results.tested_people:,} people."
    )
    with page.figure("flow", caption, "splits.tsv", height=1.1) as (axis,):
        for index, text in enumerate(steps):
            box = {
                "boxstyle": "round,pad=0.6",
                "fc": "white",
                "ec": CASE if text is steps[-1] else CONTROL,
            }
            axis.text(index, 0, text, ha="center", va="center", bbox=box)
        axis.plot(np.arange(len(steps) - 1) + 0.5, [0] * (len(steps) - 1), ">", color="#555")
        axis.set(xlim=(-0.5, len(steps) - 0.5), ylim=(-1, 1))
        axis.set_axis_off()


def _data(results: Results) -> list[str]:
    config, qc = results.config, results.config.qc
    facts, masks = results.qc, config.masks
    excess = " for an excess of heterozygotes" * (qc.hwe_test != "two_sided")
    optional = {
        f"People missing under {facts.fewest_missed} calls, and under half, were kept.": facts.fewest_missed,
        f"Variants needed a Hardy-Weinberg p of at least {qc.hwe:g}{excess}.": qc.hwe,
        "Hardy-Weinberg was not tested on X, since no one is recorded as female.": qc.hwe
        and facts.x_untested,
        f"Where a file gave a genotype quality, calls under {masks.min_gq:g} were masked.": masks.min_gq,
        f"Where a file gave a depth, calls under {masks.min_dp:g} were masked.": masks.min_dp,
        "The variants that define APOE were set from lab-typed genotypes.": "typed_apoe" in results
        and results["typed_apoe"]["typed"].count(),
        f"Variants needed a minor allele frequency of {qc.min_maf:g}.": qc.min_maf,
        f"Imputed variants needed an r² of {qc.min_r2:g}.": results["variant_qc"]["r2"]
        .notna()
        .any(),
        "Samples were checked for an excess of heterozygotes.": facts.heterozygosity_checked,
        "Stated sex was checked against heterozygosity on X.": facts.sex_checked,
        "People of outlying ancestry were removed.": (
            results["sample_qc"]["reason"] == "outlying ancestry"
        ).any(),
        f"Variants were clumped at r² {config.clump.r2:g}.": config.clump.enabled,
    }
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    build = f" in {config.build}" * (config.build != "other")
    return [
        f"Genotypes{build} were analysed with snplearn {__version__} ({libraries}) and seed "
        f"{config.seed}.",
        f"People and variants needed a call rate of {facts.call_rate:g}.",
        *(sentence for sentence, applies in optional.items() if applies),
        *_kinship(results),
        f"{results.trait.described.replace(' and', ',')} and "
        f"{len(results['variants']):,} variants remained.",
    ]


def _kinship(results: Results) -> list[str]:
    participants, threshold = results.participants, results.kinship.threshold
    if threshold is None:
        return [results.kinship.note]
    return [
        f"People with a KING-robust kinship (Manichaikul et al. 2010) above {threshold:.3g} counted as "
        "relatives, and any duplicates were removed.",
        relatives_across(participants.samples, participants.relatives, participants.roles)
        or "Relatives stayed on one side of each split.",
    ]


def _splits(results: Results) -> list[str]:
    splits, (fit, validation, test) = results.config.splits, role_sizes(results)
    kind = "fixed" if splits.column else "whole-cohort" if splits.by == "cohort" else "random"
    adjusted, (how, intervals) = results.adjusted_for, _MEASURES[results.kind]
    return [
        f"In {counted(results.split_count, f'{kind} split')}, on average {fit:,} people ranked variants and "
        f"fitted models, {validation:,} tuned them and {test:,} tested them.",
        *["Training sets had as many cases as controls in each cohort."] * splits.balance,
        f"Analyses were {results.adjustment}. {how}" if adjusted else "No covariates were used.",
        intervals,
    ]


def _methods(results: Results) -> list[str]:
    config = results.config
    models = [described(each, results.kind) for each in config.models]
    others = [
        described(each, results.kind)
        for each in config.others
        if not each.spec.explains or each.spec.explains.nominates
    ]
    sets = [f"{name} ({_limits(rules)})" for name, rules in config.snp_sets.items()]
    splits = min(results.split_count, config.discovery_splits)
    return [
        f"The models were {listed(models)}.",
        f"They ran on the SNP sets {listed(sets)}.",
        *_outside(results),
        "For new people, each was refitted on everyone, with the settings and calibration of its splits.",
        f"Variants and pairs were nominated from training people by the models and by {listed(others)}.",
        f"Nominees were tested in the unrelated test people of {counted(splits, 'split')}.",
        *_association(results),
        *_genes(results),
    ]


def _outside(results: Results) -> list[str]:
    facts = results.outside_facts
    if not facts or facts.is_left_out:
        return []
    return [
        f"Trained models had as an offset a score of {facts.outcomes.get(USED, 0):,} variants, whose "
        "effects were sampled "
        "from an outside GWAS and the study's LD under a mixture of normal priors.",
        *["The part of its z-scores that came from the study's own people was first subtracted."]
        * facts.has_overlap,
    ]


def _association(results: Results) -> list[str]:
    regression = results.kind.regression
    model = {
        "mixture": f"a {regression} mixed model, whose offset was a leave-one-chromosome-out polygenic score "
        "(Loh et al. 2015)"
        + " and relatives' residuals"
        * (not results.participants.samples["unrelated"].all()),
        "full kinship": f"a {regression} mixed model, whose offset came from a leave-one-chromosome-out "
        "kinship matrix",
        "plain": f"{regression} regression, with no relatives",
    }
    families = results.first_set_of("families")
    shares = [f"{row.evidence} tests ({row.share:.0%})" for row in families.itertuples()]
    return [
        f"Association was tested in {results.tested_people:,} people by {model[results.association.kind]}.",
        *["For those tests, the trait was rank-normalised after the covariates."]
        * results.association.rank_normalised,
        *["That kinship stood in for the principal components."] * results.association.without_pcs,
        f"A family-wise error rate of 0.05 per SNP set went to {listed(shares)}, with "
        "Bonferroni's correction. The count of additive tests allowed for LD (Hunter 1976).",
        *[
            "Findings were checked for genotyping artefacts and joined into loci by conditional tests. "
            "Additive signals were fine-mapped by the sum of single effects (Wang et al. 2020)."
        ]
        * (not results.findings.empty),
    ]


def _genes(results: Results) -> list[str]:
    if "gene_results" not in results or results["gene_results"].empty:
        return []
    tests = results["gene_tests"]
    masks = listed([name for name in tests["mask"].unique() if name != SYNONYMOUS])
    limits = listed([f"{limit:g}" for limit in sorted(tests["max_maf"].unique())])
    by_consequence = results.gene_facts.by_consequence
    takers = [
        each.name
        for each in results.config.models
        if each.spec.fits and each.spec.fits.takes_burdens
    ]
    return [
        f"Each gene's variants{f' in the masks {masks}' * by_consequence}, under minor allele "
        f"frequencies of {limits}, "
        "had a burden test, SKAT (Wu et al. 2011) and ACAT-V (Liu et al. 2019) against the same null "
        "model, and these were joined by the Cauchy combination.",
        "Variants with at most 10 minor alleles were pooled for the last two (Zhou et al. 2022).",
        *[f"Gene burdens that stood out in a split's fit people were offered to {listed(takers)}."]
        * bool(takers and by_consequence),
    ]


def described(method: Instance, kind: Kind) -> str:
    return f"{method.name} ({wording_of(method, kind)})"


def wording_of(method: Instance, kind: Kind) -> str:
    settings, chosen = method.settings, ""
    if isinstance(settings, Selecting):
        chosen = f", on at most {settings.top:,} variants chosen by {settings.select}"
    return method.spec.wording.format(**settings.model_dump(), regression=kind.regression) + chosen


def _limits(snp_set: SnpSet) -> str:
    """A file is named without its folder, which may name a person."""
    limits = [
        "ranks {} to {}".format(*items)
        if key == "ranks"
        else f"{key} {listed([Path(str(item)).name for item in items])}"
        for key, items in snp_set.model_dump(exclude_none=True).items()
    ]
    return "; ".join(limits) or "every variant"
