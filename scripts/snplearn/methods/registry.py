"""Every method, by name. Its code is the module of that name in this package.

A ranker has `rank(views, settings, depth)`. A model has `fit(view, settings)` and
`score(weights, genotypes)`. See `view.py` for what they get and give.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType


@dataclass(frozen=True, kw_only=True)
class Method:
    ranks: bool = False
    fits: bool = False
    adjusts: bool = True  # whether it needs covariates, cohort and PCs


METHODS = {
    "fisher": Method(ranks=True, adjusts=False),
    "logistic": Method(fits=True),
    "mlp": Method(fits=True),
}

DEFAULT_RANKER = "fisher"
RANKERS = [name for name, method in METHODS.items() if method.ranks]
MODELS = [name for name, method in METHODS.items() if method.fits]


def module_name(method: str) -> str:
    return f"snplearn.methods.{method}"


def load(method: str) -> ModuleType:
    """Import a method only when it is used: most of them take seconds to load."""
    return import_module(module_name(method))
