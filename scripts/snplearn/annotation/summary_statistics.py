"""An outside GWAS in GWAS-SSF format, matched to the study's variants."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from snplearn.core.errors import InputError, examples
from snplearn.genotypes.formats.text import open_bytes, reporting_damage
from snplearn.genotypes.sites import standard_chromosome

_SITE = {
    "chromosome": "chrom",
    "base_pair_location": "pos",
    "other_allele": "ref",
    "effect_allele": "alt",
}
_NUMBERS = ["p_value", "neg_log_10_p_value", "beta", "odds_ratio"]


def match_statistics(path: Path, variants: pd.DataFrame, build: str) -> pd.DataFrame:
    """Per variant, `neg_log10_p` and the ALT allele's `beta`. Either allele may be the effect's."""
    table = _read(path).rename(columns=_SITE)
    names = {
        name: standard_chromosome("MT" if name == "25" and build != "other" else name, build)
        for name in table["chrom"].unique()
    }
    given = table.reindex(columns=_NUMBERS)
    with np.errstate(divide="ignore", invalid="ignore"):
        evidence = given["neg_log_10_p_value"].fillna(-np.log10(given["p_value"].clip(1e-320)))
        beta = given["beta"].fillna(np.log(given["odds_ratio"]))
    direct = pd.DataFrame(
        {
            "chrom": table["chrom"].map(names),
            "pos": table["pos"],
            "neg_log10_p": evidence,
            "beta": beta,
        }
    )
    direct["ref"], direct["alt"] = table["ref"].str.upper(), table["alt"].str.upper()
    swapped = direct.assign(ref=direct["alt"], alt=direct["ref"], beta=-beta)
    site = list(_SITE.values())
    found = variants[site].merge(pd.concat([direct, swapped]).drop_duplicates(site), how="left")
    if found["neg_log10_p"].isna().all():
        raise InputError(
            f"No variant of {path} matches the study's by position and alleles. Is it in {build}?"
        )
    return found[["neg_log10_p", "beta"]].set_axis(variants.index)


def read_header(path: Path) -> list[str]:
    with reporting_damage(path), open_bytes(path) as file:
        header = file.readline().decode("utf-8-sig", errors="replace").split()
    if not set(_SITE) <= set(header) or not set(_NUMBERS[:2]) & set(header):
        raise InputError(
            f"{path} is not GWAS-SSF: it needs {', '.join(_SITE)}, and p_value or "
            f"neg_log_10_p_value. It has {examples(header, 12)}."
        )
    return header


def _read(path: Path) -> pd.DataFrame:
    header = read_header(path)
    with reporting_damage(path), open_bytes(path) as file:
        types = dict.fromkeys(_SITE, pa.string()) | {"base_pair_location": pa.int64()}
        types |= {name: pa.float64() for name in _NUMBERS if name in header}
        try:
            table: pd.DataFrame = csv.read_csv(
                file,
                csv.ReadOptions(column_names=header, skip_rows=1),
                csv.ParseOptions(delimiter="\t"),
                csv.ConvertOptions(
                    column_types=types, include_columns=list(types), null_values=["NA", "#NA", ""]
                ),
            ).to_pandas()
        except pa.ArrowInvalid as error:
            raise InputError(
                f"{path} has a malformed row: {error}. Correct or remove it."
            ) from error
    return table
