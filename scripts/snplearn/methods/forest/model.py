"""A random forest, grown by XGBoost so that it is saved and scored like boosting."""

import numpy as np
import xgboost

from snplearn.methods import trees
from snplearn.methods.forest.settings import ForestSettings
from snplearn.methods.results import Fitted
from snplearn.methods.trees import score as score
from snplearn.methods.view import View

BOOTSTRAP_SHARE = 0.632  # of distinct people in a bootstrap sample


def fit(view: View, settings: ForestSettings) -> Fitted:
    """Importance is a variant's total gain."""
    chosen = {
        "num_parallel_tree": settings.trees,
        "max_depth": settings.depth,
        "min_child_weight": settings.leaf_size,
        "colsample_bynode": settings.variant_share,
        "subsample": BOOTSTRAP_SHARE,
        "learning_rate": 1,
        "reg_lambda": 0,
    }
    values = trees.features(view.genotypes_of(view.fit))
    training = trees.training_matrix(view, values, view.null.residual(view.fit))
    booster = xgboost.train(trees.parameters(view, **chosen), training, num_boost_round=1)
    gains = booster.get_score(importance_type="total_gain")
    importance = np.array([gains.get(f"f{column}", 0.0) for column in range(values.shape[1])])
    return trees.fitted(view, booster, importance, chosen)
