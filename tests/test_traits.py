"""Quantitative and time-to-event traits: their tests and measures against oracles, and their error rates."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from snplearn.association import mixed_model
from snplearn.association.gwas import associate
from snplearn.association.likelihood import LikelihoodTests
from snplearn.association.null_model import NullModel
from snplearn.association.null_models import NullModels
from snplearn.methods.running import views_of
from snplearn.samples.relatives import no_relatives
from snplearn.simulate.writers import write_bed
from snplearn.stats.cox import RiskSets, kaplan_meier
from snplearn.stats.influence import concordance
from snplearn.stats.linear import residuals
from snplearn.traits.kinds import KINDS
from snplearn.traits.participants import trait_of
from snplearn.traits.roles import FIT, TEST, VALIDATION
from snplearn.traits.splits import draw_splits
from snplearn.traits.study import Studies
from snplearn.traits.trait import Adjustment
from support import (
    DEFAULTS,
    discovered,
    draw_trait,
    group_of,
    gwas_of,
    mixed_model_of,
    program,
    random_calls,
    spaced_variants,
    study_of,
    value_table,
)
from test_mixed_model import SIZE, sibships, standard

NEW_KINDS = ["quantitative", "time-to-event"]


def plain_gwas(calls, trait, covariates=None):
    study = study_of(calls, trait, "all", covariates)
    return gwas_of(study, NullModels.plain(study))


@pytest.mark.parametrize("skewed", [False, True])
def test_linear_tests_equal_plink2s(rng, tmp_path, skewed):
    """A skewed trait is given to plink2 as normal scores."""
    calls = random_calls(rng, 60, 300, (0.02, 0.5), missing=0.03)
    covariates = rng.normal(size=(300, 3))
    values = (
        2 * calls[0].clip(0) * skewed
        + 0.5 * calls[1].clip(0)
        + covariates[:, 0]
        + rng.normal(size=300)
    )
    values = given = np.exp(values) if skewed else 40 + 7 * values
    for _ in range(2 * skewed):
        given = residuals(stats.norm.ppf((stats.rankdata(given) - 0.5) / 300), covariates)
    ids = [f"p{number}" for number in range(300)]
    write_bed(tmp_path / "g.bed", ids, [(spaced_variants(60), calls)])
    pd.DataFrame(covariates, ids).add_prefix("c").assign(y=given).to_csv(
        tmp_path / "table", sep="\t", index_label="#IID"
    )
    files = [
        "--bfile",
        tmp_path / "g",
        "--pheno",
        tmp_path / "table",
        "--covar",
        tmp_path / "table",
        "--out",
        tmp_path / "out",
    ]
    program(
        "plink2",
        *files,
        "--pheno-name",
        "y",
        "--covar-name",
        "c0-c2",
        "--glm",
        "hide-covar",
        "omit-ref",
    )
    expected = pd.read_csv(tmp_path / "out.y.glm.linear", sep="\t")
    found = plain_gwas(calls, value_table(values), covariates)
    unit = (found["beta"] / expected["BETA"]).median() if skewed else 1
    np.testing.assert_allclose(
        found[["beta", "standard_error"]],
        unit * expected[["BETA", "SE"]],
        rtol=1e-3,
        atol=1e-5 * unit,
    )
    np.testing.assert_allclose(
        found["neg_log_10_p_value"], -np.log10(expected["P"]), rtol=2e-3, atol=1e-4
    )
    assert found["n"].tolist() == expected["OBS_CT"].tolist()


COX = """
suppressMessages(library(survival)); d <- read.csv("{}")
for (name in grep("^g", names(d), value = TRUE)) {{
  own <- d[d[[name]] >= 0, ]; own$g <- own[[name]]
  null <- coxph(Surv(entry, time, event) ~ c0 + c1, own); full <- update(null, ~ . + g)
  at_null <- coxph(formula(full), own, init = c(coef(null), 0), iter.max = 0)
  cat(coef(full)[3], sqrt(vcov(full)[3, 3]), at_null$score, 2 * (full$loglik[2] - null$loglik[2]), "")
}}
"""


def test_cox_tests_equal_rs_with_ties_late_entry_and_missing_calls(rng, tmp_path):
    calls, covariates = random_calls(rng, 30, 900, missing=0.02), rng.normal(size=(900, 2))
    trait = draw_trait(
        rng, "time-to-event", [2, 0.6, 0.4] @ calls[:3].clip(0) + 1.5 * covariates[:, 0]
    )
    table = trait.join(pd.DataFrame(calls.T).add_prefix("g")).join(
        pd.DataFrame(covariates).add_prefix("c")
    )
    table.to_csv(tmp_path / "table.csv", index=False)
    said = program("Rscript", "-e", COX.format(tmp_path / "table.csv"))
    effect, error, score, ratio = np.array(said.split(), float).reshape(-1, 4).T
    found = plain_gwas(calls, trait, covariates)
    refitted, chi2 = found["test"] == "wald", (found["beta"] / found["standard_error"]) ** 2
    assert 3 <= refitted.sum() < 10
    np.testing.assert_allclose(
        found.loc[refitted, ["beta", "standard_error"]], np.c_[effect, error][refitted], rtol=2e-3
    )
    np.testing.assert_allclose(chi2[~refitted], score[~refitted], rtol=5e-3, atol=2e-3)
    tests = LikelihoodTests(NullModel(group_of(trait, covariates)))
    np.testing.assert_allclose(
        [tests.dosage(row) for row in calls], -stats.chi2.logsf(ratio, 1) / np.log(10), atol=1e-4
    )


def test_cox_regression_and_curves_match_statsmodels(rng):
    design = rng.normal(size=(500, 3))
    table = draw_trait(rng, "time-to-event", design[:, 0])
    trait, later = (
        trait_of(table),
        table["entry"] + 0.5,
    )  # statsmodels has people at risk at entry itself
    expected = sm.PHReg(table["time"], design, table["event"], later, ties="efron").fit()
    found = trait.regress(design)
    np.testing.assert_allclose(
        [found.coefficients, found.standard_errors], [expected.params, expected.bse], rtol=1e-5
    )
    assert -trait.loss(design @ found.coefficients) == pytest.approx(expected.llf)
    assert trait.residual(design @ found.coefficients) @ design == pytest.approx(0, abs=1e-4)
    curve = sm.SurvfuncRight(table["time"], table["event"], later)
    np.testing.assert_allclose(
        kaplan_meier(trait.entry, trait.time, trait.affected, curve.surv_times),
        [curve.surv_prob, curve.n_risk],
    )


@given(
    st.lists(
        st.tuples(*map(st.integers, [0, 1, 0, 0, 0], [3, 4, 1, 3, 1], strict=True)),
        min_size=1,
        max_size=25,
    )
)
def test_the_c_index_is_the_share_of_pairs_in_order(people):
    entry, length, event, score, stratum = np.transpose(people)
    time, weight = entry + length, 1 / np.bincount(stratum)[stratum]
    at_risk = (entry < time[:, None]) & (
        (time > time[:, None]) | ((time == time[:, None]) & (event == 0))
    )
    pairs = at_risk * (stratum == stratum[:, None]) * (event * weight)[:, None]
    expected = (
        np.average(np.sign(score[:, None] - score) / 2 + 0.5, weights=pairs)
        if pairs.any()
        else np.nan
    )
    found = concordance(score * 1.0, RiskSets.of(entry * 1.0, time * 1.0, event == 1), stratum)
    assert found.value == pytest.approx(expected, nan_ok=True)


def test_adjusted_r2_is_the_share_of_what_covariates_leave(rng):
    covariates, score = rng.normal(size=(400, 2)), rng.normal(size=400)
    table = draw_trait(rng, "quantitative", score + 2 * covariates[:, 0])
    score += covariates[:, 0]
    small, large = (
        sm.OLS(table["value"], sm.add_constant(each)).fit().ssr
        for each in (covariates, np.c_[covariates, score])
    )
    measure, adjusted = trait_of(table).discrimination, Adjustment(covariates, None)
    assert (
        measure(score, adjusted) == pytest.approx(1 - large / small) == -measure(-score, adjusted)
    )
    assert measure(covariates[:, 0], adjusted) == 0


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_intervals_cover_the_truth_and_equal_scores_do_not_differ(rng, kind):
    genetic = rng.normal(size=90_000)
    table, (first, second) = draw_trait(rng, kind, genetic), genetic + rng.normal(size=(2, 90_000))
    trait = trait_of(table)
    unrelated = np.ones(300, bool)
    plain = Adjustment(np.zeros((300, 0)), np.zeros(300, int))
    truth, studies = trait.discrimination(first), np.arange(90_000).reshape(-1, 300)
    _, low, high = np.transpose(
        [trait.take(each).interval(first[each], unrelated) for each in studies]
    )
    assert np.mean((low < truth) & (truth < high)) == pytest.approx(0.95, abs=0.03)
    p = [trait.take(each).compare(first[each], second[each], plain)[1] for each in studies]
    assert stats.kstest(p, "uniform").pvalue > 0.01


def log_normal_with_outliers(rng, score):
    values = np.exp(score + rng.normal(size=len(score)))
    return value_table(values * np.where(rng.random(len(score)) < 0.005, 100, 1))


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_rare_variants_keep_their_error_rate_with_outliers_or_few_events(rng, kind):
    calls, age = random_calls(rng, 10_000, 4000, (0.0003, 0.02)), rng.normal(size=4000)
    trait = (
        log_normal_with_outliers(rng, age)
        if kind == "quantitative"
        else draw_trait(rng, kind, age, events=0.02)
    )
    p = plain_gwas(calls, trait, age[:, None]).query("standard_error < inf")["p_value"]
    assert 0.005 < np.mean(p < 0.01) < 0.013
    assert np.mean(p < 0.001) < 0.0018
    assert p.min() > 1e-6


def test_a_lone_carriers_early_event_gets_about_its_exact_p():
    count, ranks = 50_000, np.array([10, 20])
    trait = pd.DataFrame({"time": np.arange(1.0, count + 1), "event": 0, "entry": np.nan})
    trait.loc[:999, "event"] = 1
    calls = (trait["time"].to_numpy() == ranks[:, None]).astype(np.int8)
    exact = ranks / count  # the chance that the carrier's event comes so early
    ratio = plain_gwas(calls, trait)["p_value"] / exact
    assert ratio.between(0.7, 2).all()


def test_outliers_give_rare_variants_no_signal_beside_a_huge_locus(rng):
    calls, count = random_calls(rng, 1700, 3000, (0.3, 0.5)), 100
    values = np.exp(2.5 * calls[10] + rng.normal(size=3000))
    outliers = np.flatnonzero(calls[10] == 0)[:count]
    values[outliers[:10]] *= 1e5
    calls[-count:] = np.eye(3000, dtype=np.int8)[outliers]
    study = study_of(calls, value_table(values), variants=spaced_variants(1700, chromosomes=4))
    p = gwas_of(study, mixed_model_of(study)[0])["p_value"][-count:]
    assert 0.5 / 3000 < p.min() < 0.01  # no one is more extreme than the first of 3,000


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_sibships_with_a_shared_environment_are_calibrated(rng, kind):
    calls, pairs = sibships(rng, 8000, 600)
    trait = draw_trait(
        rng, kind, standard(calls[:20].sum(axis=0)) + rng.normal(0, 2, 600).repeat(SIZE)
    )
    study = study_of(calls, trait, variants=spaced_variants(8000, chromosomes=20), relatives=pairs)
    mixed, unaware = (
        each["beta"] / each["standard_error"]
        for each in (gwas_of(study, mixed_model_of(study, 2)[0]), plain_gwas(calls, trait))
    )
    assert np.mean(unaware[400:] ** 2) > 1.3
    assert np.mean(mixed[400:] ** 2) == pytest.approx(1, abs=0.05)  # three standard errors
    assert mixed[:20].mean() > 2


@pytest.mark.parametrize("scale", [np.exp, np.square, np.positive])
def test_a_skewed_scale_gives_no_pair_and_a_true_pair_is_found(rng, scale):
    calls = random_calls(rng, 100, 12_000, (0.3, 0.5))
    first, second = calls[[70, 90]] - calls[[70, 90]].mean(axis=1, keepdims=True)
    score = 3.0 * calls[10] + 1.0 * calls[30] + 0.8 * calls[50] + 0.3 * first * second
    study = study_of(calls, value_table(scale(5 + score + rng.normal(size=12_000))))
    hits, names = discovered(study)["hits"], study.variants["variant"]
    assert set(hits.loc[hits["partner"].isna(), "variant"]) == set(names[[10, 30, 50]])
    assert hits.dropna(subset="partner")[["variant", "partner"]].to_numpy().tolist() == [
        names[[70, 90]].tolist()
    ]
    if scale is np.positive:
        assert hits["beta"].iloc[0] == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize("shape", ["mostly zero", "two assays"])
def test_ties_and_unequal_spreads_inflate_no_variant(rng, shape):
    site, pcs = rng.random(4000) < 0.2, rng.normal(size=(4000, 3))
    calls = random_calls(rng, 6000, 4000, (0.003, 0.05)) * site.astype(np.int8)
    values = rng.normal(size=4000)
    values = (
        (values - 1.7).clip(0)
        if shape == "mostly zero"
        else values * np.where(site, 5, 1) + 3 * site
    )
    p = plain_gwas(calls, value_table(values), np.c_[site, pcs]).query("standard_error < inf")[
        "p_value"
    ]
    assert np.mean(p < 0.01) < 0.014
    assert p.min() > 1e-6


def test_a_large_effect_sharpens_the_rest_of_its_chromosome_and_keeps_its_own(rng, tmp_path):
    calls = random_calls(rng, 1600, 3000, (0.3, 0.5))
    calls[11] = np.where(rng.random(3000) < 0.9, calls[10], calls[11])
    variants, weak = spaced_variants(1600, gap=400_000, chromosomes=4), np.arange(100, 300, 10)
    values = 2 * calls[10] + 0.08 * calls[weak].sum(axis=0) + rng.normal(size=3000)
    study = study_of(calls, value_table(values), variants=variants)
    mixed_model_of(study)[0].save(tmp_path / "nulls")
    table = gwas_of(study, NullModels.load(tmp_path / "nulls", study))
    plain = plain_gwas(calls, value_table(values))
    assert table["beta"][[10, 11]].tolist() == pytest.approx([2, 1.8], rel=0.02)
    assert table["beta"][weak].mean() == pytest.approx(0.08, abs=0.02)
    assert table["standard_error"][weak].mean() < 0.7 * plain["standard_error"][weak].mean()
    null = table.drop(weak)[20:400]
    assert np.mean((null["beta"] / null["standard_error"]) ** 2) == pytest.approx(1, abs=0.2)


def test_onset_finds_more_than_status_in_the_same_people(rng):
    calls = random_calls(rng, 200, 3000, (0.3, 0.5))
    trait = draw_trait(rng, "time-to-event", 0.25 * calls[:20].sum(axis=0), events=0.8)
    by_onset, by_status = (
        set(discovered(study_of(calls, each))["hits"]["variant"])
        for each in (trait, trait["event"].to_numpy())
    )
    assert by_onset <= set(spaced_variants(20)["variant"])
    assert len(by_onset) > len(by_status) + 3


@pytest.mark.parametrize("most_markers", [1200, 700])
def test_traits_in_one_pass_get_what_each_gets_alone(rng, monkeypatch, most_markers):
    monkeypatch.setattr(mixed_model, "MOST_MARKERS", most_markers)
    calls = random_calls(rng, 1200, 900, (0.002, 0.5), missing=0.02)
    covariates = rng.normal(size=(900, 2))
    members = [np.arange(100, 900), np.arange(0, 900, 2), np.arange(700), np.arange(100, 900)]
    calls[:600, :100] = np.minimum(
        calls[:600, :100], 0
    )  # other people's calls must not fill a trait's gaps
    everyone = study_of(calls, np.zeros(900), variants=spaced_variants(1200, chromosomes=6))
    alone = []
    for kind, own in zip(
        [*KINDS, "quantitative"], [members[1], members[0], members[2], members[3]], strict=True
    ):
        trait = draw_trait(rng, kind, calls[5, own].clip(0) + covariates[own, 0])
        alone.append(
            (
                own,
                replace(
                    study_of(calls.take(own, 1), trait, "all", covariates[own]),
                    variants=everyone.variants,
                ),
            )
        )
    together = Studies(
        [each.participants for _, each in alone],
        everyone.variants,
        everyone.genotypes,
        [own for own, _ in alone],
    )
    fits = mixed_model.fit_mixed_models(together, 2)
    for table, fit, (_, study) in zip(
        associate(together, [each[0] for each in fits], "GRCh38", 2), fits, alone, strict=True
    ):
        nulls, heritability = mixed_model_of(study)
        assert fit[1] == pytest.approx(heritability, abs=1e-5)
        pd.testing.assert_frame_equal(
            table, gwas_of(study, nulls), rtol=1e-3, atol=1e-3 * nulls.group.trait.unit
        )


@pytest.mark.parametrize("kind", NEW_KINDS)
def test_splits_keep_each_stratums_share(rng, kind):
    people = study_of(
        np.zeros((1, 1000), np.int8), draw_trait(rng, kind, np.zeros(1000), events=0.04)
    ).participants
    for roles in draw_splits(people.samples, no_relatives(), DEFAULTS.splits, 1):
        tested = np.bincount(people.trait.strata[roles == TEST], minlength=4)
        np.testing.assert_allclose(tested, 0.3 * np.bincount(people.trait.strata), atol=1)


@pytest.mark.parametrize("kind", KINDS)
def test_the_trait_of_test_people_changes_nothing_that_a_method_sees(rng, kind):
    fixed, covariates, seen = np.where(np.arange(600) % 3, FIT, TEST), rng.normal(size=(600, 2)), []
    trait = draw_trait(rng, kind, covariates[:, 0])
    for table in (
        trait,
        trait.mask(pd.Series(fixed == TEST), draw_trait(rng, kind, 9 * covariates[:, 1]), axis=0),
    ):
        study = study_of(np.zeros((1, 600), np.int8), table, "all", covariates)
        roles = draw_splits(study.participants.samples, no_relatives(), DEFAULTS.splits, 1, fixed)
        study = replace(study, participants=replace(study.participants, roles=roles))
        (view,) = views_of(study, "test", np.arange(1), 1, range(1, 2))
        seen.append([roles, vars(view.fit.trait), vars(view.validation.trait)])
    assert VALIDATION in seen[0][0]
    np.testing.assert_equal(*seen)
