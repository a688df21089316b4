"""The models and the hits, tested in another cohort. People of the study, and their kin, sit out."""

import logging
from dataclasses import dataclass

import numpy as np
import pandas as pd

from snplearn.association.likelihood import LikelihoodTests
from snplearn.association.null_model import NullModel
from snplearn.discovery.follow_up import replication_outcome
from snplearn.discovery.held_out import ANY
from snplearn.discovery.hits import effects_of
from snplearn.evaluation.metrics import measure_scores
from snplearn.evaluation.regressions import ESTIMATES, slope
from snplearn.genotypes.matrix import Genotypes
from snplearn.predict.matched import Matched
from snplearn.predict.new_cohort import NewCohort
from snplearn.predict.new_table import NewTable
from snplearn.predict.overlap import KEYS
from snplearn.predict.scores import FEW_CALLS
from snplearn.predict.settings import ValidationSettings
from snplearn.samples.ancestry import principal_components
from snplearn.samples.kinship import DUPLICATE, kinship_threshold, related_pairs
from snplearn.samples.markers import MIN_MAF
from snplearn.samples.matching import match_samples
from snplearn.samples.relatives import no_relatives, unrelated_flags
from snplearn.samples.sheet import SampleSheet
from snplearn.stats.coding import mean_dosage
from snplearn.stats.roc import Z_95
from snplearn.traits.covariates import design_matrix, read_covariates, read_outcomes
from snplearn.traits.kinds import Kind
from snplearn.traits.participants import require_variation, trait_of, with_trait
from snplearn.traits.reading import read_trait
from snplearn.traits.settings import TraitSettings
from snplearn.traits.study import Participants

log = logging.getLogger(__name__)

FALSE_RELATIVES_PER_PERSON = 1e-4  # each one would cost a person
_HIT = ["snp_set", "variant", "partner", "locus", "gene"]
_SLOPE = [*KEYS, "trait", *ESTIMATES]
CLEAR_EFFECT = 2  # standard errors; a weaker additive effect has no direction to agree with


@dataclass(frozen=True)
class TestedStudy:
    """What a new cohort needs of the study that it tests."""

    ids: pd.Series[str]
    genotypes: Genotypes  # the store's rows, for those people
    markers: pd.DataFrame
    hits: pd.DataFrame


def validate(
    study: TestedStudy,
    settings: ValidationSettings,
    threads: int,
    tables: dict[str, pd.DataFrame],
    cohort: NewCohort,
    table: NewTable,
) -> dict[str, pd.DataFrame]:
    """Test the models, from their scores in `tables`, and the hits."""
    table.check(settings.traits)
    if not table.holds(columns := table.trait(settings.study)):
        log.warning(
            f"{table.settings.file} lacks the columns of {columns.key}, so that trait is not validated."
        )
        return _unvalidated(tables["samples"], columns.kind)
    wanted = [study.markers["variant"].tolist(), hit_variants(study.hits)]
    matched = Matched.in_cohort(cohort, wanted)
    predictions = tables["predictions"]
    unscored = predictions.loc[predictions["score"].isna(), "sample"]
    outside, reasons = _outside_people(
        cohort.samples, unscored, table.sheet, columns, matched, study, settings, threads
    )
    outcomes = read_outcomes(
        table.sheet,
        table.settings.outcomes if columns.kind.has_cases else {},
        outside.samples["sample"],
    )
    return {
        "samples": tables["samples"].assign(validates=reasons.isna(), reason=reasons),
        "metrics": outside_metrics(predictions, outside),
        "hits": retest_hits(study.hits, matched, outside),
        "slopes": _slopes(predictions, outside, outcomes),
    }


def _unvalidated(samples: pd.DataFrame, kind: Kind) -> dict[str, pd.DataFrame]:
    return {
        "samples": samples.assign(validates=False, reason="the table lacks the trait"),
        "metrics": pd.DataFrame(
            columns=[*KEYS, kind.measure, f"{kind.measure}_low", f"{kind.measure}_high"]
        ),
        "slopes": pd.DataFrame(columns=_SLOPE),
        "hits": pd.DataFrame(columns=[*_HIT, f"study_{kind.effect}", kind.effect]),
    }


