"""An outside GWAS, in the columns of the tools and catalogues that publish them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import log_ndtr, ndtri_exp

from snplearn.annotation.effect_tables import Header, match_rows
from snplearn.core.errors import InputError, examples
from snplearn.genotypes.lifting import Chain

_FIELDS = {
    "chrom": "chromosome chrom chr",
    "pos": "base_pair_location pos position bp genpos basepair",
    "id": "rsid rs_id snp id markername predictor variant_id marker snpid markerid",
    "effect": "effect_allele ea tested_allele a1",
    "other": "other_allele non_effect_allele nea oa omitted a2 a0 allele0",
    "ref": "ref",
    "alt": "alt",
    "test": "test",
    "beta": "beta effect log_or approx_log_or logor b",
    "odds_ratio": "odds_ratio or",
    "hazard_ratio": "hazard_ratio hr",
    "z": "z zscore z_score z-score z_stat t_stat",
    "error": "standard_error se stderr log(or)_se approx_se sebeta",
    "p": "p_value p pval pvalue p-value p.value wald_p p_bolt_lmm p_bolt_lmm_inf",
    "log_p": "neg_log_10_p_value neg_log10_p log10p log10_p log(p) mlogp",
    "frequency": "effect_allele_frequency eaf a1freq a1_freq freq1",
    "people": "n obs_ct weight",
}
# The Catalog's harmonised columns replace all those that depend on the build or the effect allele.
_HARMONISED = dict.fromkeys(["ref", "alt", "z"], "") | {
    "chrom": "hm_chrom",
    "pos": "hm_pos",
    "id": "hm_rsid",
    "effect": "hm_effect_allele",
    "other": "hm_other_allele",
    "beta": "hm_beta",
    "odds_ratio": "hm_odds_ratio",
    "hazard_ratio": "hm_hazard_ratio",
    "frequency": "hm_effect_allele_frequency",
}
# What a tool means by its columns, known by one that only it writes.
_DIALECTS = {
    "allele0": {"effect": "allele1"},  # REGENIE and BOLT-LMM
    "markername": {
        "effect": "effect_allele ea a1 allele1",
        "other": f"{_FIELDS['other']} allele2",
    },  # METAL
    "af_allele2": {"effect": "allele2", "other": "allele1", "frequency": "af_allele2"},  # SAIGE
    "predictor": {"sign": "direction", "chi2": "stat"},  # LDAK
    "hm_effect_allele": _HARMONISED,
}
_UNCLEAR = {"allele1": "allele2", "allele2": "allele1", "alt": "ref", "ref": "alt"}
_DIRECTIONS = ["beta", "odds_ratio", "hazard_ratio", "z", "sign"]
_NUMBERS = [*_DIRECTIONS, "chi2", "error", "p", "log_p", "frequency", "people"]


def statistics_columns(header: Header, needs_direction: bool = False) -> dict[str, str]:
    """Each field's column, or an error that says what is lacking."""
    fields = dict(_FIELDS)
    for mark, dialect in _DIALECTS.items():
        fields |= dialect if mark in header.columns else {}
    columns = header.named(fields)
    unclear = [name for name in _UNCLEAR if name in header.columns]
    if "effect" not in columns and len(unclear) > 1:
        raise InputError(
            f"{header.path} does not say which of {examples(unclear)} its effects are for. Look that up in "
            "its README, and rename that column effect_allele and the other one other_allele."
        )
    needs = {
        "chromosome and base_pair_location, or rsid": [{"chrom", "pos"}, {"id"}],
        "effect_allele and other_allele": [
            {"effect", "other"},
            {"effect", "ref"},
            {"effect", "alt"},
        ],
        "p_value, z, or beta and standard_error": [
            *({name} for name in ("p", "log_p", "z", "chi2")),
            *({name, "error"} for name in _DIRECTIONS),
        ],
    }
    if needs_direction:
        needs["beta, odds_ratio, hazard_ratio or z"] = [{name} for name in _DIRECTIONS]
    for names, ways in needs.items():
        if not any(way <= columns.keys() for way in ways):
            raise InputError(
                f"{header.path} is not a table of summary statistics: it needs {names}. "
                f"It has {examples(header.columns, 20)}."
            )
    return columns


def match_statistics(
    path: Path,
    variants: pd.DataFrame,
    build: str,
    chains: Sequence[Chain] = (),
    needs_direction: bool = False,
) -> pd.DataFrame:
    """Per variant: neg_log10_p, and the ALT allele's beta, error, z and frequency, and its people.

    Whatever the file does not tell is NaN.
    """
    header = Header.of(path)
    rows = match_rows(
        header, statistics_columns(header, needs_direction), variants, build, chains
    ).rows
    # Either allele may be the effect's, so a swapped insertion cannot be told from a deletion.
    rows = rows[rows["outcome"] != "swapped indel"]
    if "test" in rows and (additive := rows["test"] == "ADD").any():
        rows = rows[additive]
    table = _standard(rows.reindex(columns=_NUMBERS), rows["flip"]).set_axis(rows["place"])
    table = table.dropna(subset="neg_log10_p")
    return table[~table.index.duplicated()].reindex(range(len(variants))).set_axis(variants.index)


@np.errstate(divide="ignore", invalid="ignore")
def _standard(given: pd.DataFrame, flip: pd.Series[bool]) -> pd.DataFrame:
    given = given.where(np.isfinite(given))
    ratio = given["odds_ratio"].fillna(given["hazard_ratio"])
    beta, error = given["beta"].fillna(np.log(ratio.where(ratio > 0))), given["error"]
    error = error.where(error > 0)
    evidence = (
        given["log_p"].abs().fillna(-np.log10(given["p"].where(given["p"].between(0, 1, "right"))))
    )
    # Effects are often rounded to a digit or two, and p to more.
    size = -ndtri_exp(-evidence * np.log(10) - np.log(2))
    size = given["z"].abs().fillna(given["chi2"] ** 0.5).fillna(size).fillna((beta / error).abs())
    evidence = evidence.fillna(-(log_ndtr(-size) + np.log(2)) / np.log(10))
    turn = 1 - 2 * flip
    return pd.DataFrame(
        {
            "neg_log10_p": evidence.mask(evidence.isna() & (given["p"] == 0), 320),
            "beta": turn * beta,
            "error": error.fillna(
                (beta / size).abs().where(lambda each: np.isfinite(each) & (each > 0))
            ),
            "z": turn * size * np.sign(given["z"].fillna(beta).fillna(given["sign"])),
            "frequency": given["frequency"].mask(flip, 1 - given["frequency"]),
            "people": given["people"],
        }
    )
