"""What the tree models share: XGBoost on the trait's residual, saved as plain bytes."""

import json
from typing import Any

import numpy as np
import xgboost
from scipy.sparse import csr_array

from snplearn.association.units import Ranking
from snplearn.core.arrays import Array, Floats, Weights
from snplearn.core.errors import InputError
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.calibration import calibrate
from snplearn.methods.results import Fitted
from snplearn.methods.tree_averaging import output_of
from snplearn.methods.view import View

SHAP_PEOPLE = 2000
# Calls need three bins. The rest are for dosages.
BINS = 16


def features(genotypes: Genotypes) -> Array:
    """Dense (people, variants) dosages with NaN for missing: in a sparse matrix, 0 would be missing."""
    return np.ascontiguousarray(genotypes.dosages().T)


def training_matrix(
    view: View, values: Array | csr_array, labels: Floats
) -> xgboost.QuantileDMatrix:
    """Calls are cut halfway between them, which spares the search for quantiles and suits dosages later."""
    cuts = np.tile(np.array([[0], [0.5], [1.5]], np.float32), values.shape[1])
    like = (
        None
        if view.genotypes.reader.has_dosages
        else xgboost.QuantileDMatrix(cuts, max_bin=BINS, nthread=1)
    )
    return xgboost.QuantileDMatrix(values, labels, max_bin=BINS, nthread=view.threads, ref=like)


def parameters(view: View, *item: str | int, **chosen: Any) -> dict[str, Any]:
    seed = int(view.random("trees", *item).integers(2**31))
    fixed = {
        "objective": "reg:squarederror",
        "tree_method": "hist",
        "max_bin": BINS,
        "base_score": 0.0,
    }
    return fixed | {"nthread": view.threads, "seed": seed, "device": _device(view.device)} | chosen


def _device(setting: str) -> str:
    if setting == "cpu" or (setting == "auto" and not xgboost.build_info()["USE_CUDA"]):
        return "cpu"
    if not xgboost.build_info()["USE_CUDA"]:
        raise InputError(
            "device is cuda, but this XGBoost is built for the CPU alone. Install its full build "
            "(docs/cluster.md), or set `device: auto`."
        )
    from snplearn.networks.device import torch_device  # XGBoost cannot say if there is a GPU

    return torch_device(setting).type


def shap_values(
    booster: xgboost.Booster, values: Array | csr_array, interactions: bool = False
) -> Array:
    """Per person, each variant's share of the output and then the bias. They sum to the output."""
    matrix = xgboost.DMatrix(values, nthread=1)
    return booster.predict(matrix, pred_contribs=not interactions, pred_interactions=interactions)


def shap_people(view: View) -> Array:
    """The rows of the fit people that explanations use."""
    return np.sort(view.random("explained").permutation(len(view.fit))[:SHAP_PEOPLE])


def fitted(
    view: View, booster: xgboost.Booster, importance: Floats, chosen: dict[str, Any]
) -> Fitted:
    booster.set_param("device", "cpu")
    values = features(view.genotypes_of(view.validation))
    margin = output_of(booster, values, np.ones(values.shape[1], bool))
    weights = {
        "trees": np.frombuffer(booster.save_raw("ubj"), np.uint8),
        "tuned": np.frombuffer(json.dumps(chosen).encode(), np.uint8),
        "calibration": calibrate(view, margin),
        "mean": view.coarse_means(view.places),
    }
    return Fitted(view.places, weights, Ranking.by_importance(view.places, importance))


def load(weights: Weights, threads: int = 1) -> tuple[xgboost.Booster, dict[str, Any]]:
    """The trees, and the parameters that tuning chose."""
    booster = xgboost.Booster({"nthread": threads}, model_file=bytearray(weights["trees"]))
    return booster, json.loads(weights["tuned"].tobytes())


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    intercept, slope = weights["calibration"]
    values = features(genotypes)
    # Format 1 has no means, and was measured with a missing call on its tree's own branch.
    averaged = np.asarray(np.isnan(values).all(axis=0) | ("mean" in weights))
    log_odds: Floats = intercept + slope * output_of(load(weights)[0], values, averaged)
    return log_odds
