"""Every method, by the name of its folder."""

from snplearn.methods.spec import method_named

_NAMES = [
    "gwas",
    "fisher",
    "screen",
    "swat",
    "logistic",
    "mlp",
    "stepwise",
    "xgboost",
    "forest",
    "cnn",
    "mbmdr",
    "gennet",
    "prs",
    "ensemble",
    "netsnp",
    "boruta",
    "gennet_paths",
]

METHODS = {name: method_named(name) for name in _NAMES}
RANKERS = [name for name, method in METHODS.items() if method.ranks]
MODELS = [name for name, method in METHODS.items() if method.fits]
EXPLAINERS = [name for name, method in METHODS.items() if method.explains]
