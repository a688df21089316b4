"""Find mistakes in the inputs from headers and tables alone, before any long job."""

from pathlib import Path

import pandas as pd

from snplearn.annotation.consequences import checked_field
from snplearn.annotation.settings import GeneTestSettings
from snplearn.annotation.sources import annotating_command
from snplearn.core.errors import InputError, examples
from snplearn.genotypes.files import is_bgen, is_plink
from snplearn.genotypes.survey import list_samples
from snplearn.pages.wording import counted
from snplearn.samples.matching import NOT_GENOTYPED, count_reasons, match_samples
from snplearn.samples.relatives import no_relatives
from snplearn.samples.settings import SampleLists
from snplearn.samples.sheet import SampleSheet
from snplearn.samples.typed_apoe import read_typed
from snplearn.traits.covariates import read_covariates, read_outcomes
from snplearn.traits.participants import trait_of, with_trait
from snplearn.traits.reading import read_trait
from snplearn.traits.settings import PhenotypeSettings, SplitSettings, TraitSettings, about_trait
from snplearn.traits.splits import draw_splits, one_class_cohorts, read_fixed_roles


def check_inputs(
    genotypes: list[Path],
    build: str,
    columns: PhenotypeSettings,
    traits: dict[str, tuple[TraitSettings, SplitSettings]],
    lists: SampleLists,
    seed: int,
) -> str:
    """Do every step that needs no genotype calls, and sum up the study."""
    genotyped = list_samples(genotypes, build)
    used = [
        name for trait, splits in traits.values() for name in (*trait.used_columns, splits.column)
    ]
    sheet = SampleSheet(
        columns, genotyped["sample"], [*used, *columns.outcomes.values(), columns.apoe]
    )
    matched = match_samples(genotyped, sheet, lists)
    read_outcomes(sheet, columns.outcomes, sheet.ids)
    if columns.apoe:
        read_typed(sheet, columns.apoe, build)
    rows = (
        f"{len(sheet.visits.ids):,} visits of {len(sheet.ids):,} people"
        if columns.visit
        else f"{len(sheet.ids):,} rows"
    )
    lines = [
        f"Genotypes: {len(genotyped):,} samples in {counted(len(genotypes), 'file')}.",
        f"Phenotypes: {rows}, {(matched['reason'] == NOT_GENOTYPED).sum():,} of them with no genotypes.",
    ]
    for name, (trait, splits) in traits.items():
        lines += [f"Trait {name} ({trait.kind.name}):"] * bool(name)
        with about_trait(trait):
            lines += [
                "  " * bool(name) + line
                for line in _check_trait(matched, sheet, trait, splits, seed)
            ]
    return "".join(f"{line}\n" for line in lines)


def _check_trait(
    matched: pd.DataFrame,
    sheet: SampleSheet,
    trait: TraitSettings,
    splits: SplitSettings,
    seed: int,
) -> list[str]:
    reading = read_trait(sheet, trait)
    everyone = with_trait(matched, reading.table)
    kept = everyone[everyone["reason"].isna()]
    read_covariates(reading.sheet, trait, kept["sample"])
    fixed = read_fixed_roles(sheet, splits.column, kept["sample"]) if splits.column else None
    draw_splits(
        kept, no_relatives(), splits.model_copy(update={"count": min(splits.count, 2)}), seed, fixed
    )

    lines = [
        "Genotyped but left out: "
        f"{count_reasons(everyone.loc[everyone['reason'] != NOT_GENOTYPED, 'reason'])}.",
        f"Going to QC: {trait_of(kept).described} in {counted(kept['cohort'].nunique(), 'cohort')}.",
    ]
    if len(one_class := one_class_cohorts(kept)):
        lines.append(
            f"{one_class.sum(axis=None):,} people are in cohorts of only cases or only controls "
            f"({examples(one_class.index)}). Cohort is adjusted for, so they teach nothing."
        )
    return lines


def check_bgen(genotypes: list[Path], ref: str) -> str:
    return (
        "BGEN does not say which allele is REF, so the one that is mostly the commoner is taken, or else "
        "the first. State it with `import.bgen_ref`.\n"
    ) * (ref == "auto" and any(map(is_bgen, genotypes)))


def check_gene_tests(
    genotypes: list[Path],
    consequences: list[Path],
    has_gtf: bool,
    build: str,
    settings: GeneTestSettings,
    bgen_ref: str = "auto",
) -> str:
    """What the gene tests will rest on, and what to supply if that is too little."""
    if not settings.enabled:
        return ""
    if consequences:
        fields = [checked_field(path, build, settings.scores) for path in consequences]
        kinds = dict.fromkeys(field.key if field else "a table" for field in fields)
        return f"Gene tests: by the consequences ({', '.join(kinds)}) of {counted(len(fields), 'file')}.\n"
    if settings.masks:
        raise InputError(
            "gene_tests.masks needs `annotation.consequences`, or genotype files that have them."
        )
    now = "on all rare variants within each gene, which is weak" if has_gtf else "none"
    each = " (once for each file)" * (len(genotypes) > 1 and is_plink(genotypes[0]))
    return (
        f"Gene tests: {now}. For an array, nothing need be done. For sequenced people, set "
        "`annotation.consequences`. With the genome and "
        f"Ensembl's GFF3 of this build, and chromosomes named alike, this makes it{each}:\n"
        f"  {annotating_command(genotypes, bgen_ref)}\n"
    )
