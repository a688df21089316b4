"""The numbers that adjust every analysis: covariates, cohort and principal components."""

import logging
from itertools import compress

import numpy as np
import pandas as pd

from snplearn.core.arrays import Floats
from snplearn.core.cells import as_numbers
from snplearn.core.errors import InputError
from snplearn.samples.sheet import SampleSheet
from snplearn.stats.linear import independent_columns
from snplearn.traits.facts import DesignFacts
from snplearn.traits.settings import TraitSettings

log = logging.getLogger(__name__)

MAX_LEVELS = 200


def read_covariates(
    phenotypes: SampleSheet, settings: TraitSettings, ids: pd.Series[str]
) -> pd.DataFrame:
    """The named covariates of these samples. A column is numeric if most of its cells are numbers."""
    columns = {}
    key = (
        "phenotypes.covariates"
        if settings.key == "phenotypes"
        else f"the covariates of {settings.key}"
    )
    for name in settings.covariates:
        if name.casefold() in map(str.casefold, settings.outcome_columns):
            raise InputError(f"{key}: {name!r} is the trait itself. Remove it.")
        cells = phenotypes.sheet.column(name, key)
        # Unclear commas count as numbers here, so that they are refused and not made categories.
        known = cells[~phenotypes.is_unknown(cells)].str.replace(",", ".").str.strip("+>=")
        if as_numbers(known).notna().mean() > 0.5:
            columns[name] = phenotypes.numbers(name, key)
            continue
        columns[name] = labels = phenotypes.text(name, key)
        if labels.nunique() > min(MAX_LEVELS, max(len(labels) // 2, 2)):
            raise InputError(
                f"{key}: {name!r} in {phenotypes.sheet.path} is text with {labels.nunique():,} "
                f"different values, such as {labels.dropna().iloc[0]!r}. Make it a number, or "
                f"group it into at most {MAX_LEVELS} categories that people share."
            )
    return pd.DataFrame(columns, index=phenotypes.ids).reindex(ids)


def read_outcomes(
    phenotypes: SampleSheet, names: dict[str, str], ids: pd.Series[str]
) -> pd.DataFrame:
    """The numeric columns that `names` gives by config key, such as onset_age."""
    columns = {key: phenotypes.numbers(name, f"phenotypes.{key}") for key, name in names.items()}
    return pd.DataFrame(columns, index=phenotypes.ids).reindex(ids)


def with_sex(
    covariates: pd.DataFrame, samples: pd.DataFrame, variants: pd.DataFrame
) -> pd.DataFrame:
    """Genotypes on X and Y give away sex, so with any of those it is always adjusted for."""
    by_x = (samples["x_inbreeding"] > 0.5).map({True: "male", False: "female"})
    sex = (
        samples["sex"]
        .fillna(by_x.where(samples["x_inbreeding"].notna()))
        .set_axis(covariates.index)
    )
    named = any(
        str(name).casefold() in ("sex", "gender")
        or np.array_equal(values.factorize()[0], sex.factorize()[0])
        for name, values in covariates.items()
    )
    needed = variants["chrom"].isin(["X", "Y"]).any() and sex.nunique() > 1
    return covariates.assign(sex=sex) if needed and not named else covariates


def design_matrix(
    covariates: pd.DataFrame, cohort: pd.Series[str], pcs: pd.DataFrame
) -> tuple[Floats, DesignFacts]:
    """Standardised, independent columns with no intercept, and what they adjust for.

    All three are in the same row order. A missing number takes the mean and gets an indicator.
    A missing category is one more level.
    """
    blocks = [("cohort", _indicators(cohort, "cohort"))]
    for name, values in covariates.rename(columns=str).items():
        if pd.api.types.is_numeric_dtype(values):
            blocks.append((name, values.fillna(values.mean()).fillna(0).to_frame()))
            blocks.append(
                (name, _indicators(values.isna().map({False: "", True: "missing"}), name))
            )
        else:
            blocks.append((name, _indicators(values.fillna("missing"), name)))
            if values.nunique(dropna=False) < 2:
                log.warning(f"The covariate {name!r} is the same for everyone and is not used.")
    blocks.append((f"{pcs.shape[1]} principal component{'s' * (pcs.shape[1] > 1)}", pcs))
    design = pd.concat([block.reset_index(drop=True) for _, block in blocks], axis=1)
    values = design.to_numpy(float)
    kept = independent_columns(values)
    for name in design.columns[~kept]:
        log.warning(f"The covariate {name!r} is constant or follows from others and is not used.")
    values = values[:, kept] - values[:, kept].mean(axis=0)
    owners = [name for name, block in blocks for _ in block.columns]
    facts = DesignFacts(
        adjusted_for=list(dict.fromkeys(compress(owners, kept))),
        pcs=int(kept[len(kept) - pcs.shape[1] :].sum()),
    )
    return values / np.sqrt(np.mean(values**2, axis=0)), facts


def _indicators(labels: pd.Series[str], name: str) -> pd.DataFrame:
    return pd.get_dummies(labels, prefix=name, prefix_sep="=", drop_first=True, dtype=float)
