"""New people's risk by age, from a model's score, their APOE, age and sex, and any relatives."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.core.arrays import Floats
from snplearn.core.errors import examples
from snplearn.family.hazard import Hazard
from snplearn.family.inheritance import Inheritance
from snplearn.family.onset import LAST_AGE
from snplearn.family.pedigree import UNKNOWN, Pedigree, apoe_columns, read_pedigree, unrelated
from snplearn.family.settings import FamilySettings
from snplearn.genotypes import apoe
from snplearn.genotypes.builds import BUILDS
from snplearn.genotypes.sites import parse_names
from snplearn.predict.matched import NO_CALLS, Matched
from snplearn.predict.models import Saved
from snplearn.predict.new_cohort import NewCohort
from snplearn.predict.overlap import KEYS
from snplearn.predict.raw_scores import Applied, raw_scores, standing
from snplearn.predict.reduction import reductions
from snplearn.traits.kinds import KINDS

log = logging.getLogger(__name__)

AGES = np.arange(50, LAST_AGE + 1, 5)
LIFETIME_RISK = 0.125
COLUMNS = [*KEYS, "sample", "age", "risk", "population", "disease"]


def risk_by_age(
    saved: Saved,
    tables: dict[str, pd.DataFrame],
    cohort: NewCohort,
    matched: Matched,
    people: pd.DataFrame,
    settings: FamilySettings,
    threads: int,
) -> pd.DataFrame:
    """`people` has, by sample, any `age`, `sex` and `affected`."""
    build, kind = saved.models[0].build, KINDS[saved.models[0].kind]
    if not (kind.no_effect and saved.reference and (build in BUILDS or settings.incidence)):
        return pd.DataFrame(columns=COLUMNS)
    ids, hazard = pd.Index(cohort.samples["sample"]), Hazard(settings)
    pedigree = _joined(
        people.reindex(ids).assign(apoe=apoe.name_genotypes(cohort.apoe_copies(build))), settings
    )
    own = pedigree.people
    rows = pd.Index(own["person"]).get_indexer(ids)
    now = own["age"].where(own["affected"] != 1).to_numpy()
    if not np.isfinite(now[rows]).any():
        log.info("There is no risk by age, since no new person who is well has an age.")
        return pd.DataFrame(columns=COLUMNS)
    ages = np.tile(AGES.astype(float), (len(own), 1))
    anyone = unrelated(own["person"]).with_columns(sex=own["sex"])
    population = Inheritance(anyone, settings, hazard).risks(now, ages)[rows]
    parts, disease = [], Path(settings.incidence).stem if settings.incidence else "Alzheimer's"
    for key, (scores, spread) in _polygenic(saved, tables, matched, settings, threads).items():
        polygenic = pd.Series(scores, ids).reindex(own["person"]).to_numpy()
        effect = spread / hazard.attenuation(of_odds=kind.has_cases)
        risks = Inheritance(
            pedigree.with_columns(polygenic=polygenic), settings, hazard, effect
        ).risks(now, ages)[rows]
        person, age = np.nonzero((ages[rows] > now[rows, None]) & np.isfinite(scores)[:, None])
        columns = [
            *key,
            ids[person],
            AGES[age],
            risks[person, age],
            population[person, age],
            disease,
        ]
        parts.append(pd.DataFrame(dict(zip(COLUMNS, columns, strict=True))))
    return pd.concat(parts)


def _joined(people: pd.DataFrame, settings: FamilySettings) -> Pedigree:
    """The pedigree's people, and then the other new ones. The new cohort fills the pedigree's blanks."""
    new = unrelated(people.index.to_series()).people.set_axis(people.index)
    new = new.assign(age=people["age"], affected=people["affected"], **apoe_columns(people["apoe"]))
    new["sex"] = people["sex"].map({"male": 0, "female": 1}).fillna(UNKNOWN).astype(int)
    if not settings.pedigree:
        return Pedigree(new.reset_index(drop=True), "The new cohort")
    family = read_pedigree(settings.pedigree)
    listed = family.people.set_axis(family.people["person"])
    if not listed.index.isin(new.index).any():
        log.warning(
            f"None of the new people, such as {examples(new.index, 3)}, is in {settings.pedigree}."
        )
    for name in ("sex", "apoe"):
        listed[name] = listed[name].where(
            listed[name] != UNKNOWN, new[name].reindex(listed.index, fill_value=UNKNOWN)
        )
    listed = listed.fillna(new[["age", "affected", "e4"]])
    return Pedigree(
        pd.concat([listed, new[~new.index.isin(listed.index)]], ignore_index=True), family.source
    )


def _polygenic(
    saved: Saved,
    tables: dict[str, pd.DataFrame],
    matched: Matched,
    settings: FamilySettings,
    threads: int,
) -> dict[tuple[str, str], tuple[Floats, float]]:
    """Each model's score in SD, and that SD. APOE's region is left out, as its genotype counts."""
    reference, predictions = (
        saved.reference,
        dict(list(tables["predictions"].groupby(KEYS, sort=False))),
    )
    assert reference
    chrom, start, end = apoe.REGION
    near = matched.table.index.str.fullmatch(rf"{chrom}:\d+:.*") & (not settings.incidence)
    near[near] = (
        parse_names(matched.table.index[near].to_series())["pos"].astype(int).between(start, end)
    )
    uncalled = tables["variants"].loc[tables["variants"]["outcome"] == NO_CALLS, "variant"]
    matched = matched.without(near | matched.table.index.isin(uncalled))
    fits = [
        each for each in standing(Applied.each_of(saved.models, matched)) if each.key in predictions
    ]
    pcs = tables["samples"].filter(like="PC").fillna(0).to_numpy()
    found: dict[tuple[str, str], list[tuple[Floats, float]]] = {}
    for each, reduction, raw in zip(
        fits,
        reductions(fits, matched, saved.population, threads),
        raw_scores(fits, matched.genotypes, threads),
        strict=True,
    ):
        controls = reduction.controls(reference.controls(each.model))
        # Controls lie a little below everyone.
        centre = controls.mean() + controls.var() * LIFETIME_RISK * KINDS[each.model.kind].has_cases
        score = reference.levelled(each.model, reduction, raw, pcs) - centre
        found.setdefault(each.key, []).append(
            (np.where(predictions[each.key]["score"].isna(), np.nan, score), float(controls.std()))
        )
    means = {
        key: (np.mean([score for score, _ in own], axis=0), float(np.mean([sd for _, sd in own])))
        for key, own in found.items()
    }
    return {key: (score / max(spread, 1e-9), spread) for key, (score, spread) in means.items()}
