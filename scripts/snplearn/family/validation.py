"""Predicted risk against who fell ill, in many families or unrelated people."""

import networkx as nx
import numpy as np
import pandas as pd

from snplearn.core.errors import InputError
from snplearn.family.hazard import USUAL_AGE
from snplearn.family.pedigree import Pedigree
from snplearn.family.risk import MODES
from snplearn.family.settings import FamilySettings
from snplearn.stats.roc import auc_interval

GROUPS = 5


def validate(pedigree: Pedigree, settings: FamilySettings) -> dict[str, pd.DataFrame]:
    """validation_people, validation and calibration. No one's own record enters their risk."""
    people = pedigree.people[["person", "affected", "age"]]
    model = MODES[settings.mode](pedigree, settings)
    own, fixed = model.blind_risks(people["age"].to_numpy(), np.full(len(people), float(USUAL_AGE)))
    risks = {"risk_at_own_age": own, f"risk_by_{USUAL_AGE}": fixed}
    family = {
        row: min(rows) for rows in nx.weakly_connected_components(pedigree.graph) for row in rows
    }
    people = people.assign(**risks).dropna().astype({"affected": int})
    is_case = people["affected"].to_numpy() == 1
    if is_case.all() or not is_case.any():
        raise InputError(
            f"{pedigree.source} has {is_case.sum():,} affected and {(~is_case).sum():,} unaffected "
            "people with an age. Validation needs both."
        )
    one_per_family = ~people.index.map(family).duplicated()
    summary = pd.DataFrame(
        [
            (
                name,
                is_case.sum(),
                (~is_case).sum(),
                risk[is_case].mean(),
                risk[~is_case].mean(),
                *auc_interval(risk, is_case, one_per_family),
            )
            for name in risks
            for risk in [people[name].to_numpy()]
        ],
        columns=[
            "risk",
            "affected",
            "unaffected",
            "mean_affected",
            "mean_unaffected",
            "auc",
            "auc_low",
            "auc_high",
        ],
    )
    return {"validation_people": people, "validation": summary, "calibration": _calibration(people)}


def _calibration(people: pd.DataFrame) -> pd.DataFrame:
    """Follow-up ends at onset, so the cases to expect are the sum of the cumulative hazards."""
    fixed = people[f"risk_by_{USUAL_AGE}"]
    hazard = -np.log1p(-people["risk_at_own_age"].clip(upper=1 - 1e-9))
    level = fixed.round(9)
    groups = (
        level.rank(method="dense")
        if level.nunique() <= GROUPS
        else np.ceil(level.rank(pct=True) * GROUPS)
    )
    table = (
        people.assign(hazard=hazard)
        .groupby(groups)
        .agg(
            people=("affected", "size"),
            mean_risk=(fixed.name, "mean"),
            expected=("hazard", "sum"),
            observed=("affected", "sum"),
        )
    )
    return table.assign(ratio=table["observed"] / table["expected"]).reset_index(drop=True)
