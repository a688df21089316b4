"""The classifier's test results against the number of training people."""

from dataclasses import replace

import numpy as np
import pandas as pd

from snplearn.evaluation.metrics import measure_scores
from snplearn.methods.mlp import model as mlp
from snplearn.methods.mlp.settings import MlpSettings
from snplearn.methods.running import each_split
from snplearn.methods.view import View
from snplearn.side_analyses.context import Context, renumbered
from snplearn.side_analyses.learning_curve.settings import LearningCurveSettings
from snplearn.traits.trait import Group


def run(context: Context, settings: LearningCurveSettings) -> pd.DataFrame:
    """Variants are chosen afresh at each size, or the small sizes would profit from the large."""
    network = context.methods["mlp"].settings_as(MlpSettings)
    trials = [(view, share) for view in context.views(settings.splits) for share in settings.shares]
    views = [
        replace(
            view,
            fit=_thinned(view, view.fit, share),
            validation=_thinned(view, view.validation, share),
        )
        for view, share in trials
    ]

    def trial(view: View) -> dict[str, float]:
        fitted = mlp.fit(view, network)
        scores = mlp.score(fitted.weights, view.genotypes.take(fitted.places).for_people(view.test))
        size = len(view.fit) + len(view.validation)
        return {"training_people": size} | measure_scores(
            context.study.participants, view.test, scores
        )

    views = context.select(renumbered(views), network)
    table = pd.DataFrame(
        [(view.split, share) for view, share in trials], columns=["split", "share"]
    )
    return table.join(pd.DataFrame(each_split(trial, views, context.threads).values()))


def _thinned(view: View, part: Group, share: float) -> Group:
    """Nested samples that keep each stratum's share."""
    order = view.random("order").permutation(len(part))
    classes = [order[part.trait.strata[order] == each] for each in np.unique(part.trait.strata)]
    return part.take(np.sort(np.concatenate([c[: max(round(share * len(c)), 2)] for c in classes])))
