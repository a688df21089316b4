"""The phenotype table of a new cohort."""

import logging
from collections.abc import Collection

import numpy as np
import pandas as pd

from snplearn.core.cells import is_among
from snplearn.core.errors import examples
from snplearn.core.sheets import read_sheet
from snplearn.family.pedigree import OLDEST
from snplearn.predict.settings import NewPhenotypes
from snplearn.samples.matching import match_samples
from snplearn.samples.settings import SheetSettings
from snplearn.samples.sheet import SampleSheet
from snplearn.samples.typed_apoe import read_typed
from snplearn.traits.reading import read_trait
from snplearn.traits.settings import PhenotypeSettings, StatusColumns, TraitSettings

log = logging.getLogger(__name__)


class NewTable:
    """It takes the `study`'s settings, less the optional columns that it lacks."""

    def __init__(
        self, new: NewPhenotypes, study: PhenotypeSettings | None, genotyped: Collection[str]
    ) -> None:
        self._own = {key: value for key, value in new if value is not None and key != "age"}
        settings = (study or PhenotypeSettings.model_construct()).model_copy(update=self._own)
        self._has = read_sheet(settings.file, settings.id, "predict.phenotypes.id").has
        present = {
            key: name if self._has(name or "\0") else None
            for key in ("sex", "apoe", "onset_age", "pathology")
            for name in [getattr(settings, key)]
        }
        others = {
            "cohort": self._present("cohort", settings.cohort),
            "visit": settings.visit if settings.visit and self._has(settings.visit.order) else None,
        }
        self.settings = settings = settings.model_copy(update=present | others | self._own)
        self.age = new.age or ("age" if self._has("age") else None)
        columns = [
            self.age,
            settings.status,
            settings.apoe,
            *settings.covariates,
            *settings.outcomes.values(),
        ]
        self.sheet = SampleSheet(settings.only(SheetSettings), genotyped, columns)

    def typed_apoe(self, build: str) -> pd.Series[str] | None:
        return read_typed(self.sheet, self.settings.apoe, build) if self.settings.apoe else None

    def trait(self, study: TraitSettings) -> TraitSettings:
        status = {
            key: self._own[key]
            for key in self._own.keys() & StatusColumns.model_fields
            if study.kind.has_cases
        }
        return TraitSettings(
            study.key,
            self.sheet.settings,
            study.columns.model_copy(update=status),
            self._present("covariates", study.covariates),
        )

    def holds(self, trait: TraitSettings) -> bool:
        return all(map(self._has, filter(None, [*trait.outcome_columns, trait.columns.entry])))

    def check(self, traits: list[TraitSettings]) -> None:
        """It may lack some of the traits. It may lack all only if it is there for something else."""
        own = list(map(self.trait, traits))
        held = list(filter(self.holds, own))
        for trait in held or (
            [] if (self.settings.apoe or self.age) and "status" not in self._own else own
        ):
            read_trait(self.sheet, trait)

    def ages(self) -> pd.Series[float]:
        ages = (
            self.sheet.numbers(self.age, "predict.phenotypes.age")
            if self.age
            else pd.Series(np.nan, self.sheet.ids)
        )
        if (wrong := (ages < 0) | (ages > OLDEST)).any():
            raise self.sheet.fault_at(
                wrong,
                f"column {self.age!r} is not an age in years. Name that as predict.phenotypes.age.",
            )
        return ages

    def cases(self, trait: TraitSettings | None) -> pd.Series[bool]:
        """Those whom the table shows to be affected already."""
        status, case = self.settings.status, self.settings.case
        if trait:
            status, case = (
                status or trait.columns.status or trait.columns.event,
                case or trait.columns.case,
            )
        if status and case and self._has(status):
            return is_among(self.sheet.text(status, "predict.phenotypes.status").fillna(""), case)
        return pd.Series(False, self.sheet.ids)

    def _present(self, key: str, wanted: Collection[str]) -> list[str]:
        if key in self._own:
            return list(self._own[key])
        if lacking := [name for name in wanted if not self._has(name)]:
            log.warning(f"{self._own['file']} has no {examples(lacking)} to adjust for.")
        return list(filter(self._has, wanted))


def ages_and_sexes(
    samples: pd.DataFrame, table: NewTable | None, trait: TraitSettings | None
) -> pd.DataFrame:
    """By sample: age, sex and affected. With no table, only the genotype files' sex is known."""
    if not table:
        sex = samples.set_index("sample")["sex"].map({"1": "male", "2": "female"})
        return pd.DataFrame({"sex": sex, "age": np.nan, "affected": np.nan})
    people = match_samples(samples, table.sheet).set_index("sample")[["sex"]]
    return people.assign(age=table.ages(), affected=table.cases(trait).astype(float))
