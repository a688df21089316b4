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
    scores: bool = False
    adjusts: bool = True  # whether it needs covariates, cohort and PCs


METHODS = {
    "fisher": Method(ranks=True, adjusts=False),
    "logistic": Method(fits=True),
    "mlp": Method(fits=True),
    "netsnp": Method(scores=True),
}

# Side analyses, in snplearn.studies, each with the methods that it runs.
STUDIES: dict[str, list[str]] = {
    "qq": [],
    "cohort_check": ["mlp"],
    "learning_curve": ["mlp"],
    "simulated_diseases": ["netsnp"],
}
# These nominate for confirmation whatever else is configured.
BASELINES = ["fisher"]

DEFAULT_RANKER = "fisher"
RANKERS = [name for name, method in METHODS.items() if method.ranks]
MODELS = [name for name, method in METHODS.items() if method.fits]
SCORES = [name for name, method in METHODS.items() if method.scores]


def module_name(method: str) -> str:
    return f"snplearn.{'studies' if method in STUDIES else 'methods'}.{method}"


def load(method: str) -> ModuleType:
    """Import a method only when it is used: most of them take seconds to load."""
    return import_module(module_name(method))
