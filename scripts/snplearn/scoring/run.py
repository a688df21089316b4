"""Scoring from files to tables, for the `predict` target and the command alike."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from snplearn.cohort.phenotypes import Phenotypes
from snplearn.errors import InputError
from snplearn.scoring.models import load_models
from snplearn.scoring.new_cohort import NewCohort, open_cohort
from snplearn.scoring.predict import Matched, predict
from snplearn.tables import read_table


def score_files(
    genotypes: Sequence[Path],
    models_folder: Path,
    config: dict[str, Any],
    scratch: Path,
    threads: int,
    study: Mapping[str, Any] | None = None,
) -> dict[str, pd.DataFrame]:
    """The tables of new_samples/. With the files of the `study`, the new cohort also tests it."""
    models, reference = load_models(models_folder)
    build, settings = models[0].build, config["predict"]
    if settings.get("build", build) != build:
        raise InputError(
            f"The new genotypes are said to be in {settings['build']}, but the models in "
            f"{models_folder} are for {build}. Lift the genotypes over to {build}, or correct the build."
        )
    wanted = [model.variants for model in models] + ([reference.markers] if reference else [])
    with open_cohort(genotypes, build, scratch, threads, config["import"]) as cohort:
        tables = predict(
            models,
            reference,
            cohort,
            Matched.of(cohort, wanted, settings["absent"]),
            settings,
            threads,
        )
        return tables | (_validate(tables, cohort, study, config, threads) if study else {})


def _validate(
    tables: dict[str, pd.DataFrame],
    cohort: NewCohort,
    study: Mapping[str, Any],
    config: dict[str, Any],
    threads: int,
) -> dict[str, pd.DataFrame]:
    # These take most of a second to import, which plain scoring is spared.
    from snplearn.cohort.study import kept_people
    from snplearn.genotypes.store import Store
    from snplearn.scoring import validation

    hits, markers = read_table(study["hits"]), pd.read_parquet(study["markers"])
    studied, settings = kept_people(study["people"])["sample"], config["predict"]
    wanted = [markers["variant"].tolist(), validation.hit_variants(hits)]
    matched = Matched.of(cohort, wanted, settings["absent"])
    outside, reasons = validation.outside_people(
        cohort.samples,
        Phenotypes.like(config["phenotypes"], settings["phenotypes"]),
        matched,
        studied,
        Store(study["store"]).genotypes(studied),
        markers,
        config,
        threads,
    )
    return {
        "samples": tables["samples"].assign(validates=reasons.isna(), reason=reasons),
        "metrics": validation.outside_metrics(tables["predictions"], outside),
        "hits": validation.retest_hits(hits, matched, outside),
    }
