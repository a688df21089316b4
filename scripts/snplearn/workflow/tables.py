"""The results that only some configs give, by name."""

import re
from collections.abc import Iterable
from pathlib import Path

from snplearn.core.destinations import (
    FAMILY_RISK,
    NEW_SAMPLES,
    RISK_BY_AGE,
    VALIDATION_TABLES,
    made_from_config,
)
from snplearn.core.paths import BY_TRAIT, RESULTS, WORK
from snplearn.genotypes.files import STORE_SUFFIXES, store_path
from snplearn.methods.registry import METHODS
from snplearn.workflow import plan
from snplearn.workflow.config import Config
from snplearn.workflow.setup import Setup

FAMILY_FOLDER = "results/family_risk"
OVERLAP, TYPED_APOE = "results/qc/overlap.tsv", "results/qc/apoe.tsv"
PUBLISHED_SUMS = "results/published/{score}.tsv"
HERITABILITY = "association/heritability.tsv"
ACROSS_TRAITS = {name: f"results/{name}.tsv" for name in ("traits", "shared_loci")}
_OPTIONAL_FOLDERS = ("studies", "scores", "biology", "traits", "outside")
_SHARED = ("work", "qc", "check.txt", "report.html", "figures")


def ranking_tables(config: Config, rankers: Iterable[str] | None = None) -> dict[str, str]:
    """The path of each ranker's table, for those that have one. By default, the rankers that run."""
    specs = {name: METHODS[name].ranks for name in rankers or plan.rankers(config)}
    return {
        name: f"{config.folder()}/association/{ranks.table}.tsv"
        for name, ranks in specs.items()
        if ranks and ranks.table
    }


def call_tables(config: Config) -> dict[str, str]:
    """What calling people cases or controls is worth."""
    names = {"quantiles": "accuracy_by_quantile", "predictive_values": "predictive_values"}
    return {key: f"{config.folder()}/classifier/{name}.tsv" for key, name in names.items()}


def gene_tables(config: Config) -> dict[str, str]:
    names = {
        "gene_results": "genes.tsv",
        "gene_tests": "gene_tests.tsv.gz",
        "gene_variants": "gene_variants.tsv",
    }
    return {key: f"{config.folder()}/association/{name}" for key, name in names.items()}


def outside_tables(config: Config) -> dict[str, str]:
    names = {"outside_variants": "variants.tsv.gz", "outside_loci": "loci.tsv"}
    return {key: f"{config.folder()}/outside/{name}" for key, name in names.items()}


def explainer_tables(config: Config, name: str) -> dict[str, str]:
    explains = METHODS[name].explains
    assert explains
    return {table: f"{config.folder()}/scores/{table}.tsv" for table in explains.tables}


def track_tables(config: Config) -> dict[str, str]:
    """The path of each explainer's table that locus plots show."""
    specs = {name: METHODS[name].explains for name in plan.explainers(config)}
    return {
        name: explainer_tables(config, name)[spec.tables[0]]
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
    return {
        Path(name).name: f"{config.folder()}/{name}.tsv" for name, given in wanted.items() if given
    }


def discovery_tables(config: Config) -> dict[str, str]:
    """Those of the gene tests, the follow-up, the outside GWAS and of every explainer."""
    tables = follow_up_tables(config) | (gene_tables(config) if config.tests_genes else {})
    tables |= outside_tables(config) if config.outside.summary_statistics else {}
    for name in plan.explainers(config):
        tables |= explainer_tables(config, name)
    return tables


def optional_tables(config: Config) -> dict[str, str]:
    """The paths of the optional tables that one trait's report reads."""
    folder = config.folder()
    tables = {name: f"{folder}/studies/{name}.tsv" for name in config.studies} | discovery_tables(
        config
    )
    tables |= {Path(path).stem: path for path in ranking_tables(config).values()}
    if config.outcomes:
        tables |= {name: f"{folder}/traits/{name}.tsv" for name in ("slopes", "boxes")}
    if config.kind.has_cases:
        tables |= call_tables(config)
    if config.validates and config.predict.genotypes and plan.scores_own_models(config):
        tables |= {f"new_{name}": path for name, path in new_sample_tables(config).items()}
    if config.association.mixed_model:
        tables["heritability"] = f"{folder}/{HERITABILITY}"
    return tables | (
        {"typed_apoe": TYPED_APOE} if config.phenotypes and config.phenotypes.apoe else {}
    )


def new_samples_folder(config: Config) -> str:
    """Each trait's own models score into its folder. Others are of no trait of this study."""
    return f"{config.folder() if plan.scores_own_models(config) else RESULTS}/new_samples"


def new_sample_tables(config: Config) -> dict[str, str]:
    unwanted = [
        *VALIDATION_TABLES * (not config.validates),
        *RISK_BY_AGE * (not config.gives_risk_by_age),
    ]
    names = (name for name in NEW_SAMPLES if name not in unwanted)
    return {
        name.partition(".tsv")[0].replace(".", "_"): f"{new_samples_folder(config)}/{name}"
        for name in names
    }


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
    if named := re.match(rf"({RESULTS}|{WORK})/{BY_TRAIT}/([^/]+)/", output):
        if named[2] not in config.traits:
            return is_study
        config = setup.of_trait(named[2]).config
    if folder in (f"{RESULTS}/new_samples", f"{config.folder()}/new_samples"):
        if not config.predict.genotypes or folder != new_samples_folder(config):
            return is_study
        return path.name in NEW_SAMPLES and output not in new_sample_tables(config).values()
    if folder == FAMILY_FOLDER:
        is_risk = path.name in (*FAMILY_RISK, made_from_config(FAMILY_RISK))
        return is_study and not (
            config.family_risk.pedigree if is_risk else config.family_risk.validation
        )
    if folder == str(Path(PUBLISHED_SUMS).parent):
        return is_study and path.stem not in config.outside.scores
    if output == OVERLAP:
        return is_study and not config.predict.genotypes
    if output in ACROSS_TRAITS.values():
        return is_study and not config.traits
    if (
        config.traits
        and not named
        and path.is_relative_to(RESULTS)
        and path.parts[1] not in _SHARED
    ):
        return is_study
    optional = any(folder == f"{config.folder()}/{name}" for name in _OPTIONAL_FOLDERS)
    optional |= output in (
        TYPED_APOE,
        f"{config.folder()}/{HERITABILITY}",
        *gene_tables(config).values(),
    )
    return is_study and optional and output not in optional_tables(config).values()
