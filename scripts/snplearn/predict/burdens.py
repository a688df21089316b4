"""A new cohort's gene burdens, from its own rare variants."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.annotation.burden import Burden
from snplearn.annotation.gene_variants import annotated_variants
from snplearn.annotation.masks import selected
from snplearn.core.arrays import MISSING, Calls
from snplearn.core.errors import examples
from snplearn.genotypes.alleles import match_alleles
from snplearn.genotypes.sparse import called, rare_alleles
from snplearn.predict.new_cohort import NewCohort

log = logging.getLogger(__name__)

# With this many carriers, at this many times the limit, a variant is plainly not rare.
COMMON_CARRIERS, COMMON_EXCESS = 20, 5


def burden_calls(
    burdens: list[Burden],
    cohort: NewCohort,
    consequences: Sequence[Path],
    *,
    are_its_own: bool,
    build: str,
    threads: int,
) -> Calls:
    """(burdens, people): 1 for a carrier. Without `consequences`, all are missing."""
    calls = np.full((len(burdens), len(cohort.samples)), MISSING, np.int8)
    if not are_its_own:
        lost = (
            "only the variants that the study's annotation lists" if consequences else "no variant"
        )
        log.warning(
            "The models use rare variants of "
            f"{examples(dict.fromkeys(each.gene for each in burdens))}, but the "
            f"new files are not annotated, so {lost} can count. Annotate them, or supply "
            "`predict.consequences`."
        )
    if not consequences:
        return calls
    scores = sorted({score for each in burdens for score in each.mask.scores})
    effects = annotated_variants(
        consequences, cohort.variants, None, build, scores, threads, must_match=are_its_own
    )
    effects = effects[cohort.variants["passed"].to_numpy()[effects["row"]]]
    genes, unnamed = effects["gene"].str.upper(), []
    for index, burden in enumerate(burdens):
        own = effects[genes == burden.gene.upper()]
        unnamed += [burden.gene] * own.empty
        calls[index] = _carriers(burden, own[selected(burden.mask, own)], cohort)
    if unnamed:
        log.warning(
            f"The new files have no coding variant of {examples(dict.fromkeys(unnamed))}, so no "
            "one is a carrier."
        )
    return calls


def _carriers(burden: Burden, effects: pd.DataFrame, cohort: NewCohort) -> Calls:
    people, common = len(cohort.samples), pd.Series(burden.too_common, dtype="str")
    if len(effects) and len(common):
        effects = effects[~match_alleles(effects["variant"], common)["matched"].to_numpy()]
    genotypes = cohort.rows(effects["row"].to_numpy())
    copies = called(rare_alleles(genotypes, effects["of_ref"].to_numpy(bool)))
    is_common = np.diff(copies.indptr) >= COMMON_CARRIERS
    is_common &= copies.sum(axis=1) > 2 * people * COMMON_EXCESS * burden.max_maf
    carrying: Calls = (~is_common @ copies > 0).astype(np.int8)
    return carrying
