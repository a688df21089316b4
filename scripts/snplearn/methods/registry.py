"""Every method, by name. Its code is the module of that name in this package.

A ranker has `rank(views, settings, depth)`. A model has `fit(view, settings)` and
`score(weights, genotypes)`. A score has `assess(view, settings)` and `summarise(tables, variants,
people)`. See `view.py` for what they get and give.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType


@dataclass(frozen=True, kw_only=True)
class Method:
    ranks: bool = False
    fits: bool = False
    scores: tuple[str, ...] = ()  # the tables that it writes, its own name first
    builds_on: tuple[str, ...] = ()  # models; a score runs whenever they do
    stacks: bool = False  # builds on every other configured model
    needs: tuple[str, ...] = ()  # keys of `annotation`
    adjusts: bool = True  # whether it needs covariates, cohort and PCs
    gpu: bool = False  # whether it heeds `device`
    by_variants: bool = False  # a ranker whose jobs share out the variants, not the splits
    passes: int = 0  # of a ranker's `scan(view, settings, step, shard)`, each in jobs of its own
    linear: bool = False  # a model that `logistic.score` scores


GO = ("genes", "ontology", "gene_terms")

METHODS = {
    "fisher": Method(ranks=True, adjusts=False, by_variants=True),
    "gwas": Method(ranks=True, by_variants=True),
    "screen": Method(ranks=True),
    "swat": Method(ranks=True, scores=("swat", "swat_fragments"), passes=3, gpu=True),
    "logistic": Method(fits=True, linear=True),
    "mlp": Method(fits=True, gpu=True),
    "stepwise": Method(fits=True),
    "xgboost": Method(fits=True, gpu=True),
    "forest": Method(fits=True, gpu=True),
    "cnn": Method(fits=True, gpu=True),
    "mbmdr": Method(fits=True),
    "gennet": Method(fits=True, needs=GO),
    "prs": Method(fits=True, linear=True),
    "ensemble": Method(fits=True, stacks=True),
    "netsnp": Method(scores=("netsnp", "netsnp_spread", "netsnp_apoe"), gpu=True),
    "boruta": Method(scores=("boruta", "shap_interactions", "shap_umap"), builds_on=("xgboost",)),
    "gennet_paths": Method(scores=("gennet_paths",), builds_on=("gennet",), needs=GO),
}

# Side analyses, in snplearn.studies, each with the methods whose settings it uses.
STUDIES: dict[str, list[str]] = {
    "qq": [],
    "cohort_check": ["mlp"],
    "learning_curve": ["mlp"],
    "simulated_diseases": ["netsnp"],
    "window_study": ["swat"],
    "top_sweep": [],
}
# What is asked of the hits, with the annotation that makes each run. `scores` asks for the last.
FOLLOW_UPS = {
    "replication": ("replication",),
    "go_enrichment": GO,
    "set_enrichment": ("genes", "gene_sets"),
    "interactions": (),
}
# These nominate for confirmation whatever else is configured.
BASELINES = ["gwas", "fisher", "screen"]

DEFAULT_RANKER = "gwas"
RANKERS = [name for name, method in METHODS.items() if method.ranks]
MODELS = [name for name, method in METHODS.items() if method.fits]
SCORES = [name for name, method in METHODS.items() if method.scores]


def module_name(method: str) -> str:
    return f"snplearn.{'studies' if method in STUDIES else 'methods'}.{method}"


def load(method: str) -> ModuleType:
    """Import a method only when it is used: most of them take seconds to load."""
    return import_module(module_name(method))
