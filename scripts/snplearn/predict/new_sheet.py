"""The phenotype table of a new cohort."""

import logging

from snplearn.core.errors import examples
from snplearn.core.sheets import read_sheet
from snplearn.predict.settings import NewPhenotypes
from snplearn.samples.settings import SheetSettings
from snplearn.samples.sheet import SampleSheet
from snplearn.traits.reading import read_trait
from snplearn.traits.settings import StatusColumns, TraitSettings

log = logging.getLogger(__name__)


def open_new_sheet(study: TraitSettings, new: NewPhenotypes) -> tuple[SampleSheet, TraitSettings]:
    """Another cohort's table. It takes the study's settings, less the optional columns that it lacks."""
    own = new.model_dump(exclude_none=True)
    sheet = study.sheet.model_copy(
        update={key: own[key] for key in own.keys() & SheetSettings.model_fields}
    )
    has, present = read_sheet(sheet.file, sheet.id, "predict.phenotypes.id").has, {}
    for key, wanted in (("cohort", study.sheet.cohort), ("covariates", study.covariates)):
        present[key] = own.get(key, list(filter(has, wanted)))
        if key not in own and (lacking := set(wanted) - set(present[key])):
            log.warning(f"{new.file} has no {examples(sorted(lacking))} to adjust for.")
    optional = {
        "cohort": present["cohort"],
        "sex": sheet.sex if has(sheet.sex or "") else None,
        "visit": sheet.visit if sheet.visit and has(sheet.visit.order) else None,
    }
    status = {
        key: own[key] for key in own.keys() & StatusColumns.model_fields if study.kind.has_cases
    }
    trait = TraitSettings(
        study.key,
        sheet.model_copy(update=optional),
        study.columns.model_copy(update=status),
        present["covariates"],
    )
    return SampleSheet(trait.sheet), trait


def holds_trait(sheet: SampleSheet, trait: TraitSettings) -> bool:
    return all(map(sheet.sheet.has, trait.outcome_columns))


def check_new_sheet(traits: list[TraitSettings], new: NewPhenotypes) -> None:
    """The new cohort may lack some of the traits, but not all."""
    opened = [open_new_sheet(trait, new) for trait in traits]
    for each in [each for each in opened if holds_trait(*each)] or opened:
        read_trait(*each)
