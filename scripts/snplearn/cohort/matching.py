"""The match of the phenotype table with the genotyped samples."""

import pandas as pd

from snplearn.cohort.id_lists import read_ids
from snplearn.cohort.phenotypes import Phenotypes
from snplearn.errors import InputError, examples

NOT_GENOTYPED = "no genotypes"
_SEX_WORDS = {"1": "male", "m": "male", "male": "male", "2": "female", "f": "female"}
_SEX_WORDS["female"] = "female"


def match_people(
    genotyped: pd.DataFrame, phenotypes: Phenotypes, keep: str = "", remove: str = ""
) -> pd.DataFrame:
    """Everyone on either side, genotyped people first: sample, status, cohort, sex and reason.

    `reason` says why a person is left out, and is missing for those who go on to QC.
    """
    samples, listed = pd.Index(genotyped["sample"]), pd.Index(phenotypes.ids)
    if not samples.isin(listed).any():
        raise InputError(
            f"No ID in {phenotypes.sheet.path} matches a genotyped sample. The table has "
            f"{examples(listed, 3)}; the genotypes have {examples(samples, 3)}. "
            "Make them the same, or set phenotypes.id to another column."
        )
    _refuse_mangled_ids(samples.difference(listed), listed.difference(samples), phenotypes)
    people = phenotypes.status().assign(cohort=phenotypes.cohort())
    people = people.reindex(samples.append(listed.difference(samples)))
    sex = phenotypes.sex()
    if sex is None:
        sex = genotyped["sex"].set_axis(samples).where(lambda codes: codes.isin(["1", "2"]))
    people["sex"] = _name_sexes(sex).reindex(people.index)
    people.loc[~people.index.isin(listed), "reason"] = "no phenotypes"
    if keep:
        people.loc[~people.index.isin(read_ids(keep, genotyped)), "reason"] = "not in samples.keep"
    if remove:
        people.loc[people.index.isin(read_ids(remove, genotyped)), "reason"] = "in samples.remove"
    people.loc[~people.index.isin(samples), "reason"] = NOT_GENOTYPED
    people = people.rename_axis("sample").reset_index()
    require_both_classes(people, "matching phenotypes to genotypes")
    return people


def _refuse_mangled_ids(genotyped: pd.Index, listed: pd.Index, phenotypes: Phenotypes) -> None:
    """Given the IDs with no match. A spreadsheet drops leading zeros, which would drop people."""
    zeroless = pd.Series(genotyped, genotyped.str.lstrip("0"))
    for sample in listed[listed.isin(zeroless.index) & listed.str.isdigit()]:
        raise phenotypes.sheet.fault(
            phenotypes.ids.index[phenotypes.ids == sample][0],
            f"the ID {sample!r} is not genotyped, but {zeroless[[sample]].iloc[0]!r} is. If a "
            "spreadsheet dropped its zeros, format the column as text; if not, remove the row.",
        )


def require_both_classes(people: pd.DataFrame, after: str) -> None:
    status = people.loc[people["reason"].isna(), "status"]
    if status.nunique() < 2:
        raise InputError(
            f"After {after}, {(status == 1).sum():,} cases and {(status == 0).sum():,} controls "
            f"are left, and both are needed. Left out: {count_reasons(people['reason'])}."
        )


def count_reasons(reasons: "pd.Series[str]") -> str:
    counts = reasons.value_counts().head(12).items()
    return "; ".join(f"{reason} ({count:,})" for reason, count in counts) or "none"


def _name_sexes(codes: "pd.Series[str]") -> "pd.Series[str]":
    """Words, and PLINK's 1 and 2, become male and female. With 0 and 1, the codes stay."""
    if not (codes == "2").any() and (codes == "0").any():
        return codes
    return codes.str.casefold().map(_SEX_WORDS).astype("str").fillna(codes.mask(codes == "0"))
