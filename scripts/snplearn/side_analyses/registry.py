"""Every side analysis, by the name of its folder."""

from snplearn.side_analyses.spec import analysis_named

_NAMES = [
    "qq",
    "cohort_check",
    "learning_curve",
    "simulated_diseases",
    "window_study",
    "top_sweep",
]

SIDE_ANALYSES = {name: analysis_named(name) for name in _NAMES}
