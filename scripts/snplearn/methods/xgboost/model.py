"""Gradient-boosted trees, tuned by random search (Bracher-Smith et al. 2025)."""

import math
from typing import Any

import numpy as np
import xgboost

from snplearn.core.arrays import Floats
from snplearn.methods import trees
from snplearn.methods.results import Fitted
from snplearn.methods.trees import score as score
from snplearn.methods.view import View
from snplearn.methods.xgboost.settings import XgboostSettings

TUNING_PEOPLE = 5000
# Random search halves its field after each of these numbers of rounds.
CULLS = [10, 20, 40, 80, 160]
_DRAWN = ["learning_rate", "max_depth", "colsample_bytree", "subsample", "min_child_weight"]


def fit(view: View, settings: XgboostSettings) -> Fitted:
    """Importance is the mean |SHAP| in fit people."""
    values, residual = trees.features(view.genotypes_of(view.fit)), view.null.residual(view.fit)
    if view.lessons:
        draw, rounds = _middle(view.lessons.choices)
        training = trees.training_matrix(view, values, residual)
        booster = xgboost.train(trees.parameters(view, **draw), training, rounds)
        return trees.fitted(view, booster, np.zeros(len(view.places)), draw)
    # XGBoost predicts 40 times as fast from this as from quantiles.
    validation = xgboost.DMatrix(
        trees.features(view.genotypes_of(view.validation)),
        view.null.residual(view.validation),
        nthread=view.threads,
    )

    def trials(rows: Any, draws: list[dict[str, Any]]) -> list[Trial]:
        training = trees.training_matrix(view, values[rows], residual[rows])
        return [Trial(view, draw, training, validation, settings) for draw in draws]

    whole = len(values) <= TUNING_PEOPLE
    rows = slice(None) if whole else view.random("tuning").permutation(len(values))[:TUNING_PEOPLE]
    field = trials(rows, [_draw(view, index) for index in range(settings.draws)])
    best = _search(field, settings.rounds)
    if not whole:
        (best,) = trials(slice(None), [best.draw])
    best.grow(settings.rounds)
    booster = best.booster[: int(np.argmin(best.errors)) + 1]
    view.choices.update(best.draw, rounds=booster.num_boosted_rounds())
    shap = trees.shap_values(booster, values[trees.shap_people(view)])[:, :-1]
    return trees.fitted(view, booster, np.abs(shap).mean(axis=0), best.draw)


def _draw(view: View, index: int) -> dict[str, Any]:
    """The first draw is the small, quick trees that suit most studies."""
    rng = view.random("draw", index)
    rate, depth = np.exp(rng.uniform(np.log(0.01), np.log(0.3))), rng.integers(2, 9)
    return {
        "learning_rate": float(rate) if index else 0.1,
        "max_depth": int(depth) if index else 2,
        "colsample_bytree": float(rng.uniform(0.5, 1)),
        "subsample": 0.7,
        "min_child_weight": 10,
    }


def _middle(choices: dict[str, Floats]) -> tuple[dict[str, Any], int]:
    """The splits' median draw, and the rounds in which it goes as far as they did."""
    draw = {name: float(np.median(choices[name])) for name in _DRAWN}
    distance = np.median(choices["rounds"] * choices["learning_rate"])
    draw["max_depth"] = int(draw["max_depth"])
    return draw, math.ceil(distance / draw["learning_rate"])


class Trial:
    """A booster that can be grown further, with its validation error after each round."""

    def __init__(
        self,
        view: View,
        draw: dict[str, Any],
        training: Any,
        validation: Any,
        settings: XgboostSettings,
    ) -> None:
        self.draw, self._patience = draw, settings.patience
        self._training, self._validation = training, validation
        self.booster = xgboost.Booster(trees.parameters(view, **draw), [training, validation])
        self.booster.set_param(
            "seed_per_iteration", "true"
        )  # trials take turns on one random stream
        self.errors: list[float] = []

    def grow(self, rounds: int) -> None:
        while len(self.errors) < rounds and not self._has_stopped():
            self.booster.update(self._training, len(self.errors))
            self.errors.append(float(self.booster.eval(self._validation).rpartition(":")[2]))

    def projected_error(self) -> float:
        """The best error so far, or where its recent pace would take it in as many rounds again."""
        halfway = self.errors[(len(self.errors) - 1) // 2]
        return min(*self.errors, self.errors[-1] - 2 * (halfway - self.errors[-1]))

    def _has_stopped(self) -> bool:
        return (
            bool(self.errors)
            and len(self.errors) - 1 - int(np.argmin(self.errors)) >= self._patience
        )


def _search(field: list[Trial], most_rounds: int) -> Trial:
    for rounds in CULLS:
        if len(field) > 2:
            for trial in field:
                trial.grow(min(rounds, most_rounds))
            field = sorted(field, key=Trial.projected_error)[: (len(field) + 1) // 2]
    for trial in field:
        trial.grow(most_rounds)
    return min(field, key=lambda trial: min(trial.errors))
