"""The results that only some configs give, by name."""

from pathlib import Path

from snplearn.core.destinations import FAMILY_RISK, NEW_SAMPLES, VALIDATION_TABLES, made_from_config
from snplearn.genotypes.files import STORE_SUFFIXES, store_path
from snplearn.methods.registry import METHODS
from snplearn.workflow import plan
from snplearn.workflow.config import Config
from snplearn.workflow.setup import Setup

NEW_SAMPLES_FOLDER, FAMILY_FOLDER = "results/new_samples", "results/family_risk"
OVERLAP, TYPED_APOE = "results/qc/overlap.tsv", "results/qc/apoe.tsv"
HERITABILITY = "results/association/heritability.tsv"
_OPTIONAL_FOLDERS = ("studies", "scores", "biology", "traits")


def ranking_tables() -> dict[str, str]:
    """The path of each ranker's table, for those that have one."""
    return {
        name: f"results/association/{spec.ranks.table}.tsv"
        for name, spec in METHODS.items()
        if spec.ranks and spec.ranks.table
    }


def explainer_tables(name: str) -> dict[str, str]:
    explains = METHODS[name].explains
    assert explains
    return {table: f"results/scores/{table}.tsv" for table in explains.tables}


def track_tables(config: Config) -> dict[str, str]:
    """The path of each explainer's table that locus plots show."""
    specs = {name: METHODS[name].explains for name in plan.explainers(config)}
    return {
        name: explainer_tables(name)[spec.tables[0]]
        for name, spec in specs.items()
        if spec and spec.track
    }


def follow_up_tables(config: Config) -> dict[str, str]:
    """What is asked of the hits: whatever the annotation allows, and `scores` asks for."""
    annotation = config.annotation
    wanted = {
        "biology/replication": annotation.replication,
        "biology/go_enrichment": not annotation.lacking_for_ontology(),
        "biology/set_enrichment": annotation.genes and annotation.gene_sets,
        "scores/interactions": "interactions" in config.scores,
    }
    return {Path(name).name: f"results/{name}.tsv" for name, given in wanted.items() if given}


def optional_tables(config: Config) -> dict[str, str]:
    """The paths of the optional tables that the report reads."""
    tables = {name: f"results/studies/{name}.tsv" for name in config.studies} | follow_up_tables(
        config
    )
    for name in plan.explainers(config):
        tables |= explainer_tables(name)
    if config.phenotypes and config.phenotypes.outcomes:
        tables |= {name: f"results/traits/{name}.tsv" for name in ("slopes", "boxes")}
    if config.association.mixed_model:
        tables["heritability"] = HERITABILITY
    return tables | (
        {"typed_apoe": TYPED_APOE} if config.phenotypes and config.phenotypes.apoe else {}
    )


def new_sample_tables(config: Config) -> dict[str, str]:
    names = (
        name for name in NEW_SAMPLES if config.predict.phenotypes or name not in VALIDATION_TABLES
    )
    return {name.partition(".")[0]: f"{NEW_SAMPLES_FOLDER}/{name}" for name in names}


def is_unwanted(setup: Setup, output: str) -> bool:
    """Whether the config no longer gives this result. A config with no study spares a study's."""
    config, path = setup.config, Path(output)
    folder, is_study = str(path.parent), bool(config.genotypes and config.phenotypes)
    if path.parent == store_path("").parent:
        # A store that is used where it lies may be the only copy, of its other parts too.
        if not setup.parts or any(each.parent == path.parent for each in setup.parts.values()):
            return False
        return not any(
            path == each.with_suffix(end) for each in setup.store for end in STORE_SUFFIXES
        )
    if folder == NEW_SAMPLES_FOLDER:
        return (
            (path.name in VALIDATION_TABLES and not config.predict.phenotypes)
            if config.predict.genotypes
            else is_study
        )
    if folder == FAMILY_FOLDER:
        is_risk = path.name in (*FAMILY_RISK, made_from_config(FAMILY_RISK))
        return is_study and not (
            config.family_risk.pedigree if is_risk else config.family_risk.validation
        )
    if output == OVERLAP:
        return is_study and not config.predict.genotypes
    optional = path.parent.name in _OPTIONAL_FOLDERS or output in (TYPED_APOE, HERITABILITY)
    return is_study and optional and output not in optional_tables(config).values()
