"""How imputation tools mark a site's quality, and whether it was typed."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# Minimac; Beagle and PBWT; IMPUTE and GLIMPSE; QUILT and STITCH; MaCH; and Beagle 4's allelic r².
_QUALITY_KEYS = ["R2", "DR2", "INFO", "INFO_SCORE", "RSQ", "AR2"]
_IMPUTED, _TYPED = "IMP(?:UTED)?", "(?:GENO)?TYPED(?:_ONLY)?"
IMPUTATION_KEYS = [*_QUALITY_KEYS, "IMP", "IMPUTED", "TYPED"]
_UNDEFINED = -1  # IMPUTE's score where it has none


def passes_filter(filters: pd.Series[str]) -> pd.Series[bool]:
    """Minimac3 marks typed sites in FILTER."""
    word = rf"(?:PASS|\.|{_TYPED})"
    return filters.str.fullmatch(f"{word}(?:;{word})*")


def imputation_quality(sites: pd.DataFrame, meta: str) -> pd.DataFrame:
    """Each site's `r2`, and whether it was `imputed` and not typed. `meta` is the file's ## lines."""
    info, r2 = sites["info"], pd.Series(np.nan, sites.index)
    if not (info.str.len() > 1).any():
        return pd.DataFrame({"r2": r2, "imputed": False})
    for key in _QUALITY_KEYS:
        if (wanted := r2.isna() & info.str.contains(f"{key}=", regex=False)).any():
            r2[wanted] = _numbers(sites.loc[wanted, ["info", "allele"]], key)
    flagged = _has_flag(info, _IMPUTED)
    # A tool that flags no imputed site gives a quality to each.
    imputed = flagged if flagged.any() or re.search(f"##INFO=<ID={_IMPUTED},", meta) else r2.notna()
    if imputed.any():
        imputed &= ~(_has_flag(info, _TYPED) | _has_flag(sites["filter"], _TYPED))
    return pd.DataFrame({"r2": r2.mask(r2 == _UNDEFINED).clip(lower=0), "imputed": imputed})


def _has_flag(cells: pd.Series[str], flag: str) -> pd.Series[bool]:
    return cells.str.contains(f"(?:^|;){flag}(?:;|$)")


def _numbers(sites: pd.DataFrame, key: str) -> pd.Series[float]:
    found = pc.extract_regex(pa.chunked_array(sites["info"]), f"(?:^|;){key}=(?P<value>[^;]+)")
    values = pc.struct_field(found, "value").to_pandas().set_axis(sites.index)
    per_alt = values.str.contains(",")
    values[per_alt] = [
        (*listed.split(","), ".")[min(allele - 1, listed.count(",") + 1)]
        for listed, allele in zip(values[per_alt], sites["allele"][per_alt], strict=True)
    ]
    values = values.where(values.str.fullmatch(r"-?\d*\.?\d+(?:[eE][-+]?\d+)?"))
    return values.astype("float64[pyarrow]").astype(float)
