"""Find mistakes in the inputs from headers and tables alone, before any long job."""

from pathlib import Path
from typing import Any

import pandas as pd

from snplearn.biology.gene_sets import read_gene_sets
from snplearn.biology.summary_statistics import read_header
from snplearn.cohort.covariates import read_covariates, read_traits
from snplearn.cohort.matching import NOT_GENOTYPED, count_reasons, match_people
from snplearn.cohort.phenotypes import Phenotypes
from snplearn.cohort.splits import draw_splits, one_class_cohorts, read_fixed_roles
from snplearn.cohort.typed_apoe import read_typed
from snplearn.errors import examples
from snplearn.genotypes.survey import list_samples


def check_inputs(genotypes: list[Path], config: dict[str, Any]) -> str:
    """Do every step that needs no genotype calls, and sum up the study."""
    samples = list_samples(genotypes, config["build"])
    phenotypes = Phenotypes(config["phenotypes"])
    everyone = match_people(samples, phenotypes, **config["samples"])
    people = everyone[everyone["reason"].isna()]
    read_covariates(phenotypes, people["sample"])
    read_traits(phenotypes, people["sample"])
    if "apoe" in config["phenotypes"]:
        read_typed(phenotypes, config["build"])
    if new := config["predict"].get("phenotypes"):
        Phenotypes.like(config["phenotypes"], new).status()
    column = config["splits"].get("column")
    fixed = read_fixed_roles(phenotypes, column, people["sample"]) if column else None
    no_relatives = pd.DataFrame(columns=["sample", "other_sample", "kinship"])
    splits = config["splits"] | {"count": min(config["splits"]["count"], 2)}
    draw_splits(people, no_relatives, splits, config["seed"], fixed)
    unmatched, one_class = everyone["reason"] == NOT_GENOTYPED, one_class_cohorts(people)
    return (
        f"Genotypes: {len(samples):,} samples in {len(genotypes):,} file(s).\n"
        f"Phenotypes: {len(phenotypes.ids):,} rows, {unmatched.sum():,} of them with no genotypes.\n"
        f"Genotyped but left out: {count_reasons(everyone.loc[~unmatched, 'reason'])}.\n"
        f"Going to QC: {(people['status'] == 1).sum():,} cases and "
        f"{(people['status'] == 0).sum():,} controls in {people['cohort'].nunique():,} cohort(s).\n"
    ) + (
        f"{one_class.sum(axis=None):,} people are in cohorts of only cases or only controls "
        f"({examples(one_class.index)}). Cohort is adjusted for, so they teach nothing.\n"
    ) * (len(one_class) > 0)


def check_outside_tables(files: dict[str, str]) -> None:
    if "gene_sets" in files:
        read_gene_sets(Path(files["gene_sets"]))
    for key in files.keys() & {"replication", "p_values"}:
        read_header(Path(files[key]))
