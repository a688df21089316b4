"""The classifier's test results against the number of training people."""

from dataclasses import replace

import numpy as np
import pandas as pd

from snplearn.evaluation.metrics import measure_scores
from snplearn.methods import mlp
from snplearn.methods.running import each_split
from snplearn.methods.view import Part, View
from snplearn.studies.context import Context, renumbered


def run(context: Context) -> pd.DataFrame:
    """Variants are chosen afresh at each size, or the small sizes would profit from the large."""
    settings = context.config["mlp"]
    trials = [
        (view, share)
        for view in context.views(context.settings["splits"])
        for share in context.settings["shares"]
    ]
    views = [
        replace(
            view,
            fit=_thinned(view, view.fit, share),
            validation=_thinned(view, view.validation, share),
        )
        for view, share in trials
    ]

    def trial(view: View) -> dict[str, float]:
        fitted = mlp.fit(view, settings)
        scores = mlp.score(fitted.weights, view.genotypes.take(fitted.places).of(view.test))
        size = len(view.fit.people) + len(view.validation.people)
        return {"training_people": size} | measure_scores(context.study.cohort, view.test, scores)

    views = context.select(renumbered(views), settings["select"], settings["top"])
    table = pd.DataFrame(
        [(view.split, share) for view, share in trials], columns=["split", "share"]
    )
    return table.join(pd.DataFrame(each_split(trial, views, context.threads)))


def _thinned(view: View, part: Part, share: float) -> Part:
    """Nested samples that keep the share of cases."""
    order = view.random("order").permutation(len(part.people))
    classes = [order[part.status[order] == status] for status in (0, 1)]
    return part.take(np.sort(np.concatenate([c[: max(round(share * len(c)), 2)] for c in classes])))