def _outside_people(
    samples: pd.DataFrame,
    unscored: pd.Series[str],
    sheet: SampleSheet,
    columns: TraitSettings,
    matched: Matched,
    study: TestedStudy,
    settings: ValidationSettings,
    threads: int,
) -> tuple[Participants, pd.Series[str]]:
    """Those who can test the study, with their `column` in the new files, and everyone's `reason` if not."""
    reading = read_trait(sheet, columns)
    samples = with_trait(match_samples(samples, sheet), reading.table).head(len(samples))
    samples.loc[samples["sample"].isin(unscored), "reason"] = FEW_CALLS
    markers, studied = study.markers, study.ids
    rows = matched.rows_of(markers["variant"].tolist())
    found = matched.found(rows)["matched"].to_numpy()
    markers, panel = markers[found].reset_index(drop=True), matched.genotypes.take(rows[found])
    threshold, _ = kinship_threshold(
        markers,
        len(studied) + len(samples),
        settings.max_kinship or DUPLICATE,
        FALSE_RELATIVES_PER_PERSON,
    )
    pairs = no_relatives()
    if threshold is None:
        log.warning(
            "Too few variants are shared to recognise people, so the study's are known by ID alone."
        )
        samples.loc[samples["sample"].isin(studied), "reason"] = "in the study"
    else:
        both = Genotypes.in_memory(
            np.hstack([study.genotypes.take(markers["row"].to_numpy()).calls(), panel.calls()])
        )
        first, second, kinship = related_pairs(
            both, markers.assign(row=markers.index), threshold, threads
        )
        first, second = first - len(studied), second - len(studied)
        for least, reason in (
            (threshold, "related to someone in the study"),
            (DUPLICATE, "in the study"),
        ):
            samples.loc[second[(first < 0) & (second >= 0) & (kinship > least)], "reason"] = reason
        names, new = samples["sample"].to_numpy(), first >= 0
        pairs = pd.DataFrame(
            {
                "sample": names[first[new]],
                "other_sample": names[second[new]],
                "kinship": kinship[new],
            }
        )
    require_variation(samples, "leaving the study's people out of predict.genotypes")
    kept = samples[samples["reason"].isna()].reset_index(names="column")
    trait = trait_of(kept)
    kept["unrelated"] = unrelated_flags(kept["sample"], pairs, trait.is_scarce)
    panel = panel.for_people(kept["column"].to_numpy())
    means = panel.scan(lambda span: mean_dosage(panel.exact(span)), threads)
    markers = markers.assign(row=markers.index, frequency=np.concatenate([np.zeros(0), *means]) / 2)
    common = markers[markers["frequency"].between(MIN_MAF, 1 - MIN_MAF)]
    pcs, _ = principal_components(
        panel, np.flatnonzero(kept["unrelated"]), common, settings.pcs, threads
    )
    design, _ = design_matrix(
        read_covariates(reading.sheet, columns, kept["sample"]), kept["cohort"], pcs
    )
    return Participants(kept, trait, pairs, design, np.zeros((0, len(kept)), np.int8)), samples[
        "reason"
    ]


def outside_metrics(predictions: pd.DataFrame, participants: Participants) -> pd.DataFrame:
    everyone = np.arange(len(participants.samples))
    columns = participants.samples["column"].to_numpy()
    return pd.DataFrame(
        dict(zip(KEYS, key, strict=True))
        | measure_scores(participants, everyone, scores.to_numpy()[columns])
        for key, scores in predictions.groupby(KEYS, sort=False)["score"]
    )


def _slopes(
    predictions: pd.DataFrame, participants: Participants, outcomes: pd.DataFrame
) -> pd.DataFrame:
    """Onset age in cases, and pathology given status, per unit of each model's score."""
    people, rows = participants.samples, []
    for name, values in outcomes.set_axis(people.index).items():
        outcome = values.where(
            people["unrelated"] & ((people["status"] == 1) | (name != "onset_age"))
        )
        given = np.column_stack([participants.covariates, people["status"]])
        for key, scores in predictions.groupby(KEYS, sort=False)["score"]:
            rows.append(
                [*key, name, *slope(outcome.to_numpy(), scores.to_numpy()[people["column"]], given)]
            )
    return pd.DataFrame(rows, columns=_SLOPE)


def hit_variants(hits: pd.DataFrame) -> list[str]:
    return list(pd.concat([hits["variant"], hits["partner"]]).dropna().unique())


def retest_hits(hits: pd.DataFrame, matched: Matched, participants: Participants) -> pd.DataFrame:
    """The test that confirmed each hit, with Bonferroni's correction within a SNP set."""
    tests = LikelihoodTests(NullModel.of_unrelated(participants))
    genotypes = matched.genotypes.for_people(
        participants.samples["column"].to_numpy()[tests.null.people]
    )
    hits = hits[hits["method"] == ANY]

    def retest(names: list[str], kind: str) -> list[float]:
        rows = matched.rows_of(names)
        calls = genotypes.calls(rows)
        if not matched.found(rows)["matched"].all() or (calls.min(axis=0) < 0).all():
            return [np.nan] * 3
        evidence = tests.dosage(calls[0]) if kind == "additive" else tests.unit(calls)
        return [evidence, *effects_of(tests, calls, classes=False)[:2]]

    members = (row.dropna().tolist() for _, row in hits[["variant", "partner"]].iterrows())
    evidence, effect, error = np.reshape(
        list(map(retest, members, hits["evidence"], strict=True)), (-1, 3)
    ).T
    kind = participants.trait.kind
    name, margin = kind.effect, Z_95 * error
    sizes = {name: effect, f"{name}_low": effect - margin, f"{name}_high": effect + margin}
    table = hits[_HIT].assign(
        **{f"study_{name}": hits[name]},
        **{column: kind.shown(size) for column, size in sizes.items()},
        neg_log10_p=evidence,
        p=10**-evidence,
    )
    table["p_adjusted"] = (table["p"] * table.groupby("snp_set")["p"].transform("count")).clip(
        upper=1
    )
    had_direction = (hits[f"{name}_low"] > kind.no_effect) | (hits[f"{name}_high"] < kind.no_effect)
    opposite = had_direction & (
        effect * np.sign(hits[name] - kind.no_effect) < -CLEAR_EFFECT * error
    )
    return table.assign(outcome=replication_outcome(table["p_adjusted"], opposite))
