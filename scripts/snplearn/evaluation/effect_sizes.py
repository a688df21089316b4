"""What a step in a score means, and how well it is calibrated: in all test people, and by ancestry."""

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from snplearn.association.heritability import liability_factor
from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Floats, Indices
from snplearn.evaluation.metrics import KEYS
from snplearn.stats.influence import correlation
from snplearn.stats.linear import residual_score, with_intercept
from snplearn.stats.roc import Z_95
from snplearn.traits.study import Participants
from snplearn.traits.trait import Group, Trait

EVERYONE = "all"
FEWEST_INFORMATIVE = 5


def effect_sizes(
    predictions: pd.DataFrame, participants: Participants, ancestry: Indices, prevalence: float
) -> pd.DataFrame:
    """`ancestry` numbers each participant's group from 1."""
    numbers = np.unique(ancestry)
    groups = {EVERYONE: ancestry > 0} | {
        str(each): ancestry == each for each in numbers if len(numbers) > 1
    }
    rows = []
    for split, tested in predictions.groupby("split"):
        for name, members in groups.items():
            own = tested[members[tested["person"]]]
            group = participants.group(own["person"].unique())
            if not len(group) or group.trait.informative < FEWEST_INFORMATIVE:
                continue
            group = group.for_training(np.arange(len(group)))
            risk = NullModel(group).offset(group)
            for (model, snp_set), score in own.groupby(KEYS[:2], sort=False)["score"]:
                keys = dict(zip([*KEYS, "ancestry"], (model, snp_set, split, name), strict=True))
                rows.append(
                    keys | group.trait.counts | _sizes(group, risk, score.to_numpy(), prevalence)
                )
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=[*KEYS, "ancestry"])


def _sizes(group: Group, risk: Floats, score: Floats, prevalence: float) -> dict[str, float]:
    """`risk` is what the covariates predict."""
    trait, kind = group.trait, group.trait.kind
    adjusted = residual_score(score, group.covariates)
    place = (pd.Series(adjusted).rank().to_numpy() - 0.5) / len(score)
    compared = (place > 0.9) | (np.abs(place - 0.5) < 0.1)
    effects = {
        "per_sd": _effect(trait, adjusted / (adjusted.std() or 1), risk),
        "top_tenth": _effect(trait.take(compared), 1.0 * (place[compared] > 0.9), risk[compared]),
    }
    row = {
        f"{kind.effect}_{name}{end}": float(
            kind.shown(np.clip(value, -700, 700) if kind.no_effect else value)
        )
        for name, values in effects.items()
        for end, value in zip(("", "_low", "_high"), values, strict=True)
    }
    spread = score.std() or 1
    row["calibration_slope"] = _effect(trait, (score - score.mean()) / spread)[0] / spread
    if not kind.has_cases:
        return row
    r2 = max(correlation(score, trait.values, group.covariates).value, 0) ** 2
    return row | {
        "brier": float(np.mean((trait.values - expit(score)) ** 2)),
        "prevalence": prevalence,
        "r2_liability": liability_r2(r2, float(trait.values.mean()), prevalence),
    }


def _effect(trait: Trait, term: Floats, *given: Floats) -> Floats:
    """By Firth's method, with its 95% interval."""
    if len(np.unique(term)) < 2 or not trait.informative:
        return np.full(3, np.nan)
    fit = trait.regress(
        with_intercept(np.column_stack([*given, term])), firth=True, ridge=1e-6, tolerance=1e-6
    )
    ends: Floats = trait.unit * (
        fit.coefficients[-1] + Z_95 * fit.standard_errors[-1] * np.array([0, -1, 1])
    )
    return ends


def liability_r2(observed: float, case_share: float, prevalence: float) -> float:
    """Lee et al. 2012, which allows for cases being oversampled."""
    threshold = -ndtri(prevalence)
    density = np.exp(-(threshold**2) / 2) / np.sqrt(2 * np.pi)
    factor = liability_factor(case_share, prevalence)
    shift = density / prevalence * (case_share - prevalence) / (1 - prevalence)
    return float(observed * factor / (1 + observed * factor * shift * (shift - threshold)))
