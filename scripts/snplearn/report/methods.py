"""How the results were made: the flow of the run, and a paragraph for a paper."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from snplearn import __version__
from snplearn.cohort.splits import FIT, TEST, VALIDATION
from snplearn.report.page import Page
from snplearn.report.results import Results
from snplearn.report.style import CASE, CONTROL
from snplearn.workflow.paths import RESOURCES

WORDING = yaml.safe_load((RESOURCES / "report/methods.yaml").read_text(encoding="utf-8"))
LIBRARIES = ["snakemake", "numpy", "scipy", "pgenlib", "torch"]


def describe_methods(page: Page, results: Results) -> None:
    page.section("How was this done?")
    _flow(page, results)
    page.heading("Methods, for a paper")
    text = " ".join([*_data(results), *_splits(results), *_methods(results)])
    page.say(text)
    page.heading("Sources")
    for citation, source in WORDING["sources"].items():
        if citation in text:
            page.say(f"{citation}. {source}")


def _sizes(results: Results) -> list[int]:
    return [
        round(np.sum(results.cohort.fates == role, axis=1).mean())
        for role in (FIT, VALIDATION, TEST)
    ]


def _flow(page: Page, results: Results) -> None:
    fit, validation, test = _sizes(results)
    hits = results.first_set_of("hits")
    steps = [
        f"Files\n{len(results['sample_qc']):,} people\n{len(results['variant_qc']):,} variants",
        f"After QC\n{len(results.cohort.people):,} people\n{len(results['variants']):,} variants",
        f"Rank and fit\n{fit:,} people\n{len(results.config['models'])} model(s)",
        f"Tune\n{validation:,} people",
        f"Test\n{test:,} people\n{(hits['method'] == 'any').sum():,} confirmed",
    ]
    caption = (
        f"The run from left to right. The last three steps repeat in each of {len(results.cohort.splits):,} "
        "split(s), and only the last sees the status of test people."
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
    config, qc, cases = results.config, results.config["qc"], int(results.cohort.status.sum())
    excess = " for an excess of heterozygotes" * (qc["hwe_test"] != "two_sided")
    optional = {
        f"Calls with a genotype quality under {config['import']['min_gq']:g} were masked.": config[
            "import"
        ]["min_gq"],
        f"Calls with a depth under {config['import']['min_dp']:g} were masked.": config["import"][
            "min_dp"
        ],
        "Lab-typed APOE genotypes replaced the calls at rs429358 and rs7412.": "apoe"
        in config["phenotypes"],
        f"Variants needed a minor allele frequency of {qc['min_maf']:g}.": qc["min_maf"],
        f"Imputed variants needed an r² of {qc['min_r2']:g}.": results["variant_qc"]["r2"]
        .notna()
        .any(),
        "Stated sex was checked against heterozygosity on X.": qc["sex_check"]
        and results["sample_qc"]["x_inbreeding"].notna().any(),
        "People of outlying ancestry were removed.": qc["drop_ancestry_outliers"],
        f"Variants were clumped at r² {config['clump']['r2']:g}.": config["clump"]["enabled"],
    }
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    build = f" in {config['build']}" * (config["build"] != "other")
    return [
        f"Genotypes{build} were analysed with snplearn {__version__} ({libraries}) and seed "
        f"{config['seed']}.",
        f"People and variants needed a call rate of {qc['call_rate']:g}, and variants a Hardy-Weinberg p "
        f"of at least {qc['hwe']:g}{excess}.",
        *(sentence for sentence, applies in optional.items() if applies),
        results.text("kinship_note")
        or "Duplicates were removed, and people with a KING-robust kinship (Manichaikul et al. 2010) above "
        f"{config['splits']['max_kinship']} stayed on one side of each split.",
        f"{cases:,} cases, {len(results.cohort.status) - cases:,} controls and "
        f"{len(results['variants']):,} variants remained.",
    ]


def _splits(results: Results) -> list[str]:
    splits, (fit, validation, test) = results.config["splits"], _sizes(results)
    kind = (
        "fixed" if "column" in splits else "whole-cohort" if splits["by"] == "cohort" else "random"
    )
    pcs = results["pcs"].shape[1] - 1
    adjusted = [
        *map(str, results["covariates"]),
        *["cohort"] * (results.cohort.people["cohort"].nunique() > 1),
    ]
    adjusted += [f"{pcs} principal components"] * (pcs > 0)
    return [
        f"In {len(results.cohort.splits):,} {kind} split(s), on average {fit:,} people ranked variants and "
        f"fitted models, {validation:,} tuned them and {test:,} tested them.",
        *["Training sets had as many cases as controls in each cohort."] * splits["balance"],
        f"Analyses were adjusted for {_listed(adjusted)}, which were also regressed out of "
        "test scores for the adjusted AUC."
        if adjusted
        else "No covariates were used.",
        "AUC intervals follow DeLong et al. 1988.",
    ]


def _methods(results: Results) -> list[str]:
    config = results.config
    models = [_described(name, config) for name in config["models"]]
    others = [_described(name, config) for name in config["nominators"]]
    sets = [f"{name} ({_limits(rules)})" for name, rules in config["snp_sets"].items()]
    return [
        f"The models were {_listed(models)}.",
        f"They ran on the SNP sets {_listed(sets)}.",
        f"Variants and pairs were nominated from training people by the models and by {_listed(others)}.",
        "Nominees were tested in each split's unrelated test people by logistic likelihood ratio, with "
        "Bonferroni's correction. A locus was confirmed at a family-wise error rate of 0.05 "
        "per SNP set, over "
        f"{min(len(results.cohort.splits), config['discover']['splits']):,} split(s) combined "
        "by their median (Rüger 1978).",
    ]


def _described(name: str, config: dict[str, Any]) -> str:
    settings = config[name]
    chosen = (
        f", on at most {settings['top']:,} variants chosen by {settings['select']}"
        if "select" in settings
        else ""
    )
    return (
        f"{name} ({WORDING['methods'][name].format(**settings)}{chosen})"
        if name in WORDING["methods"]
        else name
    )


def _limits(snp_set: dict[str, list[Any]]) -> str:
    """A file is named without its folder, which may name a person."""
    limits = [
        f"{key} {_listed([Path(str(item)).name for item in items])}"
        for key, items in snp_set.items()
    ]
    return "; ".join(limits) or "every variant"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
