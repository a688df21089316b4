"""Scoring from files to tables, for the `predict` target and the command alike."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from snplearn.annotation.sources import annotated_among
from snplearn.core.errors import InputError
from snplearn.genotypes.settings import ImportSettings
from snplearn.predict.models import load_models
from snplearn.predict.new_cohort import NewCohort, open_cohort
from snplearn.predict.scores import Matched, predict
from snplearn.predict.settings import PredictSettings

# Given the tables so far and the open cohort, it returns more.
Validator = Callable[[dict[str, pd.DataFrame], NewCohort], dict[str, pd.DataFrame]]


def score_files(
    genotypes: Sequence[Path],
    models_folder: Path,
    settings: PredictSettings,
    masks: ImportSettings,
    scratch: Path,
    threads: int,
    validate: Validator | None = None,
    study_consequences: Sequence[Path] = (),
) -> dict[str, pd.DataFrame]:
    """The tables of new_samples/, by name."""
    models, reference = load_models(models_folder)
    build = models[0].build
    if settings.build not in (None, build):
        raise InputError(
            f"The new genotypes are said to be in {settings.build}, but the models in "
            f"{models_folder} are for {build}. Lift the genotypes over to {build}, or correct the build."
        )
    burdens = {name: each for model in models for name, each in model.burdens.items()}
    wanted = [
        [name for name in model.variants if name not in burdens]
        if model.burdens
        else model.variants
        for model in models
    ]
    wanted += [model.outside.variants for model in models if model.outside]
    wanted += [reference.markers] if reference else []
    with open_cohort(genotypes, build, scratch, threads, masks) as cohort:
        matched = Matched.in_cohort(cohort, wanted, settings.absent)
        if burdens:
            from snplearn.predict.burdens import burden_calls

            own = list(map(Path, settings.consequences)) or annotated_among(genotypes)
            calls = burden_calls(
                list(burdens.values()),
                cohort,
                own or study_consequences,
                are_its_own=bool(own),
                build=build,
                threads=threads,
            )
            matched = matched.with_burdens(list(burdens), calls)
        tables = predict(models, reference, cohort, matched, settings, threads)
        return tables | (validate(tables, cohort) if validate else {})
