"""Classifiers on more and more of the best-ranked variants, against the count of APOE e4."""

import numpy as np
import pandas as pd

from snplearn.core.arrays import Floats, Indices
from snplearn.core.parallel import parallel
from snplearn.evaluation.metrics import measure_scores
from snplearn.methods.calibration import calibrate
from snplearn.methods.running import narrowed
from snplearn.methods.view import View
from snplearn.side_analyses.context import Context
from snplearn.side_analyses.top_sweep.settings import TopSweepSettings

E4 = "e4 count"


def run(context: Context, settings: TopSweepSettings) -> pd.DataFrame:
    """Validation people are measured to choose a size by, since choosing on test people flatters it."""
    participants = context.study.participants
    views = narrowed(context.views(settings.splits), context.rankings, 1, max(settings.sizes))
    e4 = participants.samples["e4"]

    def trial(choice: tuple[View, str, int]) -> dict[str, object]:
        view, name, top = choice
        people = np.r_[view.validation.people, view.test]
        if name == E4:
            scores = _by_e4(view, e4.fillna(e4.mean()).to_numpy(), people)
        else:
            model = context.methods[name].spec.model()
            fitted = model.fit(
                narrowed([view], context.rankings, 1, top)[0], context.methods[name].settings
            )
            scores = model.score(
                fitted.weights, view.genotypes.take(fitted.places).for_people(people)
            )
        checking, tested = np.split(scores, [len(view.validation)])
        row = {"model": name, "top": top, "split": view.split}
        row[f"validation_{view.fit.trait.kind.measure}"] = view.validation.trait.discrimination(
            checking
        )
        return row | measure_scores(participants, view.test, tested)

    sizes = np.unique(np.minimum(settings.sizes, min(len(view.places) for view in views)))
    choices: list[tuple[View, str, int]] = [
        (view, name, int(top)) for name in settings.models for top in sizes for view in views
    ]
    choices += [(view, E4, 0) for view in views if e4.notna().any()]
    return pd.DataFrame(parallel(trial, choices, context.threads, "top_sweep"))


def _by_e4(view: View, copies: Floats, people: Indices) -> Floats:
    intercept, slope = calibrate(view, copies[view.validation.people])
    log_odds: Floats = intercept + slope * copies[people]
    return log_odds
