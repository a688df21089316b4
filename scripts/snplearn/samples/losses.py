"""Sentences on large losses of people and variants, for the terminal and the report's summary."""

import logging

import pandas as pd

from snplearn.samples.facts import QcFacts
from snplearn.samples.matching import count_reasons

log = logging.getLogger(__name__)

LARGE_SHARE = 0.05
FAILED_QC = ["low call rate", "too many heterozygotes", "sex mismatch", "outlying ancestry"]
FAILED_QC += ["duplicate", "duplicate with conflicting status"]
# These drop what the user asked to drop, or what holds no information.
INTENDED = ["low minor allele frequency", "in LD with a kept variant", "no variation"]


def people_lost(samples: pd.DataFrame) -> str:
    reasons = samples["reason"]
    return _lost(reasons[reasons.isna() | reasons.isin(FAILED_QC)], "people", LARGE_SHARE)


def variants_lost(variants: pd.DataFrame) -> str:
    reasons = variants["reason"]
    return _lost(reasons[~reasons.isin(INTENDED)], "variants", 4 * LARGE_SHARE)


def _lost(reasons: pd.Series[str], noun: str, large_share: float) -> str:
    if reasons.count() <= large_share * len(reasons):
        return ""
    return f"QC drops {reasons.count():,} of {len(reasons):,} {noun}: {count_reasons(reasons)}."


def selective_typing(facts: QcFacts) -> str:
    return (
        "Many calls of this small panel are missing, as when people are typed selectively. People "
        f"and variants needed a call rate of only {facts.call_rate:g}, and each person's call "
        "rate is a covariate. Set qc.call_rate to filter harder."
    ) * facts.selective


def relatives_set_aside(tested: int, everyone: int) -> str:
    if everyone - tested <= LARGE_SHARE * everyone:
        return ""
    return (
        f"The GWAS and the search for loci use only {tested:,} of {everyone:,} people, because the "
        "others are their relatives. The mixed model would keep them: it needs "
        "association.mixed_model, and common variants on several chromosomes."
    )


def warn_of(*sentences: str) -> None:
    for sentence in filter(None, sentences):
        log.warning(sentence)
