"""Classifiers on more and more of the best-ranked variants, against the count of APOE e4."""

from dataclasses import replace

import numpy as np
import pandas as pd

from snplearn.arrays import Floats, Indices
from snplearn.evaluation.metrics import measure_scores
from snplearn.genotypes.apoe import allele_count
from snplearn.methods import registry
from snplearn.methods.calibration import calibrate
from snplearn.methods.view import View
from snplearn.parallel import parallel
from snplearn.stats.roc import auc
from snplearn.studies.context import Context

E4 = "e4 count"


def run(context: Context) -> pd.DataFrame:
    """`validation_auc` is there to choose a size by, since choosing on test people flatters it."""
    cohort, settings = context.study.cohort, context.settings
    views = context.best(context.views(settings["splits"]), max(settings["sizes"]))
    e4 = allele_count(cohort.people["apoe"], "e4")

    def trial(choice: tuple[View, str, int]) -> dict[str, object]:
        view, name, top = choice
        people = np.r_[view.validation.people, view.test]
        if name == E4:
            scores = _by_e4(view, e4.fillna(e4.mean()).to_numpy(), people)
        else:
            model = registry.load(name)
            fitted = model.fit(replace(view, places=view.places[:top]), context.config[name])
            scores = model.score(fitted.weights, view.genotypes.take(fitted.places).of(people))
        checking, tested = np.split(scores, [len(view.validation.people)])
        row = {"model": name, "top": top, "split": view.split}
        row["validation_auc"] = auc(checking, view.validation.status == 1)
        return row | measure_scores(cohort, view.test, tested)

    sizes = np.unique(np.minimum(settings["sizes"], min(len(view.places) for view in views)))
    choices = [
        (view, name, int(top)) for name in settings["models"] for top in sizes for view in views
    ]
    choices += [(view, E4, 0) for view in views if e4.notna().any()]
    return pd.DataFrame(parallel(trial, choices, context.threads, "top_sweep"))


def _by_e4(view: View, copies: Floats, people: Indices) -> Floats:
    intercept, slope = calibrate(view, copies[view.validation.people])
    log_odds: Floats = intercept + slope * copies[people]
    return log_odds
