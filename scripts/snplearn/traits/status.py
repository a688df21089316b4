"""Who is a case and who a control, and so who takes part in the study."""

import pandas as pd

from snplearn.core.errors import InputError, examples
from snplearn.core.sheets import as_numbers, is_missing
from snplearn.samples.matching import count_reasons
from snplearn.samples.relatives import COPY, unrelated_kept, worse_copies
from snplearn.samples.sheet import SampleSheet
from snplearn.traits.case_control import CaseControl
from snplearn.traits.settings import TraitSettings
from snplearn.traits.trait import Trait

OTHER_STATUS = "is neither case nor control"
CONFLICT = "duplicate with conflicting status"
_COLUMNS = ["sample", "kept", "reason", "apoe", "status", "cohort", "sex", "call_rate"]
_COLUMNS += ["inbreeding", "x_inbreeding", "unrelated"]


def read_status(sheet: SampleSheet, settings: TraitSettings) -> pd.DataFrame:
    """Each sample's `status` (1, 0 or NaN), with the `reason` where there is none."""
    cells = sheet.cells(settings.status, "phenotypes.status")

    def matching(key: str, words: list[str]) -> "pd.Series[bool]":
        wanted = pd.Series(words, dtype="str").str.strip()
        found = _folded(cells).isin(_folded(wanted)) | as_numbers(cells).isin(
            as_numbers(wanted).dropna()
        )
        if not found.any():
            counts = ", ".join(f"{v!r} ({n:,})" for v, n in cells.value_counts().head(12).items())
            raise InputError(
                f"phenotypes.{key}: no row of {settings.file} has {examples(wanted)} in column "
                f"{settings.status!r}. The values there are {counts or 'none'}."
            )
        return found

    is_case, is_control = matching("case", settings.case), matching("control", settings.control)
    if (is_case & is_control).any():
        raise InputError("phenotypes.case and phenotypes.control name the same status.")
    unknown, known = is_missing(cells) | (as_numbers(cells) == -9), is_case | is_control
    reason = ("status " + cells + f" {OTHER_STATUS}").mask(unknown, "no status")
    return pd.DataFrame(
        {"status": is_case.astype(float).where(known), "reason": reason.mask(known)}
    )


def _folded(words: "pd.Series[str]") -> "pd.Series[str]":
    return words.str.normalize("NFKC").str.casefold()


def with_status(matched: pd.DataFrame, status: pd.DataFrame) -> pd.DataFrame:
    """Add `status` to the table of `match_samples`, and a `reason` for those who have none."""
    own = status.reindex(matched["sample"]).set_axis(matched.index)
    samples = matched.assign(status=own["status"], reason=matched["reason"].fillna(own["reason"]))
    require_both_classes(samples, "matching phenotypes to genotypes")
    return samples


def sample_table(
    checked: pd.DataFrame, status: pd.DataFrame, relatives: pd.DataFrame
) -> pd.DataFrame:
    """qc/samples.tsv, from the samples as `find_relatives` left them.

    Of a person's duplicates, the best called one with a status stays, or none if their status differs.
    """
    in_qc = checked["call_rate"].notna()
    samples = with_status(checked.assign(reason=checked["reason"].mask(in_qc)), status)
    samples["reason"] = samples["reason"].fillna(checked["reason"].mask(checked["reason"] == COPY))
    left = samples[samples["reason"].isna()]
    samples.loc[worse_copies(left), "reason"] = COPY
    samples.loc[left.index[left.groupby("person")["status"].transform("nunique") > 1], "reason"] = (
        CONFLICT
    )
    require_both_classes(samples, "quality control")
    samples["kept"] = samples["reason"].isna()
    kept = samples[samples["kept"]]
    samples["unrelated"] = unrelated_kept(
        samples, relatives, pd.Series(trait_of(kept).is_scarce, kept.index)
    )
    return samples[_COLUMNS].astype({"status": "Int8"})


def trait_of(samples: pd.DataFrame) -> Trait:
    return CaseControl(samples["status"].to_numpy(float))


def require_both_classes(samples: pd.DataFrame, after: str) -> None:
    status = samples.loc[samples["reason"].isna(), "status"]
    if status.nunique() < 2:
        raise InputError(
            f"After {after}, {(status == 1).sum():,} cases and {(status == 0).sum():,} controls "
            f"are left, and both are needed. Left out: {count_reasons(samples['reason'])}."
        )
