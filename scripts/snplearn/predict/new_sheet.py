"""The phenotype table of a new cohort."""

import logging

from snplearn.core.errors import examples
from snplearn.predict.settings import NewPhenotypes
from snplearn.samples.sheet import SampleSheet
from snplearn.traits.settings import DesignSettings

log = logging.getLogger(__name__)


def open_new_sheet(study: DesignSettings, new: NewPhenotypes) -> tuple[SampleSheet, DesignSettings]:
    """Another cohort's table. It takes the study's settings, less the optional columns that it lacks."""
    own = new.model_dump(exclude_none=True)
    has, present = SampleSheet(settings := study.model_copy(update=own)).sheet.has, {}
    for key, wanted in (("cohort", study.cohort), ("covariates", study.covariates)):
        present[key] = own.get(key, list(filter(has, wanted)))
        if key not in own and (lacking := set(wanted) - set(present[key])):
            log.warning(f"{new.file} has no {examples(sorted(lacking))} to adjust for.")
    settings = settings.model_copy(
        update=present | {"sex": settings.sex if has(settings.sex or "") else None}
    )
    return SampleSheet(settings), settings
