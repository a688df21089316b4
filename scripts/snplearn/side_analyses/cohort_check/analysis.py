"""How well a network names a person's cohort from the variants that the classifier uses."""

import numpy as np
import pandas as pd
import torch

from snplearn.core.arrays import Indices
from snplearn.methods.mlp.settings import MlpSettings
from snplearn.methods.running import each_split
from snplearn.methods.view import View
from snplearn.networks.batch import Stopping
from snplearn.networks.device import tensor
from snplearn.networks.losses import class_loss
from snplearn.networks.perceptron import Examples, Perceptron
from snplearn.side_analyses.cohort_check.settings import CohortCheckSettings
from snplearn.side_analyses.context import Context
from snplearn.stats.coding import centred, mean_dosage


def run(context: Context, settings: CohortCheckSettings) -> pd.DataFrame:
    mlp = context.methods["mlp"].settings_as(MlpSettings)
    cohort, names = pd.factorize(context.study.participants.samples["cohort"], sort=True)
    columns = ["split", "cohorts", "accuracy", "chance", "largest_cohort"]
    if len(names) < 2:
        return pd.DataFrame(columns=columns)

    def check(view: View) -> list[float]:
        genotypes = view.genotypes.take(view.places)
        mean = mean_dosage(genotypes.for_people(view.fit.people).exact())

        def examples(people: Indices) -> Examples:
            inputs = tensor(centred(genotypes.for_people(people).exact(), mean))
            return Examples(inputs, torch.from_numpy(cohort[people]), tensor([0]), class_loss)

        network = Perceptron([len(view.places), *mlp.hidden, len(names)])
        start, decay = network.start(view.random())[None], tensor([mlp.weight_decay])
        training, validation = examples(view.fit.people), examples(view.validation.people)
        weights, *_ = network.train(
            start, training, validation, decay, 0 * decay, Stopping(mlp.epochs, mlp.patience)
        )
        named = network.outputs(weights, examples(view.test).inputs)[0].argmax(dim=0).numpy()
        sizes = np.bincount(cohort[view.test])
        seen = int(np.count_nonzero(sizes))
        return [
            view.split,
            seen,
            np.mean(named == cohort[view.test]),
            1 / seen,
            sizes.max() / sizes.sum(),
        ]

    views = context.select(context.views(settings.splits), mlp)
    return pd.DataFrame(each_split(check, views, context.threads).values(), columns=columns)
