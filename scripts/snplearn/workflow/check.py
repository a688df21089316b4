"""Find mistakes in the inputs from headers and tables alone, before any long job."""

from pathlib import Path

import numpy as np

from snplearn.core.errors import examples
from snplearn.genotypes.survey import list_samples
from snplearn.samples.matching import NOT_GENOTYPED, count_reasons, match_samples
from snplearn.samples.relatives import no_relatives
from snplearn.samples.settings import SampleLists
from snplearn.samples.sheet import SampleSheet
from snplearn.samples.typed_apoe import read_typed
from snplearn.traits.covariates import read_covariates, read_outcomes
from snplearn.traits.settings import PhenotypeSettings, SplitSettings
from snplearn.traits.splits import draw_splits, one_class_cohorts, read_fixed_roles
from snplearn.traits.status import read_status, trait_of, with_status


def check_inputs(
    genotypes: list[Path],
    build: str,
    columns: PhenotypeSettings,
    lists: SampleLists,
    splits: SplitSettings,
    seed: int,
) -> str:
    """Do every step that needs no genotype calls, and sum up the study."""
    genotyped, sheet = list_samples(genotypes, build), SampleSheet(columns)
    everyone = with_status(match_samples(genotyped, sheet, lists), read_status(sheet, columns))
    kept = everyone[everyone["reason"].isna()]
    read_covariates(sheet, columns, kept["sample"])
    read_outcomes(sheet, columns.outcomes, kept["sample"])
    if columns.apoe:
        read_typed(sheet, columns.apoe, build)
    fixed = read_fixed_roles(sheet, splits.column, kept["sample"]) if splits.column else None
    draw_splits(
        kept, no_relatives(), splits.model_copy(update={"count": min(splits.count, 2)}), seed, fixed
    )

    unmatched, one_class = everyone["reason"] == NOT_GENOTYPED, one_class_cohorts(kept)
    controls, cases = np.bincount(trait_of(kept).strata)
    lines = [
        f"Genotypes: {len(genotyped):,} samples in {len(genotypes):,} file(s).",
        f"Phenotypes: {len(sheet.ids):,} rows, {unmatched.sum():,} of them with no genotypes.",
        f"Genotyped but left out: {count_reasons(everyone.loc[~unmatched, 'reason'])}.",
        f"Going to QC: {cases:,} cases and {controls:,} controls in {kept['cohort'].nunique():,} cohort(s).",
    ]
    if len(one_class):
        lines.append(
            f"{one_class.sum(axis=None):,} people are in cohorts of only cases or only controls "
            f"({examples(one_class.index)}). Cohort is adjusted for, so they teach nothing."
        )
    return "".join(f"{line}\n" for line in lines)
