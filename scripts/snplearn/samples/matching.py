"""The match of the phenotype table with the genotyped samples."""

import pandas as pd

from snplearn.core.errors import InputError, examples
from snplearn.core.tables import is_in
from snplearn.genotypes.formats.source import require_in_every_file
from snplearn.samples.id_lists import read_ids
from snplearn.samples.settings import SampleLists
from snplearn.samples.sheet import SampleSheet

NOT_GENOTYPED = "no genotypes"
_SEX_WORDS = {"1": "male", "m": "male", "male": "male", "2": "female", "f": "female"}
_SEX_WORDS["female"] = "female"


def match_samples(
    genotyped: pd.DataFrame, phenotypes: SampleSheet, lists: SampleLists | None = None
) -> pd.DataFrame:
    """Everyone on either side, genotyped people first: sample, reason, cohort and sex.

    `reason` says why a person is left out, and is missing for those who go on to QC.
    """
    typed, listed = pd.Index(genotyped["sample"]), pd.Index(phenotypes.ids)
    if not is_in(typed, listed).any():
        raise InputError(
            f"No ID in {phenotypes.sheet.path} matches a genotyped sample. The table has "
            f"{examples(listed, 3)}; the genotypes have {examples(typed, 3)}. "
            "Make them the same, or set phenotypes.id to another column."
        )
    _refuse_mangled_ids(typed.difference(listed), listed.difference(typed), phenotypes)
    samples = pd.DataFrame({"reason": pd.Series(dtype="str"), "cohort": phenotypes.cohort()})
    samples = samples.reindex(typed.append(listed.difference(typed)))
    sex = phenotypes.sex()
    if sex is None:
        sex = genotyped["sex"].set_axis(typed).where(lambda codes: codes.isin(["1", "2"]))
    samples["sex"] = _name_sexes(sex).reindex(samples.index)
    samples.loc[~is_in(samples.index, listed), "reason"] = "no phenotypes"
    if lists and lists.keep:
        samples.loc[~is_in(samples.index, list(read_ids(lists.keep, genotyped))), "reason"] = (
            "not in samples.keep"
        )
    if lists and lists.remove:
        samples.loc[is_in(samples.index, list(read_ids(lists.remove, genotyped))), "reason"] = (
            "in samples.remove"
        )
    samples.loc[~is_in(samples.index, typed), "reason"] = NOT_GENOTYPED
    samples = samples.rename_axis("sample").reset_index()
    require_in_every_file(
        genotyped[samples["reason"].isna().to_numpy()[: len(genotyped)]].reindex(
            columns=["sample", "absent_from"]
        )
    )
    require_anyone(samples, "matching phenotypes to genotypes")
    return samples


def _refuse_mangled_ids(genotyped: pd.Index, listed: pd.Index, phenotypes: SampleSheet) -> None:
    """Given the IDs with no match. A spreadsheet drops leading zeros, which would drop people."""
    zeroless = pd.Series(genotyped, genotyped.str.lstrip("0"))
    for sample in listed[is_in(listed, zeroless.index) & listed.str.isdigit()]:
        raise phenotypes.fault_at(
            phenotypes.ids == sample,
            f"the ID {sample!r} is not genotyped, but {zeroless[[sample]].iloc[0]!r} is. If a "
            "spreadsheet dropped its zeros, format the column as text; if not, remove the row.",
        )


def require_anyone(samples: pd.DataFrame, after: str) -> None:
    if samples["reason"].notna().all():
        raise InputError(f"After {after}, no one is left: {count_reasons(samples['reason'])}.")


def count_reasons(reasons: pd.Series[str]) -> str:
    counts = reasons.value_counts().head(12).items()
    return "; ".join(f"{reason} ({count:,})" for reason, count in counts) or "none"


def _name_sexes(codes: pd.Series[str]) -> pd.Series[str]:
    """Words, and PLINK's 1 and 2, become male and female. With 0 and 1, the codes stay."""
    if (codes == "0").any() and codes.dropna().isin(["0", "1"]).all():
        return codes
    return codes.str.casefold().map(_SEX_WORDS).astype("str").fillna(codes.mask(codes == "0"))
