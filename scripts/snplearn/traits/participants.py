"""Who has the trait, and so who takes part in its study."""

import numpy as np
import pandas as pd

from snplearn.core.errors import InputError
from snplearn.samples.matching import count_reasons
from snplearn.samples.relatives import COPY, unrelated_kept, worse_copies
from snplearn.traits.case_control import CaseControl
from snplearn.traits.kinds import CASE_CONTROL, QUANTITATIVE, TIME_TO_EVENT, kind_in
from snplearn.traits.quantitative import Quantitative
from snplearn.traits.time_to_event import TimeToEvent
from snplearn.traits.trait import Trait

CONFLICT = "duplicate with conflicting status"
_NEEDS = {
    CASE_CONTROL: "both are needed",
    QUANTITATIVE: "their values must vary",
    TIME_TO_EVENT: "there must be events",
}
_FACTS = ["cohort", "sex", "call_rate", "inbreeding", "x_inbreeding", "unrelated", "e4"]


def trait_of(samples: pd.DataFrame) -> Trait:
    kind = kind_in(samples)
    columns = [samples[name].to_numpy(float) for name in kind.columns]
    if kind == CASE_CONTROL:
        return CaseControl(columns[0])
    if kind == QUANTITATIVE:
        return Quantitative(columns[0], pd.util.hash_array(samples["sample"].to_numpy(object)))
    time, event, entry = columns
    return TimeToEvent(event, time, np.where(np.isnan(entry), -np.inf, entry))


def with_trait(matched: pd.DataFrame, trait: pd.DataFrame) -> pd.DataFrame:
    """Add the trait's columns to the table of `match_samples`, and a `reason` for those who lack it."""
    own = trait.reindex(matched["sample"]).set_axis(matched.index)
    samples = matched.assign(
        **own.drop(columns="reason"), reason=matched["reason"].fillna(own["reason"])
    )
    require_variation(samples, "matching phenotypes to genotypes")
    return samples


def sample_table(
    checked: pd.DataFrame, trait: pd.DataFrame, relatives: pd.DataFrame
) -> pd.DataFrame:
    """qc/samples.tsv, from the samples as `find_relatives` left them.

    Of a person's duplicates, the best called one with the trait stays, or none if their status differs.
    """
    in_qc, kind = checked["call_rate"].notna(), kind_in(trait)
    samples = with_trait(checked.assign(reason=checked["reason"].mask(in_qc)), trait)
    samples["reason"] = samples["reason"].fillna(checked["reason"].mask(checked["reason"] == COPY))
    left = samples[samples["reason"].isna()]
    samples.loc[worse_copies(left), "reason"] = COPY
    if kind.has_cases:
        differs = left.groupby("person")["status"].transform("nunique") > 1
        samples.loc[left.index[differs], "reason"] = CONFLICT
    require_variation(samples, "quality control")
    kept = samples[samples["reason"].isna()]
    samples["unrelated"] = unrelated_kept(
        samples, relatives, pd.Series(trait_of(kept).is_scarce, kept.index)
    )
    return listed_samples(samples, kind.columns)


def listed_samples(samples: pd.DataFrame, trait_columns: tuple[str, ...] = ()) -> pd.DataFrame:
    columns = ["sample", "kept", "reason", "apoe", *trait_columns, *_FACTS]
    return samples.assign(kept=samples["reason"].isna())[columns]


def require_variation(samples: pd.DataFrame, after: str) -> None:
    trait = trait_of(samples[samples["reason"].isna()])
    if not trait.informative:
        raise InputError(
            f"After {after}, {trait.described} are left, and {_NEEDS[trait.kind]}. "
            f"Left out: {count_reasons(samples['reason'])}."
        )
