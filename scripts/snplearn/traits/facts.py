"""What the design matrix holds."""

from snplearn.core.facts import Facts


class DesignFacts(Facts, frozen=True):
    adjusted_for: list[str]  # the covariates, cohort and PCs that have a column, in words
    pcs: int  # how many of the last columns are those
