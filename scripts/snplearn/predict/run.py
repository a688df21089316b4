"""Scoring from files to tables, for the `predict` target and the command alike."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from snplearn.annotation.sources import annotated_among
from snplearn.core.arrays import MISSING, Indices
from snplearn.family.settings import FamilySettings
from snplearn.genotypes.lifting import read_chains
from snplearn.genotypes.settings import ImportSettings
from snplearn.predict.matched import Matched
from snplearn.predict.models import load_models
from snplearn.predict.new_cohort import NewCohort, open_cohort
from snplearn.predict.new_table import NewTable, ages_and_sexes
from snplearn.predict.other_builds import Target
from snplearn.predict.scores import predict
from snplearn.predict.settings import PredictSettings
from snplearn.samples.matching import match_samples
from snplearn.traits.settings import PhenotypeSettings, TraitSettings

Tables = dict[str, pd.DataFrame]
# Given the tables so far, the open cohort and its table, it returns more.
Validator = Callable[[Tables, NewCohort, NewTable], Tables]


@dataclass(frozen=True)
class NewFiles:
    genotypes: Sequence[Path]
    settings: PredictSettings
    masks: ImportSettings = field(
        default_factory=ImportSettings
    )  # those that are set win over the models'
    chains: Sequence[str | Path] = ()
    study: PhenotypeSettings | None = None
    family: FamilySettings | None = None  # if risk by age is wanted
    trait: TraitSettings | None = None  # that the models predict

    @contextmanager
    def opened(
        self,
        build: str,
        variants: pd.Series[str],
        rs_numbers: Indices,
        masks: dict[str, object],
        scratch: Path,
        threads: int,
    ) -> Iterator[tuple[NewCohort, NewTable | None]]:
        """In the `build` of the `variants` that are wanted."""
        # An absent variant can count as reference only if every variant could have been found.
        numbers = rs_numbers * (self.settings.absent != "reference")
        target = Target(
            build, variants, numbers, read_chains(self.chains, build), self.settings.build
        )
        own = ImportSettings.model_validate(masks | self.masks.model_dump(exclude_unset=True))
        with open_cohort(self.genotypes, target, scratch, threads, own) as cohort:
            cohort, table = (
                replace(cohort, absent=0 if self.settings.absent == "reference" else MISSING),
                None,
            )
            if self.settings.phenotypes:
                table = NewTable(self.settings.phenotypes, self.study, cohort.samples["sample"])
                match_samples(cohort.samples, table.sheet)
                if (typed := table.typed_apoe(build)) is not None:
                    cohort = cohort.with_typed_apoe(typed, build)
            yield cohort, table


def score_files(
    files: NewFiles,
    models_folder: Path,
    scratch: Path,
    threads: int,
    validate: Validator | None = None,
    study_consequences: Sequence[Path] = (),
) -> Tables:
    """The tables of new_samples/, by name."""
    models, reference, population = saved = load_models(models_folder)
    build, settings = models[0].build, files.settings
    burdens = {name: each for model in models for name, each in model.burdens.items()}
    wanted = [
        [name for name in model.variants if name not in burdens]
        if model.burdens
        else model.variants
        for model in models
    ]
    wanted += [model.outside.variants for model in models if model.outside]
    wanted += [reference.markers] if reference else []
    is_variant = ~population.variants.isin(burdens)
    sought = population.variants[is_variant].to_series(), population.rs_numbers[is_variant]
    with files.opened(build, *sought, models[0].masks, scratch, threads) as (cohort, table):
        matched = Matched.in_cohort(cohort, wanted)
        if burdens:
            from snplearn.predict.burdens import burden_calls

            own = list(map(Path, settings.consequences)) or annotated_among(files.genotypes)
            calls = burden_calls(
                list(burdens.values()),
                cohort,
                own or study_consequences,
                are_its_own=bool(own),
                build=build,
                threads=threads,
            )
            matched = matched.with_burdens(list(burdens), calls)
        tables = predict(saved, cohort, matched, settings, threads)
        if files.family:
            from snplearn.predict.risk_by_age import risk_by_age

            people = ages_and_sexes(cohort.samples, table, files.trait)
            tables["risk_by_age"] = risk_by_age(
                saved, tables, cohort, matched, people, files.family, threads
            )
        return tables | (validate(tables, cohort, table) if validate and table else {})
