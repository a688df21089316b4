"""Score a new cohort with every saved model."""

import logging
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from snplearn.core.arrays import Floats
from snplearn.genotypes.alleles import describe_overlap
from snplearn.methods.saved import SavedModel
from snplearn.predict.matched import Matched
from snplearn.predict.models import Saved
from snplearn.predict.new_cohort import NewCohort
from snplearn.predict.overlap import KEYS, Key, overlap_table
from snplearn.predict.raw_scores import Applied, raw_scores, standing
from snplearn.predict.reduction import Reduction, reductions
from snplearn.predict.reference import Reference
from snplearn.predict.settings import PredictSettings
from snplearn.traits.kinds import KINDS
from snplearn.traits.roles import FINAL
from snplearn.traits.trait import beside_score

log = logging.getLogger(__name__)

LEAST_CALL_RATE = 0.5  # of a model's variants that the files have
FEW_CALLS = "too few calls"


def predict(
    saved: Saved, cohort: NewCohort, matched: Matched, settings: PredictSettings, threads: int
) -> dict[str, pd.DataFrame]:
    """predictions, predictions_by_split, samples, variants and overlap."""
    applied = Applied.each_of(saved.models, matched)
    chosen = standing(applied)
    used = np.unique(np.concatenate([each.all_rows for each in applied]))
    matched, (overall, *rates) = matched.call_rates(
        [used, *(each.all_rows for each in chosen)], threads
    )
    fits: dict[Key, list[tuple[Applied, Reduction]]] = {}
    has_calls: dict[Key, Any] = {}
    for each, reduction, rate in zip(
        chosen, reductions(chosen, matched, saved.population, threads), rates, strict=True
    ):
        fits.setdefault(each.key, []).append((each, reduction))
        has_calls[each.key] = has_calls.get(each.key, True) & (rate >= LEAST_CALL_RATE)
    overlap = overlap_table(fits, matched, cohort, settings)
    usable = list(overlap.loc[overlap["scored"], KEYS].itertuples(index=False, name=None))

    samples = _placed(
        cohort.samples[["sample"]].assign(call_rate=overall), saved.reference, matched, threads
    )
    pcs, kind = samples.filter(like="PC").fillna(0).to_numpy(), KINDS[saved.models[0].kind]
    scored = [each for each in applied if each.key in usable]
    scores = {
        (each.key, each.model.split): np.where(has_calls[each.key], own, np.nan)
        for each, own in zip(scored, raw_scores(scored, matched.genotypes, threads), strict=True)
    }
    predictions = []
    for key in usable:
        own = [
            (each.model, reduction, scores[key, each.model.split]) for each, reduction in fits[key]
        ]
        table = _rows(samples, key).assign(
            **_columns(own, saved.reference, pcs, settings.prevalence)
        )
        table = table.join(samples.filter(["outside_ancestry"]))
        predictions.append(
            table.assign(reason=pd.Series(FEW_CALLS, table.index, "str").mask(has_calls[key]))
        )
    by_split = [
        _rows(samples, key, split=split).assign(score=own, **beside_score(kind, own))
        for (key, split), own in scores.items()
        if split != FINAL
    ]
    if unscored := np.sum(~np.all([has_calls[key] for key in usable], axis=0)):
        log.warning(
            f"{unscored:,} people have too few calls for a score from some or all of the models."
        )
    log.info(
        f"Of the models' variants, the new files have {describe_overlap(matched.found(used))}."
    )
    return {
        "predictions": pd.concat(predictions),
        "predictions_by_split": pd.concat(by_split),
        "samples": samples[[*samples.columns.drop("call_rate"), "call_rate"]],
        "variants": matched.found(used)[["matched", "outcome"]].reset_index(),
        "overlap": overlap,
    }


def _rows(samples: pd.DataFrame, key: Key, **more: int) -> pd.DataFrame:
    return pd.DataFrame(dict(zip(KEYS, key, strict=True)) | more | {"sample": samples["sample"]})


def _placed(
    samples: pd.DataFrame, reference: Reference | None, matched: Matched, threads: int
) -> pd.DataFrame:
    if reference is None:
        log.warning("With no study.safetensors beside the models, there are no percentiles or PCs.")
        return samples
    markers = matched.rows_of(reference.markers)
    samples = samples.join(
        reference.ancestry(
            matched.genotypes.take(markers), matched.found(markers)["known"].to_numpy(), threads
        )
    )
    if outside := samples["outside_ancestry"].sum():
        log.warning(
            f"{outside:,} people lie outside the study's ancestry. Do not rely on their scores."
        )
    return samples


def _columns(
    fits: list[tuple[SavedModel, Reduction, Floats]],
    reference: Reference | None,
    pcs: Floats,
    prevalence: float,
) -> dict[str, Any]:
    """`score` is the model's own. The rest allow for what is absent, and for ancestry."""
    models, kind = [model for model, *_ in fits], KINDS[fits[0][0].kind]
    raw = np.array([score for *_, score in fits])
    if reference:
        scores = np.array([reference.levelled(*each, pcs) for each in fits])
        controls = [reduction.controls(reference.controls(model)) for model, reduction, _ in fits]
        percentile = np.where(
            np.isnan(raw[0]), np.nan, reference.percentiles(models[0], controls, scores)
        )
    else:
        scores = np.array(
            [reduction.intercept + reduction.slope * score for _, reduction, score in fits]
        )
        percentile = np.full(len(pcs), np.nan)
    columns: dict[str, Any] = {
        "score": raw.mean(axis=0),
        **{name: each.mean(axis=0) for name, each in beside_score(kind, scores).items()},
        "percentile": percentile,
    }
    if kind.has_cases:
        shares = np.array(
            [[reference.case_share(model) if reference else np.nan] for model in models]
        )
        at_prevalence = expit(scores - logit(shares) + logit(prevalence)).mean(axis=0)
        columns |= {"prevalence": prevalence, "probability_at_prevalence": at_prevalence}
    return columns | {"score_calibrated": scores.mean(axis=0)}
