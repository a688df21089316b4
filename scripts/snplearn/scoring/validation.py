"""The models and the hits, tested in another cohort. People of the study, and their kin, sit out."""

import logging
from typing import Any

import numpy as np
import pandas as pd

from snplearn.cohort.ancestry import principal_components
from snplearn.cohort.covariates import design_matrix, read_covariates
from snplearn.cohort.kinship import DUPLICATE, kinship_threshold, pairs_among, related_pairs
from snplearn.cohort.markers import MIN_MAF
from snplearn.cohort.matching import match_people, require_both_classes
from snplearn.cohort.phenotypes import Phenotypes
from snplearn.cohort.study import Cohort
from snplearn.discovery.confirm import ANY
from snplearn.discovery.follow_up import replication_outcome
from snplearn.discovery.hits import effects_of
from snplearn.evaluation.metrics import measure_scores
from snplearn.genotypes.coding import mean_dosage
from snplearn.genotypes.matrix import Genotypes
from snplearn.scoring.predict import KEYS, Matched
from snplearn.stats.genotypic import Associations
from snplearn.stats.graphs import greedy_independent
from snplearn.stats.roc import Z_95

log = logging.getLogger(__name__)

FALSE_RELATIVES_PER_PERSON = 1e-4  # each one would cost a person
CLEAR_EFFECT = 2  # standard errors; a weaker additive effect has no direction to agree with
_NO_PAIRS = pd.DataFrame(columns=["sample", "other_sample", "kinship"])


def outside_people(
    samples: pd.DataFrame,
    phenotypes: Phenotypes,
    matched: Matched,
    studied: "pd.Series[str]",
    study_genotypes: Genotypes,
    markers: pd.DataFrame,
    config: dict[str, Any],
    threads: int,
) -> tuple[Cohort, "pd.Series[str]"]:
    """Those who can test the study, with their `column` in the new files, and everyone's `reason` if not."""
    people = match_people(samples, phenotypes).head(len(samples))
    rows = matched.rows_of(markers["variant"].tolist())
    found = matched.found(rows)["matched"].to_numpy()
    markers, panel = markers[found].reset_index(drop=True), matched.genotypes.take(rows[found])
    threshold, _ = kinship_threshold(
        markers,
        len(studied) + len(samples),
        config["max_kinship"] or DUPLICATE,
        FALSE_RELATIVES_PER_PERSON,
    )
    pairs = _NO_PAIRS
    if threshold is None:
        log.warning(
            "Too few variants are shared to recognise people, so the study's are known by ID alone."
        )
        people.loc[people["sample"].isin(studied), "reason"] = "in the study"
    else:
        both = Genotypes.in_memory(
            np.hstack([study_genotypes.take(markers["row"].to_numpy()).calls(), panel.calls()])
        )
        first, second, kinship = related_pairs(
            both, markers.assign(row=markers.index), threshold, threads
        )
        first, second = first - len(studied), second - len(studied)
        for least, reason in (
            (threshold, "related to someone in the study"),
            (DUPLICATE, "in the study"),
        ):
            people.loc[second[(first < 0) & (second >= 0) & (kinship > least)], "reason"] = reason
        names, new = people["sample"].to_numpy(), first >= 0
        pairs = pd.DataFrame(
            {
                "sample": names[first[new]],
                "other_sample": names[second[new]],
                "kinship": kinship[new],
            }
        )
    require_both_classes(people, "leaving the study's people out of predict.genotypes")
    kept = people[people["reason"].isna()].reset_index(names="column")
    kept["unrelated"] = greedy_independent(len(kept), *pairs_among(pairs, kept["sample"])[:2])
    panel = panel.of(kept["column"].to_numpy())
    means = panel.scan(lambda span: mean_dosage(panel.exact(span)), threads)
    markers = markers.assign(row=markers.index, frequency=np.concatenate([np.zeros(0), *means]) / 2)
    common = markers[markers["frequency"].between(MIN_MAF, 1 - MIN_MAF)]
    pcs, _ = principal_components(
        panel, np.flatnonzero(kept["unrelated"]), common, config["pcs"], threads
    )
    design, _ = design_matrix(read_covariates(phenotypes, kept["sample"]), kept["cohort"], pcs)
    return Cohort(kept, pairs, np.zeros((0, len(kept)), np.int8), design), people["reason"]


def outside_metrics(predictions: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    everyone, columns = np.arange(len(cohort.people)), cohort.people["column"].to_numpy()
    return pd.DataFrame(
        dict(zip(KEYS, key, strict=True))
        | measure_scores(cohort, everyone, scores.to_numpy()[columns])
        for key, scores in predictions.groupby(KEYS, sort=False)["score"]
    )


def hit_variants(hits: pd.DataFrame) -> list[str]:
    return list(pd.concat([hits["variant"], hits["partner"]]).dropna().unique())


def retest_hits(hits: pd.DataFrame, matched: Matched, cohort: Cohort) -> pd.DataFrame:
    """The test that confirmed each hit, with Bonferroni's correction within a SNP set."""
    unrelated = np.flatnonzero(cohort.people["unrelated"])
    tests = Associations(cohort.status[unrelated], cohort.covariates[unrelated])
    genotypes = matched.genotypes.of(cohort.people["column"].to_numpy()[unrelated])
    hits = hits[hits["method"] == ANY]

    def retest(names: list[str]) -> list[float]:
        rows = matched.rows_of(names)
        calls = genotypes.calls(rows)
        if not matched.found(rows)["matched"].all() or (calls.min(axis=0) < 0).all():
            return [np.nan] * 3
        evidence = tests.variant(calls[0]) if len(calls) == 1 else tests.pair(*calls)
        return [evidence, *effects_of(tests, calls)[:2]]

    members = (row.dropna().tolist() for _, row in hits[["variant", "partner"]].iterrows())
    evidence, effect, error = np.reshape(list(map(retest, members)), (-1, 3)).T
    table = hits[["snp_set", "variant", "partner", "locus", "gene"]].assign(
        study_odds_ratio=hits["odds_ratio"],
        odds_ratio=np.exp(effect),
        odds_ratio_low=np.exp(effect - Z_95 * error),
        odds_ratio_high=np.exp(effect + Z_95 * error),
        neg_log10_p=evidence,
        p=10**-evidence,
    )
    table["p_adjusted"] = (table["p"] * table.groupby("snp_set")["p"].transform("count")).clip(
        upper=1
    )
    had_direction = (hits["odds_ratio_low"] > 1) | (hits["odds_ratio_high"] < 1)
    opposite = had_direction & (effect * np.sign(hits["odds_ratio"] - 1) < -CLEAR_EFFECT * error)
    return table.assign(outcome=replication_outcome(table["p_adjusted"], opposite))
