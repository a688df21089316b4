"""The config's `association`."""

from snplearn.core.settings import InnerShare, Section, setting


class AssociationSettings(Section):
    mixed_model: bool = setting(
        True,
        "Test everyone, beside the rest of the genome and their relatives. "
        "`false` is plain regression in unrelated people.",
    )
    prevalence: InnerShare | None = setting(
        None,
        "Of the disease in the population, for heritability and R² on the liability scale.",
    )
